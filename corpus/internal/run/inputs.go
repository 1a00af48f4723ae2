package run

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"strings"

	"textmill/corpus/internal/fetch"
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
	return source.Options{Store: p.Store, Stdin: p.Stdin, Column: p.Column, ArchiveBase: p.ArchiveBase, Sites: p.Discover, Skip: p.ownFiles()}
}

// isSite reports whether an input is there to lead to pages, and is none itself.
func (p *Plan) isSite(input source.Input) bool {
	return input.Kind == source.Index || input.Kind == source.URL && p.Discover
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
			if err != nil || input.Kind != source.URL || !listsArchives(input.Ref.URL) {
				if !yield(listing{Input: input}, err) {
					return
				}
				continue
			}
			response, err := p.fetchOne(ctx, fetch.Request{Ref: input.Ref, MaxSize: p.MaxSize, AnyType: true})
			if err != nil {
				yield(listing{Input: input}, fmt.Errorf("cannot read the list of archives: %w", err))
				return
			}
			for archive, err := range source.ArchiveList(bytes.NewReader(response.Body), response.URL, p.reading()) {
				named := listing{archive, response.Trail}
				if p.ArchiveBase != "" && strings.HasPrefix(archive.Ref.URL, p.ArchiveBase) {
					named.trail = fetch.Trail{} // The user chose that server.
				}
				if !yield(named, err) {
					return
				}
			}
		}
	}
}

// listsArchives reports whether a URL has the name that Common Crawl gives its lists of archives.
func listsArchives(address string) bool {
	path, _, _ := strings.Cut(address, "?")
	return strings.HasSuffix(path, ".paths.gz")
}

func (p *Plan) fetchOne(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
	client := fetch.New(p.fetching)
	defer client.Close()
	visit := client.Visit(ctx)
	defer visit.Close()
	response, reject := visit.Get(request)
	if reject != nil {
		return nil, failed(ctx, request.Ref.Source, reject)
	}
	return response, nil
}

func failed(ctx context.Context, source string, cause error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return fmt.Errorf("%s: %w", source, cause)
}
