package discover

import (
	"bytes"
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"

	"textmill/corpus/internal/doc/weburl"
	"textmill/corpus/internal/source/feed"
)

const (
	maxCandidates = 10      // feeds tried by each of the first two plans
	maxHomeSize   = 4 << 20 // of a home page, searched for them
)

func pattern(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?i)" + text) })
}

var (
	feedType     = pattern(`^\s*(application|text)/(x[-.])?(rss|atom|rdf|feed|xml)\b`)
	feedAddress  = pattern(`[/.=_-](feeds?|rss2?|atom)([/?&.=_-]|$)|\.(rdf|xml)(\?|$)`)
	feedLabel    = pattern(`\b(rss|atom|feeds?)\b`)
	feedInText   = pattern(`\b(https?://(feeds\d?\.feedburner\.com|feedproxy\.google\.com)|feed:(https?:)?//[\w.:-]+)/[\w/.~%-]*[\w/]`)
	commentsPath = pattern(`[/=_-]comments?([/?&._-](feed|rss|atom|default|xml|$)|$)|withcomments=1`)
	commentsName = pattern(`\b(comments|comment feed|kommentare?|commentaires|comentarios|comentários|commenti|reacties)\b`)
)

// feeds yields a site's feeds by the first of three plans that finds one.
// A feed that the page declares but that cannot be fetched is yielded with its reject.
func (s *search) feeds(home document) iter.Seq2[string, document] {
	return func(yield func(string, document) bool) {
		declared, mentioned := feedLinks(home.body[:min(len(home.body), maxHomeSize)], home.url)
		probed := usualPlaces(home.url, "feed", "feed/", "rss", "feed.xml", "rss.xml", "atom.xml", "index.xml", "feed.json", "feeds/posts/default", "?feed=rss2")
		for _, plan := range []struct {
			method string
			urls   []string
		}{{byLink, declared}, {byText, mentioned}, {byProbe, probed}} {
			found := false
			for _, url := range plan.urls {
				d := s.guess(url)
				isFeed := d.index.Kind == feed.Feed && !d.repeat && !commentsPath().MatchString(d.url)
				if (isFeed || d.reject != nil && plan.method == byLink) && !yield(plan.method, d) {
					return
				}
				if found = found || isFeed; found && plan.method == byProbe {
					break
				}
			}
			if found {
				return
			}
		}
	}
}

// usualPlaces returns the names in the folder of a site's page, then at its root.
func usualPlaces(site string, names ...string) (urls []string) {
	scheme, userinfo, host, target := weburl.Split(site)
	folder, _, _ := strings.Cut(target, "?")
	if slash := strings.LastIndexByte(folder, '/'); strings.Contains(folder[slash+1:], ".") {
		folder = folder[:slash+1]
	}
	for _, folder := range slices.Compact([]string{strings.TrimSuffix(folder, "/"), ""}) {
		for _, name := range names {
			urls = append(urls, scheme+userinfo+host+folder+"/"+name)
		}
	}
	return urls
}

// A lead is a link that may be to a feed.
type lead struct {
	href, label string
	declared    bool
}

// feedLinks returns the feeds that a page declares, and those that it only seems to link to.
func feedLinks(body []byte, pageURL string) (declared, mentioned []string) {
	leads, base := findLeads(body)
	base, _ = weburl.Resolve(pageURL, base)
	scheme, _, _ := strings.Cut(pageURL, ":")
	for _, lead := range leads {
		href := weburl.FromFeedScheme(lead.href, scheme)
		url, ok := weburl.Resolve(cmp.Or(base, pageURL), href)
		if !ok || commentsPath().MatchString(url) || commentsName().MatchString(lead.label) {
			continue
		}
		list := &mentioned
		if lead.declared {
			list = &declared
		} else if href == lead.href && !feedInText().MatchString(url) && (weburl.Domain(url) != weburl.Domain(pageURL) || strings.Contains(url, "sitemap")) {
			continue // A blogroll's feeds are other sites'.
		}
		if len(*list) < maxCandidates && !slices.Contains(*list, url) {
			*list = append(*list, url)
		}
	}
	return declared, mentioned
}

func findLeads(body []byte) (leads []lead, base string) {
	var anchor lead
	endAnchor := func() {
		isFeedScheme := weburl.FromFeedScheme(anchor.href, "http") != anchor.href
		if anchor.href != "" && (isFeedScheme || feedAddress().MatchString(anchor.href) || len(anchor.label) < 60 && feedLabel().MatchString(anchor.label)) {
			leads = append(leads, anchor)
		}
		anchor = lead{}
	}
	for tokens := html.NewTokenizer(bytes.NewReader(body)); tokens.Next() != html.ErrorToken; {
		token, attrs := tokens.Token(), map[string]string{}
		for _, attr := range token.Attr {
			attrs[attr.Key] = strings.TrimSpace(attr.Val)
		}
		switch {
		case token.Type == html.TextToken:
			if anchor.href != "" && len(anchor.label) < 200 {
				anchor.label += strings.TrimSpace(token.Data) + " "
			}
			if strings.Contains(token.Data, "feed") {
				for _, url := range feedInText().FindAllString(token.Data, maxCandidates) {
					leads = append(leads, lead{href: url})
				}
			}
		case token.Data == "a":
			endAnchor()
			anchor = lead{href: attrs["href"], label: attrs["title"] + " " + attrs["aria-label"] + " "}
		case token.Data == "img" && len(anchor.label) < 200:
			anchor.label += attrs["alt"] + " "
		case token.Data == "base":
			base = cmp.Or(base, attrs["href"])
		case token.Data == "link" && attrs["href"] != "" && declaresFeed(attrs):
			leads = append(leads, lead{attrs["href"], attrs["title"], true})
		}
	}
	endAnchor()
	return leads, base
}

func declaresFeed(attrs map[string]string) bool {
	rel := strings.Fields(strings.ToLower(attrs["rel"]))
	isFeed := feedType().MatchString(attrs["type"]) || attrs["type"] == "application/json" && feedAddress().MatchString(attrs["href"])
	return slices.Contains(rel, "feed") || slices.Contains(rel, "alternate") && isFeed && !strings.Contains(attrs["type"], "oembed")
}
