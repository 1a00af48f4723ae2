package weburl

import (
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for _, c := range []struct {
		text, url string
		guess     bool
	}{
		{"https://example.org/a?b=c#d", "https://example.org/a?b=c", false},
		{"HTTP://Example.ORG:80", "http://example.org/", false},
		{"\ufeff <\"https://example.org/a\">\u00a0", "https://example.org/a", false},
		{"“https://example.org/a”", "https://example.org/a", false},
		{"http://Bücher.example/grün?q=é", "http://xn--bcher-kva.example/gr%C3%BCn?q=%C3%A9", false},
		{"http://example.org/a/../b c", "http://example.org/b%20c", false},
		{"http://example.org/100%/a|b%2Fc?d=5%|", "http://example.org/100%25/a%7Cb%2Fc?d=5%|", false},
		{"http://me:5%@example.org/", "http://me:5%25@example.org/", false},
		{"example.org", "https://example.org/", true},
		{"//example.co.uk/a", "https://example.co.uk/a", true},
		{"someone.github.io/a?to=http://b.org", "https://someone.github.io/a?to=http://b.org", true},
		{"localhost:8080/a", "https://localhost:8080/a", true},
		{"192.0.2.1:81", "https://192.0.2.1:81/", true},
		{"[2001:db8::1]/a", "https://[2001:db8::1]/a", true},
		{"пример.рф", "https://xn--e1afmkfd.xn--p1ai/", true},
	} {
		if ref, err := Parse(c.text); err != nil || ref.URL != c.url || ref.Guess != c.guess {
			t.Errorf("Parse(%q) = %+v, %v; want %s, guess %t", c.text, ref, err, c.url, c.guess)
		}
	}
	if ref, _ := Parse(" <Example.org/a#b> "); ref.Source != "Example.org/a#b" {
		t.Errorf("source is %q", ref.Source)
	}
}

func TestParseRefuses(t *testing.T) {
	for _, text := range []string{
		"", "url", "com", ".com", "notes.txt", "2.5", "12", "1.2.3", "/tmp/a.html", "./a.org", `C:\a.org`, `docs.org\a`, "me@example.org",
		"mailto:me@example.org", "file:///a.html", "ftp://example.org/", "javascript:go()", "example.org/a is good", "example.org:",
		"http://", "http://a b/", "http://a.org:99999/", "http://a.org,b.org/", "http://example.org/" + strings.Repeat("a", MaxLength),
		"http://" + strings.Repeat("@", 2000) + "example.org", "http://example.org" + strings.Repeat("/é", 300),
	} {
		if ref, err := Parse(text); err == nil {
			t.Errorf("Parse(%.40q) = %.40s", text, ref.URL)
		}
	}
}

func TestResolve(t *testing.T) {
	for ref, want := range map[string]string{
		"":             "https://example.org/a/b?c",
		"#top":         "https://example.org/a/b?c",
		"?d":           "https://example.org/a/b?d",
		"d":            "https://example.org/a/d",
		"../d\n e":     "https://example.org/d%20e",
		"/d":           "https://example.org/d",
		"//other.org":  "https://other.org/",
		`\d`:           "https://example.org/d",
		"tel:123":      "",
		"data:,a":      "",
		"file:///a/b/": "",
	} {
		if got, ok := Resolve("https://example.org/a/b?c", ref); got != want || ok != (want != "") {
			t.Errorf("Resolve(%q) = %q, %t; want %q", ref, got, ok, want)
		}
	}
	if got, ok := Resolve("", "/a"); ok {
		t.Errorf("a relative link without a base gave %s", got)
	}
}

func TestDomainAndOrigin(t *testing.T) {
	for _, c := range [][3]string{
		{"https://a.b.example.co.uk/x", "example.co.uk", "https://a.b.example.co.uk"},
		{"http://me:pw@www.example.org.:81/x@y", "example.org", "http://www.example.org.:81"},
		{"http://192.0.2.1:81/", "192.0.2.1", "http://192.0.2.1:81"},
		{"http://[2001:db8::1]:81/", "2001:db8::1", "http://[2001:db8::1]:81"},
		{"http://localhost/", "localhost", "http://localhost"},
	} {
		if got := [3]string{c[0], Domain(c[0]), Origin(c[0])}; got != c {
			t.Errorf("got %q, want %q", got, c)
		}
	}
}

func TestFromFeedScheme(t *testing.T) {
	for text, want := range map[string]string{"FEED://a.org/x": "http://a.org/x", "feed:https://a.org": "https://a.org", "/feed": "/feed"} {
		if got := FromFeedScheme(text, "http"); got != want {
			t.Errorf("%s gave %s", text, got)
		}
	}
}

// checkNormal holds the fast path to the full parser, and the result to what net/url would send.
func checkNormal(t *testing.T, base, ref string) {
	want, ok := normalizeFully(base, ref)
	if got, plain := joinPlain(base, ref); plain && got != want {
		t.Fatalf("%q on %q: the fast path gives %q, the parser %q", ref, base, got, want)
	}
	if !ok {
		return
	}
	parsed, err := url.Parse(want)
	if _, _, host, target := Split(want); err != nil || parsed.Host != host || parsed.RequestURI() != target {
		t.Fatalf("%q on %q: net/url reads %q as %v, %v", ref, base, want, parsed, err)
	}
	if again, _ := normalize("", want); again != want {
		t.Fatalf("%q on %q: %q becomes %q", ref, base, want, again)
	}
}

func TestFastPathAgreesWithTheParser(t *testing.T) {
	starts := []string{"http://", "https://a.org", "http://a.org/", "https://a-b.org:8080/x/", "http://192.0.2.1", "", "/"}
	pieces := strings.Fields(`a b.c / / / . .. %2e %2F % %4 ? # : 80 443 0 0x 1 @ - _ ~ ' " | ^ \ [ ] { = & + * ; , é xn-- A`)
	random := rand.New(rand.NewPCG(1, 2))
	draw := func() string {
		text := starts[random.IntN(len(starts))]
		for range random.IntN(5) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	for range 30_000 {
		checkNormal(t, draw(), draw())
	}
}

func FuzzNormalize(f *testing.F) {
	f.Add("https://example.org/a/b?c", "../d%zz|?e#f")
	f.Fuzz(checkNormal)
}

func BenchmarkNormalize(b *testing.B) {
	for name, normal := range map[string]func(string, string) (string, bool){"fast": normalize, "parser": normalizeFully} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				normal("", "https://www.example.org/news/2024/05/a-long-title.html?page=2")
			}
		})
	}
}
