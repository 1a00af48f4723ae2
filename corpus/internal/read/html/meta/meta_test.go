package meta

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"textmill/corpus/internal/read/html/walk"
)

const address = "https://www.harbour.example/news/ferry"

func parse(html string) *walk.Page { return new(walk.Walker).Walk([]byte(html)) }

func jsonLD(json string) string { return `<script type="application/ld+json">` + json + `</script>` }

func metaTag(name, content string) string {
	return `<meta name="` + name + `" content="` + content + `">`
}

// expecter returns a function that checks one of the facts of a page.
func expecter[T comparable](t *testing.T, fact func(Facts) T) func(html string, want T) {
	return func(html string, want T) {
		t.Helper()
		if got := fact(Read(parse(html), address)); got != want {
			t.Errorf("%.200s\n got %#v\nwant %#v", html, got, want)
		}
	}
}

func TestTitle(t *testing.T) {
	expect := expecter(t, func(f Facts) string { return f.Title })
	expect("<p>No title", "")
	expect("<title>Ferry returns | Coast Times</title>", "Ferry returns")
	expect("<title>Ferry returns at last – Coast Times</title>", "Ferry returns at last")
	expect("<title>Harbour: Ferry returns</title>", "Ferry returns")
	expect("<title>Tides: a guide to north-south travel</title>", "Tides: a guide to north-south travel")
	expect("<title>渡轮恢复运行_海岸时报</title>", "渡轮恢复运行")
	expect("<title>Coast Times » Ferry returns</title>"+metaTag("og:site_name", "Coast Times"), "Ferry returns")
	expect("<title>Ferry returns: The Coast Times Online</title>"+metaTag("og:site_name", "Coast Times"), "Ferry returns")
	expect("<title>Ferry returns: Coast</title>"+metaTag("og:site_name", "Coast Times"), "Ferry returns")
	expect("<title>Harbour</title>", "Harbour")
	expect("<title>Coast Times</title><h1>Ferry returns</h1>", "Ferry returns")
	expect("<title>Ferry is back (2020 news)</title><h1>The ferry is back</h1>", "The ferry is back")
	expect("<title>Ferry returns - Coast Times</title><h1><a href=/>Coast Times</a></h1><h2>Ferry returns</h2>", "Ferry returns")
	expect("<title>Ferry returns today</title><h1><span>Travel</span> <span>Ferry returns today</span></h1>", "Ferry returns today")
	expect(metaTag("og:title", "Ferry returns")+"<h1>Sign up now</h1>", "Ferry returns")
	expect(jsonLD(`{"@type":"NewsArticle","headline":"Caf\u00e9 &amp; \"bar\" \ud83d\udea2"}`), `Café & "bar" 🚢`)
}

func TestAuthor(t *testing.T) {
	expect := expecter(t, func(f Facts) string { return f.Author })
	expect(jsonLD(`{"@type":"Article","author":[{"name":"Ana Reis"},"Bo Lind"],"comment":{"author":"Cy"}}`), "Ana Reis, Bo Lind")
	expect(jsonLD(`{"@graph":[{"@type":["Thing","BlogPosting"],"author":{"@id":"#a"}},{"@id":"#a","name":"Ana Reis"}]}`), "Ana Reis")
	expect(jsonLD(`{"@type":"Product","review":{"@type":"Review","author":"Cy"}}`), "")
	expect(metaTag("author", "By Ana Reis, Senior Editor"), "Ana Reis")
	expect(metaTag("citation_author", "Reis, Ana")+metaTag("citation_author", "Lind, Bo"), "Ana Reis, Bo Lind")
	expect(metaTag("article:author", "https://social.example/ana"), "")
	expect(metaTag("author", "Harbour")+"<h1>Ferry</h1><p>By Ana Reis", "Ana Reis")
	expect(`<p itemprop=author>Our own <span itemprop=name>Ana Reis</span>`, "Ana Reis")
	expect("<h1>Ferry</h1><p>Posted by Ana Reis and Bo Lind on 3 May 2020", "Ana Reis and Bo Lind")
	expect("<h1>Fähre</h1><p>03.05.2020 von Jörg Maß | Reisen", "Jörg Maß")
	expect("<h1>Ferry</h1><p>By Ana Le Goff 2 hours ago", "Ana Le Goff")
	expect("<h1>渡轮</h1><p>作者：李明", "李明")
	expect("<h1>Ferry</h1><p>By the way, it rained.<p>Photo by Cy Moss", "")
	expect(`<h1>Ferry</h1><div class=authorBox><i class=author-name>Ana Reis</i><i class=author-role>Pilot</i></div>`, "Ana Reis")
	expect(`<h1>Ferry</h1><a href="/members/bo_l.7/">bo_l</a>`, "bo_l")
	expect("<h1>Ferry</h1>"+strings.Repeat("<p>It sailed.", 30)+"<h3>Written by</h3><p>Ana Reis", "Ana Reis")
	expect("<h1>Ferry</h1>"+strings.Repeat("<p>It sailed.", 9)+`<ol id=comments><li><b class=author>Cy</b><p>Nice</ol>`, "")
}

func TestDate(t *testing.T) {
	expect := expecter(t, func(f Facts) string { return f.Date })
	const day = "2020-05-03"
	expect(jsonLD("{\"@type\":\"Article\",\"x\":\"a\nb\\\\\",\"datePublished\":\"2020-05-03T23:30:00-08:00\",}"), day)
	expect(jsonLD(`{"@type":"Article","datePublished":"0001-01-01"}`)+metaTag("DC.date.issued", "20200503"), day)
	expect(metaTag("date", "2021-01-01")+metaTag("article:published_time", "1588500000"), day)
	expect(metaTag("pubdate", "Sun May 03 10:00:00 CET 2020"), day)
	expect(`<meta itemprop=datePublished content=2020-05-03>`, day)
	expect(`<h1>Ferry</h1><time datetime=2020-05-03>last week</time>`, day)
	expect(`<link rel=canonical href=/2020/05/03/ferry>`, day)
	expect(`<link rel=canonical href=/ferry-20200503.html>`, day)
	expect("<h1>Ferry</h1><p>Updated 9 June 2021 | Published 3 May 2020", day)
	expect("<h1>Ferry</h1><p>Joined: 1 Jan 2009<p>by bo » Sun May 03, 2020 9:15 am", day)
	expect(metaTag("date", day)+"<h1>Ferry</h1><h2>How the old boat sank on 9 June 1999</h2>", day)
	expect(metaTag("date", "2023-01-01")+"<h1>Ferry</h1><p>3 May 2020", day)
	expect(metaTag("date", day)+"<h1>Ferry</h1><p>03/05/2020", day)
	expect("<html lang=en-US><h1>Ferry</h1><p>05/03/2020", day)
	expect("<html lang=en-GB><h1>Ferry</h1><p>03/05/2020", day)
	expect("<h1>Ferry</h1>"+strings.Repeat("<p>It sailed.", 30)+"<p>Published on May 3, 2020", day)

	expect(metaTag("article:modified_time", day), "")
	expect("<h1>Ferry</h1><p>The first crossing was made on 3 May 2020, in thick fog.<footer>© 2021</footer>", "")
	expect(`<link rel=canonical href=/2020/05/ferry-12345678>`, "")
	expect(jsonLD(`{"@type":"Product"}`)+"<h1>Rope</h1><p>3 May 2020", "")
	expect(jsonLD(`{"@type":"ItemList","itemListElement":[{"@type":"Article","datePublished":"2020-05-03"}]}`), "")
	expect(`<h1>News</h1><div><h2><a href=/a>The ferry returns to the island</a></h2><time datetime=2020-05-03></time></div>`, "")
}

func TestWrittenDates(t *testing.T) {
	for _, text := range []string{
		"May 3rd, 2020", "3rd of May 2020", "10:15, 3. Mai 2020", "le 3 mai 2020", "3 de mayo de 2020", "3 maggio 2020",
		"3 maja 2020 r.", "3 мая 2020 г.", "3 Mayıs 2020", "2020. május 3.", "3 Μαΐου 2020", "٣ مايو ٢٠٢٠", "3 मई 2020",
		"2020年5月3日", "2020년 5월 3일", "ngày 3 tháng 5 năm 2020",
		"3.5.2020", "03.05.20", "3. 5. 2020", "2020/5/3", "2020. 05. 03", "03-MAY-2020",
	} {
		if got, _ := findDate(text, false); got.iso != "2020-05-03" {
			t.Errorf("findDate(%q) = %q", text, got.iso)
		}
	}
	for _, text := range []string{
		"May 2020", "30 February 2020", "version 1.2.20", "10:12:2020", "3 May 1820", "3 ships may 2020", "1 2 2020",
	} {
		if got, ok := findDate(text, false); ok {
			t.Errorf("findDate(%q) = %q, want none", text, got.iso)
		}
	}
}

func TestCanonical(t *testing.T) {
	expect := expecter(t, func(f Facts) string { return f.Canonical })
	expect(`<link rel="Canonical" href=" ../a?b=1&amp;c=2 ">`, "https://www.harbour.example/a?b=1&c=2")
	expect(`<base href="http://other.example/x/"><link rel=canonical href=a>`, "http://other.example/x/a")
	expect(`<link rel=canonical href="javascript:go()"><link rel=alternate href=/b>`, "")
	if got := Read(parse(`<link rel=canonical href=/a>`), "").Canonical; got != "" {
		t.Errorf("a file's relative link gave %q", got)
	}
}

func TestRobots(t *testing.T) {
	optsOut := expecter(t, func(f Facts) bool { return f.OptOut != "" })
	optsOut(metaTag("robots", "index")+metaTag("ROBOTS", "index,NoAI"), true)
	optsOut(metaTag("textmill", "noai"), true)
	optsOut(metaTag("tdm-reservation", " 1"), true)
	optsOut(metaTag("tdm-reservation", "0")+metaTag("robots", "noimageai")+metaTag("otherbot", "noai"), false)
	noFollow := expecter(t, func(f Facts) bool { return f.NoFollow })
	noFollow(metaTag("robots", "noindex nofollow"), true)
	noFollow(metaTag("robots", "None"), true)
	noFollow(metaTag("robots", "follow, max-image-preview: none"), false)
}

func TestRefresh(t *testing.T) {
	expect := expecter(t, func(f Facts) string { return f.Refresh })
	refresh := func(content string) string { return `<meta http-equiv=Refresh content="` + content + `">` }
	const target = "https://www.harbour.example/news/next"
	for _, content := range []string{"0;url=next", " 0 , URL = 'next' x", "0 next", "0.5; url='next", ".9;/news/next"} {
		expect(refresh(content), target)
	}
	for _, content := range []string{
		"0", "5; url=next", "url=next", "0x; url=next", "0;url=ferry", "0;url=#top", "0;url=javascript:go()", "0;url=file:///etc/motd",
	} {
		expect(refresh(content), "")
	}
	expect("<noscript>"+refresh("0;url=next")+"</noscript>", "")
	expect(refresh("soon")+refresh("0;url=next"), target)
	expect(refresh("60")+refresh("0;url=next"), "")
}

func TestArticleBody(t *testing.T) {
	for json, want := range map[string]string{
		`{"@type":"Article","articleBody":"One <b.\r\n\nTwo &amp; three."}`: "<p>One &lt;b.</p><p>Two &amp; three.</p>",
		`[{"articleBody":"<p>One.<\/p>"}]`:                                  "<p>One.</p>",
		`{"articleBody":"&lt;p&gt;One.&lt;/p&gt;"}`:                         "<p>One.</p>",
		`{"hasPart":{"articleBody":"Another article."}}`:                    "",
	} {
		if got := ArticleBody(parse(jsonLD(json))); got != want {
			t.Errorf("%s: got %q, want %q", json, got, want)
		}
	}
}

func TestFactsOutliveThePage(t *testing.T) {
	html := []byte("<h1>Ferry</h1>" + metaTag("author", "Ana"))
	facts := Read(new(walk.Walker).Walk(html), "")
	clear(html)
	if facts.Title != "Ferry" || facts.Author != "Ana" {
		t.Errorf("got %+v", facts)
	}
}

func checkAnyPage(t *testing.T, html string) {
	page := parse(strings.ToValidUTF8(html, "?"))
	facts := Read(page, address)
	Wall(page, ArticleBody(page))
	if _, err := time.Parse(time.DateOnly, facts.Date); facts.Date != "" && err != nil {
		t.Errorf("%q has the date %q", html, facts.Date)
	}
	if len(facts.Title) > maxTitle || !utf8.ValidString(facts.Title+facts.Author) {
		t.Errorf("%q gave %+v", html, facts)
	}
}

func TestJumbledPages(t *testing.T) {
	pieces := []string{
		"<title>", "</title>", "<h1>", "</h1>", "<h2>", "<p>", "<b class=author>", "<time>", "<a href=/u/>", "<i itemprop=author>",
		"by ", "Ana", "é", " | ", " - ", "|", "_", ",", " ", "3", "May", "2020", "/", ".", ":",
		jsonLD(`{"@type":"Article","author":"\ud83d\`), "<script type=application/ld+json>", "</script>", "{", "}", `"`, `\u`, `"author":`,
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var html strings.Builder
		for range random.IntN(25) {
			html.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkAnyPage(t, html.String())
	}
}

func FuzzRead(f *testing.F) {
	f.Add(jsonLD(`{"@type":"Article","author":[{"@id":"a"}],"headline":"\u00e9","articleBody":"x","datePublished":"3 May 2020"}`))
	f.Add(`<title>A | B</title><meta http-equiv=refresh content="0;url='a'"><h1>A</h1><p>By Ana, 3.5.2020`)
	f.Fuzz(checkAnyPage)
}

// BenchmarkHugePages reports the cost of reading 10 MB made to be slow, as a multiple of walking it.
func BenchmarkHugePages(b *testing.B) {
	fill := func(part string) string { return strings.Repeat(part, 10<<20/len(part)) }
	for name, html := range map[string]string{
		"objects":  jsonLD(`{"@graph":[` + fill(`{"@type":"Article","author":{"@id":"a"}},`)),
		"nesting":  jsonLD(fill(`{"a":`)),
		"escapes":  jsonLD(`{"articleBody":"` + fill(`\\\"`)),
		"title":    "<title>" + fill("a | ") + "</title>" + strings.Repeat("<h2>a b</h2>", 10_000),
		"headings": fill("<h1><b class=date>a</b></h1>"),
		"tags":     fill(metaTag("date", "x") + metaTag("author", "x") + metaTag("og:title", "x")),
		"items":    fill(`<div itemprop="author x" class=author>`),
	} {
		b.Run(name, func(b *testing.B) {
			var walking, reading time.Duration
			for b.Loop() {
				start := time.Now()
				page := parse(html)
				walking += time.Since(start)
				start = time.Now()
				Read(page, address)
				Wall(page, "")
				ArticleBody(page)
				reading += time.Since(start)
			}
			b.ReportMetric(float64(reading)/float64(walking), "x-walk")
		})
	}
}
