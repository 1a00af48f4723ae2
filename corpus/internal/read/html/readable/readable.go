// Package readable asks a port of Mozilla's Readability which blocks of a page it keeps.
//
// The library gets a DOM that is built from the walker's tree, without the nodes and attributes
// that it ignores. That saves a second parse, and lets its choice be traced back to blocks.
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
	maxDepth      = 256
	maxNodes      = 300_000
	maxNestedText = 100_000_000 // the sum over elements of the bytes of text inside
)

// Affordable reports whether the libraries can be trusted with a page. It is an
// estimate from the page alone, so that the output never depends on timing.
func Affordable(p *walk.Page) bool {
	var nestedText int64
	for i := range p.Nodes {
		nestedText += int64(p.Nodes[i].Size)
	}
	return p.Depth <= maxDepth && len(p.Nodes) <= maxNodes && nestedText <= maxNestedText
}

// A Voter runs a library on one page after another. Its zero value is ready.
type Voter struct {
	dom   dom
	kept  []bool // by node
	votes []float32
}

// Readeck returns the share of each block that go-readability v2 keeps. It is valid until the next call.
func (v *Voter) Readeck(p *walk.Page) []float32 { return v.vote(p, parseWithReadeck) }

// Shiori is like Readeck, for the older go-shiori/go-readability.
func (v *Voter) Shiori(p *walk.Page) []float32 { return v.vote(p, parseWithShiori) }

// A parseFunc returns the article that a library finds in a document.
type parseFunc func(document *html.Node) (article *html.Node, err error)

func parseWithReadeck(document *html.Node) (*html.Node, error) {
	parser := readeck.NewParser()
	parser.Logger = slog.New(slog.DiscardHandler)
	parser.DisableJSONLD = true
	parser.KeepClasses = true
	article, err := parser.ParseAndMutate(document, nil)
	return article.Node, err
}

func parseWithShiori(document *html.Node) (*html.Node, error) {
	parser := shiori.NewParser()
	parser.DisableJSONLD = true
	parser.KeepClasses = true
	article, err := parser.ParseDocument(document, nil)
	return article.Node, err
}

func (v *Voter) vote(p *walk.Page, parse parseFunc) []float32 {
	v.kept = append(v.kept[:0], make([]bool, len(p.Nodes))...)
	if article := tryParse(parse, v.dom.build(p)); article != nil {
		for n := range article.Descendants() {
			if node, ok := origin(n); ok {
				v.kept[node] = true
			}
		}
	}
	v.votes = v.votes[:0]
	for i := range p.Blocks {
		v.votes = append(v.votes, v.keptShare(p, &p.Blocks[i]))
	}
	return v.votes
}

// keptShare returns the share of a block's visible text that the library kept.
func (v *Voter) keptShare(p *walk.Page, b *walk.Block) float32 {
	var kept, all int32
	for i := b.First; i <= b.Last; i++ {
		switch n := &p.Nodes[i]; {
		case n.Flags&walk.Hidden != 0:
			i = n.End - 1
		case n.Tag == walk.Text:
			all += n.Size
			if v.kept[i] {
				kept += n.Size
			}
		}
	}
	return float32(kept) / float32(max(all, 1))
}

// tryParse returns the article, or nil if the library fails or panics.
func tryParse(parse parseFunc, document *html.Node) *html.Node {
	defer func() { _ = recover() }()
	article, err := parse(document)
	if err != nil {
		return nil
	}
	return article
}
