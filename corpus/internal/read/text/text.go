// Package text reads plain text.
package text

import (
	"textmill/corpus/internal/doc"
	"textmill/internal/filetype"
)

// A Reader takes all of a text as the main text.
type Reader struct{}

// Read cuts the text into paragraphs and listings.
func (Reader) Read(d *doc.Doc, body []byte, found filetype.Type) *doc.Reject {
	d.Extractor = "plain"
	d.SetText(string(d.Decode(body, found)))
	return nil
}
