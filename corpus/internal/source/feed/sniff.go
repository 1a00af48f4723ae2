package feed

import (
	"bytes"
	"strings"
)

const (
	maxProlog  = 128 << 10 // comments and declarations before the first tag
	sniffSize  = 8 << 10
	maxTagName = 40
	spaces     = " \t\r\n\f\ufeff"
)

// Sniff tells a document's kind by its start.
func Sniff(head []byte) Kind {
	text, _ := decode(head[:min(len(head), maxProlog)])
	return kindOf(text)
}

func kindOf(text []byte) Kind {
	root := Root(text[:min(len(text), maxProlog)])
	head := text[:min(len(text), sniffSize)]
	holds := func(part string) bool { return bytes.Contains(head, []byte(part)) }
	declaration := bytes.Index(head, []byte("<?xml "))
	mayStartWithWarning := root == "" || root == "br" || root == "b" // as PHP prints it
	switch {
	case isJSON(head) && (holds("jsonfeed.org/version/1") || holds(`jsonfeed.org\/version\/1`)):
		return Feed
	case isJSON(head):
		return None
	case hasPrefixFold(head, "This XML file does not appear") && holds("<"): // It was copied from a browser's window.
		root = Root(head[bytes.IndexByte(head, '<'):])
	case mayStartWithWarning && declaration > 0:
		root = Root(head[declaration:])
	}
	switch name := localName(root); {
	case name == "rss", name == "feed", name == "rdf" && holds("<channel"):
		return Feed
	case name == "urlset", name == "sitemapindex":
		return Sitemap
	case name == "opml", name == "bookmarks":
		return OPML
	}
	return None
}

func isJSON(text []byte) bool { return hasPrefixFold(bytes.TrimLeft(text, spaces), "{") }

// Root returns the name of the first tag in lower case, or "" if something else comes first in the text.
// An HTML doctype counts as the html tag, and that of a browser's bookmarks as "bookmarks".
func Root(text []byte) string {
	for inSubset := false; ; {
		text = bytes.TrimLeft(text, spaces)
		end := ">"
		switch {
		case hasPrefixFold(text, "<!--"):
			end = "-->"
		case hasPrefixFold(text, "<!doctype html"):
			return "html"
		case hasPrefixFold(text, "<!doctype netscape-bookmark-file"):
			return "bookmarks"
		case hasPrefixFold(text, "<!doctype "):
			if at := bytes.IndexAny(text, "[>"); at > 0 && text[at] == '[' { // XML §2.8: declarations follow, up to "]>".
				end = "["
				inSubset = true
			}
		case hasPrefixFold(text, "<?"), hasPrefixFold(text, "<!"), inSubset && hasPrefixFold(text, "]"):
			end = ">"
		default:
			return tagName(text)
		}
		_, text, _ = bytes.Cut(text, []byte(end))
	}
}

// tagName returns the name of the tag that text starts with, or "".
func tagName(text []byte) string {
	tag, isTag := strings.CutPrefix(string(text[:min(len(text), maxTagName)]), "<")
	end := strings.IndexAny(tag, " \t\r\n/>")
	if !isTag || end <= 0 {
		return ""
	}
	name, rest := tag[:end], tag[end:]
	hasPath := rest[0] == '/' && !strings.HasPrefix(rest, "/>")
	if isAddress := hasPath || strings.HasSuffix(name, ":") || strings.ContainsAny(name, ".@"); isAddress {
		return ""
	}
	return strings.ToLower(name)
}

func hasPrefixFold(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && bytes.EqualFold(text[:len(prefix)], []byte(prefix))
}
