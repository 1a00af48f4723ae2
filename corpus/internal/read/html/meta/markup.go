package meta

import (
	"iter"
	"slices"
	"strings"

	"textmill/corpus/internal/read/html/walk"
)

const maxByline = 240 // bytes

// smallText returns the text of an element that is no larger than a byline, or "".
func (r *reader) smallText(node int32) string {
	if n := &r.Nodes[node]; n.Size == 0 || n.Size > 2*maxByline || n.End-node > 60 {
		return ""
	}
	return r.Text(node)
}

// isAside reports whether an element holds other things than the page's own text: menus, comments, teasers.
func (r *reader) isAside(node int32) bool {
	n := &r.Nodes[node]
	if n.Tag != walk.Nav && n.Tag != walk.Select && n.Tag != walk.Figcaption && (n.End-node <= 4 || r.hints(node)&hintAside == 0) {
		return false
	}
	return n.Size <= r.Nodes[walk.BodyNode].Size/2 && (r.heading < 0 || !r.Contains(node, r.Blocks[r.heading].Node))
}

// inAside reports whether a node lies in such an element.
func (r *reader) inAside(node int32) bool {
	for range maxClimb {
		if node <= walk.BodyNode {
			break
		}
		if r.isAside(node) {
			return true
		}
		node = r.Nodes[node].Parent
	}
	return false
}

// Bylines and dates are sought within so many blocks of the title.
const (
	blocksBefore = 4
	blocksAfter  = 16
)

// elements yields the elements that could describe the page's text: those from just before its title on.
func (r *reader) elements() iter.Seq[int32] {
	return func(yield func(int32) bool) {
		const maxElements = 1000
		from := walk.BodyNode + 1
		if r.heading > blocksBefore {
			from = r.Blocks[r.heading-blocksBefore-1].Last + 1
		}
		for node := from; node < min(int32(len(r.Nodes)), from+maxElements); node++ {
			switch n := &r.Nodes[node]; {
			case n.Tag == walk.Text:
			case n.Size == 0 && n.Tag != walk.Time:
			case r.isAside(node):
				node = n.End - 1
			case !yield(node):
				return
			}
		}
	}
}

// nearTitle yields the short blocks after the title, and then those before it.
func (r *reader) nearTitle() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		visit := func(i int) bool {
			b := &r.Blocks[i]
			return b.Size() > maxByline || b.Code || yield(i, r.BlockText(b))
		}
		paragraphs := 0
		for i := r.heading + 1; i < min(len(r.Blocks), r.heading+1+blocksAfter) && paragraphs < 3; i++ {
			if !visit(i) {
				return
			}
			if r.Blocks[i].Size() > maxByline {
				paragraphs++
			}
		}
		for i := r.heading - 1; i >= max(0, r.heading-blocksBefore); i-- {
			if !visit(i) {
				return
			}
		}
	}
}

// linesThatBegin yields the short blocks after the title that begin with one of some phrases, in any case.
func (r *reader) linesThatBegin(phrases ...string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		const maxBlocks = 400
		for i := r.heading + 1; i < min(len(r.Blocks), r.heading+maxBlocks); i++ {
			text := r.BlockText(&r.Blocks[i])
			begins := func(p string) bool {
				return len(text) >= len(p) && text[0]|0x20 == p[0] && strings.EqualFold(text[:len(p)], p)
			}
			if len(text) <= maxByline && slices.ContainsFunc(phrases, begins) && !r.inAside(r.Blocks[i].Node) && !yield(i, text) {
				return
			}
		}
	}
}

// items yields the first few elements that have one of some microdata properties.
func (r *reader) items(properties ...string) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for i, found := 0, 0; i < len(r.Nodes) && found < 8; i++ {
			if r.Nodes[i].Flags&walk.HasItem == 0 {
				continue
			}
			node, has := int32(i), r.Attr(int32(i), "itemprop")
			if slices.ContainsFunc(properties, func(p string) bool { return strings.Contains(has, p) && hasToken(has, p) }) {
				if found++; !r.inListedItem(node) && !r.inAside(node) && !yield(node) {
					return
				}
			}
		}
	}
}

// inListedItem reports whether a property describes a review or a comment, not the page.
func (r *reader) inListedItem(node int32) bool {
	for range maxClimb {
		if node = r.Nodes[node].Parent; node < 0 {
			break
		}
		if r.Nodes[node].Flags&walk.HasItem != 0 {
			if source := r.Source(node); containsAny(source[:min(len(source), 2*maxNames)], "/Review", "/UserComments", "/Product") {
				return true
			}
		}
	}
	return false
}
