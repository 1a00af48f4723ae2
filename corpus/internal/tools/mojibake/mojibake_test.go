// Package mojibake measures how much mojibake the default profile repairs.
// It stands apart from package clean, whose tests cannot import the sentences.
package mojibake

import (
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"textmill/clean"
	"textmill/corpus/internal/step/lang"
	"textmill/corpus/internal/step/lang/lingua"
)

// misread returns text as a browser shows it that takes it for Windows-1252.
func misread(text string) string {
	var out strings.Builder
	for _, b := range []byte(text) {
		r := charmap.Windows1252.DecodeByte(b)
		if r == utf8.RuneError {
			r = rune(b) // Browsers fill the five gaps of the code page with control characters.
		}
		out.WriteRune(r)
	}
	return out.String()
}

// BenchmarkMojibake reports the share of sentences that are cleaned to the same text whether or not they were misread.
// It downloads lingua-go's test sentences, and leaves out those in plain ASCII.
func BenchmarkMojibake(b *testing.B) {
	source, err := lingua.Download()
	if err != nil {
		b.Fatal(err)
	}
	var tried, repaired float64
	for _, language := range lang.Codes() {
		sentences, err := source.Sentences(language)
		if err != nil {
			b.Fatal(err)
		}
		for _, sentence := range sentences {
			garbled := misread(sentence)
			if garbled == sentence {
				continue
			}
			tried++
			if clean.Default.Text(garbled) == clean.Default.Text(sentence) {
				repaired++
			}
		}
	}
	b.ReportMetric(tried, "sentences")
	b.ReportMetric(100*repaired/tried, "%repaired")
}
