package discover

import (
	"hash/maphash"
	"slices"
	"strings"

	"textmill/corpus/internal/doc/weburl"
)

// An endless URL space is told from a large site by what it yields. Each group
// of similar URLs has a balance: a page without new text costs one, a page with
// new text earns some, and a group that runs out is left.
const (
	earning    = 3
	proof      = 3 * earning // above its opening balance, a group has proved itself
	maxBalance = 900
	recentSize = 32 // fingerprints that a group compares a new one with
	newSection = 10 // pages of a section that count for its site too
	manyLinks  = 50 // to an untried group, which make it look like a site's content
)

// The groups that a URL belongs to, from narrow to wide. For /shop/a/list2?size=1 they are:
const (
	shape   = iota // /shop/a/list#?size
	folder         // /shop/a/list#?, or /shop/a/ without a query
	section        // /shop?
	site
	levels
)

func opening(level int) int { return 300 + 100*min(level, section) }

type group struct {
	balance           int
	queued            int // links met on pages without new text
	allowed, observed int
	recent            []uint64
	fruitful          bool // its last page brought new text or led to some
}

// proven also asks that requests lead to pages, or endless dead links would pass for content.
func (g *group) proven(level int) bool {
	return g != nil && g.balance >= opening(level)+proof && g.allowed <= 2*g.observed+200
}

// promising is for a group that is much linked to, and so far untried or not in debt.
func (g *group) promising(level int) bool {
	return g.queued >= manyLinks && g.balance >= opening(level) && g.allowed < g.observed+manyLinks
}

type traps struct {
	seed   maphash.Seed
	groups map[uint64]*group
	texts  map[uint64]struct{}
	links  map[uint64]struct{}
	chains chains

	// The last page, if it brought no new text, and the groups that paid for it.
	staleURL string
	stale    [levels]uint64
	charged  []*group
}

func newTraps() traps {
	return traps{seed: maphash.MakeSeed(), groups: map[uint64]*group{}, texts: map[uint64]struct{}{}, links: map[uint64]struct{}{}, chains: newChains()}
}

// allow lets the narrowest group that has run out or proved itself decide.
func (t *traps) allow(url string) bool {
	if t.chains.cut[url] {
		return false
	}
	keys := t.keys(url)
	for level, key := range keys {
		g := t.groups[key]
		if g != nil && g.balance <= 0 {
			return false
		}
		if g != nil && (g.proven(level) || level == shape && g.fruitful || level == section && g.observed >= newSection) {
			break
		}
	}
	for _, key := range keys {
		if g := t.groups[key]; g != nil {
			g.allowed++
		}
	}
	return true
}

func (t *traps) observe(url string, fingerprint uint64) {
	keys := t.keys(url)
	t.chains.observe(keys[shape])
	isNew := t.isNew(keys, fingerprint) && !calendar().MatchString(url)
	t.staleURL, t.stale, t.charged = url, keys, t.charged[:0]
	settled := false
	for level, key := range keys {
		if level == shape && isNew && t.groups[key] == nil && t.groups[keys[folder]].proven(folder) {
			continue // Or each slug would cost the memory of a group.
		}
		g := t.group(level, key)
		if g.observed++; len(g.recent) < recentSize {
			g.recent = append(g.recent, fingerprint)
		} else {
			g.recent[g.observed%recentSize] = fingerprint
		}
		if settled {
			continue
		}
		settled = g.proven(level) || level == section && g.observed > newSection
		if g.fruitful = isNew; isNew {
			g.balance = min(g.balance+earning, maxBalance)
		} else {
			g.balance--
			t.charged = append(t.charged, g)
		}
	}
}

func (t *traps) isNew(keys [levels]uint64, fingerprint uint64) bool {
	text := fingerprint ^ keys[site]
	if _, seen := t.texts[text]; seen || fingerprint == 0 {
		return false
	}
	t.texts[text] = struct{}{}
	return !slices.ContainsFunc(keys[:], func(key uint64) bool {
		g := t.groups[key]
		return g != nil && slices.ContainsFunc(g.recent, func(other uint64) bool { return alike(fingerprint, other) })
	})
}

// meet refunds a page without new text if it is a hub: the first to link to something that promises text.
func (t *traps) meet(url string, depth int) {
	hash := maphash.String(t.seed, url)
	if _, met := t.links[hash]; met {
		return
	}
	t.links[hash] = struct{}{}
	keys := t.keys(url)
	if t.chains.meet(url, keys[shape], depth); len(t.charged) == 0 {
		return
	}
	for level := shape; level <= folder && keys[level] != t.stale[level]; level++ {
		g := t.group(level, keys[level])
		if g.queued++; g.proven(level) || g.promising(level) && !extends(url, t.staleURL) {
			for _, payer := range t.charged {
				payer.balance, payer.fruitful = payer.balance+1, true
			}
			t.charged = t.charged[:0]
		}
		if g.observed > newSection {
			return
		}
	}
}

func (t *traps) group(level int, key uint64) *group {
	if t.groups[key] == nil {
		t.groups[key] = &group{balance: opening(level)}
	}
	return t.groups[key]
}

func (t *traps) keys(url string) (keys [levels]uint64) {
	path, parameters := outline(url)
	names := [levels]string{shape: path + strings.Join(parameters, "&"), folder: path}
	if slash := strings.IndexByte(path[1:], '/'); slash >= 0 {
		names[section] = path[:slash+1]
	}
	if len(parameters) > 0 {
		names[section] += "?"
	} else {
		names[folder] = path[:strings.LastIndexByte(strings.TrimSuffix(path, "/"), '/')+1]
	}
	for level, name := range names {
		keys[level] = maphash.Comparable(t.seed, struct {
			level      int
			site, name string
		}{level, siteOf(url), name})
	}
	return keys
}

// outline returns a URL's path and the sorted names of its parameters, with # for each number.
func outline(url string) (path string, parameters []string) {
	_, _, _, target := weburl.Split(url)
	masked := []byte{'/'}
	for _, c := range []byte(strings.TrimPrefix(target, "/")) {
		if c < '0' || c > '9' {
			masked = append(masked, c)
		} else if masked[len(masked)-1] != '#' {
			masked = append(masked, '#')
		}
	}
	path, query, hasQuery := strings.Cut(string(masked), "?")
	if !hasQuery {
		return path, nil
	}
	for parameter := range strings.SplitSeq(query, "&") {
		name, _, _ := strings.Cut(parameter, "=")
		parameters = append(parameters, name)
	}
	slices.Sort(parameters)
	return path + "?", slices.Compact(parameters)
}

// extends reports whether link looks like page with more added, as growing paths and facets do.
func extends(link, page string) bool {
	linkPath, linkParameters := outline(link)
	pagePath, pageParameters := outline(page)
	if len(pageParameters) == 0 {
		return strings.HasPrefix(linkPath, pagePath)
	}
	return slices.ContainsFunc(pageParameters, func(name string) bool { return slices.Contains(linkParameters, name) })
}

// calendar matches a calendar's view of a date. There is always another, whatever its text.
var calendar = pattern(`//[^/]*/.*[ck]alend[a-z]*(\.\w+)?/?(\d[-/\d]*($|\?)|.*[?&](day|date|week|month|year)=|.*\b\d{4}[-/]\d\d?\b[-/\d]*($|&))`)
