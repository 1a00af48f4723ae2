package scan

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/net/html"
)

var rawNames = []string{"script", "style", "title", "textarea", "iframe"}

// tokenList writes tokens in one form for both tokenizers: adjacent text as one, and no attribute twice.
type tokenList []string

func (l *tokenList) text(s string) {
	if last := len(*l) - 1; last >= 0 && strings.HasPrefix((*l)[last], "text ") {
		(*l)[last] += s
	} else if s != "" {
		*l = append(*l, "text "+s)
	}
}

func (l *tokenList) start(name string, attrs []html.Attribute) {
	token := "start " + name
	seen := map[string]bool{}
	for _, attr := range attrs {
		if !seen[attr.Key] {
			seen[attr.Key] = true
			token += fmt.Sprintf(" %s=%q", attr.Key, attr.Val)
		}
	}
	*l = append(*l, token)
}

func lowerASCII(s string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r | caseBit
		}
		return r
	}, s)
}

func ourTokens(src string) (tokens tokenList) {
	var s Scanner
	s.Reset(src)
	for kind := s.Next(); kind != EOF; kind = s.Next() {
		switch name := lowerASCII(s.Data.In(src)); kind {
		case Text:
			tokens.text(string(AppendText(nil, s.Data.In(src))))
		case EndTag:
			tokens = append(tokens, "end "+name)
		default:
			var attrs []html.Attribute
			for _, attr := range s.Attrs {
				key := lowerASCII(attr.Name.In(src))
				value, _ := Lookup(s.Rest.In(src), key)
				attrs = append(attrs, html.Attribute{Key: key, Val: Value(value)})
			}
			tokens.start(name, attrs)
			if slices.Contains(rawNames, name) {
				tokens.text(s.RawText(name).In(src))
			}
		}
	}
	return tokens
}

func xNetTokens(src string) (tokens tokenList) {
	z := html.NewTokenizer(strings.NewReader(src))
	inRaw := false
	for kind := z.Next(); kind != html.ErrorToken; kind = z.Next() {
		raw := string(z.Raw())
		token := z.Token()
		switch kind {
		case html.TextToken:
			if !inRaw {
				raw = token.Data
			}
			tokens.text(raw)
		case html.EndTagToken:
			tokens = append(tokens, "end "+token.Data)
			inRaw = false
		case html.StartTagToken, html.SelfClosingTagToken:
			tokens.start(token.Data, token.Attr)
			inRaw = slices.Contains(rawNames, token.Data)
			if !inRaw {
				z.NextIsNotRawText()
			}
		}
	}
	return tokens
}

func expectSameTokens(t *testing.T, src string) {
	t.Helper()
	// Line ends and NUL are the walker's business, not the scanner's.
	src = strings.NewReplacer("\r", "", "\x00", "").Replace(strings.ToValidUTF8(src, "?"))
	if ours, theirs := ourTokens(src), xNetTokens(src); !slices.Equal(ours, theirs) {
		t.Fatalf("%q:\n got %q\nwant %q", src, ours, theirs)
	}
}

var fragments = []string{
	"<", ">", "</", "/>", "/", "=", `"`, "'", " ", "\n", "<a", "<P ", "</a", "<b>", "href", "CLASS=", "x", "é", "1",
	"<!--", "-->", "--!>", "-", "<!", "<?", "<!doctype html>", "<![CDATA[", "]]>",
	"<script>", "</script>", "<script ", "</SCRIPT", "<style>", "</style>", "<title>", "</title >", "<textarea>",
	"&", "&amp;", "&amp", "&copy", "&notit;", "&#", "&#x41;", "&#150;", "&#0;", "&nbsp;", ";",
}

func TestAgreesWithXNetHTML(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		var src strings.Builder
		for range random.IntN(14) {
			src.WriteString(fragments[random.IntN(len(fragments))])
		}
		expectSameTokens(t, src.String()+" ")
	}
	for _, page := range casePages(t) {
		expectSameTokens(t, page)
	}
}

func FuzzScan(f *testing.F) {
	f.Add(strings.Join(fragments, ""))
	f.Add(`<script><!-- <script> </script> --></script><a href=x/ b = 'c'd>&lt;`)
	f.Fuzz(func(t *testing.T, src string) {
		ourTokens(src) // must not panic, wherever the source ends
		expectSameTokens(t, src+" ")
	})
}

func casePages(t testing.TB) (pages []string) {
	names, _ := filepath.Glob("../../../../../testdata/cases/*.html")
	for _, name := range names {
		if page, err := os.ReadFile(name); err == nil && utf8.Valid(page) {
			pages = append(pages, string(page))
		}
	}
	if len(pages) == 0 {
		t.Fatal("no case pages")
	}
	return pages
}

func BenchmarkScan(b *testing.B) {
	src := strings.Join(casePages(b), "")
	b.Run("scan", func(b *testing.B) {
		b.SetBytes(int64(len(src)))
		var s Scanner
		for b.Loop() {
			s.Reset(src)
			for s.Next() != EOF {
				continue
			}
		}
	})
	b.Run("x-net-html", func(b *testing.B) {
		b.SetBytes(int64(len(src)))
		for b.Loop() {
			z := html.NewTokenizer(strings.NewReader(src))
			for z.Next() != html.ErrorToken {
				continue
			}
		}
	})
}
