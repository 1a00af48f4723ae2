package format

import (
	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/format/rows"
)

// appendJSON appends a document as a line of JSON.
func appendJSON(dst []byte, d *doc.Doc) []byte {
	if d.Row != nil {
		return appendRow(dst, d)
	}
	return rows.AppendDocument(dst, &d.Record)
}

// appendRow appends the row that a document was read from, with only the values that steps changed or added.
func appendRow(dst []byte, d *doc.Doc) []byte {
	row, given := d.Row.JSON, &d.Row.Given
	if d.Text != given.Text {
		row.Set(d.Row.TextKey, d.Text)
		isOurs := row.Has("words") && row.Has("extractor") // In a foreign row, "words" may mean anything.
		if isOurs {
			row.Set("words", d.Words)
		}
	}
	if d.Title != given.Title {
		row.Set("title", d.Title)
	}
	if d.Author != given.Author {
		row.Set("author", d.Author)
	}
	for _, field := range d.Fields {
		row.Set(field.Name, field.Value)
	}
	if d.Failed != nil {
		row.Set("failed", d.Failed)
	}
	return row.Append(dst)
}
