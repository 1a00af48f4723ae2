package discover

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"textmill/corpus/internal/doc/weburl"
)

func TestAdmit(t *testing.T) {
	scope := NewScope(2, Options{Exclude: []*regexp.Regexp{regexp.MustCompile("/private/")}})
	for link, want := range map[string]string{
		"http://www.a.org/x#top":                      "https://a.org/x",
		"https://a.org/x?utm_source=y&id=1&FBCLID=2":  "https://a.org/x?id=1",
		"https://a.org/x;jsessionid=1?PHPSESSID=2":    "https://a.org/x",
		"https://a.org/x?sid=17&b&a":                  "https://a.org/x?sid=17&b&a",
		"https://a.org/wiki/Node.js":                  "https://a.org/wiki/Node.js",
		"https://a.org/2020/01/01/01":                 "https://a.org/2020/01/01/01",
		"https://a.org/x/y/x/y/x/y/x":                 "",
		"https://a.org/x.PDF?page=2":                  "",
		"https://a.org/private/x":                     "",
		"https://a.org:8443/":                         "",
		"https://blog.a.org/":                         "",
		"https://a.org@b.org/":                        "",
		"mailto:me@a.org":                             "",
		"https://a.org/?" + strings.Repeat("a&", 12):  "",
		"https://a.org/" + strings.Repeat("a", 2_100): "",
	} {
		if got, ok := scope.Admit("https://a.org/start", link, 2); got != want || ok != (want != "") {
			t.Errorf("%.60s gave %q", link, got)
		}
	}
	if _, ok := scope.Admit("https://a.org/", "https://a.org/x", 3); ok {
		t.Error("a link past the depth is admitted")
	}
}

func seeded(seed string) *rand.Rand {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(seed))
	return rand.New(rand.NewPCG(hash.Sum64(), 1))
}

func word(random *rand.Rand, letters int) string {
	text := make([]byte, letters)
	for i := range text {
		text[i] = 'a' + byte(random.IntN(26))
	}
	return string(text)
}

// prose returns a text of its own for each seed.
func prose(seed string, words int) string {
	random := seeded(seed)
	return strings.Join(several(words, func(int) string { return word(random, 2) }), " ")
}

// A model is a part of a site. It returns the text and links at a path, which ends in the number n.
type model func(path string, n int) (text string, links []string)

// crawl follows a site breadth first, and counts the requests to each of its two parts.
// The first start is in the content, if there is any, and the others are in the trap.
func crawl(content, trap model, start ...string) (contentPages, trapPages int) {
	type visit struct {
		url    string
		inTrap bool
		depth  int
	}
	const root = "http://a.test"
	scope := NewScope(1<<30, Options{})
	var queue []visit
	met := map[string]bool{}
	for i, path := range start {
		queue = append(queue, visit{url: root + path, inTrap: i > 0 || content == nil})
		met[root+path] = true
	}
	for ; len(queue) > 0 && trapPages < 3000; queue = queue[1:] {
		at := queue[0]
		if !scope.Allow(at.url) {
			continue
		}
		part := content
		if at.inTrap {
			part = trap
			trapPages++
		} else {
			contentPages++
		}
		n, _ := strconv.Atoi(at.url[len(strings.TrimRight(at.url, "0123456789")):])
		text, links := part(strings.TrimPrefix(at.url, root), n)
		scope.Observe(at.url, Fingerprint(text))
		for _, link := range links {
			link, _ = weburl.Resolve(at.url, link)
			if url, ok := scope.Admit(root, link, at.depth+1); ok && !met[url] {
				queue = append(queue, visit{url, at.inTrap, at.depth + 1})
				met[url] = true
			}
		}
	}
	return contentPages, trapPages
}

func several(n int, link func(i int) string) (links []string) {
	for i := range n {
		links = append(links, link(i))
	}
	return links
}

// endless holds URL spaces by their first path.
var endless = map[string]func(path string, n int) []string{
	"/agenda?day=1": func(_ string, n int) []string { return []string{fmt.Sprint("?day=", n+1)} },
	"/?month=1": func(_ string, n int) []string {
		return append(several(30, func(i int) string { return fmt.Sprint("?day=", 30*n+i) }), fmt.Sprint("?month=", n+1))
	},
	"/on/1": func(_ string, n int) []string {
		months := several(12, func(i int) string { return fmt.Sprintf("/on/%d/%d", i, n+1) })
		return append(months, fmt.Sprint("/on/", n+1), fmt.Sprint("/print/", n))
	},
	"/grow/": func(string, int) []string { return strings.Fields("a/ b/ c/ d/ e/") },
	"/shop?a=1": func(path string, _ int) []string {
		return several(20, func(i int) string { return fmt.Sprintf("%s&%c=1", path, 'b'+i) })
	},
	"/post/1?r=a": func(path string, _ int) []string {
		return several(3, func(i int) string { return "?" + word(seeded(fmt.Sprint(path, i)), 6) + "=1" })
	},
	"/maze/a": func(path string, _ int) []string {
		return several(9, func(i int) string { return word(seeded(fmt.Sprint(path, i)), 8) })
	},
	"/any/where": func(path string, _ int) []string {
		return several(9, func(i int) string { return "/" + word(seeded(fmt.Sprint(path, i)), 8) + "/x" })
	},
}

func TestEndlessSpacesAreLeft(t *testing.T) {
	usual := prose("usual", 100)
	for kind, text := range map[string]func(path string, n int) string{
		"none": func(string, int) string { return "" },
		"a date": func(_ string, n int) string {
			return fmt.Sprintf("Nothing on %s, %d May", []string{"Monday", "Friday"}[n%2], n)
		},
		"a few words": func(path string, _ int) string { return usual + prose(path, 5) },
		"one in a short": func(path string, _ int) string {
			return "There are no entries to show for " + prose(path, 1) + "in this view of the list"
		},
		"one of some": func(path string, _ int) string { return prose(word(seeded(path), 1), 50) },
	} {
		for start, links := range endless {
			_, requests := crawl(nil, func(path string, n int) (string, []string) { return text(path, n), links(path, n) }, start)
			if requests > 1000 {
				t.Errorf("%s, with text that differs in %s: %d requests", start, kind, requests)
			}
		}
	}
	for _, path := range []string{"/calendar?day=", "/events/Kalender/"} {
		calendar := func(at string, n int) (string, []string) { return prose(at, 50), []string{fmt.Sprint(path, n+1)} }
		_, requests := crawl(nil, calendar, path+"1")
		if requests > 1000 {
			t.Errorf("%s, with new text each day: %d requests", path, requests)
		}
	}
}

func TestChainsOfNewProseAreLeft(t *testing.T) {
	for _, form := range []string{"/on/%d", "/?from=%d", "/a-%d"} {
		for _, steps := range [][]int{{1}, {1, -1}, {1, 2}} {
			_, requests := crawl(nil, func(path string, n int) (string, []string) {
				neighbours := several(len(steps), func(i int) string { return fmt.Sprintf(form, n+steps[i]) })
				return prose(path, 30), append(neighbours, fmt.Sprintf(form, 5000))
			}, fmt.Sprintf(form, 5000))
			if requests < maxChain || requests > 1000 {
				t.Errorf("%s in steps of %v: %d requests", form, steps, requests)
			}
		}
	}
}

func TestChainsThatLeadSomewhereAreCrawledWhole(t *testing.T) {
	const pages = 4000
	for layout, links := range map[string]func(n int) []int{
		"a tree": func(n int) []int { return []int{2*n + 1, 2*n + 2} },
		"lists and articles of one shape": func(n int) []int {
			if isArticle := n%2 == 1; isArticle {
				return nil
			}
			return []int{n + 1, n + 2}
		},
		"many threads": func(n int) []int {
			if startsThread := n%100 == 0; startsThread {
				return []int{n + 1, n + 100}
			}
			return []int{n + 1}
		},
	} {
		crawled, _ := crawl(func(path string, n int) (string, []string) {
			return prose(path, 30), several(len(links(n)), func(i int) string { return fmt.Sprint("/", min(links(n)[i], pages-1)) })
		}, nil, "/0")
		if crawled != pages {
			t.Errorf("%s: %d of %d pages", layout, crawled, pages)
		}
	}
}

func TestLargeSitesAreCrawledWhole(t *testing.T) {
	const articles, perList = 2000, 2
	const lists = articles / perList
	for _, form := range [][2]string{{"/page/", "/post/"}, {"/?page=", "/?id="}, {"/list-", "/story-"}} {
		list := func(n int) string { return fmt.Sprint(form[0], n) }
		article := func(n int) string { return fmt.Sprint(form[1], n) }
		for layout, next := range map[string]func(n int) []string{
			"a chain of lists": func(n int) []string { return []string{list((n + 1) % lists)} },
			"a tree of lists":  func(n int) []string { return []string{list((2*n + 1) % lists), list((2*n + 2) % lists)} },
			"one hub of lists": func(n int) []string {
				if n > 0 {
					return nil
				}
				return several(lists, list)
			},
		} {
			crawled, trapped := crawl(func(path string, n int) (string, []string) {
				if path == list(n) { // Its text is no help.
					return fmt.Sprint("Page ", n), append(several(perList, func(i int) string { return article(perList*n + i) }), next(n)...)
				}
				return prose(path, 30), nil
			}, func(path string, n int) (string, []string) { return "No events", endless["/?month=1"](path, n) }, list(0), "/?month=1")
			if crawled != articles+lists || trapped > 1000 {
				t.Errorf("%s at %s: %d of %d pages, and %d in a calendar", layout, form[0], crawled, articles+lists, trapped)
			}
		}
	}
}

func TestATrapDoesNotCostItsNeighbours(t *testing.T) {
	const articles = maxChain
	for _, form := range []string{"/post/%[2]d", "/?id=%[2]d", "/%s-%d", "/on/%s-%d", "/%s/%d"} {
		article := func(n int) string { return fmt.Sprintf(form, word(seeded(fmt.Sprint(n)), 8), n) }
		for start, links := range endless {
			if start == "/any/where" && form == "/%s/%d" {
				continue // Nothing in their URLs tells these two apart.
			}
			crawled, trapped := crawl(func(path string, n int) (string, []string) {
				return prose(path, 30), []string{article((n + 1) % articles)}
			}, func(path string, n int) (string, []string) { return "Nothing here", links(path, n) }, article(0), start)
			if crawled != articles || trapped > 1000 {
				t.Errorf("%s beside %s: %d of %d pages, and %d in the trap", form, start, crawled, articles, trapped)
			}
		}
	}
}

func TestFingerprint(t *testing.T) {
	if Fingerprint("12 March 2024, 10:30") != 0 || Fingerprint("Closed on Monday 1st") != Fingerprint("closed on Friday, 22nd") {
		t.Error("dates count")
	}
	if Fingerprint("2024年5月没有活动") != Fingerprint("1999年12月没有活动") {
		t.Error("Chinese dates count")
	}
	if alike(Fingerprint("今天早上河边的雾很大"), Fingerprint("图书馆下周开始整修屋顶")) {
		t.Error("different Chinese texts are alike")
	}
}

// Journals hold these values.
func TestFingerprintsDoNotChange(t *testing.T) {
	for text, want := range map[string]uint64{
		"The wheel turns slowly, and the mill grinds on.": 0xda943e23c249004d,
		"今天早上河边的雾很大":                                      0x2e84082011a2bd6c,
	} {
		if got := Fingerprint(text); got != want {
			t.Errorf("%s: got %#x, want %#x", text, got, want)
		}
	}
}
