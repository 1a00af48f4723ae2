package robots

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

const agent = "TextMill/1.0 (a corpus builder)"

func TestAllows(t *testing.T) {
	const all = "User-agent: *\n"
	for _, c := range []struct{ text, allowed, refused string }{
		{all + "Disallow:", "/", ""},
		{all + "Disallow: /", "/robots.txt", "/"},
		{"Disallow: /a\n" + all + "Disallow: /b", "/a", "/b"},
		{all + "Disallow: /a\nAllow: /a/b", "/a/b/c", "/a/c"},
		{all + "Disallow: /a\nAllow: /a\nDisallow: /B", "/a", "/B"},
		{all + "Disallow: /*.pdf$", "/a.pdf?x", "/a.pdf.pdf"},
		{all + "Disallow: /*?", "/a", "/a?b"},
		{all + "Disallow: /a$b", "/a", "/a$b"},
		{all + "Disallow: /a%2Ab", "/axb", "/a*b"},
		{all + "Disallow: /grün", "/grun", "/gr%c3%bcn"},
		{all + "Disallow: /gr\xfcn", "/grun", "/gr%FCn"},
		{all + "# gr\xfcn\nDisallow: /grün", "/grun", "/gr%c3%bcn"},
		{"\ufeff" + all + "Disallow: /a", "/b", "/a"},
		{all + "Disallow: /%7Ea b|", "/~a", "/~a%20b%7C"},
		{all + "Disallow: /a%2fb", "/a/b", "/a%2Fb"},
		{"\xef\xbbuser-agent *\rDISALLOW : /a # why\r", "/b", "/a"},
		{all + "Disallow: /a\nUser-agent: textmill/2\nUser-agent: x\n\nDisallow: /b", "/a", "/b"},
		{"User-agent: textmill\nDisallow: /a\n" + all + "Disallow: /\nUser-agent: textmill\nAllow: /a/b", "/a/b", "/a"},
		{"User-agent: textmill\nDisallow:\n" + all + "Disallow: /", "/", ""},
		{"User-agent: text\nUser-agent: textmill-news\nDisallow: /", "/", ""},
		{"User-agent: textmill\nSitemap: /s\nUser-agent: x\nDisallow: /a", "/", "/a"},
		{all + "Disallow: /a\n#" + strings.Repeat("-", MaxSize-40) + "\nDisallow: /beyond/the/limit", "/beyond/the/limit", "/a"},
	} {
		rules := Parse([]byte(c.text), agent)
		allowsTooMuch := c.refused != "" && rules.Allows(c.refused)
		if !rules.Allows(c.allowed) || allowsTooMuch {
			t.Errorf("%.90q should allow %s and refuse %s", c.text, c.allowed, c.refused)
		}
	}
	if !(*Rules)(nil).Allows("/") {
		t.Error("nil rules refuse")
	}
}

func TestDelayAndSitemaps(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"User-agent: *\nCrawl-delay: 0.25":                                            250 * time.Millisecond,
		"User-agent: *\nCrawl-delay: 1e30":                                            maxDelay,
		"User-agent: *\nCrawl-delay: NaN\nCrawl-delay: -1":                            0,
		"User-agent: *\nCrawl-delay: 9\nAllow: /\nUser-agent: textmill\nAllow: /":     0,
		"User-agent: *\nCrawl-delay: 2\n\nUser-agent: other\nCrawl-delay: 60\nAllow:": 2 * time.Second,
	} {
		if got := Parse([]byte(text), agent).Delay; got != want {
			t.Errorf("%q: delay %v, want %v", text, got, want)
		}
	}
	got := Parse([]byte("Sitemap: https://a.org/1\nUser-agent: x\nsitemap:/2\nSitemap:"), agent).Sitemaps
	if !slices.Equal(got, []string{"https://a.org/1", "/2"}) {
		t.Errorf("sitemaps: %q", got)
	}
}

func TestMatchesAgreesWithRegexp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pattern := rapid.StringMatching(`[ab*]{0,6}\$?`).Draw(t, "pattern")
		path := rapid.StringMatching(`[ab]{0,8}`).Draw(t, "path")
		if want := regexp.MustCompile("^" + strings.ReplaceAll(pattern, "*", ".*")).MatchString(path); matches(pattern, path) != want {
			t.Errorf("want %t", want)
		}
	})
}

func TestHeaders(t *testing.T) {
	type verdict struct{ optOut, noFollow bool }
	for tag, want := range map[string]verdict{
		"NoAI":                                    {true, false},
		"noimageai, nofollow":                     {false, true},
		"none":                                    {false, true},
		"otherbot: noindex, noai":                 {false, false},
		"otherbot: nofollow, TextMill: noai":      {true, false},
		"max-image-preview: none, noai":           {true, false},
		"unavailable_after: Fri, 1 May 1:00,noai": {true, false},
	} {
		header := http.Header{"X-Robots-Tag": {"thirdbot: none", tag}}
		if got := (verdict{OptOut(header, agent) != nil, NoFollow(header, agent)}); got != want {
			t.Errorf("%s: got %+v", tag, got)
		}
	}
	if OptOut(http.Header{"Tdm-Reservation": {"1"}}, agent) == nil || OptOut(http.Header{"Tdm-Reservation": {"0"}}, agent) != nil {
		t.Error("TDM-Reservation is misread")
	}
}

func FuzzParse(f *testing.F) {
	f.Add("User-agent: *\nDisallow: /a*%2f$\nCrawl-delay: 1", "/a%2")
	f.Fuzz(func(t *testing.T, text, path string) {
		rules := Parse([]byte(text), agent)
		if rules.Delay < 0 || rules.Allows(path) != Parse([]byte(text+"\n# the end"), agent).Allows(path) {
			t.Error("a negative delay, or a comment that changes the answer")
		}
	})
}

func TestRulesSavedAsUTF16Hold(t *testing.T) {
	spaced := strings.Join(strings.Split("User-agent: *\r\nDisallow: /a", ""), "\x00")
	for _, body := range []string{"\xff\xfe" + spaced + "\x00", "\xfe\xff\x00" + spaced} {
		if rules := Parse([]byte(body), "textmill"); rules.Allows("/a") || !rules.Allows("/b") {
			t.Errorf("%q gave %+v", body, rules)
		}
	}
}
