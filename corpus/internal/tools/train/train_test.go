package main

import (
	"io"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"textmill/corpus/internal/read/html"
	"textmill/corpus/internal/read/html/model"
)

func TestCounts(t *testing.T) {
	snippets := page{With: []string{"a b", "x"}, Without: []string{"c.", "y"}}
	for _, c := range []struct {
		name      string
		got, want counts
	}{
		{"words", countWords(page{Text: "The oar, the OAR"}, "oar the the the"), counts{right: 3, got: 4, want: 4}},
		{"shingles", countShingles(page{Text: "a b c d e"}, "b c d e f g"), counts{right: 1, got: 3, want: 2}},
		{"a short shingle", countShingles(page{Text: "a b"}, "a, b"), counts{right: 1, got: 1, want: 1}},
		{"no shingle", countShingles(page{Text: "a b"}, "..."), counts{want: 1}},
		{"snippets", countSnippets(snippets, "a-b c"), counts{right: 1, got: 2, want: 2}},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %+v, want %+v", c.name, c.got, c.want)
		}
	}
}

func TestAverages(t *testing.T) {
	pages := []counts{{right: 1, got: 1, want: 1}, {right: 1, got: 1, want: 3}, {}}
	for _, c := range []struct {
		name      string
		got, want float64
	}{
		{"meanF1", meanF1(pages), 2.5 / 3},
		{"f1OfSums", f1OfSums(pages), 4.0 / 6},
		{"f1OfMeans", f1OfMeans(pages), 0.8},
	} {
		if math.Abs(c.got-c.want) > 1e-9 {
			t.Errorf("%s = %v, want %v", c.name, c.got, c.want)
		}
	}
}

// articleBlocks are a teaser, a menu, an article of three blocks, and a button.
func articleBlocks() []string {
	return []string{"The tide turns at six", "Menu", "Tides", "Gulls wait on the pier.", "The tide turns at six today.", "Share"}
}

func TestLabelByTextGivesATeaserNoCredit(t *testing.T) {
	p := page{Text: "Tides\nGulls wait on the pier.\nThe tide turns at six today."}
	labels, _ := labelByText(1)(p, articleBlocks())
	if want := []float32{0, 0, 1, 1, 1, 0}; !slices.Equal(labels, want) {
		t.Errorf("labels = %v, want %v", labels, want)
	}
}

func TestLabelBySnippetsSkipsOneThatIsThereTwice(t *testing.T) {
	p := page{With: []string{"on the pier", "tide turns"}, Without: []string{"Share"}}
	labels, weights := labelBySnippets(p, articleBlocks())
	if want := []float32{0, 0, 0, 1, 0, 0}; !slices.Equal(labels, want) {
		t.Errorf("labels = %v, want %v", labels, want)
	}
	if want := []float32{0, 0, 0, snippetWeight, 0, snippetWeight}; !slices.Equal(weights, want) {
		t.Errorf("weights = %v, want %v", weights, want)
	}
}

func TestASiteStaysInOneFold(t *testing.T) {
	for _, url := range []string{"http://blog.example.co.uk/b", "hard::example.co.uk-title.html", "hard::www.example.co.uk.html"} {
		if hashSite(url) != hashSite("https://www.example.co.uk/a") {
			t.Errorf("%s is taken for another site", url)
		}
	}
	if hashSite("https://example.co.uk/") == hashSite("https://other.co.uk/") {
		t.Error("two sites are taken for one")
	}
}

func TestBoostingLearnsAnInteraction(t *testing.T) {
	const rows, features = 1000, 10
	s := &sample{labels: make([]float32, rows), weights: slices.Repeat([]float32{1}, rows)}
	matrix := &s.outline.Matrix
	matrix.Reset(rows)
	random := rand.New(rand.NewPCG(7, 8))
	for i := range rows {
		for feature := range features {
			matrix.Column(feature)[i] = uint8(random.IntN(model.Bins))
		}
		if matrix.Column(2)[i] >= 20 && matrix.Column(7)[i] < 45 {
			s.labels[i] = 1
		}
	}
	settings := boosting{features: features, trees: 60, rate: 0.3}
	forest := settings.fit([]*sample{s})
	for i, sum := range forest.Predict(matrix, nil) {
		if kept := sum > 0; kept != (s.labels[i] == 1) {
			t.Fatalf("row %d has the label %v and the sum %d", i, s.labels[i], sum)
		}
	}
	if !reflect.DeepEqual(forest, settings.fit([]*sample{s})) {
		t.Error("the same samples gave two forests")
	}
}

func TestAMissedTargetIsAnError(t *testing.T) {
	texts := map[string]string{html.Auto: "a b", html.Fast: "a", html.Readability: "a b"}
	sets := benchmarks()[:1]
	sets[0].samples = []*sample{{page: page{Text: "a b"}, texts: texts}}
	if err := report(io.Discard, sets); err == nil || !strings.HasPrefix(err.Error(), "fast scores 0.6667 on wcxb") {
		t.Errorf("error = %v", err)
	}
	texts[html.Fast] = "a b"
	if err := report(io.Discard, sets); err != nil {
		t.Error(err)
	}
}
