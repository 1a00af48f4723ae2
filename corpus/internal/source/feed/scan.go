package feed

import (
	"bytes"
	"iter"
	"strings"

	"golang.org/x/net/html"

	"textmill/corpus/internal/charset"
)

const (
	maxDepth = 32 // Deeper elements are passed over.
	maxText  = 64 << 10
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
func elements(body []byte, base string) iter.Seq[*element] {
	return func(yield func(*element) bool) {
		tokens := html.NewTokenizer(bytes.NewReader(body))
		tokens.AllowCDATA(true)
		open := []*element{{base: base}}
		// closeLast ends the innermost element of a name, and all that were left open in it.
		closeLast := func(name string) bool {
			at := len(open) - 1
			for at > 0 && open[at].name != name {
				at--
			}
			for ; at > 0 && len(open) > at; open = open[:len(open)-1] {
				if !yield(open[len(open)-1]) {
					return false
				}
			}
			return true
		}
		for more := true; more; {
			switch kind := tokens.Next(); kind {
			case html.ErrorToken:
				if last := open[len(open)-1]; len(last.text) > 0 {
					last.text = nil // It may be half of a URL.
				}
				for more && len(open) > 1 {
					more = closeLast(open[1].name)
				}
				return
			case html.TextToken:
				if last := open[len(open)-1]; len(last.text) <= maxText {
					last.text = appendText(last.text, tokens.Raw())
				}
			case html.StartTagToken, html.SelfClosingTagToken:
				tokens.NextIsNotRawText()
				if len(tokens.Raw()) > 2*maxText {
					continue
				}
				tag := tokens.Token()
				if isEntry(tag.Data) && !closeLast(tag.Data) { // Entries do not nest.
					return
				}
				parent := open[len(open)-1]
				e := &element{name: tag.Data, attrs: tag.Attr, base: parent.base, parent: parent}
				if base := resolve(parent.base, e.attr("xml:base")); base != "" {
					e.base = base
				}
				if kind == html.SelfClosingTagToken || len(open) > maxDepth {
					more = yield(e)
				} else {
					open = append(open, e)
				}
			case html.EndTagToken:
				name, _ := tokens.TagName()
				more = closeLast(string(name))
			}
		}
	}
}

// appendText undoes CDATA and whole entities. A bare & stays, so that "&copy=1" survives in a URL.
func appendText(dst, raw []byte) []byte {
	if data, ok := bytes.CutPrefix(raw, []byte("<![CDATA[")); ok {
		return append(dst, bytes.TrimSuffix(data, []byte("]]>"))...)
	}
	for {
		at := bytes.IndexByte(raw, '&')
		if at < 0 {
			return append(dst, raw...)
		}
		dst, raw = append(dst, raw[:at]...), raw[at:]
		size := 1
		if end := bytes.IndexAny(raw[1:min(len(raw), 12)], ";=&"); end > 0 && raw[1+end] == ';' {
			size = end + 2
		}
		dst, raw = append(dst, html.UnescapeString(string(raw[:size]))...), raw[size:]
	}
}

// Root returns the name of a document's first tag in lower case, or "" if something else comes first.
// An HTML doctype counts as the html tag, and that of a browser's bookmarks as "bookmarks".
func Root(head []byte) string {
	head = charset.Narrow(head)
	for inSubset := false; ; {
		head = bytes.TrimLeft(head, " \t\r\n\f\ufeff")
		end := ">"
		switch {
		case bytes.HasPrefix(head, []byte("<!--")):
			end = "-->"
		case hasDoctype(head, "html"):
			return "html"
		case hasDoctype(head, "netscape-bookmark-file"):
			return "bookmarks"
		case bytes.HasPrefix(head, []byte("]")) && inSubset:
		case bytes.HasPrefix(head, []byte("<?")), bytes.HasPrefix(head, []byte("<!")):
			if at := bytes.IndexAny(head, "[>"); hasDoctype(head, "") && at > 0 && head[at] == '[' {
				end, inSubset = "[", true // XML §2.8: declarations follow, up to "]>".
			}
		case bytes.HasPrefix(head, []byte("<")):
			name := head[1:min(len(head), 40)]
			size := bytes.IndexAny(name, " \t\r\n/>")
			// A URL in angle brackets is no tag.
			if size <= 0 || name[size-1] == ':' || bytes.ContainsAny(name[:size], ".@") || name[size] == '/' && !bytes.HasPrefix(name[size:], []byte("/>")) {
				return ""
			}
			return strings.ToLower(string(name[:size]))
		default:
			return ""
		}
		_, head, _ = bytes.Cut(head, []byte(end))
	}
}

func hasDoctype(head []byte, name string) bool {
	doctype := "<!doctype " + name
	return len(head) >= len(doctype) && bytes.EqualFold(head[:len(doctype)], []byte(doctype))
}
