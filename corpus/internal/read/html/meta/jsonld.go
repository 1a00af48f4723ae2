package meta

import (
	"html"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"textmill/corpus/internal/read/html/walk"
)

// Objects beyond these limits are passed over.
const (
	maxThings = 2000
	maxDepth  = 32
)

// A thing is an object in JSON-LD. Its strings are still escaped.
type thing struct {
	parent int    // index of the object that holds it, or -1
	role   string // the key under which it does

	types, id, name, headline, body string
	published, created              string
}

// linkedData lists the objects of a page in order. An author that is only a string is an object too.
type linkedData []thing

// readLinkedData picks out the few keys that matter. It does not use
// encoding/json, which is many times slower and refuses the raw line breaks,
// comments and stray commas that are common in real pages.
func readLinkedData(scripts []string) linkedData {
	var data linkedData
	for _, script := range scripts {
		data = data.read(script)
	}
	return data
}

func (d linkedData) read(script string) linkedData {
	current, key, depth, ignored := -1, "", 0, 0
	for i := 0; i < len(script); i++ {
		switch script[i] {
		case '{':
			if ignored > 0 || depth == maxDepth || len(d) >= maxThings {
				ignored++
				continue
			}
			d = append(d, thing{parent: current, role: key})
			current, key, depth = len(d)-1, "", depth+1
		case '}':
			if ignored > 0 {
				ignored--
			} else if current >= 0 {
				current, key, depth = d[current].parent, d[current].role, depth-1
			}
		case '"':
			end := stringEnd(script, i+1)
			text := script[i+1 : end]
			for i = end; i+1 < len(script) && script[i+1] <= ' '; {
				i++
			}
			switch {
			case ignored > 0 || current < 0:
			case i+1 < len(script) && script[i+1] == ':':
				key = text
			case key != "author" && key != "creator":
				d[current].set(key, text)
			case len(d) < maxThings:
				d = append(d, thing{parent: current, role: key, name: text})
			}
		}
	}
	return d
}

// stringEnd returns the position of the quote that closes the string which begins at from.
func stringEnd(s string, from int) int {
	for i := from; ; i++ {
		next := strings.IndexByte(s[i:], '"')
		if next < 0 {
			return len(s)
		}
		i += next
		if backslashes := i - from - len(strings.TrimRight(s[from:i], `\`)); backslashes%2 == 0 {
			return i
		}
	}
}

func (t *thing) set(key, value string) {
	switch key {
	case "@type":
		if t.types == "" || isArticleType(value) {
			t.types = value
		}
	case "@id":
		t.id = value
	case "name":
		t.name = value
	case "headline":
		t.headline = value
	case "articleBody":
		t.body = value
	case "datePublished":
		t.published = value
	case "dateCreated", "uploadDate", "datePosted":
		t.created = value
	}
}

func isArticleType(name string) bool {
	name = strings.ToLower(name)
	return strings.HasSuffix(name, "article") || strings.HasSuffix(name, "posting") ||
		hasToken("report recipe review question howto blog blogpost newsitem podcastepisode", name)
}

// isMain reports whether a thing describes the page itself, not something that it lists or quotes.
func (d linkedData) isMain(i int) bool {
	for ; d[i].parent >= 0; i = d[i].parent {
		if role := d[i].role; role != "@graph" && role != "mainEntity" && role != "mainEntityOfPage" {
			return false
		}
	}
	return true
}

// main returns the indexes of the things that describe the page: the articles, and the web page as such.
func (d linkedData) main() (articles, pages []int) {
	for i := range d {
		switch t := &d[i]; {
		case !d.isMain(i), len(articles)+len(pages) == 8:
		case isArticleType(t.types):
			articles = append(articles, i)
		case strings.HasSuffix(t.types, "Page") && t.types != "CollectionPage" || t.types == "VideoObject" && len(d) < 8 || t.types == "CreativeWork":
			pages = append(pages, i)
		}
	}
	return articles, pages
}

// authors returns the names of a thing's authors, which may be described elsewhere under their id.
func (d linkedData) authors(of int) (names []string) {
	for i, found := of+1, 0; i < len(d) && found < maxAuthors; i++ {
		t := &d[i]
		if t.parent != of || t.role != "author" && t.role != "creator" {
			continue
		}
		name := t.name
		for j := 0; name == "" && t.id != "" && j < len(d); j++ {
			if d[j].id == t.id {
				name = d[j].name
			}
		}
		if found++; name != "" && len(name) <= maxByline {
			names = append(names, shortText(name))
		}
	}
	return names
}

// ArticleBody returns the article that a page carries in JSON-LD, as HTML, or "".
// Some pages have their text only there.
func ArticleBody(p *walk.Page) string {
	data, body := readLinkedData(p.JSONLD), ""
	for i := range data {
		if len(data[i].body) > len(body) && data.isMain(i) {
			body = data[i].body
		}
	}
	body = strings.TrimSpace(unescapeJSON(body))
	if containsAny(body, "&lt;/p&gt;", "&lt;br") {
		body = html.UnescapeString(body)
	}
	if containsAny(body, "</p>", "<p>", "<br", "</div>", "</li>", "</a>") {
		return strings.Clone(body)
	}
	var markup strings.Builder
	for line := range strings.Lines(body) {
		if line = strings.TrimSpace(line); line != "" {
			markup.WriteString("<p>" + strings.ReplaceAll(line, "<", "&lt;") + "</p>")
		}
	}
	return markup.String()
}

// shortText decodes a JSON string that should be a name or a title.
func shortText(escaped string) string {
	if len(escaped) > 6*maxTitle { // as long as an escape is
		return ""
	}
	return tidy(unescapeJSON(escaped))
}

func unescapeJSON(s string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	out := make([]byte, 0, len(s))
	for {
		before, rest, _ := strings.Cut(s, `\`)
		if out = append(out, before...); rest == "" {
			return string(out)
		}
		s = rest[1:]
		switch c := rest[0]; c {
		case 'n', 'r':
			out = append(out, '\n')
		case 't', 'b', 'f':
			out = append(out, ' ')
		case 'u':
			var r rune
			r, s = cutCodeUnit(s)
			if low, ok := strings.CutPrefix(s, `\u`); ok && utf16.IsSurrogate(r) {
				second, after := cutCodeUnit(low)
				r, s = utf16.DecodeRune(r, second), after
			}
			out = utf8.AppendRune(out, r)
		default:
			out = append(out, c)
		}
	}
}

func cutCodeUnit(s string) (rune, string) {
	if unit, err := strconv.ParseUint(s[:min(len(s), 4)], 16, 16); err == nil && len(s) >= 4 {
		return rune(unit), s[4:]
	}
	return utf8.RuneError, s
}
