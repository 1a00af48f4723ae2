// Package segment finds the words and sentences of a text, in any script.
package segment

import (
	"encoding/binary"
	"math/bits"
	"unicode"
	"unicode/utf8"

	"textmill/clean"
)

// WholeWord is the sum of the shares of one word's characters.
const WholeWord = 60

// WordShare says how much of a word the character r is, in a script that puts no
// spaces between words, and is 0 in any other. Without a dictionary, the usual
// length of a word is the best estimate: 1.7 Han characters, 2.5 hiragana,
// 4 katakana, or 4 characters of Thai and its neighbours.
func WordShare(r rune) int {
	switch {
	case !clean.Unspaced(r):
		return 0
	case between(r, 0x2E80, 0x3040), r == '゠', r == '・', between(r, 0xFF00, 0xFF65):
		return 0 // radicals, punctuation and full-width Latin
	case between(r, 0x3041, 0x309F):
		return 24 // hiragana
	case r <= 0x30FF, between(r, 0xFF66, 0xFF9F):
		return 15 // Thai and its neighbours; katakana
	}
	return 36 // Han
}

// isWidePunctuation reports whether r is East Asian punctuation, which separates words as a space does.
func isWidePunctuation(r rune) bool {
	if r < '、' {
		return false
	}
	ideographic := r <= '〃' || between(r, '〈', '】') || between(r, '〔', '〟') || r == '・'
	fullWidth := between(r, '！', '／') || between(r, '：', '＠') || between(r, '｛', '･')
	return ideographic || fullWidth
}

func between(r, first, last rune) bool { return first <= r && r <= last }

// CountWords returns len(strings.Fields(text)) for scripts that use spaces,
// and an estimate from the number of characters for those that do not.
func CountWords(text string) int {
	const highBits = 0x8080808080808080 // of each of eight bytes
	var words, shares int
	inWord := false
	for i := 0; i < len(text); {
		// ASCII is counted eight bytes at a time.
		if i+8 <= len(text) {
			if chunk := binary.LittleEndian.Uint64([]byte(text[i : i+8])); chunk&highBits == 0 {
				// Adding 0x5F sets the high bit of each byte above ' '. A word starts where the byte before lacks it.
				visible := (chunk + 0x5F5F5F5F5F5F5F5F) & highBits
				afterVisible := visible << 8
				if inWord {
					afterVisible |= 0x80
				}
				words += bits.OnesCount64(visible &^ afterVisible)
				inWord = visible>>63 != 0
				i += 8
				continue
			}
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		i += size
		share := WordShare(r)
		shares += share
		separates := r <= ' ' || share > 0 || unicode.IsSpace(r) || isWidePunctuation(r)
		if !separates && !inWord {
			words++
		}
		inWord = !separates
	}
	return words + (shares+WholeWord-1)/WholeWord
}
