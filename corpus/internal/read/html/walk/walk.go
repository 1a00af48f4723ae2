// Package walk reads any HTML, however broken or deep, in linear time, into a
// flat tree of nodes and the blocks of text that a reader would see.
//
// It makes three passes:
//
//  1. A treeBuilder nests the scanner's tokens into Page.Nodes (tree.go).
//  2. visibility flags the nodes that no reader sees (visibility.go).
//  3. A blockBuilder writes the visible text into Page.Blocks (blocks.go).
//
// Word boundaries, hidden text, code and formulas are decided here, once, and
// the extractors differ only in which blocks they choose. The tree is our own
// because html.Parse refuses deep pages, is super-linear on some broken ones,
// and alone costs more than all of the fast extractor.
package walk

import (
	"slices"
	"strings"
	"unsafe"
)

// A Walker walks one page after another, and reuses its memory. Its zero value is ready.
type Walker struct {
	page       Page
	tree       treeBuilder
	visibility visibility
	blocks     blockBuilder
}

// Walk reads a page in UTF-8. The result refers to html, which must not change while it is in use.
func (w *Walker) Walk(html []byte) *Page {
	p := &w.page
	*p = Page{
		src: asString(html), Nodes: p.Nodes[:0], Blocks: p.Blocks[:0], Classes: p.Classes[:0], Metas: p.Metas[:0],
		Links: p.Links[:0], JSONLD: p.JSONLD[:0], text: p.text[:0], verbatim: p.verbatim[:0],
	}
	w.tree.build(p)
	w.visibility.resolve(p, w.tree.styles)
	w.blocks.build(p)
	return p
}

// asString reads bytes as a string without copying them.
func asString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// grow doubles the capacity of a full slice. The small steps of append would leave four times its size as garbage.
func grow[T any](s []T) []T {
	if len(s) < cap(s) {
		return s
	}
	return append(make([]T, 0, 2*len(s)+64), s...)
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

// consistsOf reports whether s has no character that is not in chars.
func consistsOf(s, chars string) bool { return strings.Trim(s, chars) == "" }

const digits = "0123456789"

func singleSpaced(text []byte) string { return strings.Join(strings.Fields(string(text)), " ") }
