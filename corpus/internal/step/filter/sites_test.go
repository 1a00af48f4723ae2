package filter

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestReadHosts(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("a.test\r\nb.test\r\n")
	for _, file := range []string{
		"a.test\nb.test", "\ufeffA.test \r\n\r\n  b.test.\r\n", "a.test\rb.test\r", utf16, `"a.test", "b.test"`,
		"# a hosts file\n0.0.0.0 a.test # ads\n::1\tb.test", "127.0.0.1 a.test b.test",
		"https://a.test/page?x=1\nb.test:8080/", "*.a.test\n.b.test", "[Adblock Plus]\n! comment\n||a.test^\n||b.test^\n@@||c.test^",
		"site\na.test\nb.test", "Blocked hosts (2024);;\n;;\nNr;Host;Größe\n1;a.test;2.5\n2;b.test;news",
		"a.test,shop\nb.test,\"ads, e.g. pop-ups\"",
		"- a.test\n- b.test\x1a", strings.Repeat("#\r", maxHostLine) + "a.test\rb.test",
	} {
		if got, err := ReadHosts([]byte(file)); err != nil || !slices.Equal(got, []string{"a.test", "b.test"}) {
			t.Errorf("%q: got %q, %v", file, got, err)
		}
	}
	if got, err := ReadHosts([]byte("xyz\n.site\n192.0.2.1,spam")); !slices.Equal(got, []string{"xyz", "site", "192.0.2.1"}) {
		t.Errorf("got %q, %v", got, err)
	}
	for file, want := range map[string]string{
		"a.test\n<html>": `line 2: "<html>"`, "no hosts here": `line 1: "no"`, "||a.test^$image\nb.test": "line 1",
		strings.Repeat("a", 2*maxHostLine): "1 MiB",
	} {
		if _, err := ReadHosts([]byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v", file, err)
		}
	}
}

func FuzzReadHosts(f *testing.F) {
	f.Add("0.0.0.0 bücher.test\n||a.b^\nhttp://u@[::1]:80/")
	f.Fuzz(func(t *testing.T, file string) {
		hosts, _ := ReadHosts([]byte(file))
		if slices.ContainsFunc(hosts, func(host string) bool { return host == "" || strings.ContainsAny(host, " /") }) {
			t.Errorf("got %q", hosts)
		}
	})
}

func TestHostsMatch(t *testing.T) {
	hosts := NewHosts([]string{"Spam.test", "bücher.test", "192.0.2.1", "2001:db8::1", "2"})
	for url, want := range map[string]string{
		"https://spam.test/": "spam.test", "http://user@a.b.SPAM.test.:81/x": "spam.test", "http://xn--bcher-kva.test": "xn--bcher-kva.test",
		"http://192.0.2.1/": "192.0.2.1", "http://[2001:db8::1]:80/": "2001:db8::1",
		"http://192.0.2.2/": "", "http://nospam.test/": "", "http://spam.test.example/": "", "http://good.test/?u=http://spam.test/": "",
		"spam.test/file.html": "", "": "",
	} {
		if got := hosts.Match(url); got != want {
			t.Errorf("%q: got %q, want %q", url, got, want)
		}
	}
}

func stripped(r *Repeats, url, text string) string {
	d := docOf(text, "")
	d.URL = url
	r.Strip(d)
	return d.Plain()
}

func TestRepeats(t *testing.T) {
	for _, c := range []struct {
		pages, with int
		line        string
		stripped    bool
	}{
		{5, 5, "Follow us", true}, {4, 4, "Follow us", false}, {100, 10, "Follow us", true}, {100, 9, "Follow us", false},
		{2000, 100, "Follow us", true}, {20, 20, "}", false},
	} {
		r := NewRepeats()
		for i := range c.pages {
			text := fmt.Sprint("Story ", i)
			if i < c.with {
				text += strings.Repeat("\n\n"+c.line, 3)
			}
			r.Count(fmt.Sprint("http://www.a.test/", i), text)
			r.Count("", text)
		}
		text := c.line + "\n\nStory 0\n" + c.line + "\n\nThe end"
		if got, want := stripped(r, "https://a.test/0", text), map[bool]string{true: "Story 0\n\nThe end", false: text}[c.stripped]; got != want {
			t.Errorf("%v: got %q", c, got)
		}
		if stripped(r, "https://b.test/", text) != text || stripped(r, "", text) != text {
			t.Errorf("%v: stripped a page of another site, or of none", c)
		}
	}
}

func TestCopiesOfAPageAreNotBoilerplate(t *testing.T) {
	r := NewRepeats()
	for i := range 20 {
		r.Count(fmt.Sprint("http://a.test/?session=", i), "One story")
	}
	if got := stripped(r, "http://a.test/", "One story"); got != "One story" {
		t.Errorf("got %q", got)
	}
}

func TestAFullBucketKeepsWhatIsFrequent(t *testing.T) {
	r := NewRepeats()
	key := func(i int) uint64 { return uint64(i) << 32 } // all in one bucket
	for i := range 1000 {
		r.add(key(2 + i))
		if i >= 500 && i%2 == 0 {
			r.add(key(1))
		}
	}
	if frequent, rare := r.count(key(1)), r.count(key(1001)); frequent < manyPages || frequent > 250 || rare > 1 {
		t.Errorf("counts of 250 and 1 became %d and %d", frequent, rare)
	}
}
