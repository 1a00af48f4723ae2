// Package segment finds the words and sentences of a text, in any script.
package segment

import (
	"math/bits"
	"unicode"
	"unicode/utf8"

	"textmill/clean"
)

// Shares of a word are counted in sixtieths.
const WholeWord = 60

// Share says how much of a word the character r is, in a script that puts no
// spaces between words, and is 0 in any other. Without a dictionary, the usual
// length of a word is the best estimate: 1.7 Han characters, 2.5 hiragana,
// 4 katakana, or 4 characters of Thai and its neighbours.
func Share(r rune) int {
	switch {
	case !clean.Unspaced(r):
		return 0
	case 0x2E80 <= r && r <= 0x3040, r == '゠', r == '・', 0xFF00 <= r && r <= 0xFF65:
		return 0 // radicals, punctuation and full-width Latin
	case 0x3041 <= r && r <= 0x309F:
		return 24 // hiragana
	case r <= 0x30FF, 0xFF66 <= r && r <= 0xFF9F:
		return 15 // Thai and its neighbours; katakana
	}
	return 36 // Han
}

// IsWideMark reports whether r is East Asian punctuation, which parts words as a space does.
func IsWideMark(r rune) bool {
	return r >= 0x3001 && (r <= 0x3003 || 0x3008 <= r && r <= 0x3011 || 0x3014 <= r && r <= 0x301F || r == '・' ||
		0xFF01 <= r && r <= 0xFF0F || 0xFF1A <= r && r <= 0xFF20 || 0xFF5B <= r && r <= 0xFF65)
}

// CountWords returns len(strings.Fields(text)) for scripts that use spaces,
// and an estimate from the number of characters for those that do not.
func CountWords(text string) int {
	words, shares, inWord := 0, 0, false
	for i := 0; i < len(text); {
		if i+8 <= len(text) {
			if chunk := load8(text[i:]); chunk&highBits == 0 {
				// The high bit of each byte above ' '. A word starts where the byte before lacks it.
				solid := (chunk + 0x5F5F5F5F5F5F5F5F) & highBits
				before := solid << 8
				if inWord {
					before |= 0x80
				}
				words += bits.OnesCount64(solid &^ before)
				inWord = solid>>63 != 0
				i += 8
				continue
			}
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		i += size
		share := Share(r)
		shares += share
		solid := r > ' ' && (r < utf8.RuneSelf || share == 0 && !IsWideMark(r) && !unicode.IsSpace(r))
		if solid && !inWord {
			words++
		}
		inWord = solid
	}
	return words + (shares+WholeWord-1)/WholeWord
}

const highBits = 0x8080808080808080

// load8 compiles to one load.
func load8(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}
