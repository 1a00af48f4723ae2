package discover

import (
	"hash/maphash"
	"slices"
	"strings"

	"textmill/corpus/internal/doc/weburl"
)

// A trap, which is an endless URL space, is told from a large site by what it yields. Each
// group of similar URLs has a balance: a page without new text costs one, a page with new
// text earns a reward, and a group that runs out is crawled no further.
const (
	reward       = 3
	provenMargin = 3 * reward // this far above its opening balance, a group has proved itself
	maxBalance   = 900
	recentSize   = 32  // fingerprints that a group compares a new one with
	youngPages   = 10  // up to this many pages, a group is too young to be judged alone
	manyLinks    = 50  // to an untried group, which make it look like a site's content
	spareFetches = 200 // that gave no page, beyond half of all, which a proven group may have
)

// The levels of the groups that a URL belongs to, from narrow to wide. For /shop/a/list2?size=1 they are:
const (
	shapeLevel   = iota // /shop/a/list#?size
	folderLevel         // /shop/a/list#?, or /shop/a/ without a query
	sectionLevel        // /shop?
	siteLevel
	levels
)

func openingBalance(level int) int { return [levels]int{300, 400, 500, 500}[level] }

// calendarView matches a calendar's view of a date. There is always another, whatever its text.
var calendarView = lazyRegexp(`//[^/]*/.*[ck]alend[a-z]*(\.\w+)?/?` +
	`(\d[-/\d]*($|\?)|.*[?&](day|date|week|month|year)=|.*\b\d{4}[-/]\d\d?\b[-/\d]*($|&))`)

type group struct {
	balance    int
	links      int // to it, from pages without new text
	requests   int
	pages      int
	recent     []uint64 // the fingerprints of its last pages
	productive bool     // its last page brought new text or led to some
}

// proven also asks that requests lead to pages, or endless dead links would pass for content.
func (g *group) proven(level int) bool {
	return g != nil && g.balance >= openingBalance(level)+provenMargin && g.requests <= 2*g.pages+spareFetches
}

// promising reports whether a group is much linked to, and so far untried or not in debt.
func (g *group) promising(level int) bool {
	return g.links >= manyLinks && g.balance >= openingBalance(level) && g.requests < g.pages+manyLinks
}

func (g *group) addPage(fingerprint uint64) {
	g.pages++
	if len(g.recent) < recentSize {
		g.recent = append(g.recent, fingerprint)
	} else {
		g.recent[g.pages%recentSize] = fingerprint
	}
}

// A trapDetector follows a crawl's pages and links, and says which URLs are still worth a request.
type trapDetector struct {
	seed      maphash.Seed
	groups    map[uint64]*group
	seenTexts map[uint64]struct{}
	seenLinks map[uint64]struct{}
	chains    chainDetector

	lastURL  string
	lastKeys [levels]uint64
	charged  []*group // those that paid for the last page, if it brought no new text
}

func newTrapDetector() *trapDetector {
	return &trapDetector{
		seed: maphash.MakeSeed(), groups: map[uint64]*group{}, seenTexts: map[uint64]struct{}{}, seenLinks: map[uint64]struct{}{},
		chains: chainDetector{byShape: map[uint64]chain{}, cut: map[string]bool{}},
	}
}

// allow lets the narrowest group that has run out or proved itself decide.
func (t *trapDetector) allow(url string) bool {
	if t.chains.cut[url] {
		return false
	}
	keys := t.groupKeys(url)
	for level, key := range keys {
		g := t.groups[key]
		if g == nil {
			continue
		}
		if g.balance <= 0 {
			return false
		}
		productiveShape := level == shapeLevel && g.productive
		matureSection := level == sectionLevel && g.pages >= youngPages
		if g.proven(level) || productiveShape || matureSection {
			break
		}
	}
	for _, key := range keys {
		if g := t.groups[key]; g != nil {
			g.requests++
		}
	}
	return true
}

// observePage rewards or charges a page's groups, from the narrowest up to the first that stands on its own.
func (t *trapDetector) observePage(url string, fingerprint uint64) {
	keys := t.groupKeys(url)
	t.chains.observePage(keys[shapeLevel])
	isNew := t.isNewText(keys, fingerprint) && !calendarView().MatchString(url)
	t.lastURL, t.lastKeys = url, keys
	t.charged = t.charged[:0]
	narrowest := shapeLevel
	if isNew && t.groups[keys[shapeLevel]] == nil && t.groups[keys[folderLevel]].proven(folderLevel) {
		narrowest = folderLevel // Or each slug would cost the memory of a group.
	}
	settled := false
	for level := narrowest; level < levels; level++ {
		g := t.group(level, keys[level])
		g.addPage(fingerprint)
		if settled {
			continue
		}
		settled = g.proven(level) || (level == sectionLevel && g.pages > youngPages)
		g.productive = isNew
		if isNew {
			g.balance = min(g.balance+reward, maxBalance)
		} else {
			g.balance--
			t.charged = append(t.charged, g)
		}
	}
}

// isNewText remembers a text, and reports whether it is new to its site and unlike the recent ones of its groups.
func (t *trapDetector) isNewText(keys [levels]uint64, fingerprint uint64) bool {
	textOnSite := fingerprint ^ keys[siteLevel]
	if _, seen := t.seenTexts[textOnSite]; seen || fingerprint == 0 {
		return false
	}
	t.seenTexts[textOnSite] = struct{}{}
	return !slices.ContainsFunc(keys[:], func(key uint64) bool {
		g := t.groups[key]
		return g != nil && slices.ContainsFunc(g.recent, func(other uint64) bool { return alike(fingerprint, other) })
	})
}

// observeLink refunds the last page's charge if it is a hub: the first to link to something that promises text.
func (t *trapDetector) observeLink(url string, depth int) {
	hash := maphash.String(t.seed, url)
	if _, seen := t.seenLinks[hash]; seen {
		return
	}
	t.seenLinks[hash] = struct{}{}
	keys := t.groupKeys(url)
	t.chains.observeLink(url, keys[shapeLevel], depth)
	if len(t.charged) == 0 {
		return
	}
	for level := shapeLevel; level <= folderLevel && keys[level] != t.lastKeys[level]; level++ {
		g := t.group(level, keys[level])
		g.links++
		if g.proven(level) || (g.promising(level) && !extends(url, t.lastURL)) {
			for _, payer := range t.charged {
				payer.balance++
				payer.productive = true
			}
			t.charged = t.charged[:0]
		}
		if g.pages > youngPages {
			return
		}
	}
}

func (t *trapDetector) group(level int, key uint64) *group {
	if t.groups[key] == nil {
		t.groups[key] = &group{balance: openingBalance(level)}
	}
	return t.groups[key]
}

// groupKeys returns the key of a URL's group at each level.
func (t *trapDetector) groupKeys(url string) (keys [levels]uint64) {
	path, parameters := shapeOf(url)
	names := [levels]string{shapeLevel: path + strings.Join(parameters, "&"), folderLevel: path}
	if slash := strings.IndexByte(path[1:], '/'); slash >= 0 {
		names[sectionLevel] = path[:slash+1]
	}
	if len(parameters) > 0 {
		names[sectionLevel] += "?"
	} else {
		names[folderLevel] = path[:strings.LastIndexByte(strings.TrimSuffix(path, "/"), '/')+1]
	}
	type groupID struct {
		level      int
		site, name string
	}
	for level, name := range names {
		keys[level] = maphash.Comparable(t.seed, groupID{level, siteOf(url), name})
	}
	return keys
}

// shapeOf returns a URL's path and the sorted names of its parameters, with # for each number.
func shapeOf(url string) (path string, parameters []string) {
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
	linkPath, linkParameters := shapeOf(link)
	pagePath, pageParameters := shapeOf(page)
	if len(pageParameters) == 0 {
		return strings.HasPrefix(linkPath, pagePath)
	}
	return slices.ContainsFunc(pageParameters, func(name string) bool { return slices.Contains(linkParameters, name) })
}
