package html_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"textmill/corpus/internal/config"
	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/read/html"
	"textmill/corpus/internal/run/pipeline"
	"textmill/corpus/internal/step"
)

const (
	opening = "The ferry was lifted out of the water on Monday, and the yard expects the work on its hull to last until the end of February."
	middle  = "Until then a smaller boat will make the crossing twice an hour, though it has no room for cars and only a little for bicycles."
	closing = "Season tickets will be extended by six weeks, without any need to apply, and refunds can be had at the office on the quay."
)

// article puts body into a news item, between a menu and a footer.
func article(body string) string {
	return framed("<main><article><h1>Ferry goes in for repairs</h1><p>" + opening + "</p>" + body + "<p>" + middle + "</p><p>" +
		closing + "</p></article></main>")
}

func framed(body string) string {
	return `<!doctype html><title>Ferry goes in for repairs</title><header><nav><a href="/">Front page</a> <a href="/sport">Sport</a>` +
		`</nav></header>` +
		body + `<footer><p>Published by the Estuary Post. <a href="/terms">Terms</a></p></footer>`
}

// A result is what the pipeline makes of a page.
type result struct {
	doc.Record
	Reject  *doc.Reject
	Refresh string
	Follow  []string
}

// An extractor takes pages through one pipeline.
type extractor func(doc.Raw) result

func newExtractor(options config.Config) extractor {
	options.Format = "jsonl"
	settings := &config.Settings{Config: options}
	p, err := pipeline.New(step.Setup{Settings: settings})
	if err != nil {
		panic(err)
	}
	return func(raw doc.Raw) result {
		processed := p.Process(pipeline.Job{Raw: raw})
		d := processed.Doc
		return result{Record: pipeline.Record(d, settings), Reject: processed.Reject, Refresh: d.Refresh, Follow: d.Follow}
	}
}

func run(options config.Config, page string) result {
	return newExtractor(options)(doc.Raw{URL: "http://post.test/news/ferry", Body: []byte(page)})
}

// expectText checks a page under both learned extractors. A part that starts with "!" must be absent.
func expectText(t *testing.T, page string, parts ...string) {
	t.Helper()
	once, absent := []string{}, []string{"Front page", "Published by"}
	for _, part := range parts {
		if part, ok := strings.CutPrefix(part, "!"); ok {
			absent = append(absent, part)
		} else {
			once = append(once, part)
		}
	}
	for _, extractor := range []string{html.Auto, html.Fast} {
		t.Run(extractor, func(t *testing.T) {
			t.Helper()
			expectParts(t, run(config.Config{Extractor: extractor}, page).Text+"\n", nil, absent, once)
		})
	}
}

func TestShortBlocksInAnArticleStay(t *testing.T) {
	expectText(t, article("<h2>Fares</h2>"), opening+"\n\nFares\n\n"+middle)
	expectText(t, article(`<h2><a href="#fares">Fares</a></h2>`), "\n\nFares\n\n")
	expectText(t, article(`<div class="section-header"><h3>Fares <span class="edit"><a href="?edit">[edit]</a></span></h3></div>`),
		"\n\nFares\n\n", "!edit")
	expectText(t, article(`<h3>Fares</h3><span class="editsection">[<a href="?edit">change</a> | <a href="?s">source</a>]</span>`),
		"\n\nFares\n\n", "!change")
	expectText(t, article(`<div class="share-example widget"><pre>ls</pre></div>`), "\nls\n")
	expectText(t, article(`<div class="highlight"><div class="toolbar"><button>Copy code</button></div><pre><code>cd ..</code></pre>`+
		`</div>`), "\ncd ..\n", "!Copy")
	expectText(t, article(`<ol><li><a href="/a">Book a seat</a></li><li>Print <a href="/b">the ticket</a></li><li>`+
		`<a href="/c">Check the tides</a></li></ol>`), "Book a seat\nPrint the ticket\nCheck the tides")
	expectText(t, article("<table><tr><th>Pier<th>Time<tr><td>North<td>7<tr><td><a href=/s>South</a><td>8</table>"),
		"Pier | Time\nNorth | 7\nSouth | 8")
	expectText(t, article(`<ul><li>Fill in <a href="/a">the booking form</a><li><a href="/b">Pay the fare online</a>.<li>Wait for <a `+
		`href="/c">the email</a></ul>`), "booking form\nPay the fare online.\nWait")
	expectText(t, article(`<div><p><a href="/a">Read the yard's full report</a>.</p></div>`), "full report.")
	expectText(t, article(`<figure><table><caption>Fares</caption><tr><td>Car<td><p>£9</p><p>return</p><tr><td>Van<td><div>£14</div>`+
		`</table></figure>`), "Fares\n\nCar | £9 return\nVan | £14")
	expectText(t, article(`<div class="note"><b>Note:</b> cash only.</div>`), "Note: cash only.")
	expectText(t, article("<dl><dt>Adult<dd>£3<dt>Child<dd>£1</dl>"), "Adult\n£3\nChild\n£1")
	expectText(t, article("<blockquote>Not again.</blockquote>Loose words"), "Not again.\n\nLoose words")
	expectText(t, article("<details><summary>Dogs?</summary><p>Yes, on a lead.</p></details>"), "Dogs?", "Yes, on a lead.")
	expectText(t, framed(`<article><header><h1>Ferry</h1><p class="standfirst">Islanders face six weeks without their car ferry.</p>`+
		`</header><div class="body"><p>`+opening+"<p>"+middle+"</div></article>"), "Islanders face six weeks", opening)
	expectText(t, framed(`<main><h1>Ferry</h1><section><p>`+opening+`</section><aside class="ad">Advertisement</aside><section><div>`+
		`<p>Nobody minds.</div></section><div class="promo"><a href="/s">Subscribe now</a></div><section><p>It ends in May.</section></main>`),
		opening+"\n\nNobody minds.\n\nIt ends in May.")
	expectText(t, framed(`<main><h1>Ferry</h1><p class="teaser">Islanders face six weeks without a car ferry.</p>`+
		`<div class="comment-free shared-layout"><p>`+opening+"<p>"+middle+"</div></main>"), "Islanders face", opening, middle)
	expectText(t, framed(`<div class="intro"><p>`+opening+`</p></div><div class="text"><p>`+middle+"<p>"+closing+"</div>"), opening,
		middle, closing)
}

func TestFurnitureGoes(t *testing.T) {
	expectText(t, article(`<div class="advert">Sponsored</div>`), opening, closing, "!Sponsored")
	expectText(t, article(`<div><span>Advertisement</span></div>`), opening, closing, "!Advertisement")
	expectText(t, article(`<div class="share"><a href="/f">Facebook</a> <a href="/m">Email</a></div>`), closing, "!Facebook")
	expectText(t, article(`<div class="newsletter"><p>Sign up to our newsletter for the latest stories.</p><button>Subscribe</button>`+
		`</div>`), closing, "!Sign up", "!Subscribe")
	expectText(t, article(`<aside><h3>Related</h3><ul><li><a href="/1">Bridge plan is shelved</a><li><a href="/2">Fares to rise</a></ul>`+
		`</aside>`), closing, "!Related", "!Bridge plan")
	expectText(t, article(`<div class="pullquote"><p>`+closing+`</p></div>`), closing)
	expectText(t, article("<p>"+opening+"</p>"), opening)
	expectText(t, article(`<blockquote class="pull-quote"><p>“It has no room for cars.”</blockquote>`), "no room for cars")
	expectText(t, article(`<blockquote class="pull-quote"><p>“Nobody asked the islanders.”</blockquote>`), "Nobody asked")
	expectText(t, article(`<p class="narrow">No boats run on Sundays.<p class="wide">No boats run on Sundays.`), "No boats run")
	expectText(t, article("<p>Story continues below advertisement</p>"), closing, "!continues")
	expectText(t, article("<p>Loading…<p>Please enable JavaScript to see the map.<p>Loading takes an hour."), "Loading takes",
		"!Loading.", "!JavaScript")

	notice := strings.Repeat("<p>This site and its partners use cookies to measure visits, to tailor adverts and to remember your "+
		"choices, as our privacy policy explains at length.</p>", 4)
	short := "<main><h1>Ferry stops</h1><p>No boats run today.</p><p>The wind is too strong.</p></main>"
	for _, box := range []string{`class="gdpr-banner"`, `id="CookieNotice"`, `role="dialog"`, `class="cc-window"`, `class="x1"`} {
		expectText(t, framed("<div "+box+">"+notice+"<button>Agree</button></div>"+short), "No boats run today.", "The wind", "!partners",
			"!Agree")
		expectText(t, framed(short+"<div "+box+">"+notice+"<button>Agree</button></div>"), "No boats run today.", "!partners")
	}
	expectText(t, framed(`<article class="tag-cookies"><h1>Oat cookies</h1><div id="cookie-recipe"><p>`+opening+
		"<p>Bake the cookies for ten minutes.</p><button>Print</button></div></article>"), opening, "Bake the cookies")
}

func TestRepliesInAThreadStay(t *testing.T) {
	for _, class := range []string{"post", "message", "answer", "reply", "comment"} {
		thread := "<main><h1>Does the ferry take bicycles?</h1>"
		for i, text := range []string{opening, "It did last week.", middle, "Thanks, both of you!"} {
			thread += fmt.Sprintf(`<div class="%s"><div class="author"><a href="/u/%d">sailor%[2]d</a></div><div class="body"><p>%s</p></div>`+
				`<a href="/r">Reply</a></div>`, class, i, text)
		}
		expectText(t, framed(thread+"</main>"), opening, "It did last week.", middle, "Thanks, both of you!")
	}
}

func TestComments(t *testing.T) {
	const remark = "I have used that ferry for thirty years, and it has never once been back in service on the day that was promised."
	page := strings.Replace(article(""), "</main>",
		`<section id="comments"><h2>2 comments</h2><div class="comment"><div class="comment-author">Morag</div><p>`+remark+
			`</p><a href="#r">Reply</a></div><div class="comment"><p>Too true.</p></div><form><p>Your address is not shown.</p></form>`+
			`</section></main>`, 1)
	expectText(t, page, closing, "!thirty years", "!Too true")
	expectParts(t, run(config.Config{Comments: true}, page).Text, []string{closing, remark, "Too true."},
		[]string{"Reply", "Your address"}, nil)
}

func TestTinyPagesComeOutWhole(t *testing.T) {
	for _, text := range []string{"Closed today.", "Hello", opening, "Паром не ходит из-за шторма.", "渡轮今天停航。", "العبارة متوقفة اليوم.",
		"เรือข้ามฟากหยุดให้บริการวันนี้", "नौका आज बंद है।"} {
		for _, frame := range []string{"<p>%s", "<html><body>%s</body></html>", "<article><p>%s</article>", framed("<div>%s</div>")} {
			for _, extractor := range []string{html.Auto, html.Fast} {
				if got := run(config.Config{Extractor: extractor}, fmt.Sprintf(frame, text)).Text; got != text {
					t.Errorf("%s under %s: got %q", fmt.Sprintf(frame, text), extractor, got)
				}
			}
		}
	}
}

func TestLongPlainArticlesComeOutWhole(t *testing.T) {
	for _, count := range []int{20, 150, 400, 5000} {
		var body strings.Builder
		for i := range count {
			fmt.Fprintf(&body, "<p>%s That was crossing number %d. %s</p>", []string{opening, middle, closing}[i%3], i,
				strings.Repeat("All went well. ", i%7))
		}
		if got := strings.Count(run(config.Config{Extractor: html.Fast}, article(body.String())).Text, "crossing number"); got != count {
			t.Errorf("%d of %d paragraphs", got, count)
		}
	}
}

func TestStructuredBody(t *testing.T) {
	script := `<script type="application/ld+json">{"@graph":[{"@type":"NewsArticle","articleBody":"` + opening + `\n\n` + middle +
		`"}]}</script>`
	expectText(t, framed(script+`<div id="app">One moment…</div>`), opening+"\n\n"+middle, "!One moment")
	expectText(t, framed(script), opening)
	expectText(t, article(script), opening, closing)
	if got := run(config.Config{}, framed(script)).Extractor; got != "json-ld" {
		t.Errorf("extractor = %q", got)
	}
}

func TestRecordNamesItsExtractor(t *testing.T) {
	for _, name := range html.Extractors() {
		got := run(config.Config{Extractor: name}, article(""))
		hasMenu := strings.Contains(got.Text, "Front page")
		if got.Extractor != name || !strings.Contains(got.Text, opening+"\n\n"+middle) || hasMenu != (name == html.Walker) {
			t.Errorf("%s: got %q from %s", name, got.Text, got.Extractor)
		}
	}
}

func TestCostlyPagesKeepTheirText(t *testing.T) {
	const posts = 1000
	repeat := func(format string) (all string) {
		var b strings.Builder
		for i := range posts {
			fmt.Fprintf(&b, format, fmt.Sprintf("%s Crossing %d.", opening, i))
		}
		return b.String()
	}
	for kind, page := range map[string]string{
		"unclosed divs":   repeat(`<div class="post"><p>%s</p>`),
		"fewer of them":   strings.Repeat(`<div class="post">`, 120) + repeat("<div><p>%s</div>"),
		"unclosed fonts":  strings.Repeat("<font size=2>", 300) + repeat("<p>%s"),
		"deep":            strings.Repeat("<div>", 50_000) + repeat("<p>%s"),
		"unclosed cells":  repeat("<table><tr><td>%s"),
		"unclosed lists":  repeat("<ul><li>%s"),
		"many bodies":     repeat("<body x=1><p>%s"),
		"many attributes": "<div" + strings.Repeat(" a=1", 50_000) + ">" + repeat("<p>%s"),
	} {
		for _, name := range []string{html.Auto, html.Fast, html.Readability} {
			if got := strings.Count(run(config.Config{Extractor: name}, page).Text, "Crossing"); got < posts*98/100 {
				t.Errorf("%s under %s: %d of %d posts", kind, name, got, posts)
			}
		}
	}
}

func TestLinksAndImages(t *testing.T) {
	page := article(`<base href="/docs/"><p>The yard has put <a href="plan#a">its plan</a>, <a href="plan">a summary</a>
		and <a href="mailto:a@post.test">an address</a> on <a rel="sponsored nofollow" href="//yard.test/">its site</a>,
		where <a href="#top">anyone</a> can read about the work that is to be done.</p>
		<figure><img src="data:," data-src="hull.jpg" alt=" The  hull "><noscript><img src="hull.jpg"></noscript>
		<figcaption>Photo: Post</figcaption></figure>
		<img srcset="a.png 1x, b.png 2x"><img src="pixel.gif" width=1 height=1><aside><img src="ad.png"></aside>`)
	got := run(config.Config{Links: true, Images: true, Crawl: true}, strings.Replace(page, "<header>", `<img src="banner.png"><header>`, 1))
	expectEqual(t, got.Links, []string{"http://post.test/docs/plan", "http://yard.test/"})
	expectEqual(t, got.Images, []doc.Image{{URL: "http://post.test/docs/hull.jpg", Alt: "The hull"}, {URL: "http://post.test/docs/a.png"}})
	expectEqual(t, got.Follow, []string{"http://post.test/", "http://post.test/sport", "http://post.test/docs/plan", "http://post.test/terms"})

	expectEqual(t, run(config.Config{Crawl: true}, `<meta name=robots content=nofollow>`+page).Follow, nil)
	expectEqual(t, run(config.Config{Crawl: true}, `<a href="next"><img src=x></a>`).Follow, []string{"http://post.test/news/next"})
	expectEqual(t, run(config.Config{}, page).Links, nil)
}

func expectEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf(" got %#v\nwant %#v", got, want)
	}
}

func TestMarkdownOpensWithTheHeadlineThatPlainTextLeavesOut(t *testing.T) {
	const headline = "Ferry goes in for repairs"
	menu := "<nav>" + strings.Repeat(`<a href="/">Section</a>`, 150) + "</nav>"
	page := func(first string) string {
		body := `<header><h1>` + headline + `</h1></header><img src="hull.jpg"><div>` + first + "<p>" + opening + "<p>" + middle + "</div>"
		return framed(menu + "<article>" + body + "</article>")
	}
	plain := run(config.Config{}, page(""))
	markdown := run(config.Config{Markdown: true, Images: true}, page(""))
	expectEqual(t, plain.Text, opening+"\n\n"+middle)
	expectEqual(t, markdown.Text, "# "+headline+"\n\n"+plain.Text)
	expectEqual(t, markdown.Words, plain.Words)
	expectEqual(t, len(markdown.Images), 1)
	expectParts(t, run(config.Config{Markdown: true}, page("<p>"+headline)).Text, nil, nil, []string{headline})
}

// expectPure checks that a result depends neither on the pages before it, nor on memory that is reused after.
func expectPure(t *testing.T, used extractor, options config.Config, page string) {
	t.Helper()
	raw := doc.Raw{URL: "http://post.test/news/ferry", Body: []byte(page)}
	got := used(raw)
	clear(raw.Body)
	used(doc.Raw{Body: []byte("<title>Another</title><h1>Another</h1><p>Page")})
	if want := run(options, page); !reflect.DeepEqual(got, want) {
		t.Fatalf("%q:\n got %+v\nwant %+v", page, got, want)
	}
}

func everyOption(extractor string) config.Config {
	return config.Config{Extractor: extractor, Markdown: true, Links: true, Images: true, Crawl: true, Comments: true}
}

func TestRandomMarkup(t *testing.T) {
	names := strings.Fields("a b p div li ul ol dd table tr td pre code sup math button h1 h2 noscript blockquote br img main title")
	attrs := []string{"", "", " href=a src=b alt=C", " hidden", " class=comment", " class=cookie", " class=dropcap"}
	texts := []string{"x", "T", " ", "\n", "[1]", "水", opening}
	random := rand.New(rand.NewPCG(9, 10))
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	for _, name := range html.Extractors() {
		used := newExtractor(everyOption(name))
		for range 600 {
			page := "<html>"
			for range random.IntN(40) {
				page += pick([]string{"<" + pick(names) + pick(attrs) + ">", "</" + pick(names) + ">", pick(texts)})
			}
			expectPure(t, used, everyOption(name), page)
		}
	}
}

func FuzzExtract(f *testing.F) {
	f.Add(`<h1>a</h1><ul><li><a href=a>b</a><pre>c</pre></ul><table><td>d<td><img src=e alt=f></table>`)
	f.Add(`<script type="application/ld+json">{"@type":"Article","articleBody":"a b"}</script>`)
	used := newExtractor(everyOption(html.Auto))
	f.Fuzz(func(t *testing.T, page string) { expectPure(t, used, everyOption(html.Auto), page) })
}
