package rows

import (
	"strings"

	"textmill/corpus/internal/doc/segment"
)

// AppendPlain appends one document in the format "text", "lines" or "sentences".
// It ends with the separator, so documents can be concatenated.
func AppendPlain(dst []byte, format, text string) []byte {
	text = strings.ToValidUTF8(text, "\uFFFD")
	switch format {
	case "lines":
		start := len(dst)
		for line := range strings.FieldsFuncSeq(text, isLineBreak) {
			if line = strings.TrimSpace(line); line == "" {
				continue
			}
			if len(dst) > start {
				dst = append(dst, ' ')
			}
			dst = append(dst, line...)
		}
	case "sentences":
		for line := range strings.FieldsFuncSeq(text, isLineBreak) {
			for sentence := range segment.Sentences(line) {
				dst = append(append(dst, sentence...), '\n')
			}
		}
	default:
		dst = append(append(dst, strings.TrimFunc(text, isLineBreak)...), '\n')
	}
	return append(dst, '\n')
}

// isLineBreak reports whether any common line reader breaks at r.
func isLineBreak(r rune) bool {
	return '\n' <= r && r <= '\r' || 0x1C <= r && r <= 0x1E || splitsLines(r)
}
