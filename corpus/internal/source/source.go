// Package source turns the arguments of a run into a stream of inputs. It tells
// URLs, lists, pages, archives and feeds apart by their content, and reads
// only lists to the end.
package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/doc/weburl"
	"textmill/corpus/internal/output/store"
)

// Kind says what to do with an input.
type Kind int

const (
	URL     Kind = iota // fetch Ref
	Page                // a saved page, perhaps compressed
	Archive             // WARC or WET
	Index               // a feed or a sitemap
	Bad                 // record Reject
)

// An Input is one unit of work.
type Input struct {
	Kind   Kind
	Key    doc.Key
	Source string
	Ref    doc.Ref
	Path   string    // of a Page, Archive or Index, for Store.Open
	Body   io.Reader // in place of Path, for a pipe
	Reject *doc.Reject
}

// Options says how to read the inputs.
type Options struct {
	Store       *store.Store
	Stdin       io.Reader
	Column      string                 // the name or number of a table's URL column, or a JSON key
	Sites       bool                   // lists name sites and feeds, so feed:// is allowed
	Skip        func(name string) bool // true for the run's own outputs, in a folder
	ArchiveBase string                 // what the relative paths in a list of archives start from
}

// Inputs is the checked arguments of a run.
type Inputs struct {
	options Options
	args    []argument
	pipes   []io.Closer
	skipped atomic.Int64
}

// An argument is a single input, or holds several.
type argument struct {
	input Input
	many  func(ctx context.Context, skipped *atomic.Int64) iter.Seq2[Input, error]
	piped bool // many can be read only once
}

// Open checks every argument, and names the first mistake.
func Open(ctx context.Context, args []string, options Options) (*Inputs, error) {
	in := &Inputs{options: options}
	buffer := new(headBuffer)
	for i, name := range args {
		if name == "-" && slices.Index(args, name) < i {
			continue
		}
		arg, err := in.open(ctx, name, buffer)
		if err == nil {
			err = ctx.Err()
		}
		if err != nil {
			in.Close()
			return nil, err
		}
		in.args = append(in.args, arg)
	}
	return in, nil
}

func (in *Inputs) open(ctx context.Context, name string, buffer *headBuffer) (argument, error) {
	if name == "-" {
		if in.options.Stdin == nil {
			return argument{}, errors.New("there is no standard input to read")
		}
		return in.openPipe(ctx, name, func() (io.Reader, error) { return in.options.Stdin, nil })
	}
	ref, urlErr := in.options.parseURL(name)
	if urlErr == nil && !ref.Guess {
		return argument{input: urlInput(ref)}, nil
	}
	var entry store.Entry
	var err error
	if store.IsRemote(name) {
		entry, err = in.options.Store.Stat(ctx, name)
	} else if info, statErr := os.Stat(name); statErr != nil {
		err = statErr
	} else if entry = (store.Entry{Name: name, Size: info.Size(), Dir: info.IsDir()}); !entry.Dir && !info.Mode().IsRegular() {
		return in.openPipe(ctx, name, func() (io.Reader, error) { return os.Open(name) })
	}
	switch {
	case err == nil && entry.Dir:
		return argument{many: func(ctx context.Context, skipped *atomic.Int64) iter.Seq2[Input, error] {
			return in.options.folder(ctx, name, skipped)
		}}, nil
	case err == nil:
		return in.options.openFile(ctx, entry, buffer)
	case urlErr == nil:
		return argument{input: urlInput(ref)}, nil
	case !store.IsRemote(name) && strings.Contains(name, "://"):
		return argument{}, fmt.Errorf("%.200s: %w", name, urlErr)
	case errors.Is(err, fs.ErrNotExist):
		return argument{}, missingError(name)
	}
	return argument{}, err
}

type missingError string

func (e missingError) Error() string {
	if store.IsRemote(string(e)) {
		return string(e) + ": no such file or folder"
	}
	return string(e) + ": no such file or folder (for a URL, start with https://)"
}

func (missingError) Unwrap() error { return fs.ErrNotExist }

// All yields the inputs in order. An error means that a list could not be read on, and ends it.
func (in *Inputs) All(ctx context.Context) iter.Seq2[Input, error] {
	return func(yield func(Input, error) bool) {
		in.skipped.Store(0)
		for _, arg := range in.args {
			if arg.many == nil {
				if !yield(arg.input, nil) {
					return
				}
				continue
			}
			for input, err := range arg.many(ctx, &in.skipped) {
				if err == nil {
					err = ctx.Err()
				}
				if !yield(input, err) || err != nil {
					return
				}
			}
		}
	}
}

// Count returns how many inputs All yields, repeats included, unless a pipe, an archive or
// a feed hides the number of pages. It reads lists and folders again, and may run beside All.
func (in *Inputs) Count(ctx context.Context) (n int, known bool) {
	for _, arg := range in.args {
		if arg.piped || arg.input.Kind == Archive || arg.input.Kind == Index {
			return 0, false
		}
	}
	for _, arg := range in.args {
		if arg.many == nil {
			n++
			continue
		}
		for input, err := range arg.many(ctx, new(atomic.Int64)) {
			if n++; err != nil || ctx.Err() != nil || input.Kind == Archive {
				return 0, false
			}
		}
	}
	return n, true
}

// Skipped returns how many files All has passed over in folders, being neither page nor archive.
func (in *Inputs) Skipped() int { return int(in.skipped.Load()) }

// Close closes the pipes that Open opened.
func (in *Inputs) Close() {
	for _, pipe := range in.pipes {
		_ = pipe.Close()
	}
}

func (o *Options) parseURL(text string) (doc.Ref, error) {
	if o.Sites {
		text = weburl.FromFeedScheme(text, "http")
	}
	return weburl.Parse(text)
}

func urlInput(ref doc.Ref) Input {
	return Input{Kind: URL, Key: ref.Key(), Source: ref.Source, Ref: ref}
}

func badInput(key doc.Key, source, format string, args ...any) Input {
	reject := doc.Rejectf(doc.BadInput, format, args...)
	reject.Source = source
	return Input{Kind: Bad, Key: key, Source: source, Reject: reject}
}
