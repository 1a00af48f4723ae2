package run

import (
	"cmp"
	"net/url"
	"path/filepath"
	"sync"

	"golang.org/x/sync/singleflight"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/fetch"
	"textmill/corpus/internal/fetch/mirror"
	"textmill/corpus/internal/fetch/robots"
	"textmill/corpus/internal/format/rows"
	"textmill/corpus/internal/output/store"
	"textmill/corpus/internal/run/process"
)

// mostImages bounds the requests that one page can cause.
const mostImages = 200

// A copier saves pages and their images, for --save-html and --save-images.
type copier struct {
	build    *build
	folder   string // of the images
	fetching singleflight.Group
	saved    sync.Map // from a URL's key to its file's name, or "" for one that failed
}

func newCopier(b *build) *copier {
	return &copier{build: b, folder: cmp.Or(b.SaveImages, store.Join(b.SaveHTML, "images"))}
}

// save writes the copies of a kept page, and adds their paths to its record.
func (c *copier) save(key doc.Key, raw doc.Raw, result *process.Result, trail fetch.Trail) {
	b := c.build
	if result.Reject != nil {
		return
	}
	local := map[string]string{}
	for i := range result.Images {
		image, path := &result.Images[i], ""
		if i < mostImages {
			if name := c.image(image.URL, trail); name != "" {
				path = store.Join(c.folder, name)
				local[image.URL] = c.linkTo(path)
			}
		}
		image.Path = &path
	}
	if b.SaveImages != "" && len(result.Images) > 0 {
		if row, err := rows.Parse(result.Line); err == nil {
			row.Set("images", result.Images)
			result.Line = row.Append(nil)
		}
	}
	if b.SaveHTML != "" {
		c.write(store.Join(b.SaveHTML, mirror.PageName(key)), mirror.Rewrite(raw, local))
	}
}

// linkTo returns the address of a file as seen from a saved page.
func (c *copier) linkTo(path string) string {
	relative, err := filepath.Rel(Absolute(c.build.SaveHTML), Absolute(path))
	if err != nil {
		relative = Absolute(path)
	}
	return (&url.URL{Path: filepath.ToSlash(relative)}).String()
}

// image returns the name of an image's file, fetching it once for all pages.
func (c *copier) image(address string, trail fetch.Trail) string {
	ref := doc.Ref{Source: address, URL: address}
	name, _, _ := c.fetching.Do(address, func() (any, error) {
		name, known := c.saved.Load(ref.Key())
		if !known {
			name = c.download(ref, trail)
			c.saved.Store(ref.Key(), name)
		}
		return name, nil
	})
	return name.(string)
}

func (c *copier) download(ref doc.Ref, trail fetch.Trail) string {
	b := c.build
	visit := b.client.Visit(b.ctx)
	defer visit.Close()
	response, reject := visit.Get(fetch.Request{Ref: ref, Trail: trail, MaxSize: b.MaxSize, AnyType: true})
	if reject == nil && !b.IgnoreOptOut {
		reject = robots.OptOut(response.Header, b.UserAgent)
	}
	if reject == nil {
		if name, isImage := mirror.ImageName(ref.URL, response.Body); isImage {
			c.write(store.Join(c.folder, name), response.Body)
			return name
		}
		reject = doc.Rejectf(doc.BadInput, "it is no image")
	}
	b.say(b.Trace, "image not saved: %s: %s", ref.URL, reject)
	return ""
}

func (c *copier) write(name string, content []byte) {
	if err := c.build.Store.WriteFile(c.build.ctx, name, content); err != nil {
		c.build.fail(err)
	}
}
