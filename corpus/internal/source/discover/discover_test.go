package discover

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"textmill/corpus/internal/doc"
)

const home = "https://a.org"

// A web maps paths on home, other URLs, or "*" to bodies. "robots" holds the sitemaps in robots.txt.
// The body "-> PATH" is a redirect, "down" is a transient failure, and $URL stands for the address asked for.
type web map[string]string

func (w web) Get(_ context.Context, url string, _ int64) (doc.Raw, *doc.Reject) {
	body, ok := w[strings.TrimPrefix(url, home)]
	if !ok {
		body, ok = w["*"]
	}
	if target, moved := strings.CutPrefix(body, "-> "); moved {
		url = home + target
		body = w[target]
	}
	switch {
	case !ok:
		return doc.Raw{}, doc.RejectStatus(404)
	case body == "down":
		return doc.Raw{}, &doc.Reject{Reason: doc.Connect, Retryable: true}
	}
	return doc.Raw{URL: url, Body: []byte(strings.ReplaceAll(body, "$URL", url))}, nil
}

func (w web) Sitemaps(context.Context, string) []string { return strings.Fields(w["robots"]) }

func rss(link string) string { return "<rss><channel><item><link>" + link + "</link></item>" }

func urlset(link string) string { return "<urlset><url><loc>" + link + "</loc></url></urlset>" }

func indexOf(links ...string) string {
	return "<sitemapindex><sitemap><loc>" + strings.Join(links, "</loc></sitemap><sitemap><loc>") + "</loc></sitemap>"
}

func declare(href, title string) string {
	return fmt.Sprintf(`<LINK rel="Alternate home" type="application/atom+xml" href=%q title=%q>`, href, title)
}

func found(t *testing.T, w web, path string, options Options) string {
	var got []string
	for entry, reject := range Pages(t.Context(), w, home+path, options) {
		if reject != nil {
			got = append(got, reject.Reason+"@"+reject.Source)
		} else {
			got = append(got, entry.Method+":"+entry.URL)
		}
	}
	for range Pages(t.Context(), w, home+path, options) {
		break // The runtime panics if it goes on.
	}
	return strings.ReplaceAll(strings.Join(got, " "), home, "")
}

func TestPages(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(urlset("/2")))
	_ = w.Close()
	for _, c := range []struct {
		web        web
		path, want string
	}{
		{web{
			"/":  declare("a", "News") + declare("b", "News » Comments Feed"),
			"/a": rss("/1?utm_source=rss"), "/b": rss("/no"), "/feed": rss("/no"),
		}, "/", "link:/1"},
		{web{"/": "-> /en/", "/en/": `<base href="/x/">` + declare("a", ""), "/x/a": rss("1")}, "/", "link:/x/1"},
		{web{"/": declare("/gone", "") + `<a href="/all"><img alt="RSS"></a>`, "/all": rss("/1")}, "/", "http-404@/gone text:/1"},
		{web{"/": `<a href="feed://a.org/x">Follow</a>`, "/x": rss("/1")}, "/", "text:/1"},
		{web{"/": `<p>See https://feeds.feedburner.com/A.`, "https://feeds.feedburner.com/A": rss(home + "/1")}, "/", "text:/1"},
		{web{
			"/":                  `<a href="https://b.org/feed">RSS</a>`,
			"https://b.org/feed": rss("/no"), "/atom.xml": rss("/1"), "*": "<html>",
		}, "/", "probe:/1"},
		{web{"/blog": "<html>", "/blog/feed": rss("/1"), "/feed": rss("/no")}, "/blog", "probe:/1"},
		{web{"/feed": rss("/1"), "/sitemap.xml": urlset("/1"), "/sitemap.txt": home + "/no"}, "/", "probe:/1"},
		{web{"/": "", "robots": "/gone", "/sitemap.txt": home + "/1"}, "/", "http-404@/gone sitemap:/1"},
		{web{
			"/": "", "robots": "/i", "/i": indexOf("/i", "/a", "/", "/b", "/c", "/d"),
			"/a": urlset("/1"), "/b": packed.String(), "/c": "<html>", "/d": packed.String()[:30],
		}, "/", "sitemap:/1 sitemap:/2 bad-input@/c truncated@/d"},
		{web{"*": indexOf("$URLx")}, "/", "too-large@/xxxxxx"},
		{web{"*": `<feed><link rel="next" href="$URLx"/><entry><link href="/1"/></entry>`}, "/", "link:/1"},
		{web{"*": `<?xml version="1.0" encoding="utf-8"?>` + rss("/caf\xe9s")}, "/", "bad-input@/caf\ufffds"},
		{web{"*": "<html>"}, "/", "bad-input@/"},
		{web{"/": "<html>", "/feed": "down"}, "/", "connect@/feed"},
		{web{"/": "<html>", "*": "down", "/feed.json": rss("/no")}, "/", "connect@/feed.xml"},
		{web{"/": "down", "/feed": rss("/no")}, "/", "connect@/"},
		{web{"/feed": rss("/no")}, "/typo.xml", "http-404@/typo.xml"},
	} {
		if got := found(t, c.web, c.path, Options{Feeds: true, Sitemaps: true}); got != c.want {
			t.Errorf("%q\ngave %s, want %s", c.web, got, c.want)
		}
	}
}

func TestOptionsNarrow(t *testing.T) {
	w := web{"/": "", "/sitemap.xml": urlset("/old"), "/feed": `<rss><item><link>/old</link><pubDate>30 Apr 2020</pubDate></item>` +
		`<item><link>/new</link><pubDate>1 May 2020</pubDate></item><item><link>/undated</link></item></rss>`}
	endsInD := []*regexp.Regexp{regexp.MustCompile("d$")}
	endsInED := []*regexp.Regexp{regexp.MustCompile("ed$")}
	for want, options := range map[string]Options{
		"sitemap:/old":              {Sitemaps: true},
		"probe:/new probe:/undated": {Feeds: true, Sitemaps: true, Since: time.Date(2020, 5, 1, 0, 0, 0, 0, time.UTC)},
		"probe:/old":                {Feeds: true, Include: endsInD, Exclude: endsInED},
	} {
		if got := found(t, w, "/", options); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestFeeds(t *testing.T) {
	for want, w := range map[string]web{
		"[/a] link <nil>":      {"/": declare("/a", "") + declare("/b", "") + declare("/c", ""), "/a": rss("/1"), "/b": "-> /a"},
		"[/feed/] probe <nil>": {"/": "", "/feed": "-> /feed/", "/feed/": rss("/1")},
		"[/] link <nil>":       {"/": rss("/1")},
		"[]  <nil>":            {"*": "<html>"},
		"[]  connect: ":        {"/": "down"},
	} {
		feeds, method, reject := Feeds(t.Context(), w, home+"/")
		if got := strings.ReplaceAll(fmt.Sprintf("%v %s %v", feeds, method, reject), home, ""); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestALocalIndex(t *testing.T) {
	body := []byte(indexOf(home + "/a"))
	got := ""
	for entry := range PagesIn(t.Context(), web{"/a": urlset("/1")}, doc.Raw{Source: "map.xml", Body: body}, Options{}) {
		got += entry.URL
	}
	if got != home+"/1" || !IsIndex(body) || IsIndex([]byte("<html><rss>")) {
		t.Errorf("got %q", got)
	}
}
