// Package feed reads the documents that list pages: RSS, Atom, JSON Feed,
// sitemaps and OPML. They are often ill-formed, so one tolerant scanner serves
// them all: gofeed loses or garbles links in 8 of the 9 ill-formed feeds in our tests.
package feed

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"textmill/corpus/internal/doc/weburl"
	"textmill/internal/filetype"
)

// MaxSize is the size of the largest sitemap, by its protocol. Feeds share it.
const MaxSize = 50 << 20

const (
	maxUnusable = 1000
	maxBase     = 2048 // as for a URL in a sitemap; every relative link costs its length again
)

// Kind is a family of formats.
type Kind int

const (
	None Kind = iota
	Feed
	Sitemap
	OPML // or a browser's bookmarks
)

// An Entry is a URL in normal form, with the time of its last change if that is known.
type Entry struct {
	URL  string
	Date time.Time
}

// An Index is what one document lists.
type Index struct {
	Kind  Kind
	Pages []Entry // of OPML: the feeds or sites
	More  []Entry // a feed's older part, or the sitemaps in a sitemap index

	Unusable []string // the first 1,000 links that cannot be decoded or, in a sitemap or OPML, lead to no web page

	size     int // of all URLs
	encoding filetype.Type
}

// Parse reads the document at url, which is "" for a file.
// Text with a URL on each line is a sitemap. Anything else is of kind None.
func Parse(body []byte, url string) Index {
	text, encoding := decode(body)
	index := Index{Kind: kindOf(text), encoding: encoding}
	switch {
	case isJSON(text):
		index.readJSON(text, url)
	case index.Kind == None:
		index.readLines(text)
	case index.Kind == OPML:
		index.readOutlines(text)
	default:
		index.readXML(text, url)
	}
	return index
}

// decode leaves what looks binary as it is, since it may be a feed with many control characters.
func decode(body []byte) ([]byte, filetype.Type) {
	found := filetype.Sniff(body)
	if found.IsText() {
		body, _ = found.Decode(body)
	}
	return body, found
}

func (x *Index) readJSON(body []byte, url string) {
	var document struct {
		Version string
		Home    string `json:"home_page_url"`
		Next    string `json:"next_url"`
		Items   []struct {
			ID, URL   string
			Published string `json:"date_published"`
			Modified  string `json:"date_modified"`
		}
	}
	// A value of the wrong type, such as a number for an id, costs only itself.
	_ = json.NewDecoder(bytes.NewReader(body)).Decode(&document)
	if !strings.Contains(document.Version, "jsonfeed.org") {
		x.Kind = None
		return
	}
	x.Kind = Feed
	url = cmp.Or(url, document.Home)
	for _, item := range document.Items {
		if x.Overflows() {
			return
		}
		link := cmp.Or(x.link(url, item.URL), x.link("", item.ID))
		x.add(&x.Pages, link, latest(parseDate(item.Published), parseDate(item.Modified)))
	}
	x.add(&x.More, x.link(url, document.Next), time.Time{})
}

func (x *Index) readLines(body []byte) {
	for line := range bytes.FieldsFuncSeq(body, func(r rune) bool { return r == '\n' || r == '\r' }) {
		text := string(bytes.TrimSpace(line))
		if resolve("", text) != "" {
			x.Kind = Sitemap
			x.add(&x.Pages, x.link("", text), time.Time{})
		} else if x.Kind == None && text != "" && text[0] != '#' {
			return
		}
	}
}

func (x *Index) readOutlines(body []byte) {
	for e := range elements(body, "") {
		if e.name != "outline" && e.name != "a" {
			continue
		}
		link := cmp.Or(e.attr("xmlurl"), e.attr("htmlurl"), e.attr("url"), e.attr("href"))
		ref, err := weburl.Parse(weburl.FromFeedScheme(link, "http"))
		if err != nil || x.encoding.Misread(link) {
			x.addUnusable(link)
		} else {
			x.add(&x.Pages, ref.URL, time.Time{})
		}
	}
}

// link is resolve for a link to be fetched. One that was not decoded right would be a wrong URL.
func (x *Index) link(base, link string) string {
	if x.encoding.Misread(link) {
		x.addUnusable(link)
		return ""
	}
	return resolve(base, link)
}

func (x *Index) addUnusable(link string) {
	if link != "" && len(x.Unusable) < maxUnusable {
		x.Unusable = append(x.Unusable, fmt.Sprintf("%.200s", link))
	}
}

func (x *Index) add(list *[]Entry, url string, date time.Time) {
	x.size += len(url)
	if url != "" && !x.Overflows() {
		*list = append(*list, Entry{url, date})
	}
}

// Overflows reports whether reading ended early, because relative links made the URLs larger than a document may be.
func (x *Index) Overflows() bool { return x.size > 2*MaxSize }

// resolve returns "" for a link that is empty or leads off the web.
func resolve(base, link string) string {
	if link == "" {
		return ""
	}
	if len(base) > maxBase {
		base = ""
	}
	url, _ := weburl.Resolve(base, link)
	return url
}
