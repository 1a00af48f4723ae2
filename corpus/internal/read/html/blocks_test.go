package html_test

import (
	"testing"

	"textmill/corpus/internal/config"
	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/read/html"
	"textmill/internal/filetype"
)

func expectPlain(t *testing.T, page, want string) {
	t.Helper()
	expectEqual(t, run(config.Config{Extractor: html.Walker}, page).Text, want)
}

func expectMarkdown(t *testing.T, page, want string) {
	t.Helper()
	expectEqual(t, run(config.Config{Extractor: html.Walker, Markdown: true}, page).Text, want)
}

func TestBlocksHaveKinds(t *testing.T) {
	const page = `<h2>a</h2><p>b <code>c</code> \(x_1\)<ul><li>d</ul><dl><dt>e<dd>f</dl>` +
		"<table><td>g<td>h</table><blockquote>i</blockquote><pre>j</pre><p>$$k_1$$<p><math><mi>l</mi></math>"
	var d doc.Doc
	reader := html.New(&config.Settings{Config: config.Config{Extractor: html.Walker}})
	expectEqual(t, reader.Read(&d, []byte(page), filetype.Type{}), nil)
	var kinds []doc.Kind
	for _, b := range d.Blocks {
		kinds = append(kinds, b.Kind)
	}
	expectEqual(t, kinds, []doc.Kind{
		doc.Heading, doc.Paragraph, doc.Item, doc.Term, doc.Item, doc.Cell, doc.Cell, doc.Quote, doc.Code, doc.Formula, doc.Formula,
	})
	expectEqual(t, d.Blocks[1].Verbatim, []doc.Span{{Start: 2, End: 3}, {Start: 4, End: 11}})
}

func TestLayout(t *testing.T) {
	expectPlain(t, "<h2>Knots</h2><p>Two matter.<ul><li>reef<ul><li>slipped</ul><li>bowline</ul><ul><li>hitch</ul>",
		"Knots\n\nTwo matter.\n\nreef\nslipped\nbowline\n\nhitch")
	expectPlain(t, "<ol><li><p>Tie.<p>Pull.<li><p>Rest.</ol>", "Tie.\n\nPull.\nRest.")
	expectPlain(t, "<table><thead><tr><th>Day<th>Tide<tbody><tr><td>Mon<td><ul><li>low<li>late</ul></table>End",
		"Day | Tide\nMon | low; late\n\nEnd")
	expectPlain(t, "<table><tr><td><p>Menu<td><h1>Title</h1><p>One.<p>Two.</table>", "Menu\n\nTitle\n\nOne.\n\nTwo.")
}

func TestLineBreaks(t *testing.T) {
	expectPlain(t, "<p>We sailed to<br>Bergen and<br>back.<br>It rained.", "We sailed to Bergen and back.\nIt rained.")
	expectPlain(t, "<p>Harbour Office<br>2 Quay Street<br>Leith", "Harbour Office\n2 Quay Street\nLeith")
	expectPlain(t, "<p>Bring<br>1. Oars<br>2. A bucket.", "Bring\n1. Oars\n2. A bucket.")
	expectPlain(t, "<p>船が港に<br>着いた。", "船が港に着いた。")
	expectPlain(t, "<h2>North<br>Sea</h2>", "North Sea")
}

func TestCodeIsNotCleaned(t *testing.T) {
	expectPlain(t, "<p>“Use” <code>a[1] = “x”</code>[2] or\ufffc <code>b…</code>", "\"Use\" a[1] = “x” or b…")
	expectPlain(t, "<p>Run<pre>  a[1]\x1b  “x”\n\nb</pre>", "Run\n\n  a[1]  “x”\n\nb")
	expectPlain(t, "<pre>a[1]\n\tMoreâ\u0080¦  “x”\u0081</pre><p><code>itâ\u0080\u0099s</code>", "a[1]\n\tMore…  “x”\n\nit’s")
	expectPlain(t, `<p>So \(n\), $$x_1 = [b]$$ and \[y = [2]\] hold [3], for $$ [or so] $$`,
		`So \(n\), $$x_1 = [b]$$ and \[y = [2]\] hold, for $$ (or so) $$`)
	expectPlain(t, "<p>a<p>[1]<p>b", "a\n\nb")
}

func TestMarkdown(t *testing.T) {
	expectMarkdown(t, "<h1>Knots</h1><h3>Reef</h3><p>Use <code>tie()</code> or <code>`x`</code>.",
		"# Knots\n\n### Reef\n\nUse `tie()` or `` `x` ``.")
	expectMarkdown(t, "<ol start=9><li>a<ul><li>b</ul>c<li>d</ol>", "9. a\n   - b\n\n   c\n10. d")
	expectMarkdown(t, "<ul><li><table><td>a<td>b</table><p>c<li>d</ul>", "| a | b |\n| --- | --- |\n\n- c\n- d")
	expectMarkdown(t, "<ul><li><ul><li>a</ul><li>b</ul>", "- - a\n- b")
	expectMarkdown(t, "<ul><li>Run<pre>a\n b</pre></ul>", "- Run\n\n  ```\n  a\n   b\n  ```")
	expectMarkdown(t, "<pre><code class='language-go'>```\nx</code></pre>", "````go\n```\nx\n````")
	expectMarkdown(t, "<dl><dt>keel<dd>the spine<ul><li>a<li>b</ul></dl>", "keel\n\nthe spine\n- a\n- b")
	expectMarkdown(t, "<blockquote><p>a<p>b</blockquote>c", "> a\n>\n> b\n\nc")
	expectMarkdown(t, "<table><tr><td><th>a<th>b<tr><td>c|d<td><td>e<tr><td colspan=3>f</table>g",
		"| | a | b |\n| --- | --- | --- |\n| c\\|d | | e |\n| f | | |\n\ng")
	expectMarkdown(t, "<p># 1 &lt;b> is `bold`", "\\# 1 \\<b> is \\`bold\\`")
}
