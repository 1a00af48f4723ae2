package mirror

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"textmill/corpus/internal/charset"
	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/doc/weburl"
)

// preamble goes first in the head. The policy stops any script that rewriting has missed.
const preamble = `<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="script-src 'none'; object-src 'none'; frame-src 'none'; base-uri 'none'">`

// Rewrite returns a page in UTF-8 and without scripts. Its images point to
// their paths in local, by absolute URL, and its other links to the web.
func Rewrite(raw doc.Raw, local map[string]string) []byte {
	body, _ := charset.Decode(raw.Body, raw.ContentType)
	if strings.HasPrefix(strings.ToLower(raw.ContentType), "text/plain") {
		return []byte("<!doctype html>" + preamble + "<pre>\n" + html.EscapeString(string(body)) + "</pre>")
	}
	r := rewriter{base: baseOf(body, raw.URL), local: local}
	r.out.Grow(len(body) + len(preamble))
	for tokens, begun := html.NewTokenizer(bytes.NewReader(body)), false; ; {
		kind := tokens.Next()
		isTag := kind == html.StartTagToken || kind == html.SelfClosingTagToken || kind == html.EndTagToken
		var tag html.Token
		if isTag {
			tag = tokens.Token()
		}
		isContent := isTag && tag.Data != "html" && tag.Data != "head" || kind == html.TextToken && len(bytes.TrimSpace(tokens.Raw())) > 0
		if !begun && (isContent || kind == html.ErrorToken) {
			begun = true
			r.out.WriteString(preamble)
		}
		switch {
		case kind == html.ErrorToken:
			return r.out.Bytes()
		case isTag:
			if tag.Data == "noscript" || tag.Data == "script" && kind == html.SelfClosingTagToken {
				tokens.NextIsNotRawText()
			}
			r.writeTag(tag)
		case !r.inScript && kind != html.CommentToken:
			r.out.Write(tokens.Raw())
		}
	}
}

func baseOf(body []byte, pageURL string) string {
	for tokens := html.NewTokenizer(bytes.NewReader(body)); tokens.Next() != html.ErrorToken; {
		if raw := tokens.Raw(); len(raw) > 5 && bytes.EqualFold(raw[:5], []byte("<base")) {
			if tag := tokens.Token(); tag.Data == "base" && attribute(tag, "href") != "" {
				base, _ := weburl.Resolve(pageURL, attribute(tag, "href"))
				return cmp.Or(base, pageURL)
			}
		}
	}
	return pageURL
}

type rewriter struct {
	out   bytes.Buffer
	base  string
	local map[string]string

	inScript, inNoscript, inPicture bool
	sources                         []html.Token // of a picture, until its img shows whether they are needed
	lastCopy                        string
}

func (r *rewriter) writeTag(tag html.Token) {
	opens := tag.Type == html.StartTagToken
	switch tag.Data {
	case "script":
		r.inScript = opens
		return
	case "noscript": // What it holds is now to be shown.
		r.inNoscript = opens
		return
	case "base":
		return
	case "meta":
		if attribute(tag, "charset") != "" || attribute(tag, "http-equiv") != "" {
			return
		}
	case "picture":
		r.inPicture, r.sources = opens, nil
	case "source":
		if r.inPicture {
			r.sources = append(r.sources, tag)
			return
		}
	case "img", "amp-img":
		if r.writeImage(tag) {
			return
		}
	}
	r.write(tag)
}

// writeImage writes an image that has a local copy, and reports whether it has.
func (r *rewriter) writeImage(tag html.Token) bool {
	sources := r.sources
	r.sources = nil
	path := r.findCopy(append([]html.Token{tag}, sources...))
	if path == "" {
		for _, source := range sources {
			r.write(source)
		}
		return false
	}
	if !r.inNoscript || path != r.lastCopy { // A lazy image is often followed by its stand-in.
		r.out.WriteString(`<img src="` + html.EscapeString(path) + `"`)
		for _, attr := range tag.Attr {
			// Not class or style, which keep a lazy image hidden until a script shows it.
			if slices.Contains([]string{"alt", "title", "width", "height", "id", "usemap"}, attr.Key) {
				r.out.WriteString(" " + attr.Key + `="` + html.EscapeString(attr.Val) + `"`)
			}
		}
		r.out.WriteByte('>')
	}
	r.lastCopy = path
	return true
}

// findCopy tries every attribute, since each library for lazy loading has its own. The src may be a placeholder, so it comes last.
func (r *rewriter) findCopy(tags []html.Token) string {
	copyOf := func(link string) string {
		if url, ok := weburl.Resolve(r.base, link); ok {
			return r.local[url]
		}
		return r.local[link]
	}
	for _, tag := range tags {
		for _, attr := range tag.Attr {
			if attr.Key == "src" || !strings.Contains(attr.Key, "src") && !strings.HasPrefix(attr.Key, "data-") {
				continue
			}
			path := copyOf(attr.Val)
			if strings.HasSuffix(attr.Key, "set") {
				for link := range candidates(attr.Val) {
					path = cmp.Or(path, copyOf(link))
				}
			}
			if path != "" {
				return path
			}
		}
	}
	return copyOf(attribute(tags[0], "src"))
}

func (r *rewriter) write(tag html.Token) {
	tag.Attr = slices.DeleteFunc(tag.Attr, func(attr html.Attribute) bool { return strings.HasPrefix(attr.Key, "on") || attr.Key == "srcdoc" })
	for i, attr := range tag.Attr {
		switch attr.Key {
		case "href", "src", "action", "formaction", "poster", "background", "cite", "data", "xlink:href":
			tag.Attr[i].Val = r.absolute(attr.Val)
		case "srcset":
			var set []string
			for link, size := range candidates(attr.Val) {
				set = append(set, strings.TrimSpace(r.absolute(link)+" "+size))
			}
			tag.Attr[i].Val = strings.Join(set, ", ")
		}
	}
	r.out.WriteString(tag.String())
}

func (r *rewriter) absolute(link string) string {
	address, fragment, hasFragment := strings.Cut(strings.TrimSpace(link), "#")
	url, ok := weburl.Resolve(r.base, address)
	switch {
	case strings.HasPrefix(strings.ToLower(strings.Join(strings.Fields(address), "")), "javascript:"):
		return "#"
	case !ok || address == "":
		return link
	case hasFragment:
		return url + "#" + fragment
	}
	return url
}

// candidates yields the URLs in a srcset with their sizes. A URL may hold commas (HTML §4.8.4.3.10).
func candidates(set string) iter.Seq2[string, string] {
	const spaces = " \t\r\n\f"
	return func(yield func(string, string) bool) {
		for rest := strings.TrimLeft(set, spaces+","); rest != ""; rest = strings.TrimLeft(rest, spaces+",") {
			link, size := rest, ""
			if end := strings.IndexAny(rest, spaces); end >= 0 {
				link = rest[:end]
			}
			if rest = rest[len(link):]; !strings.HasSuffix(link, ",") {
				size, rest, _ = strings.Cut(rest, ",")
			}
			if !yield(strings.TrimRight(link, ","), strings.TrimSpace(size)) {
				return
			}
		}
	}
}

func attribute(tag html.Token, name string) string {
	for _, attr := range tag.Attr {
		if attr.Key == name {
			return attr.Val
		}
	}
	return ""
}
