// Package scan splits HTML into tags and text, as §13.2.5 of the HTML standard does.
//
// It exists for speed: it copies nothing, decodes nothing until asked, and
// crosses text, attribute values and scripts with vector instructions.
// BenchmarkScan sets it beside the tokenizer of x/net/html, and a differential
// test holds the two to the same tokens.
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
		if !opensMarkup(src, at) {
			s.pos = nextMarkup(src, at+1)
			s.Data = span(at, s.pos)
			return Text
		}
		switch c := src[at+1]; {
		case isLetter(c):
			return s.tag(at+1, StartTag)
		case c == '/' && isLetter(src[at+2]):
			return s.tag(at+2, EndTag)
		case strings.HasPrefix(src[at:], "<!--"):
			s.pos = commentEnd(src, at+len("<!--"))
		default:
			s.pos = min(indexFrom(src, at+2, '>')+1, len(src))
		}
	}
	return EOF
}

func opensMarkup(src string, at int) bool {
	if src[at] != '<' || at+1 == len(src) {
		return false
	}
	c := src[at+1]
	return isLetter(c) || c == '/' && at+2 < len(src) || c == '!' || c == '?'
}

func nextMarkup(src string, at int) int {
	for {
		if at = indexFrom(src, at, '<'); at == len(src) || opensMarkup(src, at) {
			return at
		}
		at++
	}
}

// commentEnd returns the position after the comment whose content starts at from.
func commentEnd(src string, from int) int {
	for at := from; ; at++ {
		if at = indexFrom(src, at, '>'); at == len(src) {
			return at
		}
		// The dashes of "<!--" count, so "<!-->" is a whole comment (§13.2.5.43).
		if src[at-2:at] == "--" || at-3 >= from && src[at-3:at] == "--!" {
			return at + 1
		}
	}
}

// tag reads a tag whose name starts at from. A tag that the source cuts short is dropped.
func (s *Scanner) tag(from int, kind Kind) Kind {
	src := s.src
	at := skipUntil(src, from, space|slash|closer)
	s.Data, s.Attrs = span(from, at), s.Attrs[:0]
	for rest := at; ; {
		gap := at
		if at = skipWhile(src, at, space|slash); at == len(src) {
			s.pos = at
			return EOF
		}
		if src[at] == '>' {
			s.Rest, s.SelfClosing, s.pos = span(rest, at), at > gap && src[at-1] == '/', at+1
			return kind
		}
		var attr Attr
		attr, at = attribute(src, at)
		s.Attrs = append(s.Attrs, attr)
	}
}

// attribute reads the attribute that starts at from, and returns the position after it.
func attribute(src string, from int) (Attr, int) {
	at := skipUntil(src, from+1, space|slash|closer|equals)
	name := span(from, at)
	if at = skipWhile(src, at, space); at == len(src) || src[at] != '=' {
		return Attr{Name: name}, at
	}
	at = skipWhile(src, at+1, space)
	if at < len(src) && (src[at] == '"' || src[at] == '\'') {
		end := indexFrom(src, at+1, src[at])
		return Attr{name, span(at+1, end)}, min(end+1, len(src))
	}
	end := skipUntil(src, at, space|closer)
	return Attr{name, span(at, end)}, end
}

// Lookup returns the undecoded value of the first attribute with a lower-case name in a tag's Rest.
func Lookup(rest, name string) (value string, ok bool) {
	for at := 0; ; {
		if at = skipWhile(rest, at, space|slash); at == len(rest) {
			return "", false
		}
		var attr Attr
		if attr, at = attribute(rest, at); Is(attr.Name.In(rest), name) {
			return attr.Value.In(rest), true
		}
	}
}

// RawText returns the content of the script, style, title or similar element whose
// start tag was just read, and moves to its end tag. The name is in lower case.
func (s *Scanner) RawText(name string) Span {
	src, from := s.src, s.pos
	// In a script, "<!--" and then "<script" make the next "</script" part of the text (§13.2.5.20).
	script, escaped, nested, checked := name == "script", false, false, from
	at := indexFrom(src, from, '<')
	for ; at < len(src); at = indexFrom(src, at+1, '<') {
		if escaped && strings.Contains(src[checked:at], "-->") {
			escaped, nested = false, false
		}
		checked = at
		switch rest := src[at+1:]; {
		case rest == "":
		case rest[0] == '/' && startsWithName(rest[1:], name):
			if !nested {
				s.pos = at
				return span(from, at)
			}
			nested = false
		case script && strings.HasPrefix(rest, "!--"):
			escaped = true
		case escaped && startsWithName(rest, name):
			nested = true
		}
	}
	s.pos = at
	return span(from, at)
}

// Rewind goes back to the start of raw text, to read it as markup after all.
func (s *Scanner) Rewind(raw Span) { s.pos = int(raw.From) }

func startsWithName(s, name string) bool {
	return len(s) > len(name) && Is(s[:len(name)], name) && classes[s[len(name)]]&(space|slash|closer) != 0
}
