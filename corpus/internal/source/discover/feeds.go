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
	maxCandidates = 10      // feeds tried by each of the methods link and text
	maxHomeSize   = 4 << 20 // of a home page, searched for them
	maxLabel      = 200     // bytes of a link's text that are gathered
	shortLabel    = 60      // a longer text that says "RSS" is a headline, and names no feed
)

// lazyRegexp ignores case, and compiles on first use, since most processes never need it.
func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?i)" + pattern) })
}

var (
	feedType     = lazyRegexp(`^\s*(application|text)/(x[-.])?(rss|atom|rdf|feed|xml)\b`)
	feedAddress  = lazyRegexp(`[/.=_-](feeds?|rss2?|atom)([/?&.=_-]|$)|\.(rdf|xml)(\?|$)`)
	feedLabel    = lazyRegexp(`\b(rss|atom|feeds?)\b`)
	feedInText   = lazyRegexp(`\b(https?://(feeds\d?\.feedburner\.com|feedproxy\.google\.com)|feed:(https?:)?//[\w.:-]+)/[\w/.~%-]*[\w/]`)
	commentsPath = lazyRegexp(`[/=_-]comments?([/?&._-](feed|rss|atom|default|xml|$)|$)|withcomments=1`)
	commentsName = lazyRegexp(`\b(comments|comment feed|kommentare?|commentaires|comentarios|comentários|commenti|reacties)\b`)
)

// feeds yields a site's feeds with the first method that finds one.
// A feed that the page declares but that cannot be fetched is yielded with its reject.
func (s *search) feeds(home document) iter.Seq2[string, document] {
	urls := feedLinks(home.body[:min(len(home.body), maxHomeSize)], home.url)
	urls[byProbe] = usualPlaces(home.url, "feed feed/ rss feed.xml rss.xml atom.xml index.xml feed.json feeds/posts/default ?feed=rss2")
	return func(yield func(string, document) bool) {
		for _, method := range []string{byLink, byText, byProbe} {
			if s.tryFeeds(method, urls[method], yield) {
				return
			}
		}
	}
}

// tryFeeds yields the feeds among one method's URLs, and reports whether the search for feeds is over.
func (s *search) tryFeeds(method string, urls []string, yield func(string, document) bool) (found bool) {
	for _, url := range urls {
		d := s.guess(url)
		isFeed := d.index.Kind == feed.Feed && !d.repeat && !commentsPath().MatchString(d.url)
		isBrokenFeed := d.reject != nil && method == byLink
		if !isFeed && !isBrokenFeed {
			continue
		}
		if !yield(method, d) || method == byProbe { // The usual places are mostly names for one feed.
			return true
		}
		found = found || isFeed
	}
	return found
}

// usualPlaces returns URLs for names, which spaces separate: in the folder of a site's page, then at its root.
func usualPlaces(site, names string) (urls []string) {
	scheme, userinfo, host, target := weburl.Split(site)
	folder, _, _ := strings.Cut(target, "?")
	if slash := strings.LastIndexByte(folder, '/'); strings.Contains(folder[slash+1:], ".") {
		folder = folder[:slash+1]
	}
	for _, folder := range slices.Compact([]string{strings.TrimSuffix(folder, "/"), ""}) {
		for name := range strings.FieldsSeq(names) {
			urls = append(urls, scheme+userinfo+host+folder+"/"+name)
		}
	}
	return urls
}

// A candidate is a link that may be to a feed.
type candidate struct{ href, label, method string }

// feedLinks returns by method the feeds that a page declares, and those that it only seems to link to.
func feedLinks(body []byte, pageURL string) map[string][]string {
	candidates, base := findCandidates(body)
	base, _ = weburl.Resolve(pageURL, base)
	scheme, _, _ := strings.Cut(pageURL, ":")
	urls := map[string][]string{}
	for _, c := range candidates {
		url, ok := weburl.Resolve(cmp.Or(base, pageURL), weburl.FromFeedScheme(c.href, scheme))
		if !ok || commentsPath().MatchString(url) || commentsName().MatchString(c.label) {
			continue
		}
		surelyFeed := c.method == byLink || hasFeedScheme(c.href) || feedInText().MatchString(url)
		// A blogroll's feeds are other sites'.
		likelyFeed := weburl.Domain(url) == weburl.Domain(pageURL) && !strings.Contains(url, "sitemap")
		if (surelyFeed || likelyFeed) && len(urls[c.method]) < maxCandidates && !slices.Contains(urls[c.method], url) {
			urls[c.method] = append(urls[c.method], url)
		}
	}
	return urls
}

// findCandidates also returns the href of the page's base tag.
func findCandidates(body []byte) (candidates []candidate, base string) {
	var anchor candidate // the open a tag
	endAnchor := func() {
		if anchor.looksLikeFeed() {
			candidates = append(candidates, anchor)
		}
	}
	for tokens := html.NewTokenizer(bytes.NewReader(body)); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		attrs := map[string]string{}
		for _, attr := range token.Attr {
			attrs[attr.Key] = strings.TrimSpace(attr.Val)
		}
		switch {
		case token.Type == html.TextToken:
			anchor.addLabel(token.Data)
			if !strings.Contains(token.Data, "feed") { // This is much faster than the regexp.
				continue
			}
			for _, url := range feedInText().FindAllString(token.Data, maxCandidates) {
				candidates = append(candidates, candidate{url, "", byText})
			}
		case token.Data == "a": // An end tag has no href, and so opens nothing.
			endAnchor()
			anchor = candidate{attrs["href"], attrs["title"] + " " + attrs["aria-label"] + " ", byText}
		case token.Data == "img":
			anchor.addLabel(attrs["alt"])
		case token.Data == "base":
			base = cmp.Or(base, attrs["href"])
		case token.Data == "link" && attrs["href"] != "" && declaresFeed(attrs):
			candidates = append(candidates, candidate{attrs["href"], attrs["title"], byLink})
		}
	}
	endAnchor()
	return candidates, base
}

func (c *candidate) addLabel(text string) {
	if c.href != "" && len(c.label) < maxLabel {
		c.label += strings.TrimSpace(text) + " "
	}
}

func (c *candidate) looksLikeFeed() bool {
	labelled := len(c.label) < shortLabel && feedLabel().MatchString(c.label)
	return c.href != "" && (labelled || hasFeedScheme(c.href) || feedAddress().MatchString(c.href))
}

func hasFeedScheme(href string) bool { return weburl.FromFeedScheme(href, "http") != href }

// declaresFeed judges the attributes of a link tag.
func declaresFeed(attrs map[string]string) bool {
	rel := strings.Fields(strings.ToLower(attrs["rel"]))
	isJSONFeed := attrs["type"] == "application/json" && feedAddress().MatchString(attrs["href"])
	hasFeedType := feedType().MatchString(attrs["type"]) && !strings.Contains(attrs["type"], "oembed")
	return slices.Contains(rel, "feed") || (slices.Contains(rel, "alternate") && (hasFeedType || isJSONFeed))
}
