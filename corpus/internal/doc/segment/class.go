package segment

import (
	"strings"
	"unicode/utf8"
)

// Word hashes go into stored signatures, so no character may ever change its class or its folded value.
// That is why this file uses none of Go's Unicode tables, which change with its version.

// A class is a kind of character, or a set of kinds.
type class uint8

const (
	letter class = 1 << iota
	digit
	symbol
	punctuation // not counted even where it stands alone, as it does in French and between table cells
	space
)

var asciiClasses = func() (classes [utf8.RuneSelf]class) {
	for r := range rune(utf8.RuneSelf) {
		switch {
		case r <= ' ':
			classes[r] = space
		case between(r, 'a', 'z'), between(r, 'A', 'Z'):
			classes[r] = letter
		case between(r, '0', '9'):
			classes[r] = digit
		case strings.ContainsRune(`!"'(),-.:;?|`, r):
			classes[r] = punctuation
		default:
			classes[r] = symbol
		}
	}
	return classes
}()

// classOf classifies a character outside ASCII by its Unicode block.
func classOf(r rune) class {
	switch {
	case r <= '\u00a0':
		return space
	case r == '«', r == '»', r == '¿', r == '¡':
		return punctuation
	case r < 'À', r == '×', r == '÷':
		return symbol
	case r == '،', r == '؟', r == '۔', r == '।':
		return punctuation
	case r < 0x2000:
		return letter
	case r <= 0x200B, r == 0x2028, r == 0x2029, r == 0x202F, r == 0x3000, isWidePunctuation(r):
		return space
	case r <= '…':
		return punctuation
	case r < 0x2C00, between(r, 0xE000, 0xF8FF): // currencies, arrows, mathematics and shapes; private use
		return symbol
	case between(r, 0xFE00, 0xFE6F), between(r, 0xFFE0, 0xFFFF), between(r, 0x1F000, 0x1FFFF): // variants; signs; emoji
		return symbol
	}
	return letter
}

// fold gives both cases of a common Latin, Greek or Cyrillic letter outside ASCII the same value.
func fold(r rune) rune {
	switch {
	case r > 'Я':
		return r
	case r <= 'Þ', 'Α' <= r && r <= 'Ω', r >= 'А':
		return r + 0x20
	case r >= 'Ѐ':
		return r + 0x50
	case 'Ĺ' <= r && r <= 'ň', 'Ź' <= r && r <= 'ž': // Each capital is odd, and its small letter follows it.
		return r + r&1
	case 'Ā' <= r && r <= 'ŷ': // Each capital is even.
		return r | 1
	}
	return r
}
