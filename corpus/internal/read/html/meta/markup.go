package meta

import (
	"iter"
	"slices"
	"strings"

	"textmill/corpus/internal/read/html/walk"
)

const (
	maxByline      = 240 // bytes
	maxBylineNodes = 60
	maxAncestors   = 24 // how far up a search goes

	// Bylines and dates are sought within so many blocks of the title.
	blocksBefore = 4
	blocksAfter  = 16
)

// nodeCount counts a node and its descendants.
func (r *reader) nodeCount(node int32) int32 { return r.Nodes[node].End - node }

// ancestors yields the nearest ancestors of a node, from its parent up.
func (r *reader) ancestors(node int32, limit int) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for range limit {
			node = r.Nodes[node].Parent
			if node < 0 || !yield(node) {
				return
			}
		}
	}
}

// inside reports whether a node lies in an element with one of the tags.
func (r *reader) inside(node int32, tags ...walk.Tag) bool {
	for outer := range r.ancestors(node, maxAncestors) {
		if slices.Contains(tags, r.Nodes[outer].Tag) {
			return true
		}
	}
	return false
}

func (r *reader) holdsTitle(node int32) bool {
	return r.titleBlock >= 0 && r.Contains(node, r.Blocks[r.titleBlock].Node)
}

// smallText returns the text of an element that is about as small as a byline, or "".
func (r *reader) smallText(node int32) string {
	if size := r.Nodes[node].Size; size == 0 || size > 2*maxByline || r.nodeCount(node) > maxBylineNodes {
		return ""
	}
	return r.Text(node)
}

// isAside reports whether an element holds other things than the page's own text: menus, comments, teasers.
func (r *reader) isAside(node int32) bool {
	const maxLabelNodes = 4 // so small an element is a label, such as "3 comments"
	n := &r.Nodes[node]
	byTag := n.Tag == walk.Nav || n.Tag == walk.Select || n.Tag == walk.Figcaption
	isMarked := byTag || (r.nodeCount(node) > maxLabelNodes && r.hints(node).has(hintAside))
	return isMarked && n.Size <= r.Nodes[walk.BodyNode].Size/2 && !r.holdsTitle(node)
}

// inAside reports whether a node is such an element or lies in one.
func (r *reader) inAside(node int32) bool {
	for level := 0; level < maxAncestors && node > walk.BodyNode; level++ {
		if r.isAside(node) {
			return true
		}
		node = r.Nodes[node].Parent
	}
	return false
}

// elements yields the elements that could describe the page's text: those from just before its title on.
func (r *reader) elements() iter.Seq[int32] {
	const maxNodes = 1000
	return func(yield func(int32) bool) {
		from := walk.BodyNode + 1
		if r.titleBlock > blocksBefore {
			from = r.Blocks[r.titleBlock-blocksBefore-1].Last + 1
		}
		for node := from; node < min(int32(len(r.Nodes)), from+maxNodes); node++ {
			n := &r.Nodes[node]
			isEmpty := n.Size == 0 && n.Tag != walk.Time // a time element may say it all in an attribute
			if n.Tag == walk.Text || isEmpty {
				continue
			}
			if r.isAside(node) {
				node = n.End - 1
			} else if !yield(node) {
				return
			}
		}
	}
}

// nearTitle yields the short blocks after the title, and then those before it.
func (r *reader) nearTitle() iter.Seq2[int, string] {
	const maxParagraphs = 3 // after so many long blocks, the article is under way
	return func(yield func(int, string) bool) {
		visit := func(i int) (more bool) {
			b := &r.Blocks[i]
			return b.Size() > maxByline || b.Code || yield(i, r.BlockText(b))
		}
		paragraphs := 0
		for i := r.titleBlock + 1; i < min(len(r.Blocks), r.titleBlock+1+blocksAfter) && paragraphs < maxParagraphs; i++ {
			if !visit(i) {
				return
			}
			if r.Blocks[i].Size() > maxByline {
				paragraphs++
			}
		}
		for i := r.titleBlock - 1; i >= max(0, r.titleBlock-blocksBefore); i-- {
			if !visit(i) {
				return
			}
		}
	}
}

// linesThatBegin yields the short blocks after the title that begin, in any case, with one of some phrases in lower case.
func (r *reader) linesThatBegin(phrases ...string) iter.Seq2[int, string] {
	const maxBlocks = 400
	return func(yield func(int, string) bool) {
		for i := r.titleBlock + 1; i < min(len(r.Blocks), r.titleBlock+maxBlocks); i++ {
			text := r.BlockText(&r.Blocks[i])
			beginsWith := func(phrase string) bool {
				return len(text) >= len(phrase) && foldCase(text[0]) == phrase[0] && strings.EqualFold(text[:len(phrase)], phrase)
			}
			if len(text) > maxByline || !slices.ContainsFunc(phrases, beginsWith) || r.inAside(r.Blocks[i].Node) {
				continue
			}
			if !yield(i, text) {
				return
			}
		}
	}
}

// items yields the first few elements that have one of some microdata properties, if they describe the page.
func (r *reader) items(properties ...string) iter.Seq[int32] {
	const maxItems = 8
	return func(yield func(int32) bool) {
		found := 0
		for node := int32(0); int(node) < len(r.Nodes) && found < maxItems; node++ {
			if r.Nodes[node].Flags&walk.HasMicrodata == 0 {
				continue
			}
			listed := r.Attr(node, "itemprop")
			isListed := func(property string) bool { return strings.Contains(listed, property) && hasToken(listed, property) }
			if !slices.ContainsFunc(properties, isListed) {
				continue
			}
			found++
			describesPage := !r.inOtherItem(node) && !r.inAside(node)
			if describesPage && !yield(node) {
				return
			}
		}
	}
}

// inOtherItem reports whether a property belongs to a review, a comment or a product.
func (r *reader) inOtherItem(node int32) bool {
	for outer := range r.ancestors(node, maxAncestors) {
		isItem := r.Nodes[outer].Flags&walk.HasMicrodata != 0
		if isItem && containsAny(truncate(r.Source(outer), maxAttributes), "/Review", "/UserComments", "/Product") {
			return true
		}
	}
	return false
}
