package format

import (
	"strings"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/doc/segment"
)

// appendText appends a document's text, and a blank line.
func appendText(dst []byte, d *doc.Doc) []byte {
	dst = append(dst, strings.TrimFunc(d.Text, segment.IsLineBreak)...)
	return append(dst, "\n\n"...)
}

// appendLine appends a document's text as one line.
func appendLine(dst []byte, d *doc.Doc) []byte {
	gap := ""
	for line := range strings.FieldsFuncSeq(d.Text, segment.IsLineBreak) {
		line = strings.TrimSpace(line)
		if line != "" {
			dst = append(dst, gap...)
			dst = append(dst, line...)
			gap = " "
		}
	}
	return append(dst, '\n')
}

// appendSentences appends a line for each sentence, and a blank line.
func appendSentences(dst []byte, d *doc.Doc) []byte {
	for sentence := range segment.Sentences(d.Text) {
		dst = append(dst, sentence...)
		dst = append(dst, '\n')
	}
	return append(dst, '\n')
}
