package walk

import (
	"cmp"
	"strings"
	"unicode"

	"textmill/corpus/internal/read/html/scan"
)

// isListing reports whether a code element outside pre is a block of several lines.
func (b *blockBuilder) isListing(node int32) bool {
	n := &b.Nodes[node]
	fillsBlock := n.Size == b.Nodes[b.current().blockNode].Size
	standsAlone := fillsBlock || n.has(styledBlock|holdsBlock)
	if !standsAlone || b.hasText() || b.current().code {
		return false
	}
	for i := node + 1; i < n.End; i++ {
		tag := b.Nodes[i].Tag
		hasNewline := tag == Text && strings.Contains(scan.TrimSpace(b.Source(i)), "\n")
		if hasNewline || tag == Br || tag == Div {
			return true
		}
	}
	return false
}

// writeListing makes one block of preformatted text.
func (b *blockBuilder) writeListing(node int32) {
	b.endBlock()
	from := b.position()
	listing := Block{Node: node, Inner: node, Code: true}
	blockEnd := int32(0) // of the latest block element inside
	for i := node + 1; i < b.Nodes[node].End; i++ {
		n := &b.Nodes[i]
		startsLine := i == blockEnd || n.Tag.is(block) || b.isLine(i)
		if startsLine && b.position() > from && !b.hasNewlineAt(i) {
			b.text = append(b.text, '\n')
		}
		switch {
		case n.has(Hidden) || n.Tag == Button || b.isLineNumber(i):
			i = n.End - 1
		case n.Tag == Br:
			b.text = append(b.text, '\n')
		case n.Tag.is(block):
			blockEnd = n.End
		case n.Tag == Text:
			b.text = scan.AppendText(b.text, b.Source(i))
			listing.First = cmp.Or(listing.First, i)
			listing.Last = i
			if n.has(InLink) {
				listing.LinkSize += n.Size
			}
		}
	}
	b.text = append(b.text[:from], tidyListing(asString(b.text[from:]))...)
	if b.position() > from {
		listing.text = scan.Span{From: from, To: b.position()}
		listing.LinkSize = min(listing.LinkSize, int32(listing.Size()))
		b.Blocks = append(b.Blocks, listing)
	}
}

// hasNewlineAt reports whether the text so far ends in a line break, or a node starts with one.
func (b *blockBuilder) hasNewlineAt(node int32) bool {
	return b.lastRune() == '\n' || (b.Nodes[node].Tag == Text && b.Source(node)[0] == '\n')
}

// isLine reports whether an inline element in a listing is one that highlighters show on a line of its own.
func (p *Page) isLine(node int32) bool {
	first, _, _ := strings.Cut(p.Class(node), " ")
	return p.Nodes[node].has(styledBlock) || first == "line" || first == "code-line" || first == "token-line"
}

// isLineNumber reports whether an element in a listing is a number in its margin.
func (p *Page) isLineNumber(node int32) bool {
	n := &p.Nodes[node]
	if n.Tag == Td && p.Class(node) == "gutter" {
		return true
	}
	onlyText := n.Size > 0 && p.hasOneDescendant(node) && p.Nodes[node+1].Tag == Text
	if !onlyText || !consistsOf(p.Source(node+1), digits+" \n") {
		return false
	}
	return n.has(AriaHidden) || containsAny(strings.ToLower(p.Source(node)),
		"line-num", "linenum", "line_num", "lineno", "gutter", "select:none", "select-none", `"ln"`)
}

// tidyListing cuts the blank lines around a listing, and gives it plain spaces and line ends.
func tidyListing(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	text = strings.ReplaceAll(text, "\r", "\n")
	text = strings.ReplaceAll(text, noBreakSpace, " ")
	text = strings.TrimRightFunc(text, unicode.IsSpace)
	leadingSpace := text[:len(text)-len(strings.TrimLeftFunc(text, unicode.IsSpace))]
	return text[strings.LastIndexByte(leadingSpace, '\n')+1:]
}
