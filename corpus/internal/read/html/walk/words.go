package walk

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"textmill/clean"
	"textmill/corpus/internal/read/html/scan"
)

// A gap is what stands between two pieces of text. Of several, the widest counts.
type gap uint8

const (
	noGap      gap = iota
	elementGap     // two elements touch: a space only if they hold different words
	objectGap      // an image or a field: a space before a word, but not before punctuation
	newlineGap     // a line break in the source: a space, except in scripts that use none
	spaceGap       // always a space
	brGap          // a br element: a line break
)

func (b *blockBuilder) widenGap(g gap) { b.gap = max(b.gap, g) }

// touchesText reports whether nothing but tags stands between the text so far and what comes next.
func (b *blockBuilder) touchesText() bool { return b.gap <= elementGap }

// decoded returns a text node's text, which is valid until the next call.
func (b *blockBuilder) decoded(node int32) string {
	text := b.Source(node)
	if strings.IndexByte(text, '&') < 0 {
		return text
	}
	b.scratch = scan.AppendText(b.scratch[:0], text)
	return asString(b.scratch)
}

// write adds a node's text to the block, with single spaces.
func (b *blockBuilder) write(node int32, text string) {
	start := int32(-1)
	for text != "" {
		g, rest := cutGap(text)
		b.widenGap(g)
		if rest == "" {
			break
		}
		b.writeGap(node, rest)
		if start < 0 {
			start = b.position()
		}
		end := singleSpacedLen(rest)
		b.text = append(b.text, rest[:end]...)
		text = rest[end:]
	}
	if start >= 0 {
		b.countText(node, start)
	}
}

// countText adds to the block's counts the text that a node has written from start on.
func (b *blockBuilder) countText(node, start int32) {
	size := b.position() - start
	f := b.current()
	if f.code && b.codeStart < 0 {
		b.codeStart = start
	}
	if b.Nodes[node].has(InLink) {
		b.block.LinkSize += size
	}
	if f.bold {
		b.block.BoldSize += size
	}
	if f.italic {
		b.block.ItalicSize += size
	}
	b.block.Last = node
	b.block.Links += b.newLinks
	b.newLinks = 0
}

const noBreakSpace = "\u00a0"

// cutGap cuts the white space from the start of text, and returns the gap that it makes.
func cutGap(text string) (g gap, rest string) {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\n' || c == '\r':
			g = newlineGap
		case c <= ' ':
			if g == noGap { // the indent after a line break adds nothing to it
				g = spaceGap
			}
		case strings.HasPrefix(text[i:], noBreakSpace):
			g = spaceGap
			i += len(noBreakSpace) - 1
		default:
			return g, text[i:]
		}
	}
	return g, ""
}

// singleSpacedLen returns the length of the words at the start of text that single spaces join.
func singleSpacedLen(text string) int {
	for i := 1; i < len(text); i++ {
		// max finds a second space without a branch on the first, which the processor could not predict.
		if c := text[i]; c < ' ' || c == noBreakSpace[0] || max(c, text[i-1]) == ' ' {
			// Other characters start with the same byte as a no-break space.
			if c != noBreakSpace[0] || strings.HasPrefix(text[i:], noBreakSpace) {
				return len(strings.TrimSuffix(text[:i], " "))
			}
		}
	}
	return len(strings.TrimSuffix(text, " "))
}

// writeGap starts the block, or writes what separates its text from next, which is the text of node.
func (b *blockBuilder) writeGap(node int32, next string) {
	if b.hasText() {
		b.text = append(b.text, b.separator(node, next)...)
	} else {
		b.startBlock(node)
	}
	b.gap = noGap
}

// separator returns what the gap before next comes to: nothing, a space or a line break.
func (b *blockBuilder) separator(node int32, next string) string {
	switch {
	case b.gap == noGap,
		b.followsDropCap() && b.continuesDropCap(next),
		b.gap == elementGap && !b.startsNewWord(node, next),
		b.gap == objectGap && startsWithAny(next, ".,;:!?)"),
		b.gap < spaceGap && next[0] >= utf8.RuneSelf && Unspaced(asString(b.text), next):
		return ""
	case b.gap == brGap:
		return "\n"
	}
	return " "
}

// Unspaced reports whether before ends and after starts in a script that puts no space between words.
func Unspaced(before, after string) bool {
	return clean.Unspaced(lastRune(before)) && clean.Unspaced(firstRune(after))
}

// startsNewWord guesses whether two elements that touch are set apart by a style sheet, as in
// <b>Size</b><i>Large</i>, or style the parts of one word, as in <b>sa</b><i>me</i>.
func (b *blockBuilder) startsNewWord(node int32, next string) bool {
	const maxAffixSize = 3 // so short a text may be part of a word, like the "th" of "4th"
	last, first := b.lastRune(), firstRune(next)
	previous := &b.Nodes[b.block.Last]
	inCode := b.current().code || b.codeStart >= 0
	linkAfterLink := b.newLinks > 0 && previous.has(InLink) && b.Nodes[node].has(InLink)
	nextIsWord := unicode.IsLetter(first) && len(next) > maxAffixSize
	switch {
	case inCode || clean.Unspaced(last) || clean.Unspaced(first):
		return false
	case linkAfterLink:
		return unicode.IsUpper(first) || unicode.IsDigit(first) || (nextIsWord && previous.Size > maxAffixSize)
	case unicode.IsUpper(first):
		return capitalStartsWord(last, previous.Size, next)
	case unicode.IsDigit(first) && last == ':':
		return !b.endsInsideNumber() // as in a time of day
	case unicode.IsDigit(first):
		return unicode.IsLower(last)
	case unicode.Is(unicode.Sc, first): // a currency sign
		return unicode.IsLower(last) || unicode.IsDigit(last) || last == ':'
	case last == ':':
		return unicode.IsLetter(first)
	}
	return unicode.IsDigit(last) && nextIsWord
}

// capitalStartsWord is the part of startsNewWord for a next text that starts with a capital.
func capitalStartsWord(last rune, previousSize int32, next string) bool {
	previousIsLetter := int(previousSize) <= len("U.")
	nextIsLetter := len(next) == 1 || next[1:] == "."
	if previousIsLetter && nextIsLetter {
		return false // an abbreviation, letter by letter
	}
	_, width := utf8.DecodeRuneInString(next)
	followsAcronym := !previousIsLetter && unicode.IsUpper(last) && unicode.IsLower(firstRune(next[width:]))
	return followsAcronym || unicode.IsLower(last) || unicode.IsDigit(last) || strings.ContainsRune(".,:;!?)%", last)
}

// endsInsideNumber reports whether the block's last character follows one to three digits.
// That tells the point in a price such as 9.<sup>99</sup> from a full stop after a year.
func (b *blockBuilder) endsInsideNumber() bool {
	const yearDigits = 4
	text := b.text[b.block.text.From : len(b.text)-1]
	text = text[max(0, len(text)-yearDigits):]
	digitCount := len(text) - len(bytes.TrimRight(text, digits))
	return 0 < digitCount && digitCount < yearDigits
}

// lastRune returns the last character that was written.
func (b *blockBuilder) lastRune() rune { return lastRune(asString(b.text)) }

func lastRune(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

// startsWithAny reports whether s, which is not empty, starts with one of some ASCII characters.
func startsWithAny(s, chars string) bool { return strings.IndexByte(chars, s[0]) >= 0 }
