// Package filetype says what a file or a response is, and turns its bytes into text.
package filetype

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gabriel-vasile/mimetype"
)

// The media types that have a meaning of their own here.
const (
	HTML   = "text/html"
	Text   = "text/plain"
	Binary = "application/octet-stream" // also UTF-16 without a byte order mark
	UTF32  = "text/x-utf-32"            // which browsers do not read, and nor do we
)

// The media types of files that get advice of their own.
const (
	ARC     = "application/x-internet-archive"
	Bzip2   = "application/x-bzip2"
	DOC     = "application/msword"
	DOCX    = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
	MHTML   = "multipart/related"
	Numbers = "application/vnd.apple.numbers"
	ODS     = "application/vnd.oasis.opendocument.spreadsheet"
	ODT     = "application/vnd.oasis.opendocument.text"
	Pages   = "application/vnd.apple.pages"
	Parquet = "application/vnd.apache.parquet"
	RTF     = "text/rtf"
	Tar     = "application/x-tar"
	XLS     = "application/vnd.ms-excel"
	XLSX    = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
	XZ      = "application/x-xz"
	ZIP     = "application/zip"
)

// HeadSize is how much of a file decides its type.
const HeadSize = 4096

// A Type is what a file holds.
type Type struct {
	Media   string // such as "text/html"; "" if nobody has said
	Charset string // a label such as "latin1"; "" if nobody has said
}

// Parse reads a Content-Type header. mime.ParseMediaType would lose the charset
// of one that was sent twice or has a bad parameter, which browsers forgive.
func Parse(contentType string) Type {
	var found Type
	for i, part := range strings.FieldsFunc(strings.ToLower(contentType), func(r rune) bool { return r == ';' || r == ',' }) {
		name, value, _ := strings.Cut(part, "=")
		if i == 0 {
			found.Media = strings.TrimSpace(part)
		} else if strings.TrimSpace(name) == "charset" {
			found.Charset = cmp.Or(found.Charset, strings.Trim(value, `"' `))
		}
	}
	switch {
	case found.Media == "application/xhtml+xml":
		found.Media = HTML
	case saysNothing(found.Media):
		found.Media = ""
	}
	return found
}

// saysNothing reports whether a media type leaves the content open (WHATWG MIME Sniffing §7).
func saysNothing(media string) bool {
	_, subtype, _ := strings.Cut(media, "/")
	return slices.Contains([]string{"", "*", "unknown", "octet-stream"}, subtype)
}

// Sniff returns the type that a file, or the start of one, shows. Only text has a charset.
func Sniff(content []byte) Type {
	head := content[:min(len(content), HeadSize)]
	switch { // The library does not know these.
	case bytes.HasPrefix(head, []byte("filedesc://")):
		return Type{Media: ARC}
	case bytes.HasPrefix(head, []byte("From: <Saved by")), bytes.HasPrefix(head, []byte("MIME-Version:")):
		return Type{Media: MHTML}
	}
	found := mimetype.Detect(head)
	if found.Is(Binary) {
		found = mimetype.Detect(withoutStrayControls(head))
	}
	sniffed := Parse(found.String())
	switch {
	case strings.HasPrefix(sniffed.Charset, "utf-32"):
		sniffed = Type{Media: UTF32}
	case sniffed.Media == "":
		sniffed.Media = Binary
	case strings.HasPrefix(sniffed.Charset, "utf-16") && !utf8.Valid(head[:2]): // by its byte order mark, and not a meta tag
	case isText(found):
		sniffed.Charset = labelOf(content)
	case onlyStartsLikeBinary(head):
		sniffed = Type{Media: Text, Charset: labelOf(content)}
	}
	return sniffed
}

// WithExtension names the office files whose start shows only their container.
func (t Type) WithExtension(extension string) Type {
	if t.Media != ZIP && t.Media != "application/x-ole-storage" {
		return t
	}
	byExtension := map[string]string{
		".doc": DOC, ".docx": DOCX, ".odt": ODT, ".pages": Pages,
		".xls": XLS, ".xlsx": XLSX, ".xlsm": XLSX, ".ods": ODS, ".numbers": Numbers,
	}
	return Type{Media: cmp.Or(byExtension[extension], t.Media)}
}

// onlyStartsLikeBinary recognizes text that holds a binary format's signature by chance, such as
// a table that starts with "MZ," or a page about "%PDF-". Binary data has control characters.
func onlyStartsLikeBinary(head []byte) bool {
	const shortestBinary = 16
	head = bytes.TrimSpace(withoutStrayControls(head))
	isPDFOrPostScript := bytes.HasPrefix(head, []byte("%PDF-")) || bytes.HasPrefix(head, []byte("%!")) // These can do without them.
	return len(head) >= shortestBinary && !isPDFOrPostScript && !slices.ContainsFunc(head, IsControl)
}

// IsControl reports whether b is a control character that text does not use.
func IsControl(b byte) bool { return b < ' ' && strings.IndexByte("\t\n\f\r\x1b", b) < 0 }

func isText(found *mimetype.MIME) bool {
	return found != nil && (found.Is(Text) || isText(found.Parent()))
}

// IsText reports whether a sniffed type is some kind of text that can be read, such as HTML, CSV or JSON.
func (t Type) IsText() bool { return t.Charset != "" }

// Describe completes "it is ..." in a message that refuses a file.
func (t Type) Describe() string {
	switch t.Media {
	case Binary:
		return "binary data, or text in UTF-16 without a byte order mark (save such text as UTF-8)"
	case UTF32:
		return "text in UTF-32 (save it as UTF-8)"
	}
	return fmt.Sprintf("%.80s", t.Media)
}

// withoutStrayControls removes control characters, if they are few. The library takes a file
// with a single one for binary, but real pages have them, and Windows ends files with Ctrl-Z.
func withoutStrayControls(head []byte) []byte {
	text := slices.DeleteFunc(slices.Clone(head), IsControl)
	typed := bytes.Count(head, []byte("\b")) + bytes.Count(head, []byte("\v")) // man's overstrikes, and Word's line breaks
	if len(head)-len(text)-typed > 1+len(head)/100 {
		return head
	}
	return text
}

// Of returns the type of a document, given what its server declared, if anything.
// The server is believed, unless it calls a binary file text or an HTML document plain text.
func Of(content []byte, declared Type) Type {
	if declared.Media != "" && declared.Media != HTML && declared.Media != Text {
		return declared
	}
	found := Sniff(content)
	isWide := strings.HasPrefix(strings.ToLower(declared.Charset), "utf-16")
	if found.Media == Binary && isWide {
		found = Type{Media: Text, Charset: declared.Charset}
	}
	if found.Media == MHTML && declared.Media != "" { // Mail starts the same way.
		found = Type{Media: Text, Charset: labelOf(content)}
	}
	if !found.IsText() {
		return found
	}
	if Known(declared.Charset) {
		found.Charset = declared.Charset
	}
	head, _ := found.Decode(content[:min(len(content), HeadSize)])
	head = bytes.TrimSpace(head)
	start := strings.ToLower(string(head[:min(len(head), len("<!doctype html"))]))
	switch {
	case start == "<!doctype html", strings.HasPrefix(start, "<html"):
		found.Media = HTML
	case declared.Media != "":
		found.Media = declared.Media
	case !strings.HasPrefix(found.Media, "text/"): // JSON, a feed or the like
	case hasMarkup(bytes.ToLower(head)):
		found.Media = HTML
	case found.Media == "text/csv", found.Media == "text/tab-separated-values": // as prose may be, by chance
		found.Media = Text
	}
	return found
}

// hasMarkup recognizes the pages that the library does not, since they lack the usual first tags.
func hasMarkup(head []byte) bool {
	holds := func(tag string) bool { return bytes.Contains(head, []byte(tag)) }
	return bytes.HasPrefix(head, []byte("<")) || slices.ContainsFunc([]string{"</", "<p>", "<br", "<html", "<body", "<!"}, holds)
}
