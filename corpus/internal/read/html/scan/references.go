package scan

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
)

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
		dst = append(dst, s[:at]...)
		end := referenceEnd(s, at)
		ref := s[at:end]
		s = s[end:]
		if r := commonReference(ref); r != 0 {
			dst = utf8.AppendRune(dst, r)
			continue
		}
		decoded := html.UnescapeString(ref)
		if inAttribute && staysInAttribute(ref, decoded, s) {
			decoded = ref
		}
		dst = append(dst, decoded...)
	}
}

// referenceEnd returns the position after what may be a character reference, whose "&" is at from.
func referenceEnd(s string, from int) int {
	end := from + 1
	if strings.HasPrefix(s[end:], "#") {
		end++
	}
	for end < len(s) && (isLetter(s[end]) || isDigit(s[end])) {
		end++
	}
	if strings.HasPrefix(s[end:], ";") {
		end++
	}
	return end
}

// staysInAttribute reports whether a reference is one that is not decoded in an attribute,
// as in "?a=1&copy=2" and "&notes" (§13.2.5.73).
func staysInAttribute(ref, decoded, after string) bool {
	if strings.HasPrefix(ref, "&#") {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(decoded)
	partlyDecoded := utf8.RuneCountInString(decoded) > 1 && last == rune(ref[len(ref)-1])
	namesParameter := strings.HasPrefix(after, "=") && !strings.HasSuffix(ref, ";")
	return partlyDecoded || namesParameter
}

// commonReference decodes the most frequent references without allocating. It returns 0 for any other.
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
