package step

import (
	"strings"

	"textmill/corpus/internal/doc"
)

// noText rejects a document of which nothing is left. A row that came empty is its corpus's own affair.
type noText struct{}

func newNoText(*Setup) (Step, error) { return noText{}, nil }

func (noText) Run(d *doc.Doc) *doc.Reject {
	for b := range d.Kept() {
		if b.Kind != doc.Title && strings.TrimSpace(b.Text) != "" {
			return nil
		}
	}
	switch {
	case d.Row == nil:
		return doc.Rejectf(doc.NoText, "the page has no main text")
	case d.Plain() != d.Row.Given.Text:
		return doc.Rejectf(doc.NoText, "no text is left after cleaning and --strip-repeated")
	}
	return nil
}
