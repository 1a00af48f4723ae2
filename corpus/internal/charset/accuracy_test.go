package charset

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/htmlindex"

	"textmill/clean"
	"textmill/corpus/internal/step/lang"
	"textmill/corpus/internal/step/lang/lingua"
)

// sentences returns lingua-go's test sentences in a language. It downloads them.
func sentences(b *testing.B, language string) []string {
	b.Helper()
	source, err := lingua.Download()
	if err != nil {
		b.Fatal(err)
	}
	list, err := source.Sentences(language)
	if err != nil {
		b.Fatal(err)
	}
	return list
}

// BenchmarkLegacyPages reports the share of pages of five sentences that are read right, with a true label and with none.
func BenchmarkLegacyPages(b *testing.B) {
	var pages, labelled, unlabelled float64
	for pair := range strings.FieldsSeq(`de:windows-1252 fr:windows-1252 es:windows-1252 sv:windows-1252 pl:iso-8859-2 pl:windows-1250 cs:windows-1250
		hu:iso-8859-2 ru:windows-1251 ru:koi8-r uk:windows-1251 bg:windows-1251 el:iso-8859-7 tr:windows-1254 he:windows-1255 ar:windows-1256
		lt:windows-1257 th:windows-874 ja:shift_jis ja:euc-jp zh:gbk ko:euc-kr`) {
		language, name, _ := strings.Cut(pair, ":")
		encoding, _ := htmlindex.Get(name)
		for rest := sentences(b, language); len(rest) >= 5; rest = rest[5:] {
			page := "<p>" + strings.Join(rest[:5], " ") + "</p>"
			body, err := encoding.NewEncoder().String(page)
			if err != nil || body == page {
				continue
			}
			pages++
			if text, _ := Decode([]byte(body), "text/html; charset="+name); string(text) == page {
				labelled++
			}
			if text, _ := Decode([]byte(body), ""); string(text) == page {
				unlabelled++
			}
		}
	}
	b.ReportMetric(pages, "pages")
	b.ReportMetric(100*labelled/pages, "%labelled")
	b.ReportMetric(100*unlabelled/pages, "%unlabelled")
}

// BenchmarkMojibake reports the share of sentences beyond ASCII that are cleaned to the same text after being misread as Windows-1252.
func BenchmarkMojibake(b *testing.B) {
	var tried, repaired float64
	for _, language := range lang.Codes() {
		for _, sentence := range sentences(b, language) {
			if misread := string(decode([]byte(sentence), nameWestern)); misread != sentence {
				if tried++; clean.Default.Text(misread) == clean.Default.Text(sentence) {
					repaired++
				}
			}
		}
	}
	b.ReportMetric(tried, "sentences")
	b.ReportMetric(100*repaired/tried, "%repaired")
}
