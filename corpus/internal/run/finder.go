package run

import (
	"cmp"
	"iter"
	"maps"
	"sync"
	"sync/atomic"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/fetch"
	"textmill/corpus/internal/output/journal"
	"textmill/corpus/internal/source"
	"textmill/corpus/internal/source/discover"
	"textmill/corpus/internal/source/feed"
)

// A finder reads the feeds and sitemaps of many sites at once.
type finder struct {
	run    *run
	client *fetch.Client
	slots  chan struct{}
	seen   journal.Progress // sites
	pages  atomic.Int64     // counts towards --max-pages

	mu      sync.Mutex
	methods map[string]int
}

func newFinder(r *run, client *fetch.Client) *finder {
	// Most of a site's time goes by in waiting out its delay.
	return &finder{run: r, client: client, slots: make(chan struct{}, 2*client.Concurrency())}
}

// start has work done for a site, as soon as a slot is free.
func (f *finder) start(input source.Input, work func(*site)) {
	if !f.seen.Claim(input.Key) || f.enough() {
		return
	}
	select {
	case f.slots <- struct{}{}:
		f.run.spawn(func() error {
			defer func() { <-f.slots }()
			s := &site{Input: input, client: f.client}
			if input.Kind == source.Index { // The user named the file, not the servers in it.
				s.trail = fetch.TrailFrom("")
			}
			work(s)
			return nil
		})
	case <-f.run.ctx.Done():
	}
}

func (f *finder) enough() bool { return f.run.MaxPages > 0 && f.pages.Load() >= int64(f.run.MaxPages) }

// pagesOf yields a site's pages. A reject is a feed, a sitemap or the site itself that could not be read.
func (f *finder) pagesOf(s *site) iter.Seq2[string, *doc.Reject] {
	return func(yield func(string, *doc.Reject) bool) {
		r := f.run
		found := discover.Pages(r.ctx, s, s.Ref.URL, r.finding)
		if s.Kind == source.Index {
			index, reject, err := r.loadIndex(s.Input)
			r.failOn(err)
			if reject != nil {
				yield("", reject)
			}
			if reject != nil || err != nil {
				return
			}
			found = discover.PagesIn(r.ctx, s, index, r.finding)
		}
		method := ""
		defer func() { f.count(method) }()
		for entry, reject := range found {
			method = cmp.Or(method, entry.Method)
			if r.ctx.Err() != nil || f.enough() || !yield(entry.URL, reject) {
				return
			}
		}
	}
}

// loadIndex reads a feed or a sitemap that is a file.
func (r *run) loadIndex(input source.Input) (doc.Raw, *doc.Reject, error) {
	index, reject, err := r.load(r.ctx, input, feed.MaxSize)
	if reject != nil {
		reject.Source = input.Source
		if reject.Reason == doc.TooLarge {
			reject.Detail = "a feed or a sitemap may have 50 MiB at most; split it"
		}
	}
	return index, reject, err
}

// admit reports whether a found page is new to this run and within --max-pages,
// and what earlier runs made of it.
func (f *finder) admit(ref doc.Ref) (bool, journal.Kind) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.enough() {
		return false, 0
	}
	first, earlier := f.run.out.Progress.Meet(ref.Key())
	if first {
		f.pages.Add(1)
	}
	return first, earlier
}

func (f *finder) count(method string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.methods == nil {
		f.methods = map[string]int{}
	}
	f.methods[method]++
}

// coverage says for how many sites each method was the first to find anything.
func (f *finder) coverage() map[string]int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return maps.Clone(f.methods)
}

// discover queues the pages of a site that are not in the output yet.
func (b *build) discover(s *site) {
	for address, reject := range b.finder.pagesOf(s) {
		if reject != nil {
			b.warnOf(reject)
			continue
		}
		t := s.task(address)
		if first, earlier := b.finder.admit(t.Ref); first && !earlier.Final() {
			b.progress.claimed.Add(1)
			b.failOn(b.enqueueWhenRoom(t))
		}
	}
}
