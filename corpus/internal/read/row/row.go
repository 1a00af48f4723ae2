// Package row reads a row of a corpus, ours or a foreign one.
package row

import (
	"cmp"
	"strings"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/format/rows"
)

// Read returns the document whose text a line of JSON has under textKey.
// raw.Source stands in for a source that the row lacks.
func Read(raw doc.Raw, textKey string) (*doc.Doc, *doc.Reject) {
	d := &doc.Doc{Record: doc.Record{Source: raw.Source}}
	object, err := rows.Parse(raw.Body)
	if err != nil {
		return d, doc.Rejectf(doc.BadInput, "line %d is damaged: %v", raw.Line, err)
	}
	value := func(key string) string {
		text, _ := object.String(key)
		return text
	}
	d.Record = doc.Record{
		ID:     value("id"),
		Source: cmp.Or(value("source"), raw.Source),
		URL:    value("url"),
		Title:  value("title"),
		Author: value("author"),
	}
	if d.URL == "" && strings.HasPrefix(value("source"), "http") {
		d.URL = d.Source
	}
	text, isText := object.String(textKey)
	if !isText {
		return d, doc.Rejectf(doc.BadInput, "line %d has no text under the key %q; --text-key names another", raw.Line, textKey)
	}
	d.Row = &doc.Row{JSON: object, TextKey: textKey, Given: d.Record}
	d.Row.Given.Text = text
	d.SetText(text)
	return d, nil
}
