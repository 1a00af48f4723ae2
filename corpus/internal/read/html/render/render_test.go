package render

import (
	"slices"
	"testing"

	"textmill/clean"
	"textmill/corpus/internal/read/html/walk"
)

func expect(t *testing.T, r Renderer, html, want string) {
	t.Helper()
	p := new(walk.Walker).Walk([]byte(html))
	if got := r.Text(p, slices.Repeat([]bool{true}, len(p.Blocks))); got != want {
		t.Errorf("%s:\n got %q\nwant %q", html, got, want)
	}
}

func expectText(t *testing.T, html, want string) {
	t.Helper()
	expect(t, Renderer{Clean: clean.Default.Text}, html, want)
}

func expectMarkdown(t *testing.T, html, want string) {
	t.Helper()
	expect(t, Renderer{Clean: clean.Default.Text, Markdown: true}, html, want)
}

func TestLayout(t *testing.T) {
	expectText(t, "<h2>Knots</h2><p>Two matter.<ul><li>reef<ul><li>slipped</ul><li>bowline</ul><ul><li>hitch</ul>", "Knots\n\nTwo matter.\n\nreef\nslipped\nbowline\n\nhitch")
	expectText(t, "<ol><li><p>Tie.<p>Pull.<li><p>Rest.</ol>", "Tie.\n\nPull.\nRest.")
	expectText(t, "<table><thead><tr><th>Day<th>Tide<tbody><tr><td>Mon<td><ul><li>low<li>late</ul></table>End", "Day | Tide\nMon | low; late\n\nEnd")
	expectText(t, "<table><tr><td><p>Menu<td><h1>Title</h1><p>One.<p>Two.</table>", "Menu\n\nTitle\n\nOne.\n\nTwo.")
}

func TestLineBreaks(t *testing.T) {
	expectText(t, "<p>We sailed to<br>Bergen and<br>back.<br>It rained.", "We sailed to Bergen and back.\nIt rained.")
	expectText(t, "<p>Harbour Office<br>2 Quay Street<br>Leith", "Harbour Office\n2 Quay Street\nLeith")
	expectText(t, "<p>Bring<br>1. Oars<br>2. A bucket.", "Bring\n1. Oars\n2. A bucket.")
	expectText(t, "<p>船が港に<br>着いた。", "船が港に着いた。")
	expectText(t, "<h2>North<br>Sea</h2>", "North Sea")
}

func TestCodeIsNotCleaned(t *testing.T) {
	expectText(t, "<p>“Use” <code>a[1] = “x”</code>[2] or\ufffc <code>b…</code>", "\"Use\" a[1] = “x” or b…")
	expectText(t, "<p>Run<pre>  a[1]\x1b  “x”\n\nb</pre>", "Run\n\n  a[1]  “x”\n\nb")
	expectText(t, "<pre>a[1]\n\tMoreâ\u0080¦  “x”\u0081</pre><p><code>itâ\u0080\u0099s</code>", "a[1]\n\tMore…  “x”\n\nit’s")
	expectText(t, `<p>So \(n\), $$x_1 = [b]$$ and \[y = [2]\] hold [3], for $$ [or so] $$`, `So \(n\), $$x_1 = [b]$$ and \[y = [2]\] hold, for $$ (or so) $$`)
	expectText(t, "<p>a<p>[1]<p>b", "a\n\nb")
}

func TestMarkdown(t *testing.T) {
	expectMarkdown(t, "<h1>Knots</h1><h3>Reef</h3><p>Use <code>tie()</code> or <code>`x`</code>.", "# Knots\n\n### Reef\n\nUse `tie()` or `` `x` ``.")
	expectMarkdown(t, "<ol start=9><li>a<ul><li>b</ul>c<li>d</ol>", "9. a\n   - b\n\n   c\n10. d")
	expectMarkdown(t, "<ul><li><ul><li>a</ul><li>b</ul>", "- - a\n- b")
	expectMarkdown(t, "<ul><li>Run<pre>a\n b</pre></ul>", "- Run\n\n  ```\n  a\n   b\n  ```")
	expectMarkdown(t, "<pre><code class='language-go'>```\nx</code></pre>", "````go\n```\nx\n````")
	expectMarkdown(t, "<dl><dt>keel<dd>the spine<ul><li>a<li>b</ul></dl>", "keel\n\nthe spine\n- a\n- b")
	expectMarkdown(t, "<blockquote><p>a<p>b</blockquote>c", "> a\n>\n> b\n\nc")
	expectMarkdown(t, "<table><tr><td><th>a<th>b<tr><td>c|d<td><td>e<tr><td colspan=3>f</table>g", "| | a | b |\n| --- | --- | --- |\n| c\\|d | | e |\n| f | | |\n\ng")
	expectMarkdown(t, "<p># 1 &lt;b> is `bold`", "\\# 1 \\<b> is \\`bold\\`")
}
