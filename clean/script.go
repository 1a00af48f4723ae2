package clean

import (
	"strings"
	"unicode"
)

// Unspaced reports whether r belongs to a script that puts no spaces between
// its words, such as Chinese, Japanese or Thai, or to that script's punctuation.
// A line break between two such characters does not stand for a space.
func Unspaced(r rune) bool {
	// Word counts and stored dedup signatures rest on these ranges.
	switch {
	case r < 0x0E00:
		return false
	case r <= 0x109F, // Thai, Lao, Tibetan, Myanmar
		0x1780 <= r && r <= 0x17FF,                             // Khmer
		0x2E80 <= r && r <= 0x30FF,                             // Han radicals, East Asian punctuation, kana
		0x3400 <= r && r <= 0x4DBF, 0x4E00 <= r && r <= 0x9FFF, // Han
		0xF900 <= r && r <= 0xFAFF, 0x20000 <= r && r <= 0x323AF, // rare Han
		0xFF00 <= r && r <= 0xFF9F: // full-width forms, half-width katakana
		return true
	}
	return false
}

// EndsSentence reports whether text ends as a sentence does, in any script.
// It looks behind closing quotes and brackets.
func EndsSentence(text string) bool {
	if strings.HasSuffix(text, "」") {
		return true // Japanese leaves out the full stop of a quotation.
	}
	text = strings.TrimRight(text, "\"'”“’‘»«)）」』 \u00a0\u202f\u200e\u200f")
	last := lastRune(text)
	before := lastRune(strings.TrimSpace(strings.TrimSuffix(text, string(last))))
	switch last {
	case '…', '។', '།':
		return true
	case ';': // typed for the Greek question mark
		return unicode.Is(unicode.Greek, before)
	case ':': // typed for the Armenian full stop
		return unicode.Is(unicode.Armenian, before)
	case '|': // typed for the danda
		return unicode.In(before, unicode.Devanagari, unicode.Bengali, unicode.Gurmukhi)
	}
	return unicode.Is(unicode.Sentence_Terminal, last)
}
