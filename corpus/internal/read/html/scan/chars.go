package scan

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
)

const (
	space = 1 << iota
	slash
	closer
	equals
)

var classes = [256]uint8{' ': space, '\t': space, '\n': space, '\f': space, '\r': space, '/': slash, '>': closer, '=': equals}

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
		if c := s[i]; c != lower[i] && (c-'A' >= 26 || c|0x20 != lower[i]) {
			return false
		}
	}
	return true
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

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

// AppendText appends text with its character references decoded.
func AppendText(dst []byte, text string) []byte { return appendDecoded(dst, text, false) }

// Value decodes the character references in an attribute's value.
func Value(raw string) string {
	if strings.IndexByte(raw, '&') < 0 {
		return raw
	}
	return string(appendDecoded(make([]byte, 0, len(raw)), raw, true))
}

func appendDecoded(dst []byte, s string, inAttribute bool) []byte {
	for {
		at := strings.IndexByte(s, '&')
		if at < 0 {
			return append(dst, s...)
		}
		dst, s = append(dst, s[:at]...), s[at:]
		end := 1
		if strings.HasPrefix(s, "&#") {
			end++
		}
		for end < len(s) && (isLetter(s[end]) || s[end]-'0' < 10) {
			end++
		}
		if end < len(s) && s[end] == ';' {
			end++
		}
		dst = appendReference(dst, s[:end], inAttribute, strings.HasPrefix(s[end:], "="))
		s = s[end:]
	}
}

func appendReference(dst []byte, ref string, inAttribute, beforeEquals bool) []byte {
	if r := commonReference(ref); r != 0 {
		return utf8.AppendRune(dst, r)
	}
	decoded := html.UnescapeString(ref)
	if inAttribute && !strings.HasPrefix(ref, "&#") {
		// §13.2.5.73: "?a=1&copy=2" and "&notes" stay as they are.
		last, _ := utf8.DecodeLastRuneInString(decoded)
		partial := utf8.RuneCountInString(decoded) > 1 && last == rune(ref[len(ref)-1])
		if partial || beforeEquals && !strings.HasSuffix(ref, ";") {
			decoded = ref
		}
	}
	return append(dst, decoded...)
}

// commonReference spares the references that make up most of those in use an allocation.
func commonReference(ref string) rune {
	switch ref {
	case "&amp;":
		return '&'
	case "&nbsp;", "&#160;":
		return '\u00a0'
	case "&quot;":
		return '"'
	case "&lt;":
		return '<'
	case "&gt;":
		return '>'
	case "&#39;", "&#039;", "&#x27;":
		return '\''
	case "&rsquo;", "&#8217;":
		return '’'
	}
	return 0
}
