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
	maxFeedParts       = 1000
	maxSitemaps        = 50_000 // as many as one index may hold
	maxSitemapDepth    = 5
	maxUselessSitemaps = 1000 // in a row that list no new page
	maxFailedGuesses   = 4    // transient failures, after which a host is spared further guesses
)

// A search is the work on one site.
type search struct {
	ctx     context.Context
	getter  Getter
	options Options
	yield   func(Found, *doc.Reject) bool

	stopped         bool            // yield has returned false
	visited         map[string]bool // feeds and sitemaps
	listed          map[uint64]bool // pages, by hash: true if yielded, false if too old or unwanted
	seed            maphash.Seed
	sitemaps        int
	uselessSitemaps int
	failedGuesses   map[string]int // by origin
	transient       *doc.Reject    // of a guess that failed for now, and so may have been right
}

func newSearch(ctx context.Context, getter Getter, options Options, yield func(Found, *doc.Reject) bool) *search {
	return &search{
		ctx: ctx, getter: getter, options: options, yield: yield,
		visited: map[string]bool{}, listed: map[uint64]bool{}, seed: maphash.MakeSeed(), failedGuesses: map[string]int{},
	}
}

func (s *search) done() bool { return s.stopped || s.ctx.Err() != nil }

func (s *search) report(reject *doc.Reject) { s.stopped = s.done() || !s.yield(Found{}, reject) }

// A document is the answer to one request.
type document struct {
	source string
	url    string // after redirects
	index  feed.Index
	body   []byte // only if it is no feed or sitemap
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
	raw.Source = url
	raw.URL = cmp.Or(raw.URL, url)
	d := parse(raw)
	d.repeat = d.url != url && s.visited[d.url]
	s.visited[d.url] = true
	return d
}

// guess is get for an address that may well not exist.
func (s *search) guess(url string) document {
	if s.visited[url] || s.done() || s.failedGuesses[weburl.Origin(url)] == maxFailedGuesses {
		return document{}
	}
	d := s.get(url)
	if d.reject != nil && d.reject.Retryable {
		s.transient = d.reject
		s.failedGuesses[weburl.Origin(url)]++
	}
	return d
}

func parse(raw doc.Raw) document {
	d := document{source: raw.Source, url: raw.URL}
	var err error
	if unpack.IsGzip(raw.Body) || unpack.IsZstd(raw.Body) {
		raw.Body, err = unpack.ReadAll(nil, bytes.NewReader(raw.Body), feed.MaxSize)
	}
	switch {
	case errors.Is(err, unpack.ErrTooLarge):
		d.reject = rejectOf(d.source, doc.TooLarge, "a feed or sitemap may have 50 MiB, and this one unpacks to more")
	case err != nil:
		d.reject = rejectOf(d.source, doc.Truncated, err.Error())
	default:
		d.index = feed.Parse(raw.Body, raw.URL)
		if d.index.Kind == feed.None {
			d.body = raw.Body
		}
	}
	return d
}

// endsSearch reports whether a failure leaves no hope. A site may refuse its home page and still serve feeds.
func (d document) endsSearch() bool {
	if d.reject == nil {
		return false
	}
	_, _, _, target := weburl.Split(d.url)
	refused := strings.HasPrefix(d.reject.Reason, "http-") || d.reject.Reason == doc.Robots
	return target != "/" || d.reject.Retryable || !refused
}

// read yields the pages in a sitemap or a feed, and in those that it leads to. The method is that of a feed.
func (s *search) read(d document, method string) {
	if d.index.Kind != feed.Feed {
		s.readSitemap(d, 0)
		return
	}
	for parts := 1; s.check(d); parts++ {
		pages, older := d.index.Pages, d.index.More
		s.yieldPages(pages, method)
		hasNext := len(older) > 0 && !s.visited[older[0].URL]
		if !hasNext || !slices.ContainsFunc(pages, s.isRecent) || s.done() { // Feeds run from new to old.
			return
		}
		if parts == maxFeedParts {
			s.report(rejectOf(older[0].URL, doc.TooLarge, "only the first 1,000 parts of a feed are read"))
			return
		}
		d = s.get(older[0].URL)
		if slices.Equal(pages, d.index.Pages) { // Some feeds repeat their last part without end.
			return
		}
	}
}

// readSitemaps reads those that robots.txt names, or else the first at a usual path.
func (s *search) readSitemaps(site string) (found bool) {
	if s.done() {
		return false
	}
	readable := false
	for _, link := range s.getter.Sitemaps(s.ctx, site) {
		if url, ok := weburl.Resolve(weburl.Origin(site)+"/", link); ok && !s.visited[url] && !s.done() {
			d := s.get(url)
			found = true
			readable = readable || d.index.Kind != feed.None
			s.readSitemap(d, 0)
		}
	}
	if readable {
		return true
	}
	for _, url := range usualPlaces(site, "sitemap.xml sitemap_index.xml sitemap-index.xml wp-sitemap.xml sitemap.xml.gz sitemap.txt") {
		if d := s.guess(url); d.index.Kind != feed.None {
			s.readSitemap(d, 0)
			return true
		}
	}
	return found
}

func (s *search) readSitemap(d document, depth int) {
	s.sitemaps++
	s.uselessSitemaps++
	if !s.check(d) {
		return
	}
	before := len(s.listed)
	s.yieldPages(d.index.Pages, bySitemap)
	if len(s.listed) > before {
		s.uselessSitemaps = 0
	}
	for _, child := range d.index.More {
		switch {
		case s.done() || s.visited[child.URL]:
			continue
		case depth == maxSitemapDepth:
			s.report(rejectOf(child.URL, doc.TooLarge, "sitemap indexes are read only 5 levels deep"))
			return
		case s.sitemaps >= maxSitemaps || s.uselessSitemaps >= maxUselessSitemaps:
			s.report(rejectOf(child.URL, doc.TooLarge, "a site may have 50,000 sitemaps, and 1,000 in a row without a new page"))
			return
		}
		s.readSitemap(s.get(child.URL), depth+1)
	}
}

// check reports what is wrong with a document that should be a feed or sitemap, and returns whether to read it.
func (s *search) check(d document) bool {
	if d.reject != nil {
		s.report(d.reject)
	} else if d.index.Kind == feed.None {
		s.report(rejectOf(d.source, doc.BadInput, "it is not a feed or a sitemap"))
	}
	if d.index.Overflows() {
		s.report(rejectOf(d.source, doc.TooLarge, "only the first 100 MiB of the URLs in a feed or sitemap are read"))
	}
	if d.index.Kind == feed.None || d.repeat {
		return false
	}
	for _, link := range d.index.Unusable {
		s.report(rejectOf(link, doc.BadInput, "not a whole http or https URL, or not in the declared encoding, in "+d.source))
	}
	return true
}

// yieldPages yields the entries that are wanted, each once in a search.
func (s *search) yieldPages(entries []feed.Entry, method string) {
	for _, entry := range entries {
		url := withoutTracking(entry.URL)
		hash := maphash.String(s.seed, url)
		yielded, seen := s.listed[hash]
		staysDropped := seen && entry.Date.IsZero() // What a feed dates too early is not brought back by a sitemap without dates.
		if yielded || staysDropped || s.stopped {
			continue
		}
		wanted := s.isRecent(entry) && s.options.Wants(url)
		s.listed[hash] = wanted
		if wanted {
			s.stopped = !s.yield(Found{url, method}, nil)
		}
	}
}

func (s *search) isRecent(entry feed.Entry) bool {
	return entry.Date.IsZero() || !entry.Date.Before(s.options.Since)
}
