// Package read turns an input's bytes into a Doc, with the reader for its type.
package read

import (
	"cmp"

	"textmill/corpus/internal/config"
	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/read/html"
	"textmill/corpus/internal/read/row"
	"textmill/corpus/internal/read/text"
	"textmill/internal/filetype"
)

// A Reader reads one type of document. It is for one goroutine, so it may reuse its memory.
type Reader interface {
	// Read fills in the blocks, the metadata and the Extractor of d, all in valid
	// UTF-8, or says why it cannot. It must not keep body.
	Read(d *doc.Doc, body []byte, found filetype.Type) *doc.Reject
}

// table lists the readers by media type. Takes calls it without settings, so a reader starts on its first Read.
func table(settings *config.Settings) map[string]Reader {
	return map[string]Reader{
		filetype.HTML: html.New(settings),
		filetype.Text: text.Reader{},
	}
}

// Takes reports whether there is a reader for a media type.
func Takes(media string) bool { return table(nil)[media] != nil }

// A Set reads any input. It is for one goroutine.
type Set struct {
	settings *config.Settings
	readers  map[string]Reader
}

// NewSet returns the readers for a run.
func NewSet(settings *config.Settings) *Set {
	return &Set{settings: settings, readers: table(settings)}
}

// Read returns the document in raw. With a reject, it returns what was read up to then.
func (s *Set) Read(raw doc.Raw) (*doc.Doc, *doc.Reject) {
	if raw.Line > 0 {
		return row.Read(raw, s.settings.TextKey)
	}
	d := &doc.Doc{Record: doc.Record{Source: raw.Source, URL: raw.URL, Fetched: raw.Fetched}}
	declared := filetype.Parse(raw.ContentType)
	declared.Charset = cmp.Or(s.settings.Charset, declared.Charset)
	found := filetype.Of(raw.Body, declared)
	reader, ok := s.readers[found.Media]
	if !ok {
		return d, doc.RejectType(found)
	}
	return d, reader.Read(d, raw.Body, found)
}
