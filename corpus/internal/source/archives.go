package source

import (
	"cmp"
	"errors"
	"io"
	"iter"
	"path/filepath"
	"strings"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/doc/weburl"
	"textmill/corpus/internal/output/store"
)

var errNoBase = errors.New("lists archives by relative paths; " +
	"say where they start with --archive-base (a URL, an s3:// prefix or a folder)")

// ArchiveList yields the archives in a list that was fetched from the URL name.
// Relative paths start from the site's root, unless options name another base.
func ArchiveList(r io.Reader, name string, options Options) iter.Seq2[Input, error] {
	base := cmp.Or(options.ArchiveBase, weburl.Origin(name))
	inputs, err := list{options: &options, name: name, identity: name, base: base, fetched: true}.open(r, textList)
	if err != nil {
		return only(Input{}, err)
	}
	return inputs
}

func (o *Options) archiveBase(listName string) string {
	if o.ArchiveBase != "" || !store.IsRemote(listName) {
		return o.ArchiveBase
	}
	return weburl.Origin(listName) // The bucket.
}

// archiveInput returns the input for a line that names an archive and is no URL.
func (l list) archiveInput(path string) (Input, error) {
	if !store.IsRemote(path) || l.fetched {
		switch {
		case !isRelative(path):
			return Input{}, errors.New("not a URL, nor a path below --archive-base")
		case l.base == "":
			return Input{}, errors.New("not a URL; for an archive's relative path, pass --archive-base")
		case isURL(l.base):
			ref, err := weburl.Parse(strings.TrimSuffix(l.base, "/") + "/" + path)
			return urlInput(ref), err
		}
		path = store.Join(l.base, path)
	}
	// The key is the name alone, or a list of 100,000 would cost as many requests before the first page.
	return Input{Kind: Archive, Key: doc.KeyOf("listed", path), Source: path, Path: path}, nil
}

func hasArchiveExtension(name string) bool {
	return extension(name) == ".warc" || extension(name) == ".wet"
}

func isArchivePath(text string) bool {
	return hasArchiveExtension(text) && !strings.ContainsAny(text, " <>")
}

func isRelative(path string) bool { return filepath.IsLocal(path) && !strings.Contains(path, "://") }

func onlyRelativeArchives(sample []line) (found bool) {
	for _, line := range sample {
		text := strings.TrimSpace(line.text)
		if isBlank(text) || isComment(text) {
			continue
		}
		if !isArchivePath(text) || !isRelative(text) || mayBeURL(text) {
			return false
		}
		found = true
	}
	return found
}
