package walk

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// isDropCap reports whether an element is a drop capital, which is part of the next word however it is laid out.
func (b *blockBuilder) isDropCap(node int32) bool {
	const maxSize, maxNodes = 4, 3 // enough for a quotation mark and a letter
	if b.hasText() || b.Nodes[node].Size > maxSize || b.nodeCount(node) > maxNodes {
		return false
	}
	styledAsDropCap := containsAny(b.Source(node), "dropcap", "drop-cap", "drop_cap", "dropCap", "initial", "first-letter", "float")
	return styledAsDropCap && isOneCapital(strings.TrimLeft(b.Text(node), `"'“‘«`))
}

func isOneCapital(text string) bool {
	r, size := utf8.DecodeRuneInString(text)
	return size == len(text) && unicode.IsUpper(r)
}

func (b *blockBuilder) writeDropCap(node int32, letter string) {
	b.write(node, letter)
	b.dropCapEnd = b.position()
}

// followsDropCap reports whether the block's text ends in a drop capital.
func (b *blockBuilder) followsDropCap() bool { return b.hasText() && b.dropCapEnd == b.position() }

// continuesDropCap reports whether next is the rest of a drop capital's word. A floated letter shows
// no space after it, so a space in the source counts only before a capital or after a letter that can be a word.
func (b *blockBuilder) continuesDropCap(next string) bool {
	const oneLetterWords = "AIOEYUÀÉВИКОСУЯА" // in Latin and Cyrillic
	if b.gap <= objectGap {
		return true
	}
	return unicode.IsLower(firstRune(next)) && !strings.ContainsRune(oneLetterWords, b.lastRune())
}
