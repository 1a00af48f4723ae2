package run

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"strings"
	"sync"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/fetch"
	"textmill/corpus/internal/read"
	"textmill/corpus/internal/source"
)

// OpenInputs checks every input, before anything is fetched or written.
func (p *Plan) OpenInputs(ctx context.Context) (*source.Inputs, error) {
	if len(p.Inputs) == 0 {
		return nil, Usagef("there are no inputs; name URLs, lists, pages, archives or folders, or - for standard input")
	}
	if err := p.refuseOverlap(p.Inputs); err != nil {
		return nil, err
	}
	return source.Open(ctx, p.Inputs, p.reading())
}

func (p *Plan) reading() source.Options {
	return source.Options{
		Store:       p.Store,
		Stdin:       p.Stdin,
		Column:      p.Column,
		ArchiveBase: p.ArchiveBase,
		Sites:       p.Discover,
		Skip:        p.ownFiles(),
		Takes:       read.Takes,
	}
}

// isSite reports whether an input is there to lead to pages, and is none itself.
func (p *Plan) isSite(input source.Input) bool {
	return input.Kind == source.Index || (input.Kind == source.URL && p.Discover)
}

// A listing is an input, and who named it if the user did not.
type listing struct {
	source.Input
	trail fetch.Trail
}

func (l listing) task() task { return task{Ref: l.Ref, Trail: l.trail, Archive: l.trail.Origin != ""} }

// expand yields the inputs, with each list of archives at a URL replaced by its archives.
func (p *Plan) expand(ctx context.Context, inputs *source.Inputs) iter.Seq2[listing, error] {
	return func(yield func(listing, error) bool) {
		for input, err := range inputs.All(ctx) {
			var more bool
			if err == nil && input.Kind == source.URL && listsArchives(input.Ref.URL) {
				more = p.yieldArchives(ctx, input.Ref, yield)
			} else {
				more = yield(listing{Input: input}, err)
			}
			if !more {
				return
			}
		}
	}
}

// yieldArchives fetches a list of archives and yields them. It reports whether to go on.
func (p *Plan) yieldArchives(ctx context.Context, list doc.Ref, yield func(listing, error) bool) bool {
	client := p.newClient()
	defer client.Close()
	visit := client.Visit(ctx)
	defer visit.Close()
	response, reject := visit.Get(fetch.Request{Ref: list, MaxSize: p.MaxSize, AnyType: true})
	if reject != nil {
		yield(listing{}, cmp.Or(ctx.Err(), fmt.Errorf("cannot read the list of archives: %s: %w", list.Source, reject)))
		return false
	}
	for archive, err := range source.ArchiveList(bytes.NewReader(response.Body), response.URL, p.reading()) {
		named := listing{Input: archive, trail: response.Trail}
		if p.ArchiveBase != "" && strings.HasPrefix(archive.Ref.URL, p.ArchiveBase) {
			named.trail = fetch.Trail{} // The user chose that server.
		}
		if !yield(named, err) {
			return false
		}
	}
	return true
}

// listsArchives reports whether a URL has the name that Common Crawl gives its lists of archives.
func listsArchives(address string) bool {
	path, _, _ := strings.Cut(address, "?")
	return strings.HasSuffix(path, ".paths.gz")
}

// interruptible returns a reader whose Read ends with ctx, as that of a terminal or a pipe does not.
// It does not touch r before it is first read.
func interruptible(ctx context.Context, r io.Reader) io.Reader {
	return lazyReader(sync.OnceValue(func() io.Reader {
		from, to := io.Pipe()
		stop := context.AfterFunc(ctx, func() { to.CloseWithError(ctx.Err()) })
		go func() {
			_, err := io.Copy(to, r)
			stop()
			to.CloseWithError(err)
		}()
		return from
	}))
}

type lazyReader func() io.Reader

func (open lazyReader) Read(p []byte) (int, error) { return open().Read(p) }
