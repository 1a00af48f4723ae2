package mirror

import (
	"path"
	"regexp"
	"strings"
	"testing"

	"textmill/corpus/internal/doc"
)

func rewrite(body string) string {
	local := map[string]string{"https://a.org/p/i,1.png": "../i/1.png"}
	return string(Rewrite(doc.Raw{URL: "https://a.org/p/", Body: []byte(body)}, local))
}

func TestRewrite(t *testing.T) {
	const copied = `<img src="../i/1.png">`
	for _, c := range []struct{ page, want string }{
		{`<IMG SRC=i,1.png alt='a "b"' class=lazy onload=go()>`, `<img src="../i/1.png" alt="a &#34;b&#34;">`},
		{`<img src="data:,x" data-original="i,1.png">`, copied},
		{`<img src=s.png srcset="s.png 1x,i,1.png 2x">`, copied},
		{`<picture><source srcset="i,1.png"><img src=x.png></picture>`, "<picture>" + copied + "</picture>"},
		{`<img data-src=i,1.png><noscript><img src=i,1.png></noscript>`, copied},
		{
			`<img src="x.png" srcset="y.png, z.png 2x">`,
			`<img src="https://a.org/p/x.png" srcset="https://a.org/p/y.png, https://a.org/p/z.png 2x">`,
		},
		{
			`<a href="b#c"></a><base href="/q/"><a href="#d"></a><a href="mailto:e">`,
			`<a href="https://a.org/q/b#c"></a><a href="#d"></a><a href="mailto:e">`,
		},
		{"<script>a('<p>')</script><a href=' Java\tScript:a()' onclick=a()>b &amp; c</a><!-- d -->", `<a href="#">b &amp; c</a>`},
		{"<meta http-equiv=refresh content=0><meta charset=latin1><p>gr\xfcn", "<p>grün"},
		{`<style>a > b {}</style>`, `<style>a > b {}</style>`},
	} {
		if got := rewrite(c.page); got != preamble+c.want {
			t.Errorf("%s\ngave %s", c.page, strings.TrimPrefix(got, preamble))
		}
	}
	if got := rewrite("<!doctype html>\n<html><head><title>a</title>"); got != "<!doctype html>\n<html><head>"+preamble+"<title>a</title>" {
		t.Error(got)
	}
	for _, c := range []struct{ contentType, body, wantEnd string }{
		{"text/plain", "<b>", "&lt;b&gt;</pre>"},
		{"", "one\ntwo", "one\ntwo</pre>"},
		{"text/plain", "<html><b>", "<b>"},
		{"text/html; charset=koi8-r", "<p>\xcd\xc5\xcc", "<p>мел"},
	} {
		got := Rewrite(doc.Raw{ContentType: c.contentType, Body: []byte(c.body)}, nil)
		if !strings.HasSuffix(string(got), c.wantEnd) {
			t.Errorf("%q as %q gave %s", c.body, c.contentType, got)
		}
	}
}

func TestImageName(t *testing.T) {
	safe := regexp.MustCompile(`^[0-9a-f]{24}\.[a-z]+$`)
	for body, want := range map[string]string{
		"\x89PNG\r\n\x1a\n":                        ".png",
		"\xff\xd8\xff":                             ".jpg",
		"RIFF....WEBPVP8":                          ".webp",
		"\x00\x00\x00\x1cftypavif":                 ".avif",
		"II*\x00":                                  ".tif",
		`<?xml version="1.0"?><svg xmlns="">`:      ".svg",
		`<svg xmlns="http://www.w3.org/2000/svg">`: ".svg",
		"<html><svg>":                              "",
		"":                                         "",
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
