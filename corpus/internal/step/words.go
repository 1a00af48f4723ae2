package step

import (
	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/doc/segment"
)

// newWords counts the words that are left.
func newWords(*Setup) (Step, error) {
	return edit(func(d *doc.Doc) { d.Words = segment.CountWords(d.Plain()) }), nil
}
