package format

import (
	"bytes"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/format/rows"
)

// appendJSON appends a document as a line of JSON.
func appendJSON(dst []byte, d *doc.Doc) []byte {
	if d.Row != nil {
		return appendRow(dst, d)
	}
	dst = rows.Append(dst, &d.Record)
	for _, field := range d.Fields {
		member := rows.Append(nil, map[string]any{field.Name: field.Value})
		dst = append(bytes.TrimSuffix(dst, []byte("}\n")), ',')
		dst = append(dst, bytes.TrimPrefix(member, []byte("{"))...)
	}
	return dst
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
