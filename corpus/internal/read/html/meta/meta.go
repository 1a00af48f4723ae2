// Package meta reads what a page says about itself: its title, author and date,
// what it asks of robots, and whether it is only a wall in front of the real page.
//
// It knows conventions (schema.org, Open Graph, Dublin Core, microformats, the
// wording of bylines) and no site. What a page does not state stays "".
package meta

import (
	"net/url"
	"strings"

	"textmill/corpus/internal/read/html/walk"
)

// Facts are what a page states. Their strings stay valid after the next walk.
type Facts struct {
	Title     string // without the site's name
	Author    string // several are joined with ", "
	Date      string // of publication, as YYYY-MM-DD
	Canonical string // an absolute http(s) URL
	Refresh   string // where an instant meta refresh leads; absolute if the page's address is known
	OptOut    string // the tag with which the page opts out of text mining, for a message
	NoFollow  bool   // robots are asked not to follow its links
}

// Read returns the facts of a page. address is its URL, or "" for a file.
func Read(p *walk.Page, address string) Facts {
	r := reader{Page: p, tags: readTags(p), data: readLinkedData(p.JSONLD), titleBlock: -1}
	r.articles, r.webPages = r.data.aboutPage()
	facts := Facts{Canonical: r.canonical(address), Refresh: r.refresh(address)}
	facts.OptOut, facts.NoFollow = r.robots()
	r.addresses = [...]string{address, facts.Canonical, r.tags.first("og:url")}
	r.siteNames = r.findSiteNames()
	// The title comes first, since the author and the date are sought near it.
	facts.Title = r.title()
	facts.Author = r.author()
	facts.Date = r.date()
	for _, s := range []*string{&facts.Title, &facts.Author, &facts.Canonical, &facts.Refresh} {
		*s = strings.Clone(*s)
	}
	return facts
}

// A reader holds what the searches for each fact share.
type reader struct {
	*walk.Page
	tags               tags
	data               linkedData
	articles, webPages []int     // the things in data that describe the page
	addresses          [3]string // of the page: as fetched, canonical, and for sharing
	titleBlock         int       // the block that shows the title, or -1
	siteNames          []string  // as comparison keys
	classHints         []hints   // for each of the page's classes, once it was asked for
}

func (r *reader) canonical(address string) string {
	for _, link := range r.Links {
		if !hasToken(r.Attr(link, "rel"), "canonical") {
			continue
		}
		target, err := url.Parse(r.resolve(address, r.Attr(link, "href")))
		if err == nil && isWeb(target) {
			return target.String()
		}
	}
	return ""
}

func isWeb(u *url.URL) bool { return (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" }

const maxURL = 8 << 10

// resolve makes a reference absolute as far as the address and the base element allow.
func (r *reader) resolve(address, reference string) string {
	reference = strings.TrimSpace(reference)
	if reference == "" || len(reference) > maxURL {
		return ""
	}
	base, err := url.Parse(address)
	if err != nil {
		return reference
	}
	if declared, err := base.Parse(strings.TrimSpace(r.Base)); err == nil {
		base = declared
	}
	if target, err := base.Parse(reference); err == nil && isWeb(base) {
		return target.String()
	}
	return reference
}
