package run

import (
	"cmp"
	"net/url"
	"path/filepath"
	"sync"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/fetch"
	"textmill/corpus/internal/fetch/mirror"
	"textmill/corpus/internal/output/store"
	"textmill/corpus/internal/run/pipeline"
	"textmill/internal/filetype"
)

// maxImages bounds the requests that one page can cause.
const maxImages = 200

// A saver makes local copies of pages and their images, for --save-html and --save-images.
type saver struct {
	build *build
	// images maps a URL's key to a function that downloads it once, and returns its path, or "" if that failed.
	images sync.Map
}

// save writes the copies of a kept page, and adds their paths to its rows.
func (s *saver) save(key doc.Key, raw doc.Raw, result *pipeline.Result, trail fetch.Trail) {
	if result.Reject != nil {
		return
	}
	b, d := s.build, result.Doc
	links := map[string]string{}
	for i, image := range d.Images {
		path := ""
		if i < maxImages {
			path = s.imagePath(image.URL, trail)
		}
		if path != "" {
			links[image.URL] = s.linkTo(path)
		}
		if b.SaveImages != "" {
			d.Images[i].Path = &path
		}
	}
	result.Rows = pipeline.Write(d, &b.Settings)
	if isText := d.Encoding.Charset != ""; isText && b.SaveHTML != "" {
		declared := cmp.Or(filetype.Parse(raw.ContentType).Media, filetype.Binary)
		raw.ContentType = declared + "; charset=" + d.Encoding.Charset // which may be that of --charset
		s.write(store.Join(b.SaveHTML, mirror.PageName(key)), mirror.Rewrite(raw, links))
	}
}

// linkTo returns the address of a file as seen from a saved page.
func (s *saver) linkTo(path string) string {
	relative, err := filepath.Rel(Absolute(s.build.SaveHTML), Absolute(path))
	if err != nil {
		relative = Absolute(path)
	}
	return (&url.URL{Path: filepath.ToSlash(relative)}).String()
}

// imagePath returns where an image is saved, fetching it once for all pages.
func (s *saver) imagePath(address string, trail fetch.Trail) string {
	ref := doc.Ref{Source: address, URL: address}
	download, _ := s.images.LoadOrStore(ref.Key(), sync.OnceValue(func() string {
		path, reject := s.download(ref, trail)
		if reject != nil {
			s.build.say(s.build.Trace, "image not saved: %s: %s", address, reject)
		}
		return path
	}))
	return download.(func() string)()
}

func (s *saver) download(ref doc.Ref, trail fetch.Trail) (path string, reject *doc.Reject) {
	b := s.build
	visit := b.client.Visit(b.ctx)
	defer visit.Close()
	response, reject := visit.Get(fetch.Request{Ref: ref, Trail: trail, MaxSize: b.MaxSize, AnyType: true})
	if reject != nil {
		return "", reject
	}
	if reject := b.optOut(response.Header); reject != nil {
		return "", reject
	}
	name, isImage := mirror.ImageName(ref.URL, response.Body)
	if !isImage {
		return "", doc.Rejectf(doc.BadInput, "it is no image")
	}
	path = store.Join(cmp.Or(b.SaveImages, store.Join(b.SaveHTML, "images")), name)
	s.write(path, response.Body)
	return path, nil
}

func (s *saver) write(name string, content []byte) {
	s.build.failOn(s.build.Store.WriteFile(s.build.ctx, name, content))
}
