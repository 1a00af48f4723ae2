package run

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"regexp"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/doc/weburl"
	"textmill/corpus/internal/source"
)

// An Item is an input in a form that another machine can take up.
type Item struct {
	Key     doc.Key `json:"key,omitzero"`
	Domain  string  `json:"domain,omitempty"` // of a page on the web
	Archive bool    `json:"archive,omitempty"`

	Task   json.RawMessage `json:"task,omitempty"`
	Source string          `json:"source,omitempty"`
	Path   string          `json:"path,omitempty"`
	Reject *doc.Reject     `json:"reject,omitempty"`
	Noted  bool            `json:"noted,omitempty"` // the reject holds for this run only
}

// WriteItems writes the inputs as JSON lines of Item. Feeds and sitemaps are read
// here, since their pages can be on any domain. It returns Summary.Sites and Skipped.
func (p *Plan) WriteItems(ctx context.Context, inputs *source.Inputs, w io.Writer) (Summary, error) {
	lister := p.printingTo(w)
	lister.Against = nil
	client := p.newClient()
	defer client.Close()
	r := newRun(ctx, lister)
	f := newFinder(r, client)
	_, err := r.execute(func() error { return each(r.ctx, p.expand(r.ctx, inputs), f.emitItems) })
	return Summary{Sites: f.coverage(), Skipped: inputs.Skipped()}, err
}

var archiveName = regexp.MustCompile(`(?i)^[^?]*\.(warc|wet)(\.gz|\.zst)?(\?|$)`)

// emitItems writes the item of an input, or starts the search for those of a site.
func (f *finder) emitItems(input listing) error {
	emit := func(item Item) { f.run.emitJSON(item) }
	switch {
	case f.run.isSite(input.Input):
		f.start(input.Input, f.emitPages)
	case input.Kind == source.URL && archiveName.MatchString(input.Ref.URL):
		emit(Item{Key: input.Key, Archive: true, Task: input.task().encode()})
	case input.Kind == source.URL:
		emit(Item{Domain: weburl.Domain(input.Ref.URL), Task: input.task().encode()})
	case input.Kind == source.Bad:
		emit(Item{Key: input.Key, Reject: input.Reject})
	case input.Path == "":
		return Usagef("workers cannot read %s from a pipe; save it where they can", input.Source)
	case f.seen.Claim(placeKey(input.Input)):
		emit(Item{Key: input.Key, Archive: input.Kind == source.Archive, Source: input.Source, Path: Absolute(input.Path)})
	}
	return nil
}

func (f *finder) emitPages(s *site) {
	for address, reject := range f.pagesOf(s) {
		t := s.task(address)
		if reject != nil {
			f.run.emitJSON(Item{Domain: "none", Reject: reject, Noted: true})
		} else if first, _ := f.admit(t.Ref); first {
			f.run.emitJSON(Item{Domain: weburl.Domain(address), Task: t.encode()})
		}
	}
}

// BuildPart builds a cluster's share of the items into Writing.Partition.
func (p *Plan) BuildPart(ctx context.Context, items iter.Seq2[Item, error]) (Summary, error) {
	b := newBuild(ctx, p)
	defer b.close()
	return buildEach(b, items, b.startItem)
}

func (b *build) startItem(item Item, local *ordered) error {
	input := source.Input{Kind: source.Page, Key: item.Key, Source: item.Source, Path: item.Path, Reject: item.Reject}
	switch {
	case item.Task != nil:
		t, err := decodeTask(item.Task)
		if err != nil {
			return fmt.Errorf("the job's plan: %w", err)
		}
		return b.startTask(t)
	case item.Noted:
		local.emit(noted(item.Reject))
		return nil
	case item.Reject != nil:
		input.Kind = source.Bad
	case item.Archive:
		input.Kind = source.Archive
	}
	return b.start(listing{Input: input}, local)
}
