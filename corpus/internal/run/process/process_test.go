package process

import (
	"math"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"textmill/corpus/internal/read/html"
	"textmill/corpus/internal/step/judge"
)

func TestSplitsGetTheirShares(t *testing.T) {
	splits, counts := Splits{"test": 0.1, "validation": 0.3}, map[string]float64{}
	for n := range 20_000 {
		counts[splits.Of(strconv.Itoa(n))] += 1.0 / 20_000
	}
	for name, want := range map[string]float64{"test": 0.1, "validation": 0.3, Train: 0.6} {
		if math.Abs(counts[name]-want) > 0.01 {
			t.Errorf("%s has %.3f of the documents, want %.1f", name, counts[name], want)
		}
	}
}

// BenchmarkProcess does what a worker does, to the pages in the folder $PAGES. It is what to profile.
func BenchmarkProcess(b *testing.B) {
	pages, _ := filepath.Glob(filepath.Join(os.Getenv("PAGES"), "*.html*"))
	if len(pages) == 0 {
		b.Skip("PAGES names no folder of pages")
	}
	training := judge.Options{Filters: []string{"gopher", "fineweb"}, Dedup: judge.Near, Redact: true}
	for _, extractor := range []string{"fast", "auto"} {
		b.Run(extractor, func(b *testing.B) {
			p := New(Options{Extract: html.Options{Extractor: extractor}, Judge: training, MaxSize: 16 << 20})
			for n := 0; b.Loop(); n++ {
				p.Process(Job{Path: pages[n%len(pages)]})
			}
		})
	}
}
