package walk

import (
	"slices"
	"strings"
	"unicode"
)

// isNoteLink reports whether a link leads to a footnote, back from one, or to the heading that it is in.
func (b *blockBuilder) isNoteLink(node int32) bool {
	const maxLinkSize, maxLabelSize = 12, 5
	if !b.hasMarkSize(node) {
		return false
	}
	if !b.hasText() {
		return b.blockTag().IsHeading() && isPermalinkSign(b.Text(node))
	}
	n := &b.Nodes[node]
	if n.Size > maxLinkSize || !b.linksToFragment(node) {
		return false
	}
	text := b.Text(node)
	inHeading := b.Nodes[b.block.Node].Tag.IsHeading()
	isPermalink := isPermalinkSign(text) || (inHeading && text == "§")
	isBacklink := strings.HasPrefix(text, "↩")
	wrapsSuperscript := b.Nodes[node+1].Tag == Sup && b.Nodes[node+1].End == n.End
	namedAsNote := containsAny(b.Source(node), "noteref", "footnote", "fnref")
	leadsToNote := wrapsSuperscript || namedAsNote || isBracketed(text) || b.isNoteNumber(node, text)
	return isPermalink || isBacklink || (leadsToNote && len(text) <= maxLabelSize)
}

// isNoteNumber reports whether a link is a number stuck to the end of a word or a clause, which a style sheet raises.
func (b *blockBuilder) isNoteNumber(node int32, text string) bool {
	followsProse := b.touchesText() && !b.Nodes[b.block.Last].has(InLink) && !b.current().code
	if !followsProse || !consistsOf(text, digits) {
		return false
	}
	endsWord := unicode.IsLower(b.lastRune())
	endsClause := strings.ContainsRune(".,;!?”。", b.lastRune()) && !b.endsInsideNumber()
	isCrossReference := containsAny(strings.ToLower(b.Attr(node, "href")), "#fig", "#tab", "#eq", "#sec")
	return (endsWord || endsClause) && !isCrossReference
}

// isPermalinkSign reports whether text is what a heading's link to itself shows.
func isPermalinkSign(text string) bool { return text == "¶" || text == "#" || text == "🔗" }

func isBracketed(text string) bool {
	return strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]")
}

// isEditLink reports whether an element is a link at the end of a heading, in square brackets or to an editor, as wikis have.
func (b *blockBuilder) isEditLink(node int32) bool {
	const maxSize = 48
	n := &b.Nodes[node]
	if n.Size > maxSize || b.nodeCount(node) > maxMarkNodes || n.Tag.is(block) {
		return false
	}
	latest := &b.block
	if !b.hasText() && len(b.Blocks) > 0 {
		latest = &b.Blocks[len(b.Blocks)-1]
	}
	isLink := func(n Node) bool { return n.Tag == A }
	if !b.Nodes[latest.Node].Tag.IsHeading() || !slices.ContainsFunc(b.Nodes[node:n.End], isLink) {
		return false
	}
	attributes := b.Source(node)
	// MediaWiki's red links, to pages that nobody has written yet, also lead to the editor.
	opensEditor := strings.Contains(attributes, "action=edit") && !strings.Contains(attributes, "redlink")
	if n.Tag == A && b.hasText() && (opensEditor || hasClassName(b.Class(node), "edit")) {
		return true
	}
	return isBracketed(b.Text(node))
}

// linksToFragment reports whether the first link in an element, or the element itself, has a "#" in its address.
func (p *Page) linksToFragment(node int32) bool {
	for i := node; i < p.Nodes[node].End; i++ {
		if p.Nodes[i].Tag == A {
			href, _ := p.rawAttr(i, "href")
			return strings.Contains(href, "#")
		}
	}
	return false
}
