// Package readable asks a port of Mozilla's Readability which blocks of a page it keeps.
//
// The library is handed a tree made from the walker's own, less all that it has no
// use for, which spares a second parse and lets its choice be traced back to blocks.
package readable

import (
	"log/slog"

	readeck "codeberg.org/readeck/go-readability/v2"
	shiori "github.com/go-shiori/go-readability"
	"golang.org/x/net/html"

	"textmill/corpus/internal/read/html/walk"
)

// Past these limits the libraries take seconds, and lose text. Real pages stay far below them.
const (
	maxDepth     = 256
	maxNodes     = 300_000
	maxDepthText = 100_000_000 // the sum over elements of the bytes of text inside
)

// Affordable reports whether the libraries can be trusted with a page. It is an
// estimate from the page alone, so that the output never depends on timing.
func Affordable(p *walk.Page) bool {
	var depthText int64
	for i := range p.Nodes {
		depthText += int64(p.Nodes[i].Size)
	}
	return p.Depth <= maxDepth && len(p.Nodes) <= maxNodes && depthText <= maxDepthText
}

// A Voter runs a library on one page after another. Its zero value is ready.
type Voter struct {
	dom   dom
	kept  []bool // by node
	votes []float32
}

// Readeck returns the share of each block that go-readability v2 keeps. It is valid until the next call.
func (v *Voter) Readeck(p *walk.Page) []float32 {
	parser := readeck.NewParser()
	parser.Logger, parser.DisableJSONLD, parser.KeepClasses = slog.New(slog.DiscardHandler), true, true
	return v.vote(p, func(doc *html.Node) (*html.Node, error) {
		article, err := parser.ParseAndMutate(doc, nil)
		return article.Node, err
	})
}

// Shiori is like Readeck, for the older go-shiori/go-readability.
func (v *Voter) Shiori(p *walk.Page) []float32 {
	parser := shiori.NewParser()
	parser.DisableJSONLD, parser.KeepClasses = true, true
	return v.vote(p, func(doc *html.Node) (*html.Node, error) {
		article, err := parser.ParseDocument(doc, nil)
		return article.Node, err
	})
}

func (v *Voter) vote(p *walk.Page, parse func(*html.Node) (*html.Node, error)) []float32 {
	v.kept = append(v.kept[:0], make([]bool, len(p.Nodes))...)
	if article := guarded(parse, v.dom.build(p)); article != nil {
		for n := range article.Descendants() {
			if node, ok := origin(n); ok {
				v.kept[node] = true
			}
		}
	}
	v.votes = v.votes[:0]
	for _, b := range p.Blocks {
		var kept, all int32
		for i := b.First; i <= b.Last; i++ {
			switch n := &p.Nodes[i]; {
			case n.Flags&walk.Hidden != 0:
				i = n.End - 1
			case n.Tag == walk.Text:
				if all += n.Size; v.kept[i] {
					kept += n.Size
				}
			}
		}
		v.votes = append(v.votes, float32(kept)/float32(max(all, 1)))
	}
	return v.votes
}

// guarded returns the article, or nil if the library fails in any way.
func guarded(parse func(*html.Node) (*html.Node, error), doc *html.Node) (article *html.Node) {
	defer func() { _ = recover() }()
	article, err := parse(doc)
	if err != nil {
		return nil
	}
	return article
}
