package filetype

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"mime"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// UTF8 is the standard name of that encoding.
const UTF8 = "utf-8"

// Known reports whether a label names an encoding that can be read.
func Known(label string) bool {
	_, name := charset.Lookup(label)
	return name != "" && name != "replacement" // Encoding §14.1: it stands for those that must not be decoded.
}

// CheckCharset returns an error if the value of --charset is neither empty nor known.
func CheckCharset(label string) error {
	if label == "" || Known(label) {
		return nil
	}
	return fmt.Errorf("--charset %q is unknown; give a name that browsers know, such as utf-8, windows-1251, gbk or utf-16le", label)
}

// Decode returns content as valid UTF-8 without a byte order mark, and the standard name of
// the encoding that it was read in. Bytes that this encoding does not have become U+FFFD.
// The text may share the memory of content.
//
// It reads as charset.NewReader does, but does not copy what is UTF-8 already:
// that would add a fifth to the time of the fast extractor.
func (t Type) Decode(content []byte) (text []byte, name string) {
	contentType := mime.FormatMediaType(Text, map[string]string{"charset": t.Charset})
	_, name, _ = charset.DetermineEncoding(content, contentType)
	text = content
	if name != UTF8 || !utf8.Valid(content) {
		encoding, _ := charset.Lookup(name)
		text, _ = encoding.NewDecoder().Bytes(content) // A decoder replaces what it cannot read.
	}
	return bytes.TrimPrefix(text, []byte("\ufeff")), name
}

// NewReader returns the text of a stream, such as a list, as Decode would.
func (t Type) NewReader(r io.Reader) io.Reader {
	encoding, _ := charset.Lookup(cmp.Or(t.Charset, UTF8))
	if encoding == nil {
		encoding = unicode.UTF8
	}
	return transform.NewReader(r, unicode.BOMOverride(encoding.NewDecoder()))
}

// plainCharset returns the charset of the kinds of text for which the sniffing library names none, such as CSV.
func plainCharset(head []byte) string {
	head = bytes.TrimLeftFunc(head, func(r rune) bool { return r < utf8.RuneSelf })
	if len(head) < utf8.UTFMax { // too little to tell, and perhaps a character that is cut off
		return UTF8
	}
	_, name, _ := charset.DetermineEncoding(head, "")
	return name
}
