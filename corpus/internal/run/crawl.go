package run

import (
	"sync"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/fetch"
	"textmill/corpus/internal/fetch/robots"
	"textmill/corpus/internal/fetch/spill"
	"textmill/corpus/internal/output/journal"
	"textmill/corpus/internal/run/pipeline"
	"textmill/corpus/internal/source/discover"
)

// A crawl follows links a level at a time for each site, so that a page's depth
// is its shortest way from the start, whichever pages answer first.
type crawl struct {
	build *build

	mu      sync.Mutex
	scope   *discover.Scope
	sites   map[string]*level
	spilled spill.File
	trapped int
}

// A level is a site's links of one depth, which are being fetched.
type level struct {
	depth int
	open  int         // links of this depth that are not finished
	later spill.Queue // deeper ones
}

func newCrawl(b *build) *crawl {
	// Links one step too deep are journalled too, so a rerun with a greater --depth carries on from them.
	return &crawl{build: b, scope: discover.NewScope(b.Depth+1, b.finding), sites: map[string]*level{}}
}

// linkKey stands for a link in the frontier. It is not the page's key, which stays
// free for the user to list in case the crawl never gets to it.
func linkKey(address string) doc.Key { return doc.KeyOf("link", address) }

func (c *crawl) replay(e *journal.Entry) {
	if c == nil {
		return
	}
	if e.URL != "" {
		c.scope.Observe(e.URL, e.Fingerprint)
	}
	if e.Kind == journal.Waiting {
		if t, err := decodeTask(e.Task); err == nil && t.isLink() {
			c.scope.Admit(t.Site, t.URL, t.Depth)
		}
	}
	wasPage := e.Kind == journal.Kept || e.Kind == journal.Rejected
	if wasPage && !c.build.Discover {
		c.build.finder.pages.Add(1)
	}
}

func (c *crawl) resume(t task) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.build.finding.Wants(t.URL) {
		return nil
	}
	return c.add(t)
}

func (c *crawl) add(t task) error {
	if t.Depth > c.build.Depth {
		return nil
	}
	site := c.sites[t.Site]
	if site == nil {
		site = &level{depth: t.Depth}
		c.sites[t.Site] = site
	}
	if t.Depth > site.depth {
		return c.spilled.Push(&site.later, t.encode())
	}
	site.open++
	c.build.progress.claimed.Add(1)
	return c.build.enqueue(t)
}

// enter reports whether a link that has left its queue is still to be fetched.
func (c *crawl) enter(t task) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	b := c.build
	switch {
	case b.finder.enough():
	case !c.scope.Allow(t.URL):
		c.trapped++
	case b.out.Progress.Claim(t.Key()):
		b.finder.pages.Add(1)
		return true
	}
	b.progress.claimed.Add(-1)
	return false
}

// leave starts a site's next level after the last page of this one.
func (c *crawl) leave(t task) {
	c.mu.Lock()
	defer c.mu.Unlock()
	site := c.sites[t.Site]
	site.open--
	if site.open > 0 {
		return
	}
	delete(c.sites, t.Site)
	for !site.later.Empty() && c.build.ctx.Err() == nil {
		c.build.failOn(c.addNext(&site.later))
	}
}

func (c *crawl) addNext(links *spill.Queue) error {
	encoded, err := c.spilled.Pop(links)
	if err != nil {
		return err
	}
	t, err := decodeTask(encoded)
	if err != nil {
		return err
	}
	return c.add(t)
}

// claimTarget keeps a page that has several addresses from being taken more than once.
// It returns the entry that says so to later runs, or reports that the page is known.
func (c *crawl) claimTarget(t task, address string) (entries []journal.Entry, known bool) {
	key := doc.Ref{URL: address}.Key()
	switch {
	case key == t.Key():
		return nil, false
	case c.build.out.Progress.Claim(key):
		return noPage(key).entries, false
	}
	return nil, t.isLink()
}

// follow adds a page's new links to the frontier, and returns their entries.
func (c *crawl) follow(from task, response *fetch.Response, result pipeline.Result) (entries []journal.Entry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.scope.Observe(from.URL, result.Fingerprint)
	if result.Doc == nil || robots.NoFollow(response.Header, c.build.UserAgent) {
		return nil
	}
	if !from.isLink() {
		from.Site = response.URL
	}
	for _, link := range result.Doc.Follow {
		address, ok := c.scope.Admit(from.Site, link, from.Depth+1)
		if !ok {
			continue
		}
		key := linkKey(address)
		if first, earlier := c.build.out.Progress.Meet(key); !first || earlier != 0 {
			continue
		}
		t := task{Ref: doc.Ref{Source: address, URL: address}, Trail: response.Trail, Site: from.Site, Depth: from.Depth + 1}
		entries = append(entries, journal.Entry{Kind: journal.Waiting, Key: key, Task: t.encode()})
		c.build.failOn(c.add(t))
	}
	return entries
}

func (c *crawl) warnOfTraps() {
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.trapped > 0 {
		c.build.say(c.build.Warn, "links not followed, as many addresses like theirs brought no new text or led nowhere else: %d", c.trapped)
	}
}

func (c *crawl) close() {
	if c != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.spilled.Close()
	}
}
