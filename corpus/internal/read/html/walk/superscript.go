package walk

import (
	"bytes"
	"strings"
	"unicode"
)

// A mark is a superscript, a subscript or a link to a note. No larger element than this is taken for one.
const maxMarkSize, maxMarkNodes = 24, 12

func (p *Page) hasMarkSize(node int32) bool {
	return p.Nodes[node].Size <= maxMarkSize && p.nodeCount(node) <= maxMarkNodes
}

func (n *Node) isSubOrSuperscript() bool {
	return n.Tag == Sub || n.Tag == Sup || (n.has(styledSuper) && n.Tag != A)
}

// writeSubOrSuperscript handles an element if it is an index, an exponent or a reference mark, any of
// which would otherwise fuse with the word before it. It reports false for what is to be read as plain text.
func (b *blockBuilder) writeSubOrSuperscript(node int32) bool {
	if !b.hasText() || !b.hasMarkSize(node) {
		return false
	}
	if b.Nodes[node].Tag == Sub {
		return b.writeSubscript(node)
	}
	return b.writeSuperscript(node)
}

// writeSubscript keeps the digits of a subscript apart from those before it, as in 101_2.
func (b *blockBuilder) writeSubscript(node int32) bool {
	text := b.Text(node)
	digitsMeet := b.touchesText() && unicode.IsDigit(b.lastRune()) && unicode.IsDigit(firstRune(text))
	if digitsMeet {
		b.writeAttached(node, "_"+text)
	}
	return digitsMeet
}

func (b *blockBuilder) writeSuperscript(node int32) bool {
	text := b.Text(node)
	if isNumbers(text) && b.isNumerator(node) {
		if unicode.IsDigit(b.lastRune()) {
			b.widenGap(spaceGap) // a mixed number
		}
		return false
	}
	if b.isReferenceMark(node, text) {
		b.dropGapBeforePunctuation(node)
		return true // and it is left out
	}
	switch {
	case b.isPowerOfTen(text):
		b.writeAttached(node, "^"+text)
	case !b.isExponent(text):
		return false
	case isExpression(text):
		b.writeAttached(node, "^("+text+")")
	default:
		b.writeAttached(node, "^"+text)
	}
	b.dropGapBeforePunctuation(node)
	return true
}

// isNumbers reports whether text is a number, or a list or range of them.
func isNumbers(text string) bool { return consistsOf(text, digits+",–- ") }

// isExpression reports whether an exponent needs parentheses.
func isExpression(text string) bool {
	return len(text) > 2 && strings.ContainsAny(text[1:], " +-/=") && !isNumbers(text)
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

// isReferenceMark reports whether a superscript points to a footnote or a source.
func (b *blockBuilder) isReferenceMark(node int32, text string) bool {
	namedAsReference := containsAny(b.Class(node), "reference", "footnote", "citation")
	if namedAsReference || strings.HasPrefix(text, "[") || b.linksToFragment(node) {
		return true
	}
	n := &b.Nodes[node]
	isLinked := n.has(InLink) || b.Nodes[n.End-1].has(InLink)
	endsClause := b.touchesText() && strings.ContainsRune(".,;:!?\"”’。、", b.lastRune()) && !b.endsInsideNumber()
	return isNumbers(text) && (isLinked || endsClause)
}

// isPowerOfTen reports whether a superscript is an exponent of 10, even if a space comes before it or it holds only the sign.
func (b *blockBuilder) isPowerOfTen(text string) bool {
	blockText := b.text[b.block.text.From:]
	before, endsIn10 := bytes.CutSuffix(blockText, []byte("10"))
	followsTen := endsIn10 && !unicode.IsDigit(lastRune(asString(before)))
	return followsTen && b.gap != brGap && text != "" && consistsOf(text, digits+"-−–")
}

// isExponent reports whether a superscript is stuck to a letter, a number or a closing bracket, without being part of its word.
func (b *blockBuilder) isExponent(text string) bool {
	return b.touchesText() && !isSuffix(text) && unicode.In(b.lastRune(), unicode.L, unicode.N, unicode.Pe)
}

// isSuffix reports whether a superscript belongs to its word, as in 2nd, Mme and Name™.
func isSuffix(text string) bool {
	switch strings.ToLower(text) {
	case "st", "nd", "rd", "th", "tm", "sm",
		"e", "er", "re", "ère", "ème", "eme", "es", "me", "lle", "nde", "ers", "res", "èmes", "mes", "os", "o":
		return true
	}
	return !strings.ContainsFunc(text, func(r rune) bool { return unicode.In(r, unicode.Nd, unicode.Ll, unicode.Lu) })
}

// writeAttached writes a mark with no space before it.
func (b *blockBuilder) writeAttached(node int32, text string) {
	b.gap = noGap
	b.write(node, text)
	if b.sourceEndsInSpace(b.Nodes[node].End - 1) {
		b.widenGap(spaceGap)
	}
}

// dropGapBeforePunctuation keeps a mark from leaving a space before the punctuation that follows it.
func (b *blockBuilder) dropGapBeforePunctuation(mark int32) {
	next := b.Nodes[mark].End
	textFollows := int(next) < len(b.Nodes) && b.Nodes[next].Tag == Text
	if textFollows && b.gap != brGap && startsWithAny(b.Source(next), ".,;:)") {
		b.gap = noGap
	}
}
