// Package printable makes untrusted text safe to show. What could command a
// terminal or reorder the text around it is spelled out, as in \x1b or \u202e.
package printable

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Text keeps tabs and line breaks, the latter as "\n".
func Text(s string) string { return escape(s, "\n", "\t") }

// Line turns each tab and line break into a space.
func Line(s string) string { return escape(s, " ", " ") }

// JSON returns valid JSON with the same value, and such characters as \u escapes.
func JSON(data []byte) []byte {
	out := make([]byte, 0, len(data))
	for _, r := range string(data) {
		belowDelete := r <= '~' // JSON has these controls escaped already, or between its values.
		if !belowDelete && (unicode.IsControl(r) || reorders(r)) {
			out = fmt.Appendf(out, `\u%04x`, r)
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
	return out
}

func escape(s, newline, tab string) string {
	var out strings.Builder
	out.Grow(len(s))
	s = strings.ReplaceAll(s, "\r\n", "\n")
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == '\n' || r == '\r' || r == '\u2028' || r == '\u2029':
			out.WriteString(newline)
		case r == '\t':
			out.WriteString(tab)
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\x%02x`, s[0])
		case unicode.IsControl(r):
			fmt.Fprintf(&out, `\x%02x`, r)
		case reorders(r):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteString(s[:size])
		}
		s = s[size:]
	}
	return out.String()
}

// reorders reports whether r is an embedding, override or isolate (UAX #9 §2.1 to §2.5).
// The implicit marks of §2.6 stay: Arabic and Hebrew need them.
func reorders(r rune) bool {
	isEmbeddingOrOverride := '\u202a' <= r && r <= '\u202e'
	isIsolate := '\u2066' <= r && r <= '\u2069'
	return isEmbeddingOrOverride || isIsolate
}
