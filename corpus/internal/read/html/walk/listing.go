package walk

import (
	"bytes"
	"strings"
	"unicode"

	"textmill/corpus/internal/read/html/scan"
)

// isListing reports whether a code element outside pre is a block of several lines.
func (b *blockBuilder) isListing(node int32) bool {
	n := &b.Nodes[node]
	if b.top().code || b.block.First != 0 || n.Size != b.Nodes[b.top().block].Size && n.Flags&(styledBlock|holdsBlock) == 0 {
		return false
	}
	for i := node + 1; i < n.End; i++ {
		if tag := b.Nodes[i].Tag; tag == Br || tag == Div || tag == Text && strings.Contains(scan.TrimSpace(b.Source(i)), "\n") {
			return true
		}
	}
	return false
}

// writeListing makes one block of preformatted text.
func (b *blockBuilder) writeListing(node int32) {
	b.flush()
	from := len(b.text)
	block := Block{Node: node, Inner: node, Code: true}
	lineEnd := int32(0) // where the latest block element inside ends
	for i := node + 1; i < b.Nodes[node].End; i++ {
		n := &b.Nodes[i]
		if (i == lineEnd || n.Tag.IsBlock() || b.isLine(i)) && len(b.text) > from && b.text[len(b.text)-1] != '\n' && (n.Tag != Text || b.Source(i)[0] != '\n') {
			b.text = append(b.text, '\n')
		}
		switch {
		case n.Flags&Hidden != 0 || n.Tag == Button || b.isLineNumber(i):
			i = n.End - 1
		case n.Tag == Br:
			b.text = append(b.text, '\n')
		case n.Tag.IsBlock():
			lineEnd = n.End
		case n.Tag == Text:
			b.text = scan.AppendText(b.text, b.Source(i))
			if block.Last = i; block.First == 0 {
				block.First = i
			}
			if n.Flags&InLink != 0 {
				block.LinkSize += n.Size
			}
		}
	}
	b.text = append(b.text[:from], tidyListing(b.text[from:])...)
	if len(b.text) > from {
		block.text = scan.Span{From: int32(from), To: int32(len(b.text))}
		block.LinkSize = min(block.LinkSize, int32(block.Size()))
		b.Blocks = append(b.Blocks, block)
	}
}

// isLine reports whether an inline element in a listing is one that highlighters show on a line of its own.
func (b *blockBuilder) isLine(node int32) bool {
	first, _, _ := strings.Cut(b.Class(node), " ")
	return b.Nodes[node].Flags&styledBlock != 0 || first == "line" || first == "code-line" || first == "token-line"
}

// isLineNumber reports whether an element in a listing is a number in its margin.
func (b *blockBuilder) isLineNumber(node int32) bool {
	n := &b.Nodes[node]
	if n.Tag == Td && b.Class(node) == "gutter" {
		return true
	}
	if n.End != node+2 || b.Nodes[node+1].Tag != Text || strings.Trim(b.Source(node+1), "0123456789 \n") != "" || n.Size == 0 {
		return false
	}
	return n.Flags&AriaHidden != 0 || containsAny(strings.ToLower(b.Source(node)), "line-num", "linenum", "line_num", "lineno", "gutter", "select:none", "select-none", `"ln"`)
}

// tidyListing cuts the blank lines around a listing, and gives it plain spaces and line ends.
func tidyListing(text []byte) []byte {
	for _, swap := range [][2]string{{"\r\n", "\n"}, {"\r", "\n"}, {noBreakSpace, " "}} {
		if bytes.Contains(text, []byte(swap[0])) {
			text = bytes.ReplaceAll(text, []byte(swap[0]), []byte(swap[1]))
		}
	}
	text = bytes.TrimRightFunc(text, unicode.IsSpace)
	indent := text[:len(text)-len(bytes.TrimLeftFunc(text, unicode.IsSpace))]
	return text[bytes.LastIndexByte(indent, '\n')+1:]
}
