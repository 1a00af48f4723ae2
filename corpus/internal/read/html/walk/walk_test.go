package walk

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func walked(html string) *Page { return new(Walker).Walk([]byte(html)) }

// expectBlocks compares the blocks of a page, joined by "¦", with inline code and formulas in backticks.
func expectBlocks(t *testing.T, html, want string) {
	t.Helper()
	p := walked(html)
	var blocks []string
	for i := range p.Blocks {
		text := ""
		for part, verbatim := range p.Parts(&p.Blocks[i]) {
			if verbatim {
				part = "`" + part + "`"
			}
			text += part
		}
		blocks = append(blocks, text)
	}
	if got := strings.Join(blocks, "¦"); got != want {
		t.Errorf("%s:\n got %q\nwant %q", html, got, want)
	}
}

func TestWordBoundaries(t *testing.T) {
	expectBlocks(t, "<ul><li>oak<li>ash</ul>elm<div>yew</div>", "oak¦ash¦elm¦yew")
	expectBlocks(t, "<dl><dt>keel<dd>the spine</dl>", "keel¦the spine")
	expectBlocks(t, "<p>over<i>board</i>, <b>a</b><b>ft</b>", "overboard, aft")
	expectBlocks(t, "<p><b>port</b><i> </i><b>side</b> <b>rail </b>cap", "port side rail cap")
	expectBlocks(t, "<p><b><i>fore</i> </b>deck", "fore deck")
	expectBlocks(t, "<p><span>Length</span><span>Nine feet</span> <b>Price</b><b>$40</b>", "Length Nine feet Price $40")
	expectBlocks(t, "<p><b>HMS</b><b>Beagle</b> <b>9</b><b>knots</b> <b>4</b><b>th</b>", "HMS Beagle 9 knots 4th")
	expectBlocks(t, "<p><a href=a>sails</a><a href=b>ropes</a>", "sails ropes")
	expectBlocks(t, `<p>top<span style="display:block">mast</span>head`, "top mast head")
	expectBlocks(t, `<div>the <div style="display: inline">aft</div> deck<div>rail`, "the aft deck¦rail")
	expectBlocks(t, `<div role=row><span role=cell>port</span><span role=cell>red</span>`, "port red")
	expectBlocks(t, `<p>Cry <q>land <i>ho</i></q>, <q>"ahoy"</q> or «<q>stop</q>»`, `Cry “land ho”, "ahoy" or «stop»`)
	expectBlocks(t, "<div style='white-space: pre-wrap'>one\ntwo\r\n\r\n<b>three</b></div>four\nfive", "one\ntwo¦three¦four five")
	expectBlocks(t, "<p class=whitespace-pre-line>one\n\ntwo", "one¦two")
	expectBlocks(t, "<p><b>U.</b><b>K.</b> at <b>10:</b><b>30</b>, <b>Crew:</b><b>4</b>", "U.K. at 10:30, Crew: 4")
	expectBlocks(t, "<p>half<wbr>way<!-- x -->s", "halfways")
	expectBlocks(t, "<p> a \t\r\n b&nbsp; &#32;c  d </p>", "a b c d")
	expectBlocks(t, "<p>one<br>two<br> <br>three</br>four", "one\ntwo¦three\nfour")
	expectBlocks(t, "<p>one<b><br></b>two<hr>three", "one\ntwo¦three")
	expectBlocks(t, "<p>河水\n  上涨，\n<b>桥</b>\n<b>关闭</b>", "河水上涨，桥关闭")
	expectBlocks(t, "<p>น้ำ\nท่วม<p>강물이\n불었다<p>河 水", "น้ำท่วม¦강물이 불었다¦河 水")
	expectBlocks(t, "<p>Press <button>Go</button> now<div>x<button>Copy</button></div>", "Press Go now¦x¦Copy")
	expectBlocks(t, "<p>&#8203;<p>&nbsp;<p>a &lt; b &amp c", "a < b & c")
}

func TestDropCapitals(t *testing.T) {
	expectBlocks(t, `<p><span style="float:left;display:block">T</span>ides`, "Tides")
	expectBlocks(t, `<div><div class="dropcap">“T</div> <p>ides</p><p>turn</div>`, "“Tides¦turn")
	expectBlocks(t, `<p><img src=t.png alt="T">ides`, "Tides")
	expectBlocks(t, `<p><b class="drop-cap">A</b> tide<p><b class="drop-cap">A</b>ft`, "A tide¦Aft")
}

func TestBrokenMarkup(t *testing.T) {
	expectBlocks(t, "<p>a <i>b<p>c</i> d</></b>", "a b¦c d")
	expectBlocks(t, "a</p>b</div>c", "a¦bc")
	expectBlocks(t, "<table><tr><td>a<td><table><td>b</table>c<tr><td>d</table>e", "a¦b¦c¦d¦e")
	expectBlocks(t, "<td>a</td><td>b</td>", "a b")
	expectBlocks(t, "<title>T<p>kept", "T¦kept")
	expectBlocks(t, `<iframe src="x"/><script src="x"/><p>kept</p><script></script>`, "kept")
	expectBlocks(t, "<svg><text>no</text><svg/><svg></svg><text>no</text></svg>a<svg><g><p>b", "a¦b")
	expectBlocks(t, "<svg><foreignObject><div>no</div></foreignObject></svg>a", "a")
	expectBlocks(t, "<head><noscript><link></head><body><p>a", "a")
	expectBlocks(t, "<p>a</body></html><p>b<a href='cut", "a¦b")
	expectBlocks(t, "<div><select><option>no</div><p>b", "b")
}

func TestHiddenText(t *testing.T) {
	expectBlocks(t, `<p>a<i hidden>no</i><i style="DISPLAY : none!important">no</i><i style="visibility:hidden">no</i>.`, "a.")
	expectBlocks(t, `<p>a<i class="x sr-only">no</i><i class="screen-reader-text">no</i><i style="position:absolute;left:-9999px">no</i>`,
		"a")
	expectBlocks(t, `<div style="font-size:0"><b>a</b></div><i style="font-size:0">no</i><dialog>no</dialog><dialog open>b</dialog>`, "a¦b")
	expectBlocks(t, `<div>a <div hidden>no</div>b</div><template><p>no</template><textarea>no</textarea>`, "a b")
	expectBlocks(t, `<p>a<span hidden> <b>no</b> </span>, b`, "a, b")
	expectBlocks(t, `<p>a <b>keel<i role=tooltip>no</i></b> or <i role=tooltip>fin</i>`, "a keel or fin")
	expectBlocks(t, `<style>.a{DISPLAY: none}</style><p class=a>no<p>b`, "b")
	expectBlocks(t, `<p><a href=x>a<span> (opens in a new tab)</span></a><i class=usa-sr-only>no</i>`+
		`<i class=Link_srOnly__1>no</i><i class=hide>no</i> <i class=not-sr-only>b</i>`, "a b")
	expectBlocks(t, `<p><span aria-hidden="true">shown</span>`, "shown")
	expectBlocks(t, `<style>/* x */ .a, #b,p.c ,.d > .e{color:red; display: none}</style>`+
		`<p class="a">no<p id=b>no<p class=c>no<div class="c d">a<p class=e>no</div><p class=e>b`, "a¦b")
	expectBlocks(t, `<style>.q{position:absolute;clip:rect(0 0 0 0)}.v{visibility:hidden}</style><p>a<i class=q>no</i><i class=v>no</i>`,
		"a")
	expectBlocks(t, `<style>@media print{.a{display:none}}.b{display:none}@media(min-width:9em){.b{display:block}}.c{display:none}</style>`+
		`<p class=a>a<p class=b>b<p class=c>no`, "a¦b")
	expectBlocks(t, `<style media=print>.a{display:none}</style>`+
		`<p class=a>a<p class="hidden md:block">b<p class="d-none d-lg-flex">c<p class=hidden>no`, "a¦b¦c")
	expectBlocks(t, `<p>a<div role=tabpanel hidden>b</div><div><button>Is it seaworthy?</button><div hidden>c</div></div>`,
		"a¦b¦Is it seaworthy?¦c")
	expectBlocks(t, "<p><ruby>船<rp>(</rp><rt>ふね<rp>)</ruby>が<ruby><rb>港<rt>みなと</ruby>に", "船が港に")

	long := strings.Repeat("tide ", 40) + "turns"
	expectBlocks(t, "<p>Wait</p><noscript><p>"+long+"</noscript>", "Wait¦"+long)
	expectBlocks(t, `<style>.w{display:none}</style><div class=w><div class=w>`+long, long)
	expectBlocks(t, "<p>"+long+"</p><div hidden>"+long+long, long)
	expectBlocks(t, "<p>"+long+"<noscript><p>Scripts are off</noscript>", long)
}

func TestCode(t *testing.T) {
	expectBlocks(t, "<p>Call <code>f(<b>x</b>)</code>, then <kbd>q</kbd>.", "Call `f(x)`, then `q`.")
	expectBlocks(t, "a<pre>\r\n\r\n  if x &lt; 1:\r\n\t<b>y</b> <i>z</i>\n</pre>b", "a¦  if x < 1:\n\ty z¦b")
	expectBlocks(t, "<pre><div>a</div><div> b</div>c<br>d</pre>", "a\n b\nc\nd")
	expectBlocks(t, `<pre><button>Copy</button><span class="line-number">1</span>x = <span class="number">1</span></pre>`, "x = 1")
	expectBlocks(t, `<pre><span class=line>a</span><span class=line> b</span>`+"\n<span class=line>c", "a\n b\nc")
	expectBlocks(t, "<div style='white-space:pre;font-family:monospace'><b>a</b>\n  <b>b</b></div>c  d", "a\n  b¦c d")
	expectBlocks(t, "<div class=cm-content>\n <div>a</div>\n <div>  <b>b</b></div>\n</div>", "a\n  b")
	expectBlocks(t, "<div class=syntaxhighlighter><table><td class=gutter><div>1</div><td><div>a</div><div> b</div></table>", "a\n b")
	expectBlocks(t, "<div><code>a\n  b</code></div>", "a\n  b")
	expectBlocks(t, "<p>See <code>a\n  b</code>", "See `a b`")
}

func TestMarksAndFormulas(t *testing.T) {
	expectBlocks(t, "<p>3<sup>4</sup>, 10<sup>−3</sup>, x<sup>n+1</sup>, m<sup>2</sup>", "3^4, 10^−3, x^(n+1), m^2")
	expectBlocks(t, "<p>the 4<sup>th</sup> Acme<sup>®</sup> H<sub>2</sub>O 101<sub>2</sub> $9.<sup>99</sup>",
		"the 4th Acme® H2O 101_2 $9.99")
	expectBlocks(t, `<p>a<sup><a href="#f">3</a></sup> b <sup>[note 2]</sup>. c.<sup>4</sup> d`+
		`<a href="#fn1"><sup>1</sup></a> in 1850.<sup>7</sup>`, "a b. c. d in 1850.")
	expectBlocks(t, `<p>2<span style="vertical-align: super">8</span>`, "2^8")
	expectBlocks(t, `<p>so <img class="latex" alt="a_1"> it is <img class="emoji" alt="⚓"><img alt="A boat">`, "so `a_1` it is ⚓")
	expectBlocks(t, `<p>2<span class=superscript>8</span> or 1<sup>1</sup>&frasl;<sub>2</sub>`, "2^8 or 1 1⁄2")
	expectBlocks(t, `<p>oak<a href=#n>7</a>, ash<a href=#_ftn1>[i]</a> elm<sup class=reference>: 45</sup>, step `+
		`<a href=#s>2</a>, Fig.<a href=#fig3>3</a>`, "oak, ash elm, step 2, Fig.3")
	expectBlocks(t, `<h2><a href="#rig">#</a> Rig</h2>`, "Rig")
	expectBlocks(t, `<p>10 <sup>3</sup>, 10<sup>-</sup><sup>4</sup>, 2<sup>nde</sup>`, "10^3, 10^-4, 2nde")
	expectBlocks(t, `<h2>Rig <a href="?action=edit">Edit</a></h2><h2>Hull<a href=#h>§</a></h2>`, "Rig¦Hull")
	expectBlocks(t, `<h2>Rig<a href="#rig">¶</a></h2>`, "Rig")
	expectBlocks(t, "<p>so <math><msup><mi>r</mi><mn>2</mn></msup><mo>=</mo><mfrac><mn>1</mn>"+
		"<mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow></mfrac></math>.", "so `r^2=1/(a+b)`.")
	expectBlocks(t, `<p>so <span style="display:none"><math alttext="{\displaystyle a_{1}}"><mi>a</mi></math></span><img alt="a_1">.`,
		"so `a_{1}`.")
	expectBlocks(t, `<p>so <mjx-container><mjx-math aria-hidden="true">k</mjx-math><mjx-assistive-mml>`+
		`<math><mi>k</mi></math></mjx-assistive-mml></mjx-container>.`, "so `k`.")
	expectBlocks(t, `<p>so <span class="MathJax_Preview">k</span><span class="MathJax"><nobr>k</nobr>`+
		`<math><mi>k</mi></math></span><script type="math/tex">k</script>.`, "so `k`.")
	expectBlocks(t, `<p>so <script type="math/tex">a<b</script>.`, "so `a<b`.")
	expectBlocks(t, `<p>so <span><math><mi>k</mi></math></span><span aria-hidden="true">k</span>.`, "so `k`.")
}

func TestHeadAndAttributes(t *testing.T) {
	p := walked("<HTML LANG=fi><title> A &amp;\n\t\tB</title>" +
		`<base href="/b/"><meta name=x content='1 &lt; 2'><link rel=next><script type="application/ld+json">{}</script>` +
		`<p ID=i class=c data-x>a <b>b</b><i hidden>c</i>`)
	paragraph := p.Blocks[0].Node
	for _, c := range []struct{ name, got, want string }{
		{"title", p.Title, "A & B"},
		{"base", p.Base, "/b/"},
		{"lang", p.Attr(Root, "lang"), "fi"},
		{"meta", p.Attr(p.Metas[0], "content"), "1 < 2"},
		{"link", p.Attr(p.Links[0], "rel"), "next"},
		{"JSON-LD", p.JSONLD[0], "{}"},
		{"id", p.ID(paragraph), "i"},
		{"class", p.Class(paragraph), "c"},
		{"text", p.Text(paragraph), "a b"},
	} {
		if c.got != c.want {
			t.Errorf("%s = %q, want %q", c.name, c.got, c.want)
		}
	}
	if !p.HasAttr(paragraph, "data-x") {
		t.Error("an attribute without a value is not found")
	}
}

func TestEveryTagIsFoundByItsName(t *testing.T) {
	for tag := HTML; tag <= Mtr; tag++ {
		if got := tagNamed(strings.ToUpper(tag.String())); got != tag {
			t.Errorf("tag %d, named %q, is found as %d", tag, tag, got)
		}
	}
}

func TestMisnestedLinkEnds(t *testing.T) {
	p := walked("<a href=x><div>link</a> text</div><p>more")
	if first, second := p.Blocks[0].LinkSize, p.Blocks[1].LinkSize; first != 4 || second != 0 {
		t.Errorf("link sizes = %d and %d, want 4 and 0", first, second)
	}
}

// expectConsistent checks what every user of a Page relies on.
func expectConsistent(t *testing.T, w *Walker, html string) {
	t.Helper()
	p := w.Walk([]byte(html))
	for i := int32(1); int(i) < len(p.Nodes); i++ {
		if n := p.Nodes[i]; n.Parent >= i || n.End <= i || n.End > p.Nodes[n.Parent].End {
			t.Fatalf("%q: node %d is not nested in its parent", html, i)
		}
	}
	previousLast := BodyNode
	for i := range p.Blocks {
		b := &p.Blocks[i]
		inOrder := previousLast < b.First && b.First <= b.Last
		nested := p.Contains(b.Node, b.Inner) && p.Contains(b.Inner, b.Last) && p.Nodes[b.Inner].Tag != Text
		if !inOrder || !nested {
			t.Fatalf("%q: block %d is out of place: %+v", html, i, *b)
		}
		previousLast = b.Last

		text := ""
		for part := range p.Parts(b) {
			text += part
		}
		brokeUTF8 := utf8.ValidString(html) && !utf8.ValidString(text)
		if text == "" || text != p.BlockText(b) || int(b.LinkSize) > b.Size() || brokeUTF8 {
			t.Fatalf("%q: block %d has the text %q", html, i, text)
		}
	}
}

func TestRandomMarkupGivesAConsistentPage(t *testing.T) {
	names := strings.Fields(`a b p div li ul table tr td pre code sup sub math msup svg button
		h1 h2 noscript select form br span rt script title img q`)
	attrs := []string{
		"", "", "", " href=#", " hidden", " class=katex", " type=math/tex", " class=dropcap", " class=cm-content",
		" style=white-space:pre", " style=display:inline", " class=latex alt=A", "/",
	}
	texts := []string{"x", "T", " ", "\n", "1", ".", "Ab cd", "水", "&nbsp;", "&#32;"}
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	var w Walker
	for range 30_000 {
		html := ""
		for range random.IntN(24) {
			name, text := pick(names...), pick(texts...)
			html += pick("<"+name+pick(attrs...)+">", "<"+name+">", "</"+name+">", text, text)
		}
		expectConsistent(t, &w, html)
	}
}

func FuzzWalk(f *testing.F) {
	f.Add(`<style>@media x{.a{display:none}}.b #c{left:-9999px}</style>` +
		`<table><td><a href=#><p class=b>a<sup>1</sup></a><pre> b</pre><math><mi>x`)
	var w Walker
	f.Fuzz(func(t *testing.T, html string) { expectConsistent(t, &w, html) })
}
