package source

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"textmill/corpus/internal/source/feed"
	"textmill/corpus/internal/source/unpack"
	"textmill/corpus/internal/source/warc"
	"textmill/internal/filetype"
)

// The formats that a run tells apart. The format of any other file is its media type, and it is refused.
const (
	document   = "document"    // a page, or a file of a type that Options.Takes
	fragment   = "fragment"    // markup, but without the tags that start a page
	archive    = "archive"     // WARC or WET
	index      = "index"       // a feed or a sitemap
	outline    = "outline"     // OPML or bookmarks
	textList   = "list"        // any other text
	foreignXML = "foreign XML" // refused
)

// sniffQuickly recognizes most pages and archives, and returns "" for other files.
func sniffQuickly(packed []byte) string {
	head := unpack.Peek(packed)
	switch {
	case startsPage(head):
		return document
	case warc.Sniff(head), len(head) == 0 && warc.Sniff(packed): // The latter needs its zstd dictionary.
		return archive
	}
	return ""
}

// sniff goes by content. The name only settles what the content leaves open.
func (o *Options) sniff(packed []byte, name string) string {
	if format := sniffQuickly(packed); format != "" {
		return format
	}
	const emptyPackedSize = 64 // at most, of a compressed file that holds nothing
	head := unpack.Peek(packed)
	found := filetype.Sniff(head).WithExtension(extension(name))
	if len(head) == 0 && len(packed) > emptyPackedSize {
		found = filetype.Type{Media: filetype.Binary}
	}
	if found.IsText() {
		head, _ = found.Decode(head)
	}
	start := string(head[:min(len(head), 8<<10)])
	switch kind := feed.Sniff(head); {
	case startsPage(head), o.hasOwnReader(found.Media):
		return document
	case kind == feed.OPML:
		return outline
	case kind != feed.None:
		return index
	case feed.Root(head) == "workbook": // Excel's "XML Spreadsheet"
		return filetype.XLS
	case adviceFor(found.Media) != "":
		return found.Media
	case hasArchiveExtension(name) && len(packed) > 0 && !startsList(start):
		return archive // Its first record is damaged.
	case hasPageName(name) && !startsList(start):
		return document
	case !found.IsText():
		return found.Media
	}
	return sniffText(start, feed.Root(head))
}

// hasOwnReader leaves out HTML and plain text, which may as well be lists.
func (o *Options) hasOwnReader(media string) bool {
	return media != filetype.HTML && media != filetype.Text && o.Takes != nil && o.Takes(media)
}

// sniffText tells markup from a list. root is the name of the first tag, if the text starts with one.
func sniffText(text, root string) string {
	hasPageTag := containsAny(strings.ToLower(text), "<!doctype html", "<html", "<body", "</p>")
	switch {
	case root == "svg", root != "" && strings.HasPrefix(text, "<?xml"):
		return foreignXML
	case root != "", hasPageTag && !startsList(text):
		return fragment
	}
	return textList
}

func startsPage(head []byte) bool {
	return slices.Contains([]string{"html", "head", "body"}, feed.Root(head))
}

func hasPageName(name string) bool {
	isAttributeFile := strings.HasPrefix(filepath.Base(name), "._") // macOS puts one beside each file.
	return !isAttributeFile && slices.Contains([]string{".html", ".htm", ".xhtml"}, extension(name))
}

// startsList reports whether text is JSON, or has a URL before any markup.
func startsList(text string) bool {
	text = strings.TrimSpace(text)
	if startsJSON(text) || hasAnyPrefix(text, "<http://", "<https://") {
		return true
	}
	beforeMarkup, _, _ := strings.Cut(text, "<")
	endsCell := func(r rune) bool { return strings.ContainsRune("\r\n"+separators, r) }
	return slices.ContainsFunc(strings.FieldsFunc(beforeMarkup, endsCell), isURL)
}

func isList(format string) bool { return format == textList || format == outline }

func kindOf(format string) Kind {
	switch format {
	case archive:
		return Archive
	case index:
		return Index
	}
	return Page
}

// belongsInFolder reports whether a file is taken when a folder is searched.
// The files that come with a saved site often hold some HTML without being pages.
func belongsInFolder(format, name string) bool {
	if format == fragment {
		others := strings.Fields(".md .markdown .rst .js .mjs .jsx .ts .tsx .vue .css .json .xml .py .go .txt .log")
		return !slices.Contains(others, extension(name))
	}
	return format == document || format == archive
}

// refusal explains why a file cannot be an input, or is nil.
func refusal(format, name string) error {
	switch {
	case slices.Contains([]string{document, fragment, archive, index}, format):
		return nil
	case adviceFor(format) != "":
		return fmt.Errorf("%s is %s", name, adviceFor(format))
	case format == filetype.Binary, format == filetype.UTF32:
		return fmt.Errorf("%s is %s", name, filetype.Type{Media: format}.Describe())
	}
	return fmt.Errorf("%s is a binary file (%s), not a URL list, an HTML page or a web archive", name, format)
}

// adviceFor returns what a refused file is and how to make an input of it, or "" if there is no way.
func adviceFor(format string) string {
	switch format {
	case filetype.XLSX, filetype.XLS, filetype.ODS, filetype.Numbers:
		return "a spreadsheet workbook; save the sheet with the URLs as CSV"
	case filetype.DOCX, filetype.DOC, filetype.ODT, filetype.Pages, filetype.RTF:
		return "a word processor's document; save the URLs as plain text"
	case filetype.Parquet:
		return "a Parquet file; save its URL column as CSV, or pass a corpus to textmill refine"
	case filetype.ARC:
		return "an archive in the old ARC format; convert it with warcio recompress"
	case filetype.ZIP, filetype.Tar:
		return "a ZIP or tar file; unpack it and pass the folder"
	case filetype.MHTML:
		return "an MHTML file; save the page as HTML"
	case filetype.Bzip2, filetype.XZ:
		return "compressed with bzip2 or xz; unpack it, or use gzip or zstd"
	case foreignXML:
		return "XML, but not a page, a feed, a sitemap or OPML"
	}
	return ""
}
