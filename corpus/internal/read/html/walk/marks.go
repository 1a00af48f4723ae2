package walk

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"textmill/corpus/internal/read/html/scan"
)

// Larger elements than this are not taken for exponents or reference marks.
const maxMarkSize, maxMarkNodes = 24, 12

// writeMark handles a superscript, subscript or link if it is an exponent or a reference
// mark, either of which would otherwise fuse with the word before it.
func (b *blockBuilder) writeMark(node int32) bool {
	n := &b.Nodes[node]
	if n.Size > maxMarkSize || n.End-node > maxMarkNodes {
		return false
	}
	if b.block.First == 0 {
		return n.Tag == A && b.Nodes[b.top().block].Tag.IsHeading() && isAnchorSign(b.Text(node))
	}
	if n.Tag == A {
		return b.isNoteLink(node)
	}
	text := b.Text(node)
	last, _ := utf8.DecodeLastRune(b.text)
	first, _ := utf8.DecodeRuneInString(text)
	if n.Tag == Sub {
		if b.gap <= seam && unicode.IsDigit(last) && unicode.IsDigit(first) {
			b.writeAttached(node, "_"+text)
			return true
		}
		return false
	}
	numeric := strings.Trim(text, "0123456789,–- ") == ""
	switch {
	case numeric && b.isNumerator(node):
		if unicode.IsDigit(last) {
			b.widen(wordGap)
		}
		return false
	case containsAny(b.Class(node), "reference", "footnote", "citation"):
	case first == '[', b.linksWithinPage(node), numeric && (n.Flags&InLink != 0 || b.Nodes[n.End-1].Flags&InLink != 0):
	case numeric && b.gap <= seam && strings.ContainsRune(".,;:!?\"”’。、", last) && !b.endsInNumber():
	case b.isPowerOfTen(text):
		b.writeAttached(node, "^"+text)
	case b.gap > seam || isSuffix(text) || !unicode.In(last, unicode.L, unicode.N, unicode.Pe):
		return false
	case strings.ContainsAny(text[1:], " +-/=") && !numeric && len(text) > 2:
		b.writeAttached(node, "^("+text+")")
	default:
		b.writeAttached(node, "^"+text)
	}
	b.dropGapBeforePunctuation(n.End)
	return true
}

// isPowerOfTen reports whether a superscript is an exponent of 10, though a space comes before it or it holds only the sign.
func (b *blockBuilder) isPowerOfTen(text string) bool {
	before, ok := bytes.CutSuffix(b.text[b.block.text.From:], []byte("10"))
	last, _ := utf8.DecodeLastRune(before)
	return ok && b.gap < lineGap && !unicode.IsDigit(last) && text != "" && strings.Trim(text, "-−–0123456789") == ""
}

// isNumerator reports whether a superscript is followed by a slash and a subscript.
func (b *blockBuilder) isNumerator(node int32) bool {
	slash := b.Nodes[node].End
	if int(slash)+1 >= len(b.Nodes) || b.Nodes[slash].Tag != Text || b.Nodes[slash+1].Tag != Sub {
		return false
	}
	text := b.decoded(slash)
	return text == "/" || text == "⁄"
}

func (b *blockBuilder) writeAttached(node int32, text string) {
	b.gap = noGap
	b.write(node, text)
	if scan.IsSpace(lastByte(b.Source(b.Nodes[node].End - 1))) {
		b.widen(wordGap)
	}
}

func lastByte(s string) byte {
	if s == "" {
		return 0
	}
	return s[len(s)-1]
}

// dropGapBeforePunctuation keeps a mark that was left out from leaving a space before a full stop.
func (b *blockBuilder) dropGapBeforePunctuation(next int32) {
	if int(next) < len(b.Nodes) && b.Nodes[next].Tag == Text && b.gap < lineGap && strings.IndexByte(".,;:)", b.Source(next)[0]) >= 0 {
		b.gap = noGap
	}
}

// endsInNumber tells the point in a price such as 9.<sup>99</sup> from a full stop after a year.
func (b *blockBuilder) endsInNumber() bool {
	text := b.text[b.block.text.From : len(b.text)-1]
	text = text[max(0, len(text)-4):]
	digits := len(text) - len(bytes.TrimRight(text, "0123456789"))
	return 0 < digits && digits < 4
}

// isSuffix reports whether a superscript belongs to its word, as in 2nd, Mme and Name™.
func isSuffix(text string) bool {
	switch strings.ToLower(text) {
	case "st", "nd", "rd", "th", "e", "er", "re", "ère", "ème", "eme", "es", "me", "lle", "nde", "ers", "res", "èmes", "mes", "os", "o", "tm", "sm":
		return true
	}
	return !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsDigit(r) || unicode.In(r, unicode.Ll, unicode.Lu) })
}

// isNoteLink reports whether a link leads to a footnote, back from one, or to the heading it is in.
func (b *blockBuilder) isNoteLink(node int32) bool {
	n := &b.Nodes[node]
	if n.Size > 12 || !b.linksWithinPage(node) {
		return false
	}
	text := b.Text(node)
	note := b.Nodes[node+1].Tag == Sup && b.Nodes[node+1].End == n.End || containsAny(b.Source(node), "noteref", "footnote", "fnref")
	note = note || strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") || b.numbersNote(node, text)
	if note && len(text) <= 5 || isAnchorSign(text) || text == "§" && b.Nodes[b.block.Node].Tag.IsHeading() || strings.HasPrefix(text, "↩") {
		b.dropGapBeforePunctuation(n.End)
		return true
	}
	return false
}

// numbersNote reports whether a link is a number stuck to the end of a word or a clause, which a style sheet raises.
func (b *blockBuilder) numbersNote(node int32, text string) bool {
	last, _ := utf8.DecodeLastRune(b.text)
	return b.gap <= seam && strings.Trim(text, "0123456789") == "" && b.Nodes[b.block.Last].Flags&InLink == 0 && !b.top().code &&
		(unicode.IsLower(last) || strings.ContainsRune(".,;!?”。", last) && !b.endsInNumber()) &&
		!containsAny(strings.ToLower(b.Attr(node, "href")), "#fig", "#tab", "#eq", "#sec")
}

// isAnchorSign reports whether text is what a heading's link to itself shows.
func isAnchorSign(text string) bool { return text == "¶" || text == "#" || text == "🔗" }

// isEditLink reports whether an element is a link at the end of a heading, in square brackets or to an editor, as wikis have.
func (b *blockBuilder) isEditLink(node int32) bool {
	n := &b.Nodes[node]
	if n.Size > 2*maxMarkSize || n.End-node > maxMarkNodes || n.Tag.is(block) {
		return false
	}
	heading := b.block.Node
	if b.block.First == 0 && len(b.Blocks) > 0 {
		heading = b.Blocks[len(b.Blocks)-1].Node
	}
	if !b.Nodes[heading].Tag.IsHeading() || !slices.ContainsFunc(b.Nodes[node:n.End], func(n Node) bool { return n.Tag == A }) {
		return false
	}
	if n.Tag == A && b.block.First != 0 && (hasName(b.Class(node), "edit") || strings.Contains(b.Source(node), "action=edit") && !strings.Contains(b.Source(node), "redlink")) {
		return true
	}
	text := b.Text(node)
	return strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]")
}

func (b *blockBuilder) linksWithinPage(node int32) bool {
	for i := node; i < b.Nodes[node].End; i++ {
		if b.Nodes[i].Tag == A {
			href, _ := b.lookup(i, "href")
			return strings.Contains(href, "#")
		}
	}
	return false
}

// isInitial reports whether an element is a drop capital, which is part of the next word however it is laid out.
func (b *blockBuilder) isInitial(node int32) bool {
	n := &b.Nodes[node]
	if b.block.First != 0 || n.Size > 4 || n.End-node > 3 || !containsAny(b.Source(node), "dropcap", "drop-cap", "drop_cap", "dropCap", "initial", "first-letter", "float") {
		return false
	}
	return isCapital(strings.TrimLeft(b.Text(node), `"'“‘«`))
}

func isCapital(text string) bool {
	r, size := utf8.DecodeRuneInString(text)
	return size == len(text) && unicode.IsUpper(r)
}

func (b *blockBuilder) writeInitial(node int32, letter string) {
	b.write(node, letter)
	b.initial = int32(len(b.text))
}

// continuesInitial reports whether text is the rest of a drop capital's word. A space
// counts only after a letter that can be a word, since a floated one shows none.
func (b *blockBuilder) continuesInitial(g gap, next string) bool {
	first, _ := utf8.DecodeRuneInString(next)
	last, _ := utf8.DecodeLastRune(b.text)
	return g <= object || unicode.IsLower(first) && !strings.ContainsRune("AIOEYUÀÉВИКОСУЯА", last)
}

// writePicture handles an image if it stands for text: a drop capital, an emoji or a formula.
func (b *blockBuilder) writePicture(node int32) bool {
	class := b.Class(node)
	switch {
	case b.Nodes[node].Flags&InLink != 0:
		return false
	case class == "tex" || containsAny(class, "latex", "math-", "equation") || class == "math":
		if b.formula != int32(len(b.text)) {
			b.writeVerbatim(node, plainTeX(b.Attr(node, "alt")))
		}
		return true
	case b.block.First == 0 && b.Nodes[b.top().block].Tag == P && isCapital(b.Attr(node, "alt")):
		b.writeInitial(node, b.Attr(node, "alt"))
		return true
	case containsAny(class, "emoji", "smiley"):
		if alt := b.Attr(node, "alt"); alt != "" && !strings.ContainsFunc(alt, func(r rune) bool { return r < 0x2000 }) {
			b.write(node, alt)
			return true
		}
	}
	return false
}
