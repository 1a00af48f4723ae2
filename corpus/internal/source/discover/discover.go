// Package discover finds a site's pages: in its feeds and sitemaps, or by
// saying which of its links a crawl should follow. It makes no request itself.
package discover

import (
	"cmp"
	"context"
	"iter"
	"regexp"
	"slices"
	"time"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/source/feed"
	"textmill/corpus/internal/source/unpack"
)

// The ways in which a page is found.
const (
	byLink    = "link"
	byText    = "text"
	byProbe   = "probe"
	bySitemap = "sitemap"
)

// A Getter fetches politely for one site.
type Getter interface {
	Get(ctx context.Context, url string, maxSize int64) (doc.Raw, *doc.Reject)
	// Sitemaps returns those in the robots.txt of url's host.
	Sitemaps(ctx context.Context, url string) []string
}

// Options says where to look, and which pages are wanted.
type Options struct {
	Feeds, Sitemaps  bool
	Since            time.Time
	Include, Exclude []*regexp.Regexp
}

// Wants reports whether url passes Include and Exclude.
func (o Options) Wants(url string) bool {
	matches := func(pattern *regexp.Regexp) bool { return pattern.MatchString(url) }
	included := len(o.Include) == 0 || slices.ContainsFunc(o.Include, matches)
	return included && !slices.ContainsFunc(o.Exclude, matches)
}

// Found is a page, and the method that led to it: link, text, probe or sitemap.
type Found struct {
	URL    string
	Method string
}

// IsIndex reports whether body, compressed or not, is a feed or an XML sitemap.
func IsIndex(body []byte) bool {
	kind := feed.Sniff(unpack.Peek(body))
	return kind == feed.Feed || kind == feed.Sitemap
}

// Pages yields the pages of a site, given as its home page, a feed or a sitemap.
// A reject is something that could not be read, or the site if it has nothing to read.
func Pages(ctx context.Context, getter Getter, site string, options Options) iter.Seq2[Found, *doc.Reject] {
	return func(yield func(Found, *doc.Reject) bool) {
		s := newSearch(ctx, getter, options, yield)
		home := s.get(site)
		if home.index.Kind != feed.None {
			s.read(home, byLink)
			return
		}
		if home.endsSearch() {
			s.report(home.reject)
			return
		}
		hasFeed := false
		if options.Feeds {
			for method, d := range s.feeds(home) {
				hasFeed = true
				s.read(d, method)
			}
		}
		hasSitemap := options.Sitemaps && s.readSitemaps(home.url)
		if !hasFeed && !hasSitemap {
			s.report(cmp.Or(home.reject, s.transient, nothingAt(site, options)))
		}
	}
}

// PagesIn is Pages for a feed or sitemap that has been read already, such as a file.
func PagesIn(ctx context.Context, getter Getter, index doc.Raw, options Options) iter.Seq2[Found, *doc.Reject] {
	return func(yield func(Found, *doc.Reject) bool) {
		s := newSearch(ctx, getter, options, yield)
		s.visited[index.URL] = true
		s.read(parse(index), byLink)
	}
}

// Feeds returns a site's feeds and the method that found them, or why the site could not be searched.
func Feeds(ctx context.Context, getter Getter, site string) (feeds []string, method string, reject *doc.Reject) {
	s := newSearch(ctx, getter, Options{}, nil)
	home := s.get(site)
	if home.index.Kind == feed.Feed {
		return []string{home.url}, byLink, nil
	}
	if home.endsSearch() {
		return nil, "", home.reject
	}
	for how, d := range s.feeds(home) {
		reject = cmp.Or(reject, d.reject)
		if d.reject == nil {
			feeds = append(feeds, d.url)
			method = how
		}
	}
	if len(feeds) > 0 {
		return feeds, method, nil
	}
	return nil, "", cmp.Or(home.reject, reject, s.transient)
}

func nothingAt(site string, options Options) *doc.Reject {
	what := "feed or sitemap"
	if !options.Sitemaps {
		what = "feed"
	} else if !options.Feeds {
		what = "sitemap"
	}
	return rejectOf(site, doc.BadInput, "the site has no "+what+" that could be found; build --crawl follows its links instead")
}

func rejectOf(source, reason, detail string) *doc.Reject {
	return &doc.Reject{Source: source, Reason: reason, Detail: detail}
}
