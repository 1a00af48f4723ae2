// Package feed reads the documents that list pages: RSS, Atom, JSON Feed,
// sitemaps and OPML. They are often ill-formed, so one tolerant scanner serves
// them all: gofeed loses or garbles links in 8 of the 9 ill-formed feeds in our tests.
package feed

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"textmill/corpus/internal/charset"
	"textmill/corpus/internal/doc/weburl"
)

// MaxSize is the size of the largest sitemap, by its protocol. Feeds share it.
const MaxSize = 50 << 20

const (
	sniffSize   = 8 << 10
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

	Unusable []string // the first 1,000 links of a sitemap or OPML that lead to no web page

	size int // of all URLs
}

// Sniff tells a document's kind by its start.
func Sniff(head []byte) Kind {
	root := Root(head[:min(len(head), 16*sniffSize)])
	head = charset.Narrow(head[:min(len(head), sniffSize)])
	if at := bytes.Index(head, []byte("<?xml ")); at > 0 && (root == "" || root == "br" || root == "b") && !isJSON(head) {
		root = Root(head[at:]) // A server's warning comes first.
	}
	if bytes.HasPrefix(head, []byte("This XML file does not appear")) { // It was copied from a browser's window.
		root = Root(head[max(0, bytes.IndexByte(head, '<')):])
	}
	switch localName(root) {
	case "rss", "feed":
		return Feed
	case "rdf":
		if bytes.Contains(head, []byte("<channel")) {
			return Feed
		}
	case "urlset", "sitemapindex":
		return Sitemap
	case "opml", "bookmarks":
		return OPML
	}
	if isJSON(head) && (bytes.Contains(head, []byte("jsonfeed.org/version/1")) || bytes.Contains(head, []byte(`jsonfeed.org\/version\/1`))) {
		return Feed
	}
	return None
}

func isJSON(head []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(head, " \t\r\n\ufeff"), []byte("{"))
}

// Parse reads the document at url, which is "" for a file.
// Text with a URL on each line is a sitemap. Anything else is of kind None.
func Parse(body []byte, url string) Index {
	body, _ = charset.Decode(body, "")
	index := Index{Kind: Sniff(body)}
	switch {
	case isJSON(body):
		index.readJSON(body, url)
	case index.Kind == None:
		index.readLines(body)
	case index.Kind == OPML:
		index.readOutlines(body)
	default:
		index.readXML(body, url)
	}
	return index
}

// An item gathers what the children of an entry say.
type item struct {
	link, original, permalink string
	date                      time.Time
}

func isEntry(name string) bool {
	return slices.Contains([]string{"item", "entry", "url", "sitemap", "atom:entry"}, name)
}

func (x *Index) readXML(body []byte, url string) {
	var (
		current item
		home    string // a feed in a file has only this to resolve links against
	)
	isOwnEntry := func(e *element) bool {
		if x.Kind == Sitemap {
			return e.local() == "url" || e.local() == "sitemap"
		}
		return e.local() == "item" || e.local() == "entry"
	}
	for e := range elements(body, url) {
		base := cmp.Or(e.base, home)
		switch {
		case x.Overflows():
			return
		case isOwnEntry(e):
			list := &x.Pages
			if e.local() == "sitemap" || e.parent.local() == "sitemapindex" {
				list = &x.More
			}
			x.add(list, cmp.Or(current.original, current.link, current.permalink, resolve("", e.attr("rdf:about"))), current.date)
			current = item{}
		case isOwnEntry(e.parent), e.name == "news:publication_date":
			if current.note(e, base); e.name == "loc" && current.link == "" {
				x.addUnusable(e.value())
			}
		case e.name == "loc" && e.parent.name == "urlset":
			x.add(&x.Pages, resolve(base, e.value()), time.Time{})
		case e.local() == "link" && x.Kind == Feed:
			if rel := e.attr("rel"); rel == "next" || rel == "prev-archive" { // RFC 5005
				x.add(&x.More, resolve(base, e.attr("href")), time.Time{})
			} else if home == "" && (rel == "" || rel == "alternate") {
				home = resolve("", cmp.Or(e.attr("href"), e.value()))
			}
		}
	}
}

func (it *item) note(e *element, base string) {
	switch e.local() {
	case "loc":
		if it.link == "" && !strings.HasPrefix(e.name, "image:") {
			it.link = resolve(base, e.value())
		}
	case "link":
		rel, kind := e.attr("rel"), e.attr("type")
		isPage := (rel == "" || rel == "alternate") && (kind == "" || strings.Contains(kind, "html"))
		if it.link == "" && isPage && e.name != "xhtml:link" {
			it.link = resolve(base, cmp.Or(e.attr("href"), e.value()))
		}
	case "origlink": // FeedBurner's link is a redirect.
		it.original = resolve(base, e.value())
	case "guid", "id":
		if !strings.EqualFold(e.attr("ispermalink"), "false") {
			it.permalink = resolve("", e.value())
		}
	case "pubdate", "published", "updated", "date", "issued", "modified", "lastmod", "publication_date":
		it.date = latest(it.date, parseDate(e.value()))
	}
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
	if x.Kind = None; !strings.Contains(document.Version, "jsonfeed.org") {
		return
	}
	x.Kind, url = Feed, cmp.Or(url, document.Home)
	for _, item := range document.Items {
		if x.Overflows() {
			return
		}
		x.add(&x.Pages, cmp.Or(resolve(url, item.URL), resolve("", item.ID)), latest(parseDate(item.Published), parseDate(item.Modified)))
	}
	x.add(&x.More, resolve(url, document.Next), time.Time{})
}

func (x *Index) readLines(body []byte) {
	for line := range bytes.FieldsFuncSeq(body, func(r rune) bool { return r == '\n' || r == '\r' }) {
		text := string(bytes.TrimSpace(line))
		if url := resolve("", text); url != "" {
			x.Kind = Sitemap
			x.add(&x.Pages, url, time.Time{})
		} else if x.Kind == None && text != "" && text[0] != '#' {
			return
		}
	}
}

func (x *Index) readOutlines(body []byte) {
	for e := range elements(body, "") {
		link := cmp.Or(e.attr("xmlurl"), e.attr("htmlurl"), e.attr("url"), e.attr("href"))
		if e.name != "outline" && e.name != "a" {
			continue
		}
		ref, err := weburl.Parse(weburl.FromFeedScheme(link, "http"))
		if x.add(&x.Pages, ref.URL, time.Time{}); err != nil {
			x.addUnusable(link)
		}
	}
}

func (x *Index) addUnusable(link string) {
	if link != "" && len(x.Unusable) < maxUnusable {
		x.Unusable = append(x.Unusable, fmt.Sprintf("%.200s", link))
	}
}

func (x *Index) add(list *[]Entry, url string, date time.Time) {
	if x.size += len(url); url != "" && !x.Overflows() {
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
