package html

import (
	"slices"
	"strings"

	"textmill/corpus/internal/doc/weburl"
	"textmill/corpus/internal/read/html/walk"
)

// baseURL returns what the page's relative links are resolved against.
func baseURL(p *walk.Page, url string) string {
	const maxBaseSize = 4096
	if base, ok := weburl.Resolve(url, p.Base); ok {
		url = base
	}
	// Every link repeats the base, so a huge one would multiply the page's size.
	if len(url) > maxBaseSize {
		return ""
	}
	return url
}

// A urlSet gathers absolute URLs, each once, in the order in which they come.
type urlSet struct {
	base string
	urls []string
	seen map[string]bool
}

func newURLSet(base string) *urlSet {
	return &urlSet{base: base, seen: map[string]bool{}}
}

// add reports whether ref is a new http or https URL. Links within the page are not.
func (s *urlSet) add(ref string) bool {
	ref = strings.TrimSpace(ref)
	if ref == "" || ref[0] == '#' {
		return false
	}
	url, ok := weburl.Resolve(s.base, ref)
	if !ok || s.seen[url] {
		return false
	}
	url = strings.Clone(url)
	s.urls = append(s.urls, url)
	s.seen[url] = true
	return true
}

// followLinks returns the links of a page that a crawler may follow.
func followLinks(p *walk.Page, base string) []string {
	set := newURLSet(base)
	for i := range int32(len(p.Nodes)) {
		switch p.Nodes[i].Tag {
		case walk.A, walk.Area:
			if !hasWord(p.Attr(i, "rel"), "nofollow") {
				set.add(p.Attr(i, "href"))
			}
		case walk.Link:
			if rel := p.Attr(i, "rel"); hasWord(rel, "next") || hasWord(rel, "prev") {
				set.add(p.Attr(i, "href"))
			}
		case walk.Frame, walk.Iframe:
			set.add(p.Attr(i, "src"))
		}
	}
	return set.urls
}

func hasWord(list, word string) bool {
	words := strings.FieldsFunc(list, func(r rune) bool { return r <= ' ' || r == ',' })
	return slices.ContainsFunc(words, func(w string) bool { return strings.EqualFold(w, word) })
}

// mainLinks returns the links whose text is in the kept blocks.
func mainLinks(p *walk.Page, keep []bool, base string) []string {
	set := newURLSet(base)
	var open []int32 // the links around the node
	block := 0
	for i := walk.BodyNode; int(i) < len(p.Nodes) && block < len(keep); i++ {
		for len(open) > 0 && !p.Contains(open[len(open)-1], i) {
			open = open[:len(open)-1]
		}
		n := &p.Nodes[i]
		isLinkText := n.Tag == walk.Text && n.Flags&walk.InLink != 0 && len(open) > 0
		inKeptBlock := keep[block] && p.Blocks[block].First <= i && i <= p.Blocks[block].Last
		switch {
		case n.Flags&walk.Hidden != 0:
			i = n.End - 1
		case n.Tag == walk.A:
			open = append(open, i)
		case isLinkText && inKeptBlock:
			set.add(p.Attr(open[len(open)-1], "href"))
			open = open[:len(open)-1]
		}
		for block < len(keep) && p.Blocks[block].Last <= i {
			block++
		}
	}
	return set.urls
}
