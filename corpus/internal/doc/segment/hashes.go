package segment

import "unicode/utf8"

// Words holds the words of one text as hashes that ignore case and punctuation,
// so that filters and duplicate detection share one pass over it. A script
// without spaces is cut into pieces of its usual word length, at places that
// depend only on the neighbouring characters, so an edit moves no other cut.
//
// The hashes end up in journals. They rest on no Unicode table, which would
// change with the version of Go.
type Words struct {
	Hashes  []uint64 // of each word that has a letter or digit; see IsPiece
	Ends    []int32  // Ends[i] is the number of letters and digits in Hashes[:i+1]
	Numbers int      // words with digits and no letter
	Symbols int      // runs of symbols that stand alone, such as "*" or "->"
	Chars   int      // characters of the text
	Solid   int      // those that are not spaces
	Foreign int      // letters outside ASCII
	Dense   int      // letters of scripts without spaces

	text string
}

// A class is a set of kinds of character.
type class uint8

const (
	letter class = 1 << iota
	digit
	symbol
	mark // no word, even alone: punctuation, which French sets between spaces, and the bar between cells
	space
	dense // a letter of a script without spaces
)

// asciiClasses has the class of each ASCII character, in rows of 32.
const asciiClasses = "" +
	"\x10\x10\x10\x10\x10\x10\x10\x10\x10\x10\x10\x10\x10\x10\x10\x10\x10\x10\x10\x10\x10\x10\x10\x10\x10\x10\x10\x10\x10\x10\x10\x10" +
	"\x10\x08\x08\x04\x04\x04\x04\x08\x08\x08\x04\x04\x08\x08\x08\x04\x02\x02\x02\x02\x02\x02\x02\x02\x02\x02\x08\x08\x04\x04\x04\x08" +
	"\x04\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x04\x04\x04\x04\x04" +
	"\x04\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x01\x04\x08\x04\x04\x04"

// FNV-1a, over characters.
const (
	hashStart = 14695981039346656037
	hashPrime = 1099511628211
)

// Scan replaces the contents of w by the words of text. It is free if w holds them already.
func (w *Words) Scan(text string) {
	if text == w.text {
		return
	}
	*w = Words{Hashes: w.Hashes[:0], Ends: w.Ends[:0], Chars: len(text), text: text}
	var length int32
	spaces := 0
	for i := 0; i < len(text); {
		hash, seen, shares, previous := uint64(hashStart), class(0), 0, rune(0)
		for i < len(text) {
			if c := text[i]; c < utf8.RuneSelf {
				kind := class(asciiClasses[c])
				i++
				if kind&(letter|digit) != 0 {
					hash = (hash ^ uint64(c|0x20)) * hashPrime
					length++
				} else if kind == space {
					spaces++
					break
				}
				seen |= kind
				continue
			}
			r, size := utf8.DecodeRuneInString(text[i:])
			i += size
			w.Chars -= size - 1
			kind := classOf(r)
			if kind == space {
				spaces++
				break
			}
			seen |= kind
			if kind != letter {
				continue
			}
			hash = (hash ^ uint64(fold(r))) * hashPrime
			length++
			w.Foreign++
			if share := Share(r); share > 0 {
				w.Dense++
				seen |= dense
				if shares += share; shares >= 4*WholeWord || cutChance(previous, r) < share {
					break
				}
				previous = r
			}
		}
		switch {
		case seen&(letter|digit) != 0:
			w.Hashes, w.Ends = append(w.Hashes, hash<<1|uint64(seen/dense)), append(w.Ends, length)
			if seen&letter == 0 {
				w.Numbers++
			}
		case seen&symbol != 0:
			w.Symbols++
		}
	}
	w.Solid = w.Chars - spaces
}

// IsPiece reports whether a hash is that of a piece of a script without spaces.
func IsPiece(hash uint64) bool { return hash&1 != 0 }

// Length returns the number of letters and digits in the n words from the i-th on.
func (w *Words) Length(i, n int) int {
	if i == 0 {
		return int(w.Ends[n-1])
	}
	return int(w.Ends[i+n-1] - w.Ends[i-1])
}

// cutChance spreads pairs of characters evenly from 0 to WholeWord.
func cutChance(a, b rune) int {
	return int((uint64(a)<<21 | uint64(b)) * 0x9E3779B97F4A7C15 >> 32 * WholeWord >> 32)
}

// classOf classifies a character outside ASCII by its block.
func classOf(r rune) class {
	switch {
	case r <= 0xA0:
		return space
	case r == '«', r == '»', r == '¿', r == '¡':
		return mark
	case r < 0xC0, r == '×', r == '÷':
		return symbol
	case r < 0x2000:
		if r == '،' || r == '؟' || r == '۔' || r == '।' {
			return mark
		}
		return letter
	case r <= 0x200B, r == 0x2028, r == 0x2029, r == 0x202F, r == 0x3000, IsWideMark(r):
		return space
	case r <= '…':
		return mark
	case r < 0x2C00, 0xE000 <= r && r < 0xF900, 0xFE00 <= r && r < 0xFE70, 0xFFE0 <= r && r <= 0xFFFF, 0x1F000 <= r && r < 0x20000:
		return symbol
	}
	return letter
}

// fold gives both cases of a common Latin, Greek or Cyrillic letter the same value.
func fold(r rune) rune {
	switch {
	case r > 'Я':
		return r
	case r >= 'А', 'Α' <= r && r <= 'Ω', r <= 'Þ':
		return r + 0x20
	case r >= 'Ѐ':
		return r + 0x50
	case 'Ĺ' <= r && r <= 'ň', 'Ź' <= r && r <= 'ž':
		return r + r&1
	case 'Ā' <= r && r <= 'ŷ':
		return r | 1
	}
	return r
}
