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

// A thing is an object in JSON-LD; the word is that of schema.org. Its strings are still escaped.
type thing struct {
	parent   int    // index of the object that holds it, or -1
	property string // the key under which that one holds it

	schemaType, id, name, headline, body string
	published, created                   string
}

func isAuthorProperty(key string) bool { return key == "author" || key == "creator" }

// linkedData lists the objects of a page in order. An author that is only a string is an object too.
type linkedData []thing

// readLinkedData picks out the few keys that matter. It does not use
// encoding/json, which is many times slower and refuses the raw line breaks,
// comments and stray commas that are common in real pages.
func readLinkedData(scripts []string) linkedData {
	var data linkedData
	for _, script := range scripts {
		s := jsonScanner{data: data, current: -1}
		s.scan(script)
		data = s.data
	}
	return data
}

// A jsonScanner adds the objects of one script to data. It sees only braces and strings.
type jsonScanner struct {
	data    linkedData
	current int    // the innermost open object, or -1
	key     string // the last key in it
	depth   int    // how many objects are open
	ignored int    // and how many more, which are beyond the limits
}

func (s *jsonScanner) scan(script string) {
	for i := 0; i < len(script); i++ {
		switch script[i] {
		case '{':
			s.openObject()
		case '}':
			s.closeObject()
		case '"':
			end := stringEnd(script, i+1)
			next := end + 1
			for next < len(script) && script[next] <= ' ' {
				next++
			}
			isKey := next < len(script) && script[next] == ':'
			s.addString(script[i+1:end], isKey)
			i = next - 1
		}
	}
}

func (s *jsonScanner) openObject() {
	if s.ignored > 0 || s.depth == maxDepth || len(s.data) >= maxThings {
		s.ignored++
		return
	}
	s.data = append(s.data, thing{parent: s.current, property: s.key})
	s.current = len(s.data) - 1
	s.key = ""
	s.depth++
}

func (s *jsonScanner) closeObject() {
	if s.ignored > 0 {
		s.ignored--
	} else if s.current >= 0 {
		closed := &s.data[s.current]
		s.current = closed.parent
		s.key = closed.property // It holds for the next value too, in an array.
		s.depth--
	}
}

func (s *jsonScanner) addString(text string, isKey bool) {
	if s.ignored > 0 || s.current < 0 {
		return
	}
	switch {
	case isKey:
		s.key = text
	case !isAuthorProperty(s.key):
		s.data[s.current].set(s.key, text)
	case len(s.data) < maxThings:
		s.data = append(s.data, thing{parent: s.current, property: s.key, name: text})
	}
}

// stringEnd returns the position of the quote that closes the string which begins at from.
func stringEnd(s string, from int) int {
	for i := from; ; i++ {
		next := strings.IndexByte(s[i:], '"')
		if next < 0 {
			return len(s)
		}
		i += next
		backslashes := i - from - len(strings.TrimRight(s[from:i], `\`))
		if backslashes%2 == 0 {
			return i
		}
	}
}

func (t *thing) set(key, value string) {
	switch key {
	case "@type":
		if t.schemaType == "" || isArticleType(value) {
			t.schemaType = value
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
		if key := d[i].property; key != "@graph" && key != "mainEntity" && key != "mainEntityOfPage" {
			return false
		}
	}
	return true
}

// aboutPage returns the indexes of the first few things that describe the page: as an article, and as a web page.
func (d linkedData) aboutPage() (articles, pages []int) {
	const maxFound = 8
	const fewThings = 8 // among more, a video only illustrates the page
	for i := 0; i < len(d) && len(articles)+len(pages) < maxFound; i++ {
		if !d.isMain(i) {
			continue
		}
		name := d[i].schemaType
		isPage := strings.HasSuffix(name, "Page") && name != "CollectionPage"
		isVideoPage := name == "VideoObject" && len(d) < fewThings
		if isArticleType(name) {
			articles = append(articles, i)
		} else if isPage || isVideoPage || name == "CreativeWork" {
			pages = append(pages, i)
		}
	}
	return articles, pages
}

// authors returns the names of a thing's authors.
func (d linkedData) authors(of int) (names []string) {
	found := 0
	for i := of + 1; i < len(d) && found < maxAuthors; i++ {
		if d[i].parent != of || !isAuthorProperty(d[i].property) {
			continue
		}
		found++
		if name := d.nameOf(&d[i]); name != "" && len(name) <= maxByline {
			names = append(names, shortText(name))
		}
	}
	return names
}

// nameOf returns the name of a thing, which may be described elsewhere under its id.
func (d linkedData) nameOf(t *thing) string {
	if t.name != "" || t.id == "" {
		return t.name
	}
	for i := range d {
		if d[i].id == t.id && d[i].name != "" {
			return d[i].name
		}
	}
	return ""
}

// ArticleBody returns the article that a page carries in JSON-LD, as HTML, or "".
// Some pages have their text only there.
func ArticleBody(p *walk.Page) string {
	data := readLinkedData(p.JSONLD)
	body := ""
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
		line = strings.TrimSpace(line)
		if line != "" {
			markup.WriteString("<p>" + strings.ReplaceAll(line, "<", "&lt;") + "</p>")
		}
	}
	return markup.String()
}

// shortText decodes a JSON string that should be a name or a title.
func shortText(escaped string) string {
	if len(escaped) > maxTitle*len(`\u0000`) {
		return ""
	}
	return tidy(unescapeJSON(escaped))
}

// unescapeJSON decodes the contents of a string, however broken. Escaped white space becomes a line break or a space.
func unescapeJSON(s string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	out := make([]byte, 0, len(s))
	for {
		before, rest, _ := strings.Cut(s, `\`)
		out = append(out, before...)
		if rest == "" {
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

// cutCodeUnit reads the four hex digits that begin s.
func cutCodeUnit(s string) (unit rune, rest string) {
	const digits = 4
	n, err := strconv.ParseUint(truncate(s, digits), 16, 16)
	if err != nil || len(s) < digits {
		return utf8.RuneError, s
	}
	return rune(n), s[digits:]
}
