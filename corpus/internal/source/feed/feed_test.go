package feed

import (
	"strings"
	"testing"
	"time"

	"textmill/corpus/internal/doc/weburl"
)

func summary(index Index) string {
	var parts []string
	for i, entry := range append(index.Pages, index.More...) {
		part := strings.TrimPrefix(entry.URL, "https://a.org")
		if i >= len(index.Pages) {
			part = "more:" + part
		}
		if !entry.Date.IsZero() {
			part += "@" + entry.Date.Format(time.DateOnly)
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " ")
}

var documents = [][2]string{
	{`<rss><channel><link>/</link><image><url>/logo</url><link>/</link></image>` +
		`<item><link>1</link><pubDate>Sun, 3 May 2020 23:00 -0500</pubDate></item>`, "/f/1@2020-05-03"},
	{`<rss><item><guid>https://a.org/1</guid></item><item><guid isPermaLink="false">https://a.org/no</guid></item>` +
		`<item><guid>17</guid></item></rss>`, "/1"},
	{`<rss><item><link>/hop</link><feedburner:origLink>/1</feedburner:origLink><atom:link rel="replies" href="/no"/></item></rss>`, "/1"},
	{`<rdf:RDF><channel/><item rdf:about="https://a.org/1"><dc:date>2020-05-03T01:02Z</dc:date></item></rdf:RDF>`, "/1@2020-05-03"},
	{`<feed xml:base="/b/"><link rel="next" href="?p=2&amp;q"/><entry xml:base="c/"><source><link href="/no"/></source>` +
		`<link rel="edit" href="/no"/><link type="application/pdf" href="/no"/><link href="1"/>` +
		`<published>2019-01-01</published><updated>2020-05-03</updated></entry></feed>`, "/b/c/1@2020-05-03 more:/b/?p=2&q"},
	{`{"items":[{"id":7,"url":"1","date_published":"2020-05-03T00:00:00Z"},{"id":"https://a.org/2"}],` +
		`"next_url":"n","version":"https:\/\/jsonfeed.org\/version\/1"}`, "/f/1@2020-05-03 /2 more:/f/n"},
	{`<urlset><url><image:image><image:loc>/no</image:loc></image:image><xhtml:link rel="alternate" href="/no"/>` +
		`<loc>/1</loc><lastmod>2020-02</lastmod></url></urlset>`, "/1@2020-02-29"},
	{`<s:sitemapindex><s:sitemap><s:loc> <![CDATA[/1?a&amp;b]]> </s:loc></s:sitemap></s:sitemapindex>`, "more:/1?a&amp;b"},
	{"\ufeff# all\r\nhttps://a.org/1\r\noops\r\nhttps://a.org/2", "/1 /2"},
	{"Not found. Try\nhttps://a.org/", ""},
	{`<html><item><link>/no</link></item>`, ""},
	{`<?xml version="1.0"?><!DOCTYPE rss [ <!ENTITY a "b"> ]><rss><item><link>/1</link></item></rss>`, "/1"},
	{"<?xml version='1.0' encoding='windows-1251'?><rss><item><link>/\xe4\xe0</link></item></rss>", "/%D0%B4%D0%B0"},
	{"\xff\xfe" + strings.Join(strings.Split("<urlset><url><loc>/1</loc></url></urlset>", ""), "\x00") + "\x00", "/1"},
	{"This XML file does not appear to have any style information associated with it.\n<urlset><url><loc>/1</loc></url>", "/1"},

	// Ill-formed.
	{`<rss><item><title>R&D &nbsp;</title><link>/1?a=1&copy=2&amp;b&#38;c</link></item></rss>`, "/1?a=1&copy=2&b&c"},
	{"<rss><item><title>a < b \x00\x1b\xff</title><link>/1</link></item></rss>", "/1"},
	{`<rss><item><description><p>a<br>b</i><script></description><link>/1</link></item></rss>`, "/1"},
	{`<rss><item><link>/1</link><item><link>/2</link></channel></rss>junk`, "/1 /2"},
	{`<RSS><Item><Link>/1</LINK></item><item><link>/2</link></item><item><link>/cu`, "/1 /2"},
	{"<br />\n<b>Warning</b>: oops\n<?xml version=\"1.0\"?><rss><item><link>/1</link></item></rss>", "/1"},
	{`<feed><entry><link rel=alternate href=/1></entry></feed>`, "/1"},
	{"<?xml version='1.0' encoding='latin-one'?><rss><item><link>/gr\xfcn</link></item></rss>", "/gr%C3%BCn"},
	{"<rss><item><x>" + strings.Repeat("<div>", 10_000) + "</x><link>/1</link></item></rss>", "/1"},
	{`<urlset><loc>/1</loc></urlset>`, "/1"},
	{`<urlset><url><loc>/1</url><url><loc>/2</loc></urlset>`, "/1 /2"},
}

func TestParse(t *testing.T) {
	for _, c := range documents {
		if got := summary(Parse([]byte(c[0]), "https://a.org/f/eed")); got != c[1] {
			t.Errorf("%.100q gave %q, want %q", c[0], got, c[1])
		}
	}
	if got := summary(Parse([]byte(`<rss><channel><link>https://a.org/</link><item><link>/1</link></item>`), "")); got != "/1" {
		t.Errorf("a feed in a file gave %q", got)
	}
}

func TestUnusableLinksAreNamed(t *testing.T) {
	index := Parse([]byte(`<urlset><url><loc>/1</loc></url><url><loc>https://a.org/2</loc></url></urlset>`), "")
	if summary(index) != "/2" || len(index.Unusable) != 1 || index.Unusable[0] != "/1" {
		t.Errorf("got %+v", index)
	}
}

func TestAnUndecodableLinkIsNamedAndNotFetched(t *testing.T) {
	for _, document := range []string{
		"<rss><item><link>https://a.org/gr\xfcn</link></item></rss>",
		"<urlset><url><loc>https://a.org/gr\xfcn</loc></url></urlset>",
		"<opml><outline xmlUrl='https://a.org/gr\xfcn'/></opml>",
	} {
		index := Parse([]byte(`<?xml version="1.0" encoding="UTF-8"?>`+document), "")
		if len(index.Pages) != 0 || len(index.Unusable) != 1 {
			t.Errorf("%q gave %+v", document, index)
		}
	}
}

func TestRelativeLinksCannotBlowUpAFeed(t *testing.T) {
	entries := strings.Repeat(`<entry><link href="1"/></entry>`, 60_000)
	for size, overflows := range map[int]bool{maxBase - 20: true, 30 * maxBase: false} {
		index := Parse([]byte(`<feed xml:base="https://a.org/`+strings.Repeat("a", size)+`/">`+entries), "")
		if index.Overflows() != overflows || len(index.Pages)*size > 2*MaxSize {
			t.Errorf("a base of %d bytes gave %d pages", size, len(index.Pages))
		}
	}
}

func TestDates(t *testing.T) {
	for text, want := range map[string]string{
		"2020-05-03 10:00:00": "2020-05-03", "2020/05/03": "2020-05-03", "2020": "2020-12-31", "03 May 20 10:00 EST": "2020-05-03",
		"Sunday, June 7, 2020": "2020-06-07", "Tues,2 jun 2020": "2020-06-02",
		"1970-01-01": "0001-01-01", "05/03/2020": "0001-01-01", "": "0001-01-01",
	} {
		if got := parseDate(text).Format(time.DateOnly); got != want {
			t.Errorf("%q gave %s", text, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range documents {
		f.Add([]byte(c[0][:min(len(c[0]), 400)]))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		index := Parse(body, "https://a.org/")
		for _, entry := range append(index.Pages, index.More...) {
			if _, err := weburl.Parse(entry.URL); err != nil {
				t.Errorf("%q: %v", entry.URL, err)
			}
		}
	})
}
