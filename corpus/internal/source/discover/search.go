package discover

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"hash/maphash"
	"slices"
	"strings"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/doc/weburl"
	"textmill/corpus/internal/source/feed"
	"textmill/corpus/internal/source/unpack"
)

const (
	maxFeedParts    = 1000
	maxSitemaps     = 50_000 // as many as one index may hold
	maxSitemapDepth = 5
	maxBarren       = 1000 // sitemaps in a row that list no new page
	maxFailures     = 4    // transient ones, after which a host is spared further guesses
)

// A search is the work on one site.
type search struct {
	ctx     context.Context
	getter  Getter
	options Options
	yield   func(Found, *doc.Reject) bool

	stopped  bool
	visited  map[string]bool // feeds and sitemaps
	listed   map[uint64]bool // pages, by hash: true if yielded, false if too old or unwanted
	seed     maphash.Seed
	sitemaps int
	barren   int
	failures map[string]int // of guesses, by origin
	passing  *doc.Reject    // a guess that failed for now, and so may have been right
}

func newSearch(ctx context.Context, getter Getter, options Options, yield func(Found, *doc.Reject) bool) *search {
	return &search{
		ctx: ctx, getter: getter, options: options, yield: yield,
		visited: map[string]bool{}, listed: map[uint64]bool{}, seed: maphash.MakeSeed(), failures: map[string]int{},
	}
}

func (s *search) over() bool { return s.stopped || s.ctx.Err() != nil }

func (s *search) report(reject *doc.Reject) { s.stopped = s.over() || !s.yield(Found{}, reject) }

// A document is the answer to one request.
type document struct {
	source string
	url    string // after redirects
	index  feed.Index
	body   []byte // only if it is no index
	reject *doc.Reject
	repeat bool // it redirects to one that has been read
}

func (s *search) get(url string) document {
	s.visited[url] = true
	raw, reject := s.getter.Get(s.ctx, url, feed.MaxSize)
	if reject != nil {
		reject.Source = url
		return document{source: url, url: url, reject: reject}
	}
	raw.Source, raw.URL = url, cmp.Or(raw.URL, url)
	d := parse(raw)
	d.repeat = d.url != url && s.visited[d.url]
	s.visited[d.url] = true
	return d
}

// guess is get for an address that may well not exist.
func (s *search) guess(url string) document {
	if s.visited[url] || s.over() || s.failures[weburl.Origin(url)] == maxFailures {
		return document{}
	}
	d := s.get(url)
	if d.reject != nil && d.reject.Retryable {
		s.passing = d.reject
		s.failures[weburl.Origin(url)]++
	}
	return d
}

func parse(raw doc.Raw) document {
	d, body := document{source: raw.Source, url: raw.URL}, raw.Body
	if unpack.IsGzip(body) || unpack.IsZstd(body) {
		var err error
		if body, err = unpack.ReadAll(nil, bytes.NewReader(body), feed.MaxSize); errors.Is(err, unpack.ErrTooLarge) {
			d.reject = doc.Rejectf(doc.TooLarge, "a feed or sitemap may have 50 MiB, and this one unpacks to more")
		} else if err != nil {
			d.reject = doc.Rejectf(doc.Truncated, "%v", err)
		}
	}
	if d.reject != nil {
		d.reject.Source = d.source
	} else if d.index = feed.Parse(body, raw.URL); d.index.Kind == feed.None {
		d.body = body
	}
	return d
}

// endsSearch reports whether a failure leaves no hope. A site may refuse its home page and still serve feeds.
func (d document) endsSearch() bool {
	if d.reject == nil {
		return false
	}
	_, _, _, target := weburl.Split(d.url)
	return target != "/" || d.reject.Retryable || !strings.HasPrefix(d.reject.Reason, "http-") && d.reject.Reason != doc.Robots
}

// read yields the pages in a document and in those that it leads to.
func (s *search) read(d document, method string) {
	if d.index.Kind != feed.Feed {
		s.readSitemap(d, 0)
		return
	}
	for parts := 1; s.usable(d); parts++ {
		// Feeds run from new to old, and some repeat their last part without end.
		if s.list(d.index.Pages, cmp.Or(method, byLink)); !s.leadsOn(d.index) || s.over() {
			return
		}
		next := d.index.More[0].URL
		if parts == maxFeedParts {
			s.giveUp(next, "only the first 1,000 parts of a feed are read")
			return
		}
		previous := d.index.Pages
		if d = s.get(next); len(previous) > 0 && slices.Equal(previous, d.index.Pages) {
			return
		}
	}
}

func (s *search) leadsOn(index feed.Index) bool {
	return len(index.More) > 0 && !s.visited[index.More[0].URL] && slices.ContainsFunc(index.Pages, s.isRecent)
}

// readSitemaps reads those that robots.txt names, or else the first at a usual path.
func (s *search) readSitemaps(site string) (found bool) {
	if s.over() {
		return false
	}
	readable := false
	for _, link := range s.getter.Sitemaps(s.ctx, site) {
		if url, ok := weburl.Resolve(weburl.Origin(site)+"/", link); ok && !s.visited[url] && !s.over() {
			d := s.get(url)
			found, readable = true, readable || d.index.Kind != feed.None
			s.readSitemap(d, 0)
		}
	}
	if readable {
		return true
	}
	for _, url := range usualPlaces(site, "sitemap.xml", "sitemap_index.xml", "sitemap-index.xml", "wp-sitemap.xml", "sitemap.xml.gz", "sitemap.txt") {
		if d := s.guess(url); d.index.Kind != feed.None {
			s.readSitemap(d, 0)
			return true
		}
	}
	return found
}

func (s *search) readSitemap(d document, depth int) {
	s.sitemaps, s.barren = s.sitemaps+1, s.barren+1
	if !s.usable(d) {
		return
	}
	for _, link := range d.index.Unusable {
		s.report(&doc.Reject{Source: link, Reason: doc.BadInput, Detail: "not a whole http or https URL, in " + d.source})
	}
	before, children := len(s.listed), d.index.More
	if s.list(d.index.Pages, bySitemap); len(s.listed) > before {
		s.barren = 0
	}
	for _, child := range children {
		switch {
		case s.over():
			return
		case s.visited[child.URL]:
		case depth == maxSitemapDepth:
			s.giveUp(child.URL, "sitemap indexes are read only 5 levels deep")
			return
		case s.sitemaps >= maxSitemaps || s.barren >= maxBarren:
			s.giveUp(child.URL, "a site may have 50,000 sitemaps, and 1,000 in a row without a new page")
			return
		default:
			s.readSitemap(s.get(child.URL), depth+1)
		}
	}
}

// usable reports why a document that should be a feed or sitemap is none.
func (s *search) usable(d document) bool {
	if d.reject != nil {
		s.report(d.reject)
	} else if d.index.Kind == feed.None {
		s.report(&doc.Reject{Source: d.source, Reason: doc.BadInput, Detail: "it is not a feed or a sitemap"})
	}
	if d.index.Overflows() {
		s.giveUp(d.source, "only the first 100 MiB of the URLs in a feed or sitemap are read")
	}
	return d.index.Kind != feed.None && !d.repeat
}

func (s *search) giveUp(url, limit string) {
	s.report(&doc.Reject{Source: url, Reason: doc.TooLarge, Detail: limit})
}

func (s *search) list(entries []feed.Entry, method string) {
	for _, entry := range entries {
		url := withoutTracking(entry.URL)
		hash := maphash.String(s.seed, url)
		// What a feed dates too early is not brought back by a sitemap without dates.
		if yielded, met := s.listed[hash]; yielded || met && entry.Date.IsZero() || s.stopped {
			continue
		}
		wanted := s.isRecent(entry) && s.options.Wants(url)
		if s.listed[hash] = wanted; wanted {
			s.stopped = !s.yield(Found{url, method}, nil)
		}
	}
}

func (s *search) isRecent(entry feed.Entry) bool {
	return entry.Date.IsZero() || !entry.Date.Before(s.options.Since)
}
