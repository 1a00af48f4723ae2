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

// Text returns text with its personal data replaced. It changes nothing in its
// own output, short of a text that was made to take more than maxPasses.
func Text(text string) string {
	// A replacement can show that the number beside it stands alone.
	const maxPasses = 4
	for range maxPasses {
		redacted := pass(text)
		if redacted == text {
			break
		}
		text = redacted
	}
	return text
}

func pass(text string) string {
	for _, at := range [...]string{"@", "(at)", "[at]"} {
		text = replace(text, Email, func(s string) (int, int) { return findEmail(s, at) })
	}
	return replace(replace(text, IP, findIP), Phone, findPhone)
}

// replace puts placeholder for each match of find, which gives the bounds of the first, or 0 and 0.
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

func isDigit(c byte) bool { return c-'0' <= 9 }

func isAlphanumeric(c byte) bool { return isDigit(c) || c|0x20-'a' < 26 }

// byteAt returns s[i], or 0 outside s.
func byteAt(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return 0
	}
	return s[i]
}

// nextDigit returns the place of the first digit from i on, or len(s).
func nextDigit(s string, i int) int {
	for i < len(s) && !isDigit(s[i]) {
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
