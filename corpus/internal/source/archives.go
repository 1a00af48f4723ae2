package source

import (
	"errors"
	"io"
	"iter"
	"path/filepath"
	"strings"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/doc/weburl"
	"textmill/corpus/internal/output/store"
)

var errNoBase = errors.New("lists archives by relative paths; say where they start with --archive-base (a URL, an s3:// prefix or a folder)")

// ArchiveList yields the archives in a list that was fetched from the URL name.
// Relative paths start from the site's root, unless options name another base.
func ArchiveList(r io.Reader, name string, options Options) iter.Seq2[Input, error] {
	list := &list{options: &options, name: name, identity: name, base: options.ArchiveBase, fetched: true}
	if list.base == "" {
		list.base = weburl.Origin(name)
	}
	return func(yield func(Input, error) bool) {
		if inputs, err := list.open(r); err != nil {
			yield(Input{}, err)
		} else {
			inputs(yield)
		}
	}
}

func (o *Options) archiveBase(listName string) string {
	if o.ArchiveBase != "" || !store.IsRemote(listName) {
		return o.ArchiveBase
	}
	return weburl.Origin(listName) // The bucket.
}

// archive returns the input for a line that names an archive and is no URL, or the fault in it.
func (l *list) archive(path string) (_ Input, fault string) {
	switch {
	case store.IsRemote(path) && !l.fetched:
	case !isRelative(path):
		return Input{}, "not a URL, nor a path below --archive-base"
	case l.base == "":
		return Input{}, "not a URL; for an archive's relative path, pass --archive-base"
	case isURL(l.base):
		ref, err := weburl.Parse(strings.TrimSuffix(l.base, "/") + "/" + path)
		if err != nil {
			return Input{}, err.Error()
		}
		return urlInput(ref), ""
	default:
		path = store.Join(l.base, path)
	}
	// By name alone, or a list of 100,000 would cost as many requests before the first page.
	return Input{Kind: Archive, Key: doc.KeyOf("listed", path), Source: path, Path: path}, ""
}

func isArchivePath(text string) bool {
	ext := extension(text)
	return (ext == ".warc" || ext == ".wet") && !strings.ContainsAny(text, " <>")
}

func isRelative(path string) bool { return filepath.IsLocal(path) && !strings.Contains(path, "://") }

func onlyRelativeArchives(sample []line) (found bool) {
	for _, line := range sample {
		if text := strings.TrimSpace(line.text); !isBlank(text) && !isComment(text) {
			if found = isArchivePath(text) && isRelative(text) && !mayBeURL(text); !found {
				break
			}
		}
	}
	return found
}
