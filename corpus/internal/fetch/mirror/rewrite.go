package mirror

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/doc/weburl"
	"textmill/internal/filetype"
)

// preamble goes first in the head. The policy stops any script that rewriting has missed.
const preamble = `<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" ` +
	`content="script-src 'none'; object-src 'none'; frame-src 'none'; base-uri 'none'">`

// Rewrite returns a page in UTF-8 and without scripts. Its images point to
// their paths in local, by absolute URL, and its other links to the web.
func Rewrite(raw doc.Raw, local map[string]string) []byte {
	found := filetype.Of(raw.Body, filetype.Parse(raw.ContentType))
	body, _ := found.Decode(raw.Body)
	if found.Media == filetype.Text {
		return []byte("<!doctype html>" + preamble + "<pre>\n" + html.EscapeString(string(body)) + "</pre>")
	}
	r := rewriter{base: baseURL(body, raw.URL), local: local}
	r.out.Grow(len(body) + len(preamble))
	for tokens := html.NewTokenizer(bytes.NewReader(body)); ; {
		switch kind := tokens.Next(); kind {
		case html.ErrorToken:
			r.ensurePreamble()
			return r.out.Bytes()
		case html.StartTagToken, html.SelfClosingTagToken, html.EndTagToken:
			tag := tokens.Token()
			if tag.Data == "noscript" || (tag.Data == "script" && kind == html.SelfClosingTagToken) {
				tokens.NextIsNotRawText()
			}
			r.rewriteTag(tag)
		case html.TextToken, html.DoctypeToken:
			r.copyText(kind, tokens.Raw())
		}
	}
}

// baseURL returns what a page's links are relative to.
func baseURL(body []byte, pageURL string) string {
	const start = "<base"
	for tokens := html.NewTokenizer(bytes.NewReader(body)); tokens.Next() != html.ErrorToken; {
		if raw := tokens.Raw(); len(raw) <= len(start) || !bytes.EqualFold(raw[:len(start)], []byte(start)) {
			continue // Token is costly.
		}
		if tag := tokens.Token(); tag.Data == "base" && attribute(tag, "href") != "" {
			base, _ := weburl.Resolve(pageURL, attribute(tag, "href"))
			return cmp.Or(base, pageURL)
		}
	}
	return pageURL
}

type rewriter struct {
	out   bytes.Buffer
	base  string
	local map[string]string

	hasPreamble                     bool
	inScript, inNoscript, inPicture bool
	sources                         []html.Token // of a picture, held back until its img shows whether they are needed
	lastImage                       string       // the path of the last local copy
}

// ensurePreamble is called before any content.
func (r *rewriter) ensurePreamble() {
	if !r.hasPreamble {
		r.hasPreamble = true
		r.out.WriteString(preamble)
	}
}

func (r *rewriter) copyText(kind html.TokenType, text []byte) {
	if kind == html.TextToken && len(bytes.TrimSpace(text)) > 0 {
		r.ensurePreamble()
	}
	if !r.inScript {
		r.out.Write(text)
	}
}

func (r *rewriter) rewriteTag(tag html.Token) {
	if tag.Data != "html" && tag.Data != "head" {
		r.ensurePreamble()
	}
	opens := tag.Type == html.StartTagToken
	isDirective := tag.Data == "meta" && (attribute(tag, "charset") != "" || attribute(tag, "http-equiv") != "")
	switch {
	case tag.Data == "script":
		r.inScript = opens
	case tag.Data == "noscript": // The tags go, so that what they hold is shown.
		r.inNoscript = opens
	case tag.Data == "picture":
		r.inPicture = opens
		r.sources = nil
		r.writeTag(tag)
	case tag.Data == "source" && r.inPicture:
		r.sources = append(r.sources, tag)
	case tag.Data == "img" || tag.Data == "amp-img":
		r.writeImage(tag)
		r.sources = nil
	case tag.Data != "base" && !isDirective:
		r.writeTag(tag)
	}
}

// writeImage writes an img that points to the local copy. If there is none, the tag and its picture's sources stay.
func (r *rewriter) writeImage(tag html.Token) {
	path := r.findCopy(tag)
	if path == "" {
		for _, source := range r.sources {
			r.writeTag(source)
		}
		r.writeTag(tag)
		return
	}
	if r.inNoscript && path == r.lastImage { // A lazy image is often repeated for browsers without scripts.
		return
	}
	r.lastImage = path
	r.out.WriteString(`<img src="` + html.EscapeString(path) + `"`)
	for _, attr := range tag.Attr {
		// Not class or style, which keep a lazy image hidden until a script shows it.
		if slices.Contains([]string{"alt", "title", "width", "height", "id", "usemap"}, attr.Key) {
			r.out.WriteString(" " + attr.Key + `="` + html.EscapeString(attr.Val) + `"`)
		}
	}
	r.out.WriteByte('>')
}

// findCopy tries every attribute, since each library for lazy loading has its own. The src may be a placeholder, so it comes last.
func (r *rewriter) findCopy(image html.Token) (path string) {
	for _, tag := range append([]html.Token{image}, r.sources...) {
		for _, attr := range tag.Attr {
			mayHoldURL := strings.Contains(attr.Key, "src") || strings.HasPrefix(attr.Key, "data-")
			if !mayHoldURL || attr.Key == "src" {
				continue
			}
			path = cmp.Or(path, r.localPath(attr.Val))
			if strings.HasSuffix(attr.Key, "set") {
				for link := range splitSrcset(attr.Val) {
					path = cmp.Or(path, r.localPath(link))
				}
			}
		}
	}
	return cmp.Or(path, r.localPath(attribute(image, "src")))
}

func (r *rewriter) localPath(link string) string {
	if url, ok := weburl.Resolve(r.base, link); ok {
		return r.local[url]
	}
	return r.local[link]
}

// writeTag writes a tag without scripts, and with absolute links.
func (r *rewriter) writeTag(tag html.Token) {
	holdsScript := func(attr html.Attribute) bool { return strings.HasPrefix(attr.Key, "on") || attr.Key == "srcdoc" }
	tag.Attr = slices.DeleteFunc(tag.Attr, holdsScript)
	for i, attr := range tag.Attr {
		switch attr.Key {
		case "href", "src", "action", "formaction", "poster", "background", "cite", "data", "xlink:href":
			tag.Attr[i].Val = r.absolute(attr.Val)
		case "srcset":
			var set []string
			for link, size := range splitSrcset(attr.Val) {
				set = append(set, strings.TrimSpace(r.absolute(link)+" "+size))
			}
			tag.Attr[i].Val = strings.Join(set, ", ")
		}
	}
	r.out.WriteString(tag.String())
}

func (r *rewriter) absolute(link string) string {
	address, fragment, hasFragment := strings.Cut(strings.TrimSpace(link), "#")
	withoutSpaces := strings.Join(strings.Fields(address), "")
	url, ok := weburl.Resolve(r.base, address)
	switch {
	case strings.HasPrefix(strings.ToLower(withoutSpaces), "javascript:"):
		return "#"
	case !ok || address == "":
		return link
	case hasFragment:
		return url + "#" + fragment
	}
	return url
}

// splitSrcset yields the URLs in a srcset with their sizes. A URL may hold commas (HTML §4.8.4.3.10).
func splitSrcset(set string) iter.Seq2[string, string] {
	const spaces = " \t\r\n\f"
	return func(yield func(string, string) bool) {
		for rest := strings.TrimLeft(set, spaces+","); rest != ""; rest = strings.TrimLeft(rest, spaces+",") {
			link, size := rest, ""
			if end := strings.IndexAny(rest, spaces); end >= 0 {
				link = rest[:end]
			}
			rest = rest[len(link):]
			if !strings.HasSuffix(link, ",") {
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
