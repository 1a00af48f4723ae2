package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/output/store"
	"textmill/corpus/internal/source/feed"
	"textmill/corpus/internal/source/unpack"
)

const (
	keySize  = 4 << 10 // how much of a file goes into its key; journals depend on it
	glimpse  = 512     // compressed bytes that nearly always show a page or an archive
	headSize = unpack.HeadSize
)

// A headBuffer is reused for the start of one file after another.
type headBuffer struct {
	bytes [headSize]byte
}

// examine finds the format and the key of a file.
func (o *Options) examine(ctx context.Context, entry store.Entry, buffer *headBuffer) (format, Input, error) {
	file, err := o.Store.Open(ctx, entry.Name)
	if err != nil {
		return 0, Input{}, err
	}
	defer file.Close()
	head := buffer.bytes[:min(entry.Size, keySize)]
	n, err := io.ReadFull(file, head)
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) && !errors.Is(err, io.EOF) {
		return 0, Input{}, err
	}
	key := doc.KeyOf("file", Identity(entry.Name), strconv.FormatInt(entry.Size, 10), string(head[:n]))
	found := sniff(head[:min(n, glimpse)], "")
	if found != htmlPage && found != archive {
		more, err := io.ReadFull(file, buffer.bytes[n:])
		if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) && !errors.Is(err, io.EOF) {
			return 0, Input{}, err
		}
		found = sniff(buffer.bytes[:n+more], entry.Name)
	}
	return found, Input{Kind: found.kind(), Key: key, Source: entry.Name, Path: entry.Name}, nil
}

// Identity spells a path without regard to the working folder, so that the same
// command gives the same ids wherever it is run.
func Identity(name string) string {
	if store.IsRemote(name) {
		return name
	}
	return filepath.ToSlash(filepath.Clean(name))
}

func (o *Options) openFile(ctx context.Context, entry store.Entry, buffer *headBuffer) (argument, error) {
	found, input, err := o.examine(ctx, entry, buffer)
	if err != nil {
		return argument{}, err
	}
	if found != textList && found != outline {
		return argument{input: input}, found.refusal(entry.Name)
	}
	identity := filepath.Base(entry.Name) // A bad line is one reject, however the list's path is spelled.
	// read opens the list afresh, and with a nil yield only checks it.
	read := func(ctx context.Context, yield func(Input, error) bool) error {
		file, err := o.Store.Open(ctx, entry.Name)
		if err != nil {
			return err
		}
		defer file.Close()
		inputs, err := o.openList(file, found, entry.Name, identity)
		if err == nil && yield != nil {
			inputs(yield)
		}
		return err
	}
	return argument{many: func(ctx context.Context, _ *atomic.Int64) iter.Seq2[Input, error] {
		return func(yield func(Input, error) bool) {
			if err := read(ctx, yield); err != nil {
				yield(Input{}, err)
			}
		}
	}}, read(ctx, nil)
}

// openList checks the start of a list or an OPML file, and returns its inputs.
func (o *Options) openList(r io.Reader, found format, name, identity string) (iter.Seq2[Input, error], error) {
	if found == textList {
		list := &list{options: o, name: name, identity: identity, base: o.archiveBase(name)}
		return list.open(r)
	}
	body, err := unpack.ReadAll(nil, r, feed.MaxSize)
	if errors.Is(err, unpack.ErrTooLarge) {
		return nil, fmt.Errorf("%s: an OPML file may have 50 MiB; split it", name)
	} else if err != nil {
		return nil, fmt.Errorf("reading %s: %w", name, err)
	}
	return func(yield func(Input, error) bool) {
		outline := feed.Parse(body, "")
		for _, link := range outline.Unusable {
			if !yield(badInput(doc.KeyOf("bad", identity, link), link, "%s: not an http or https URL", name), nil) {
				return
			}
		}
		for _, entry := range outline.Pages {
			if !yield(urlInput(doc.Ref{Source: entry.URL, URL: entry.URL}), nil) {
				return
			}
		}
	}, nil
}

// folder yields the pages and archives below dir.
func (o *Options) folder(ctx context.Context, dir string, skipped *atomic.Int64) iter.Seq2[Input, error] {
	return func(yield func(Input, error) bool) {
		buffer := new(headBuffer)
		for entry, err := range o.Store.Walk(ctx, dir) {
			if err == nil && o.Skip != nil && o.Skip(entry.Name) {
				continue
			}
			var found format
			var input Input
			if err == nil {
				found, input, err = o.examine(ctx, entry, buffer)
			}
			switch {
			case err != nil && (store.IsRemote(dir) || ctx.Err() != nil):
				yield(Input{}, err) // The fault is not this file's.
				return
			case err != nil:
				input = badInput(doc.KeyOf("unreadable", Identity(entry.Name)), entry.Name, "the file cannot be read: %v", err)
			case !found.belongsInFolder(entry.Name):
				skipped.Add(1)
				continue
			}
			if !yield(input, nil) {
				return
			}
		}
	}
}

// extension returns the extension of a name in lower case, behind any for compression.
func extension(name string) string {
	return filepath.Ext(strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(name), ".gz"), ".zst"))
}
