// Package format writes a document as the rows of an output.
package format

import (
	"io"
	"path/filepath"
	"strings"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/format/rows"
)

// A Format is a value of --format.
type Format struct {
	Name      string
	Extension string // of a shard
	HasKeys   bool   // it holds a record's keys, and not only its text
	SampleBy  string // how Hugging Face datasets cuts a text shard into rows, if not by line

	// Append appends a document whose Text is set. What it appends for one
	// document after another is a whole file, unless the format has a Table.
	Append func(dst []byte, d *doc.Doc) []byte

	// Table is set for a format that cannot be appended to. Append then gives
	// a line of JSON, and a file is written whole from such lines.
	Table func(w io.Writer, schema rows.Schema) RowWriter
}

// A RowWriter writes a file of JSON lines that it is given one at a time.
type RowWriter interface {
	Write(line []byte) error
	Close() error
}

// all is the table of formats. The first is the default.
func all() []Format {
	return []Format{
		{Name: "jsonl", Extension: ".jsonl", HasKeys: true, Append: appendJSON},
		{Name: "text", Extension: ".txt", SampleBy: "paragraph", Append: appendText},
		{Name: "lines", Extension: ".txt", Append: appendLine},
		{Name: "sentences", Extension: ".txt", SampleBy: "paragraph", Append: appendSentences},
		{Name: "parquet", Extension: ".parquet", HasKeys: true, Append: appendJSON, Table: newParquet},
	}
}

func newParquet(w io.Writer, schema rows.Schema) RowWriter { return rows.NewParquetWriter(w, schema) }

// Names lists the formats.
func Names() []string {
	var names []string
	for _, f := range all() {
		names = append(names, f.Name)
	}
	return names
}

// Named returns the format of that name, if there is one.
func Named(name string) (Format, bool) {
	for _, f := range all() {
		if f.Name == name {
			return f, true
		}
	}
	return Format{}, false
}

// OfFile returns the format that a file's name asks for. That is the default, unless no other format could open such a file.
func OfFile(name string) Format {
	for _, f := range all() {
		if f.Table != nil && strings.EqualFold(filepath.Ext(name), f.Extension) {
			return f
		}
	}
	return all()[0]
}
