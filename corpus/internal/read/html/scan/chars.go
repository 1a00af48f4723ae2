package scan

import "strings"

// The classes of byte that end the parts of a tag.
const (
	space = 1 << iota
	slash
	greater
	equals
)

var classes = [256]uint8{' ': space, '\t': space, '\n': space, '\f': space, '\r': space, '/': slash, '>': greater, '=': equals}

// IsSpace reports whether c is white space to HTML.
func IsSpace(c byte) bool { return classes[c]&space != 0 }

// TrimSpace cuts HTML's white space from both ends of s.
func TrimSpace(s string) string {
	s = s[skipWhile(s, 0, space):]
	for s != "" && IsSpace(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}

// Is reports whether s equals lower but for the case of ASCII letters.
func Is(s, lower string) bool {
	if len(s) != len(lower) {
		return false
	}
	for i := range len(s) {
		if c := s[i]; c != lower[i] && (!isLetter(c) || c|caseBit != lower[i]) {
			return false
		}
	}
	return true
}

// caseBit is set in a small ASCII letter, and not in its capital.
const caseBit = 0x20

func isLetter(c byte) bool { return (c|caseBit)-'a' < 26 }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func skipWhile(src string, at int, class uint8) int {
	for at < len(src) && classes[src[at]]&class != 0 {
		at++
	}
	return at
}

func skipUntil(src string, at int, class uint8) int {
	for at < len(src) && classes[src[at]]&class == 0 {
		at++
	}
	return at
}

// indexFrom returns the position of the first c from at on, or len(src).
func indexFrom(src string, at int, c byte) int {
	if i := strings.IndexByte(src[at:], c); i >= 0 {
		return at + i
	}
	return len(src)
}
