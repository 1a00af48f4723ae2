// Package redact replaces e-mail addresses, phone numbers and public IP
// addresses with placeholders.
//
// It scans by hand: each finder jumps between the few places where a match can
// start, and judges a candidate by its shape and the words before it.
package redact

import "strings"

// The placeholders.
const (
	Email = "[EMAIL]"
	Phone = "[PHONE]"
	IP    = "[IP]"
)

// Text returns text with its personal data replaced. Redacting the result again
// changes nothing, unless the text was crafted to need more than maxPasses.
func Text(text string) string {
	// A replacement can show that the number beside it stands alone.
	const maxPasses = 4
	for range maxPasses {
		redacted := replaceOnce(text)
		if redacted == text {
			break
		}
		text = redacted
	}
	return text
}

func replaceOnce(text string) string {
	for _, at := range [...]string{"@", "(at)", "[at]"} {
		text = replace(text, Email, func(s string) (int, int) { return findEmail(s, at) })
	}
	text = replace(text, IP, findIP)
	return replace(text, Phone, findPhone)
}

// replace puts placeholder in place of each match. find returns the bounds of the first match, or 0 and 0.
func replace(text, placeholder string, find func(string) (start, end int)) string {
	var out strings.Builder
	for {
		start, end := find(text)
		if end == 0 {
			break
		}
		out.Grow(len(text) + len(placeholder))
		out.WriteString(text[:start])
		out.WriteString(placeholder)
		text = text[end:]
	}
	if out.Len() == 0 {
		return text
	}
	out.WriteString(text)
	return out.String()
}

func isDigit(c byte) bool        { return c-'0' <= 9 }
func isLetter(c byte) bool       { return ('a' <= c && c <= 'z') || ('A' <= c && c <= 'Z') }
func isAlphanumeric(c byte) bool { return isDigit(c) || isLetter(c) }
func isWordByte(c byte) bool     { return isAlphanumeric(c) || c == '_' }

// byteAt returns s[i], or 0 outside s.
func byteAt(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return 0
	}
	return s[i]
}

// nextDigit returns the index of the first digit from i on, or len(s).
func nextDigit(s string, i int) int {
	for i < len(s) && !isDigit(s[i]) {
		i++
	}
	return i
}

// digitsEnd returns the end of the digits from i on.
func digitsEnd(s string, i int) int {
	for i < len(s) && isDigit(s[i]) {
		i++
	}
	return i
}

// prefixLength returns the length of the first of prefixes that s starts with, or 0.
func prefixLength(s string, prefixes ...string) int {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return len(prefix)
		}
	}
	return 0
}
