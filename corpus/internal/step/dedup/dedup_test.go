package dedup

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"textmill/corpus/internal/doc/segment"
)

func near(text string) Signature { return new(Sketcher).Near(text, new(segment.Words)) }

func match(a, b Signature) bool {
	return slices.ContainsFunc(a, func(key uint64) bool { return slices.Contains(b, key) })
}

// Journals hold signatures. If this test fails, a resumed run no longer finds its duplicates.
func TestSignaturesNeverChange(t *testing.T) {
	const text = "Die Straße führt 12 km ÜBER den Paß — ДОРОГА длинная. 山の道は長い。ถนนสายนี้ยาวมาก"
	got := fmt.Sprintf("%x %x", Exact(text), near(text))
	const want = "[b01abce937a54567] [300c45c76e84e36f 7c628d82e4beba75 60d93fa0564d3f3a 1577b509ee428a4b " +
		"5b1ae0698e5dd3ad d6e6f3e7130e6c50 9e0b006761c0615a 65af468d445b8f7a f340fcbaf82ca300 cd509b8abe94263 " +
		"a39c4358e8d87b58 6b6444cc0bf8c0ff 723cd3da5ab04518 26ed1b176bd7cd12]"
	if got != want {
		t.Errorf("got %s", got)
	}
}

func TestNearIgnoresCasePunctuationAndSpacing(t *testing.T) {
	a := "Ça va, Łukasz? It's ПРОСТО a well-known Ωμέγα test."
	b := "ça va  łukasz\n\nIt’s просто a «wellknown» ωμέγα — TEST"
	if !slices.Equal(near(a), near(b)) || match(Exact(a), Exact(b)) {
		t.Error("want the same near signature, and different exact ones")
	}
}

func TestShortTextsMatchOnlyThemselves(t *testing.T) {
	texts := []string{
		"", "!!!", "???", "one", "two", "one two", "two one", "in 2023 it rose by 4", "in 2024 it rose by 7", strings.Repeat("la ", 50_000),
	}
	for i, a := range texts {
		for j, b := range texts {
			if match(near(a), near(b)) != (i == j) {
				t.Errorf("%.20q and %.20q: match is %v", a, b, i != j)
			}
		}
	}
}

// randomWords follows Zipf's law, so that unrelated texts share their commonest words.
func randomWords(r *rand.Rand, n int, spell func(rank uint64) string) []string {
	zipf := rand.NewZipf(r, 1.1, 2, 20_000)
	words := make([]string, n)
	for i := range words {
		words[i] = spell(zipf.Uint64())
	}
	return words
}

// spaced, chinese and thai spell the word of a rank in a made-up vocabulary.
func spaced(rank uint64) string { return "w" + strconv.FormatUint(rank, 36) + " " }

func chinese(rank uint64) string {
	first := rune(0x4E00 + rank%3000)
	if rank < 20 { // The commonest words have one character.
		return string(first)
	}
	return string([]rune{first, rune(0x4E00 + rank*7%2999)})
}

func thai(rank uint64) string {
	return string([]rune{rune(0xE01 + rank%46), rune(0xE30 + rank%9), rune(0xE01 + rank/46%46), rune(0xE01 + rank*5%43)})
}

// matchRate returns the share of pairs found, whose 5-grams of words have the given Jaccard similarity.
func matchRate(pairs, length int, similarity float64, spell func(uint64) string) float64 {
	r := rand.New(rand.NewPCG(1, 2))
	changed := int(float64(length-shingleWords+1)*(1-similarity)/(1+similarity) + 1e-9) // shingles
	found := 0
	for range pairs {
		a := randomWords(r, length, spell)
		b := slices.Clone(a)
		// A word in the middle is in five shingles; the rest are changed at the end.
		for i := range changed / shingleWords {
			b[shingleWords+i*(length-2*shingleWords)/(changed/shingleWords)] = spell(20_000 + r.Uint64N(1000))
		}
		for i := range changed % shingleWords {
			b[length-1-i] = spell(20_000 + r.Uint64N(1000))
		}
		if match(near(strings.Join(a, "")), near(strings.Join(b, ""))) {
			found++
		}
	}
	return float64(found) / float64(pairs)
}

func TestNearFindsSimilarPairs(t *testing.T) {
	for _, c := range []struct {
		script string
		spell  func(uint64) string
		words  int
		recall float64
	}{
		{"spaced", spaced, 400, 0.99}, {"Chinese", chinese, 400, 0.99}, {"Thai", thai, 400, 0.99}, {"spaced", spaced, 42, 0.99},
		// In so short a text it matters that pieces are not quite words.
		{"Chinese", chinese, 42, 0.97}, {"Thai", thai, 42, 0.97},
	} {
		if rate := matchRate(500, c.words, 0.9, c.spell); rate < c.recall {
			t.Errorf("%s, %d words: %.3f of pairs at 0.9 match", c.script, c.words, rate)
		}
		if rate := matchRate(500, c.words, 0.3, c.spell); rate > 0.02 {
			t.Errorf("%s, %d words: %.3f of pairs at 0.3 match", c.script, c.words, rate)
		}
	}
}

func TestUnrelatedTextsStay(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	index := NewIndex()
	scripts := []func(uint64) string{spaced, chinese, thai}
	for i := range 6000 {
		text := strings.Join(randomWords(r, 10+r.IntN(200), scripts[i%len(scripts)]), "")
		if kept, duplicate := index.Add(strconv.Itoa(i), near(text)); duplicate {
			t.Errorf("text %d matches text %s", i, kept)
		}
	}
}

func TestIndexAgreesWithASearchOfAllDocuments(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		signatures := rapid.SliceOfN(rapid.SliceOfN(rapid.Uint64Range(0, 60), 0, 3), 1, 80).Draw(t, "signatures")
		index := NewIndex()
		var keptIDs []string
		for i, s := range signatures {
			id := strings.Repeat("é", i*3) // from empty to one whose length takes two bytes
			earliest := slices.IndexFunc(signatures[:i], func(other []uint64) bool { return match(s, other) })
			wantDuplicate := earliest >= 0
			want := id
			if wantDuplicate {
				want = keptIDs[earliest]
			}
			keptIDs = append(keptIDs, want)
			if got, duplicate := index.Find(s); duplicate != wantDuplicate || (duplicate && got != want) {
				t.Fatalf("document %d: found %q, %v; want %q", i, got, duplicate, want)
			}
			if got, duplicate := index.Add(id, s); got != want || duplicate != wantDuplicate {
				t.Fatalf("document %d: got %q, %v; want %q", i, got, duplicate, want)
			}
		}
	})
}

func randomSignature(seed int) Signature {
	s := make(Signature, bands)
	for band := range s {
		s[band] = mix(uint64(seed*bands + band))
	}
	return s
}

func TestIndexLosesNothingAsItGrows(t *testing.T) {
	const count = 40_000 // enough to leave the heap
	index := NewIndex()
	for i := range count {
		index.Add(strconv.Itoa(i), randomSignature(i))
	}
	for i := range count {
		if kept, duplicate := index.Add("copy", randomSignature(i)[i%bands:][:1]); !duplicate || kept != strconv.Itoa(i) {
			t.Fatalf("document %d: got %q, %v", i, kept, duplicate)
		}
	}
}

// BenchmarkRecall reports the share of pairs that match at each similarity.
func BenchmarkRecall(b *testing.B) {
	for _, similarity := range []float64{0.3, 0.5, 0.7, 0.8, 0.9} {
		b.Run(fmt.Sprint(similarity), func(b *testing.B) {
			for b.Loop() {
				b.ReportMetric(100*matchRate(5000, 400, similarity, spaced), "%spaced")
				b.ReportMetric(100*matchRate(5000, 400, similarity, chinese), "%chinese")
				b.ReportMetric(100*matchRate(5000, 400, similarity, thai), "%thai")
			}
		})
	}
}

// BenchmarkMillion signs and indexes a million unrelated texts. Run it alone for the peak of memory.
func BenchmarkMillion(b *testing.B) {
	for b.Loop() {
		r := rand.New(rand.NewPCG(5, 6))
		index := NewIndex()
		dropped := 0
		var sketcher Sketcher
		var words segment.Words
		for i := range 1_000_000 {
			text := strings.Join(randomWords(r, 60, spaced), "")
			if _, duplicate := index.Add(fmt.Sprintf("%024x", i), sketcher.Near(text, &words)); duplicate {
				dropped++
			}
		}
		b.ReportMetric(float64(dropped), "dropped")
	}
	if status, err := os.ReadFile("/proc/self/status"); err == nil {
		_, peak, _ := strings.Cut(string(status), "VmHWM:")
		kibibytes, _ := strconv.ParseFloat(strings.Fields(peak)[0], 64)
		b.ReportMetric(kibibytes*1024/1e6, "peak-MB")
	}
}
