package feed

import (
	"cmp"
	"strings"
	"time"
)

// An xmlReader adds the entries of RSS, Atom or a sitemap to an index.
type xmlReader struct {
	*Index
	home    string // a feed in a file has only this to resolve links against
	current item
}

// An item gathers what the children of an entry say.
type item struct {
	link, original, permalink string
	date                      time.Time
}

func (x *Index) readXML(text []byte, url string) {
	r := xmlReader{Index: x}
	for e := range elements(text, url) {
		if x.Overflows() {
			return
		}
		r.read(e, cmp.Or(e.base, r.home))
	}
}

// read takes an element that has ended, and so comes after its children.
func (r *xmlReader) read(e *element, base string) {
	switch {
	case r.isEntry(e):
		list := &r.Pages
		if e.local() == "sitemap" || e.parent.local() == "sitemapindex" {
			list = &r.More
		}
		r.add(list, cmp.Or(r.current.original, r.current.link, r.current.permalink, r.link("", e.attr("rdf:about"))), r.current.date)
		r.current = item{}
	case r.isEntry(e.parent), e.name == "news:publication_date":
		r.readChild(e, base)
	case e.name == "loc" && e.parent.name == "urlset":
		r.add(&r.Pages, r.link(base, e.value()), time.Time{})
	case e.local() == "link" && r.Kind == Feed:
		if rel := e.attr("rel"); rel == "next" || rel == "prev-archive" { // RFC 5005
			r.add(&r.More, r.link(base, e.attr("href")), time.Time{})
		} else if r.home == "" && linksToPage(e) {
			r.home = resolve("", cmp.Or(e.attr("href"), e.value()))
		}
	}
}

func (r *xmlReader) isEntry(e *element) bool {
	if r.Kind == Sitemap {
		return e.local() == "url" || e.local() == "sitemap"
	}
	return e.local() == "item" || e.local() == "entry"
}

// readChild takes what an element says about the entry around it.
func (r *xmlReader) readChild(e *element, base string) {
	entry := &r.current
	switch e.local() {
	case "loc":
		if entry.link == "" && !strings.HasPrefix(e.name, "image:") {
			entry.link = r.link(base, e.value())
		}
		if entry.link == "" && e.name == "loc" && !r.encoding.Misread(e.value()) {
			r.addUnusable(e.value())
		}
	case "link":
		isHTML := e.attr("type") == "" || strings.Contains(e.attr("type"), "html")
		if entry.link == "" && linksToPage(e) && isHTML && e.name != "xhtml:link" {
			entry.link = r.link(base, cmp.Or(e.attr("href"), e.value()))
		}
	case "origlink": // FeedBurner's link is a redirect.
		entry.original = r.link(base, e.value())
	case "guid", "id":
		if !strings.EqualFold(e.attr("ispermalink"), "false") && !r.encoding.Misread(e.value()) {
			entry.permalink = resolve("", e.value())
		}
	case "pubdate", "published", "updated", "date", "issued", "modified", "lastmod", "publication_date":
		entry.date = latest(entry.date, parseDate(e.value()))
	}
}

func linksToPage(link *element) bool {
	return link.attr("rel") == "" || link.attr("rel") == "alternate"
}
