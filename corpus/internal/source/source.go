// Package source turns the arguments of a run into a stream of inputs. It tells
// URLs, lists, pages, archives and feeds apart by their content, and reads
// only lists to the end.
package source

import (
	"cmp"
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
	Page                // a saved page or other document, perhaps compressed
	Archive             // WARC or WET
	Index               // a feed or a sitemap
	Bad                 // record Reject
	skipped             // a file in a folder that is no input; All only counts it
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
	Column      string                  // the name or number of a table's URL column, or a JSON key
	Sites       bool                    // lists name sites and feeds, so feed:// is allowed
	Skip        func(name string) bool  // true for the run's own outputs, in a folder
	ArchiveBase string                  // what the relative paths in a list of archives start from
	Takes       func(media string) bool // true for the types beside HTML and plain text whose files are a Page; nil for none
}

// Inputs is the checked arguments of a run.
type Inputs struct {
	args    []argument
	skipped atomic.Int64
}

type inputSeq = iter.Seq2[Input, error]

// An argument is a single input, or holds several.
type argument struct {
	inputs      func(context.Context) inputSeq
	uncountable bool      // it hides the number of its pages, or can be read only once
	pipe        io.Closer // if Open opened one
}

func single(input Input) argument {
	return argument{
		inputs:      func(context.Context) inputSeq { return only(input, nil) },
		uncountable: input.Kind == Archive || input.Kind == Index,
	}
}

func only(input Input, err error) inputSeq {
	return func(yield func(Input, error) bool) { yield(input, err) }
}

// Open checks every argument, and names the first mistake.
func Open(ctx context.Context, args []string, options Options) (*Inputs, error) {
	in := &Inputs{}
	buffer := make([]byte, headSize)
	for i, name := range args {
		if name == "-" && slices.Index(args, name) < i {
			continue
		}
		arg, err := options.open(ctx, name, buffer)
		in.args = append(in.args, arg)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			in.Close()
			return nil, err
		}
	}
	return in, nil
}

// open checks one argument. A file comes before a host of the same name.
func (o *Options) open(ctx context.Context, name string, buffer []byte) (argument, error) {
	ref, urlErr := o.parseURL(name)
	if urlErr == nil && !ref.Guess {
		return single(urlInput(ref)), nil
	}
	entry, isPipe, err := o.stat(ctx, name)
	isLocal := !store.IsRemote(name)
	switch {
	case isPipe:
		return o.openPipe(ctx, name)
	case err == nil && entry.Dir:
		return argument{inputs: func(ctx context.Context) inputSeq { return o.folder(ctx, name) }}, nil
	case err == nil:
		return o.openFile(ctx, entry, buffer)
	case urlErr == nil:
		return single(urlInput(ref)), nil
	case isLocal && strings.Contains(name, "://"):
		return argument{}, fmt.Errorf("%.200s: %w", name, urlErr)
	case errors.Is(err, fs.ErrNotExist):
		return argument{}, missingError(name)
	}
	return argument{}, err
}

func (o *Options) stat(ctx context.Context, name string) (entry store.Entry, isPipe bool, err error) {
	if name == "-" {
		return entry, true, nil
	}
	if store.IsRemote(name) {
		entry, err = o.Store.Stat(ctx, name)
		return entry, false, err
	}
	info, err := os.Stat(name)
	if err != nil {
		return entry, false, err
	}
	isPipe = !info.IsDir() && !info.Mode().IsRegular()
	return store.Entry{Name: name, Size: info.Size(), Dir: info.IsDir()}, isPipe, nil
}

type missingError string

func (e missingError) Error() string {
	if store.IsRemote(string(e)) {
		return string(e) + ": no such file or folder"
	}
	return string(e) + ": no such file or folder (for a URL, start with https://)"
}

func (missingError) Unwrap() error { return fs.ErrNotExist }

// All yields the inputs in order. An error means that the rest of a list or folder cannot be read, and comes last.
func (in *Inputs) All(ctx context.Context) iter.Seq2[Input, error] {
	return func(yield func(Input, error) bool) {
		in.skipped.Store(0)
		for _, arg := range in.args {
			for input, err := range arg.inputs(ctx) {
				err = cmp.Or(err, ctx.Err())
				if err == nil && input.Kind == skipped {
					in.skipped.Add(1)
				} else if !yield(input, err) || err != nil {
					return
				}
			}
		}
	}
}

// Count returns how many inputs All yields, repeats included, unless a pipe, an archive or
// a feed hides the number of pages. It reads lists and folders again, and may run beside All.
func (in *Inputs) Count(ctx context.Context) (n int, known bool) {
	if slices.ContainsFunc(in.args, func(arg argument) bool { return arg.uncountable }) {
		return 0, false
	}
	again := Inputs{args: in.args} // with its own count of skipped files
	for input, err := range again.All(ctx) {
		if err != nil || input.Kind == Archive {
			return 0, false
		}
		n++
	}
	return n, true
}

// Skipped returns how many files All has passed over in folders, being neither page nor archive.
func (in *Inputs) Skipped() int { return int(in.skipped.Load()) }

// Close closes the pipes that Open opened.
func (in *Inputs) Close() {
	for _, arg := range in.args {
		if arg.pipe != nil {
			_ = arg.pipe.Close()
		}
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
