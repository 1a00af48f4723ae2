package source

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"textmill/corpus/internal/charset"
	"textmill/corpus/internal/source/feed"
	"textmill/corpus/internal/source/unpack"
	"textmill/corpus/internal/source/warc"
)

// A format is what the start of a file shows it to be.
type format int

const (
	textList format = iota
	htmlPage
	htmlFragment // markup, but without the tags that start a page
	archive
	index
	outline
	workbook
	richText
	parquetFile
	arcFile
	bundle
	mimePage
	otherXML
	otherPacking
	binary
)

// sniff goes by content. The name only settles what the content leaves open.
func sniff(packed []byte, name string) format {
	head := unpack.Peek(packed)
	if len(head) == 0 && warc.Sniff(packed) || warc.Sniff(head) {
		return archive
	}
	has := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return bytes.HasPrefix(head, []byte(prefix)) })
	}
	root, ext := feed.Root(head), extension(name)
	if root == "html" || root == "head" || root == "body" {
		return htmlPage
	}
	switch kind := feed.Sniff(head); {
	case kind == feed.OPML:
		return outline
	case kind != feed.None:
		return index
	case has("PK\x03\x04") && (bytes.Contains(head, []byte("xl/")) || bytes.Contains(head, []byte("spreadsheet"))),
		has("PK\x03\x04", "\xd0\xcf\x11\xe0") && slices.Contains([]string{".xlsx", ".xlsm", ".xls", ".ods", ".numbers"}, ext), root == "workbook":
		return workbook
	case has(`{\rtf`), has("PK\x03\x04", "\xd0\xcf\x11\xe0") && slices.Contains([]string{".docx", ".doc", ".odt", ".pages"}, ext):
		return richText
	case has("PAR1") && isBinary(string(head)):
		return parquetFile
	case has("PK\x03\x04"), len(head) > 262 && string(head[257:262]) == "ustar":
		return bundle
	case has("BZh") && bytes.Index(head, []byte("1AY&SY")) == 4, has("\xfd7zXZ"):
		return otherPacking
	case has("filedesc://"):
		return arcFile
	case has("From: <Saved by", "MIME-Version:"):
		return mimePage
	}
	text := string(charset.Narrow(head[:min(len(head), 8<<10)]))
	switch ext {
	case ".warc", ".wet":
		if len(packed) > 0 && !startsList(text) {
			return archive // Its first record is damaged.
		}
	case ".html", ".htm", ".xhtml":
		if !startsList(text) && !strings.HasPrefix(filepath.Base(name), "._") { // macOS keeps attributes in ._NAME.
			return htmlPage
		}
	}
	switch {
	case has("%PDF-") || isBinary(text) || len(head) == 0 && len(packed) > 64:
		return binary
	case root == "svg" || root != "" && strings.HasPrefix(text, "<?xml"):
		return otherXML
	case root != "", !startsList(text) && hasPageTag(text):
		return htmlFragment
	}
	return textList
}

func (f format) kind() Kind {
	switch f {
	case archive:
		return Archive
	case index:
		return Index
	default:
		return Page
	}
}

// refusal explains why a file of this format cannot be an input, or is nil.
func (f format) refusal(name string) error {
	var why string
	switch f {
	case workbook:
		why = "is a spreadsheet workbook; save the sheet with the URLs as CSV"
	case richText:
		why = "is a word processor's document; save the URLs as plain text"
	case parquetFile:
		why = "is a Parquet file; save its URL column as CSV, or pass a corpus to textmill refine"
	case arcFile:
		why = "is an archive in the old ARC format; convert it with warcio recompress"
	case bundle:
		why = "is a ZIP or tar file; unpack it and pass the folder"
	case mimePage:
		why = "is an MHTML file; save the page as HTML"
	case otherXML:
		why = "is XML, but not a page, a feed, a sitemap or OPML"
	case otherPacking:
		why = "is compressed with bzip2 or xz; unpack it, or use gzip or zstd"
	case binary:
		why = "is a binary file, not a URL list, an HTML page or a web archive"
	default:
		return nil
	}
	return fmt.Errorf("%s %s", name, why)
}

// belongsInFolder reports whether a file is taken when a folder is searched.
// The files that come with a saved site often hold some HTML without being pages.
func (f format) belongsInFolder(name string) bool {
	others := []string{".md", ".markdown", ".rst", ".js", ".mjs", ".jsx", ".ts", ".tsx", ".vue", ".css", ".json", ".xml", ".py", ".go", ".txt", ".log"}
	return f == htmlPage || f == archive || f == htmlFragment && !slices.Contains(others, extension(name))
}

// startsList reports whether text is JSON, or has a URL before any markup.
func startsList(text string) bool {
	text = strings.TrimSpace(text)
	if startsJSON(text) {
		return true
	}
	if text, _, _ = strings.Cut(strings.TrimPrefix(text, "<http"), "<"); strings.HasPrefix(text, "://") || strings.HasPrefix(text, "s://") {
		return true
	}
	for cell := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("\r\n"+separators, r) }) {
		if isURL(cell) {
			return true
		}
	}
	return false
}

func hasPageTag(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc([]string{"<!doctype html", "<html", "<body", "</p>"}, func(tag string) bool { return strings.Contains(text, tag) })
}

// isBinary allows for a stray control character in text.
func isBinary(text string) bool {
	controls := 0
	for _, c := range []byte(text) {
		if c < '\t' || '\r' < c && c < 0x1a {
			controls++
		}
	}
	return controls > 1+len(text)/100
}
