package feed

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

const (
	maxDepth  = 32 // Deeper elements are passed over.
	maxText   = 64 << 10
	maxEntity = 12 // bytes, from & to ;
)

// An element is a tag that has been closed, or that its parent's end closes.
type element struct {
	name   string // in lower case, with its prefix
	attrs  []html.Attribute
	text   []byte // what it holds directly
	base   string // from xml:base, its own or inherited
	parent *element
}

func (e *element) attr(name string) string {
	for _, attr := range e.attrs {
		if attr.Key == name {
			return strings.TrimSpace(attr.Val)
		}
	}
	return ""
}

func (e *element) value() string { return string(bytes.TrimSpace(e.text)) }

// local returns the name without its prefix.
func (e *element) local() string { return localName(e.name) }

func localName(name string) string { return name[strings.LastIndexByte(name, ':')+1:] }

// elements yields each element as it ends. An HTML tokenizer does the reading, because it never gives up.
func elements(text []byte, base string) iter.Seq[*element] {
	return func(yield func(*element) bool) {
		s := scanner{tokens: html.NewTokenizer(bytes.NewReader(text)), open: []*element{{base: base}}, yield: yield}
		s.tokens.AllowCDATA(true)
		for more := true; more; {
			more = s.next()
		}
	}
}

// A scanner's methods report whether to go on.
type scanner struct {
	tokens *html.Tokenizer
	open   []*element // the innermost last; the first stands for the document
	yield  func(*element) bool
}

func (s *scanner) next() bool {
	inner := s.open[len(s.open)-1]
	switch kind := s.tokens.Next(); kind {
	case html.ErrorToken:
		inner.text = nil // It may be half of a URL.
		s.closeFrom(1)
		return false
	case html.TextToken:
		if len(inner.text) <= maxText {
			inner.text = appendText(inner.text, s.tokens.Raw())
		}
	case html.StartTagToken, html.SelfClosingTagToken:
		s.tokens.NextIsNotRawText()
		if len(s.tokens.Raw()) <= 2*maxText {
			return s.start(s.tokens.Token())
		}
	case html.EndTagToken:
		name, _ := s.tokens.TagName()
		return s.end(string(name))
	}
	return true
}

func (s *scanner) start(tag html.Token) bool {
	neverNests := slices.Contains([]string{"item", "entry", "url", "sitemap", "atom:entry"}, tag.Data)
	if neverNests && !s.end(tag.Data) {
		return false
	}
	parent := s.open[len(s.open)-1]
	e := &element{name: tag.Data, attrs: tag.Attr, parent: parent}
	e.base = cmp.Or(resolve(parent.base, e.attr("xml:base")), parent.base)
	if tag.Type == html.SelfClosingTagToken || len(s.open) > maxDepth {
		return s.yield(e)
	}
	s.open = append(s.open, e)
	return true
}

// end closes the innermost element of a name, if one is open.
func (s *scanner) end(name string) bool {
	for depth := len(s.open) - 1; depth > 0; depth-- {
		if s.open[depth].name == name {
			return s.closeFrom(depth)
		}
	}
	return true
}

// closeFrom closes the element at a depth, after all that were left open in it.
func (s *scanner) closeFrom(depth int) bool {
	for _, e := range slices.Backward(s.open[depth:]) {
		if !s.yield(e) {
			return false
		}
	}
	s.open = s.open[:depth]
	return true
}

// appendText undoes CDATA and whole entities. A bare & stays, so that "&copy=1" survives in a URL.
func appendText(dst, raw []byte) []byte {
	if data, ok := bytes.CutPrefix(raw, []byte("<![CDATA[")); ok {
		return append(dst, bytes.TrimSuffix(data, []byte("]]>"))...)
	}
	for {
		plain, _, found := bytes.Cut(raw, []byte("&"))
		dst = append(dst, plain...)
		if !found {
			return dst
		}
		raw = raw[len(plain):]
		size := 1
		if end := bytes.IndexAny(raw[1:min(len(raw), maxEntity)], ";=&"); end > 0 && raw[1+end] == ';' {
			size = end + len("&;")
		}
		dst = append(dst, html.UnescapeString(string(raw[:size]))...)
		raw = raw[size:]
	}
}
