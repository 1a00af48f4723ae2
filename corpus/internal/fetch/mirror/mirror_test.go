package mirror

import (
	"path"
	"regexp"
	"strings"
	"testing"

	"textmill/corpus/internal/doc"
)

func rewrite(body string) string {
	return string(Rewrite(doc.Raw{URL: "https://a.org/p/", Body: []byte(body)}, map[string]string{"https://a.org/p/i,1.png": "../i/1.png"}))
}

func TestRewrite(t *testing.T) {
	const copied = `<img src="../i/1.png">`
	for _, c := range [][2]string{
		{`<IMG SRC=i,1.png alt='a "b"' class=lazy onload=go()>`, `<img src="../i/1.png" alt="a &#34;b&#34;">`},
		{`<img src="data:,x" data-original="i,1.png">`, copied},
		{`<img src=s.png srcset="s.png 1x,i,1.png 2x">`, copied},
		{`<picture><source srcset="i,1.png"><img src=x.png></picture>`, "<picture>" + copied + "</picture>"},
		{`<img data-src=i,1.png><noscript><img src=i,1.png></noscript>`, copied},
		{`<img src="x.png" srcset="y.png, z.png 2x">`, `<img src="https://a.org/p/x.png" srcset="https://a.org/p/y.png, https://a.org/p/z.png 2x">`},
		{`<a href="b#c"></a><base href="/q/"><a href="#d"></a><a href="mailto:e">`, `<a href="https://a.org/q/b#c"></a><a href="#d"></a><a href="mailto:e">`},
		{"<script>a('<p>')</script><a href=' Java\tScript:a()' onclick=a()>b &amp; c</a><!-- d -->", `<a href="#">b &amp; c</a>`},
		{"<meta http-equiv=refresh content=0><meta charset=latin1><p>gr\xfcn", "<p>grün"},
		{`<style>a > b {}</style>`, `<style>a > b {}</style>`},
	} {
		if got := rewrite(c[0]); got != preamble+c[1] {
			t.Errorf("%s\ngave %s", c[0], strings.TrimPrefix(got, preamble))
		}
	}
	if got := rewrite("<!doctype html>\n<html><head><title>a</title>"); got != "<!doctype html>\n<html><head>"+preamble+"<title>a</title>" {
		t.Error(got)
	}
	if got := Rewrite(doc.Raw{ContentType: "text/plain", Body: []byte("<b>")}, nil); !strings.HasSuffix(string(got), "&lt;b&gt;</pre>") {
		t.Errorf("plain text gave %s", got)
	}
}

func TestImageName(t *testing.T) {
	safe := regexp.MustCompile(`^[0-9a-f]{24}\.[a-z]+$`)
	for body, want := range map[string]string{
		"\x89PNG\r\n\x1a\n": ".png", "\xff\xd8\xff": ".jpg", "RIFF....WEBPVP8": ".webp", "\x00\x00\x00\x1cftypavif": ".avif",
		`<?xml version="1.0"?><svg xmlns="">`: ".svg", "<html><svg>": "", "": "",
	} {
		if name, ok := ImageName("https://a.org/../../x.exe", []byte(body)); path.Ext(name) != want || ok != safe.MatchString(name) {
			t.Errorf("%q is named %q", body, name)
		}
	}
}

func FuzzRewrite(f *testing.F) {
	f.Add(`<!doctype html><picture><source srcset="a 1x, b"><img src=i,1.png></picture><script>a</script>`)
	f.Fuzz(func(t *testing.T, body string) {
		if !strings.Contains(rewrite(body), preamble) {
			t.Error("the policy is missing")
		}
	})
}
