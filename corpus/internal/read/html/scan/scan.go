// Package scan splits HTML into tags and text, as §13.2.5 of the HTML standard does.
//
// It stands in for the tokenizer of x/net/html because of speed. On 317 benchmark pages, callgrind
// counts 1.1 million instructions a page here and 10 million there, which would add 80% to all the
// work of the fast extractor. This one copies nothing, decodes nothing until asked, and crosses
// text, attribute values and scripts with strings.IndexByte. BenchmarkScan compares the two, and a
// differential test holds them to the same tokens.
package scan

import "strings"

// A Kind is a kind of token. Comments and doctypes are skipped.
type Kind uint8

const (
	EOF Kind = iota
	Text
	StartTag
	EndTag
)

// A Span is a range of bytes in the source.
type Span struct{ From, To int32 }

// In returns the part of src that s covers.
func (s Span) In(src string) string { return src[s.From:s.To] }

// Len returns the number of bytes in s.
func (s Span) Len() int { return int(s.To - s.From) }

func span(from, to int) Span { return Span{int32(from), int32(to)} }

// An Attr is an attribute as it was written: in any case, and with its character references.
type Attr struct{ Name, Value Span }

// A Scanner reads the tokens of a source of less than 2 GiB. Its fields describe the latest one.
type Scanner struct {
	Data        Span   // the text, or the tag's name
	Attrs       []Attr // valid until the next token
	Rest        Span   // what follows a tag's name, for Lookup
	SelfClosing bool

	src string
	pos int
}

// Reset starts on a new source.
func (s *Scanner) Reset(src string) { s.src, s.pos = src, 0 }

// Next moves to the next token.
func (s *Scanner) Next() Kind {
	src := s.src
	for s.pos < len(src) {
		at := s.pos
		switch {
		case !opensMarkup(src, at):
			s.pos = nextMarkup(src, at+1)
			s.Data = span(at, s.pos)
			return Text
		case isLetter(src[at+1]):
			return s.readTag(at+1, StartTag)
		case src[at+1] == '/' && isLetter(src[at+2]):
			return s.readTag(at+2, EndTag)
		case strings.HasPrefix(src[at:], "<!--"):
			s.pos = commentEnd(src, at+len("<!--"))
		default: // a doctype or a bogus comment, such as <?xml?>
			s.pos = min(indexFrom(src, at+2, '>')+1, len(src))
		}
	}
	return EOF
}

// opensMarkup reports whether a tag, comment or doctype starts at a position. Any other "<" is text.
func opensMarkup(src string, at int) bool {
	if src[at] != '<' || at+1 == len(src) {
		return false
	}
	c := src[at+1]
	return isLetter(c) || (c == '/' && at+2 < len(src)) || c == '!' || c == '?'
}

// nextMarkup returns the first position from at on where markup starts, or len(src).
func nextMarkup(src string, at int) int {
	for ; ; at++ {
		at = indexFrom(src, at, '<')
		if at == len(src) || opensMarkup(src, at) {
			return at
		}
	}
}

// commentEnd returns the position after the comment whose content starts at from.
func commentEnd(src string, from int) int {
	for at := indexFrom(src, from, '>'); at < len(src); at = indexFrom(src, at+1, '>') {
		// The dashes of "<!--" count for the first test, so "<!-->" is a whole comment (§13.2.5.43).
		if strings.HasSuffix(src[:at], "--") || strings.HasSuffix(src[from:at], "--!") {
			return at + 1
		}
	}
	return len(src)
}

// readTag reads a tag whose name starts at from. A tag that the source cuts short is dropped.
func (s *Scanner) readTag(from int, kind Kind) Kind {
	src := s.src
	nameEnd := skipUntil(src, from, space|slash|greater)
	s.Data = span(from, nameEnd)
	s.Attrs = s.Attrs[:0]
	for end := nameEnd; ; {
		at := skipWhile(src, end, space|slash)
		if at == len(src) {
			s.pos = at
			return EOF
		}
		if src[at] == '>' {
			s.Rest = span(nameEnd, at)
			s.SelfClosing = at > end && src[at-1] == '/' // a slash that ends an unquoted value does not count
			s.pos = at + 1
			return kind
		}
		var attr Attr
		attr, end = readAttribute(src, at)
		s.Attrs = append(s.Attrs, attr)
	}
}

// readAttribute reads the attribute that starts at from, and returns the position after it.
func readAttribute(src string, from int) (Attr, int) {
	at := skipUntil(src, from+1, space|slash|greater|equals)
	name := span(from, at)
	at = skipWhile(src, at, space)
	if at == len(src) || src[at] != '=' {
		return Attr{Name: name}, at
	}
	at = skipWhile(src, at+1, space)
	if at < len(src) && (src[at] == '"' || src[at] == '\'') {
		end := indexFrom(src, at+1, src[at])
		return Attr{name, span(at+1, end)}, min(end+1, len(src))
	}
	end := skipUntil(src, at, space|greater)
	return Attr{name, span(at, end)}, end
}

// Lookup returns the undecoded value of the first attribute with a lower-case name in a tag's Rest.
func Lookup(rest, name string) (value string, ok bool) {
	for at := skipWhile(rest, 0, space|slash); at < len(rest); {
		attr, end := readAttribute(rest, at)
		if Is(attr.Name.In(rest), name) {
			return attr.Value.In(rest), true
		}
		at = skipWhile(rest, end, space|slash)
	}
	return "", false
}

// RawText returns the content of the script, style, title or similar element whose
// start tag was just read, and moves to its end tag. The name is in lower case.
func (s *Scanner) RawText(name string) Span {
	from := s.pos
	s.pos = rawTextEnd(s.src, from, name)
	return span(from, s.pos)
}

// rawTextEnd returns the position of the end tag of raw text that starts at from, or len(src).
func rawTextEnd(src string, from int, name string) int {
	// In a script, "<!--" and then "<script" make the next "</script" part of the text (§13.2.5.20).
	var escaped, doubleEscaped bool
	previous := from
	for at := indexFrom(src, from, '<'); at < len(src); at = indexFrom(src, at+1, '<') {
		if escaped && strings.Contains(src[previous:at], "-->") {
			escaped, doubleEscaped = false, false
		}
		previous = at
		switch rest := src[at+1:]; {
		case strings.HasPrefix(rest, "/") && startsWithName(rest[1:], name):
			if !doubleEscaped {
				return at
			}
			doubleEscaped = false
		case strings.HasPrefix(rest, "!--") && name == "script":
			escaped = true
		case escaped && startsWithName(rest, name):
			doubleEscaped = true
		}
	}
	return len(src)
}

// Rewind goes back to the start of raw text, to read it as markup after all.
func (s *Scanner) Rewind(raw Span) { s.pos = int(raw.From) }

func startsWithName(s, name string) bool {
	return len(s) > len(name) && Is(s[:len(name)], name) && classes[s[len(name)]]&(space|slash|greater) != 0
}
