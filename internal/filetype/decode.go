package filetype

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"mime"
	"regexp"
	"strings"
	"sync"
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
	// BOMOverride passes on what follows the mark of UTF-8 unchecked.
	return transform.NewReader(r, transform.Chain(unicode.BOMOverride(encoding.NewDecoder()), unicode.UTF8.NewDecoder()))
}

// Misread reports whether a piece of the decoded text shows that it was in another encoding:
// it holds U+FFFD, or it is UTF-8 that was read as Windows-1252.
func (t Type) Misread(text string) bool {
	if utf8.RuneCountInString(text) == len(text) {
		return !utf8.ValidString(text)
	}
	if strings.ContainsRune(text, utf8.RuneError) {
		return true
	}
	encoding, name := charset.Lookup(t.Charset)
	if name != "windows-1252" {
		return false
	}
	original, err := encoding.NewEncoder().String(text)
	return err == nil && utf8.ValidString(original)
}

// labelOf returns the charset that the decoder is given for a text whose server names none.
//
// The sniffing library would name one from the first 1,024 bytes, and none for CSV or RSS. That
// loses pages whose first letter beyond ASCII, or whose meta tag, comes later: .006 of F1 on news.
func labelOf(text []byte) string {
	if utf8.Valid(text) && bytes.IndexByte(text, '\x1b') < 0 { // ISO-2022-JP is ASCII with escapes.
		return UTF8
	}
	beyondASCII := bytes.TrimLeftFunc(text, func(r rune) bool { return r < utf8.RuneSelf })
	isASCII := len(beyondASCII) == 0
	if !isASCII && startsAsUTF8(beyondASCII) {
		return UTF8
	}
	label := "windows-1252"
	if isASCII {
		label = UTF8
	}
	for _, declared := range declaration().FindAllSubmatch(text[:min(len(text), HeadSize)], -1) {
		switch _, name := charset.Lookup(string(declared[1])); {
		case name == UTF8: // The bytes speak against it, so a later one may be the true one.
			label = UTF8
		case Known(name) && !strings.HasPrefix(name, "utf-16"): // In UTF-16 it would not have matched (HTML §13.2.3.2).
			return name
		}
	}
	return label
}

var declaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)<(?:meta\s[^>]*charset|\?xml\s[^>]*encoding)\s*=\s*["']?([\w-]+)`)
})

// startsAsUTF8 allows for a last character that is cut off.
func startsAsUTF8(text []byte) bool {
	for head := text[:min(len(text), HeadSize)]; utf8.FullRune(head); {
		r, size := utf8.DecodeRune(head)
		if r == utf8.RuneError && size == 1 {
			return false
		}
		head = head[size:]
	}
	return true
}
