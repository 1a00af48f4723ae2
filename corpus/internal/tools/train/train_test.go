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

func TestMetrics(t *testing.T) {
	for _, c := range []struct{ got, want counts }{
		{countWords(truth{Text: "The oar, the OAR"}, "oar the the the"), counts{3, 4, 4}},
		{countShingles(truth{Text: "a b c d e"}, "b c d e f g"), counts{1, 3, 2}},
		{countShingles(truth{Text: "a b"}, "a, b"), counts{1, 1, 1}},
		{countSnippets(truth{With: []string{"a b", "x"}, Without: []string{"c.", "y"}}, "a-b c"), counts{1, 2, 2}},
	} {
		if c.got != c.want {
			t.Errorf("got %v, want %v", c.got, c.want)
		}
	}
	pages := []counts{{1, 1, 1}, {1, 1, 3}, {0, 0, 0}}
	for i, c := range [][2]float64{{meanF1(pages), 2.5 / 3}, {f1OfSums(pages), 4.0 / 6}, {f1OfMeans(pages), 0.8}} {
		if math.Abs(c[0]-c[1]) > 1e-9 {
			t.Errorf("average %d = %v, want %v", i, c[0], c[1])
		}
	}
}

func TestLabels(t *testing.T) {
	blocks := []string{"The tide turns at six", "Menu", "Tides", "Gulls wait on the pier.", "The tide turns at six today.", "Share"}
	labels, _ := labelByText(1)(truth{Text: "Tides\nGulls wait on the pier.\nThe tide turns at six today."}, blocks)
	if want := []float32{0, 0, 1, 1, 1, 0}; !slices.Equal(labels, want) {
		t.Errorf("by text: got %v, want %v", labels, want)
	}
	labels, weights := labelBySnippets(truth{With: []string{"on the pier", "tide turns"}, Without: []string{"Share"}}, blocks)
	if want := []float32{0, 0, 0, snippetWeight, 0, snippetWeight}; labels[3] != 1 || labels[5] != 0 || !slices.Equal(weights, want) {
		t.Errorf("by snippets: got %v with weights %v", labels, weights)
	}
}

func TestASiteStaysInOneFold(t *testing.T) {
	for _, url := range []string{"http://blog.example.co.uk/b", "hard::example.co.uk-title.html", "hard::www.example.co.uk.html"} {
		if hashHost(url) != hashHost("https://www.example.co.uk/a") {
			t.Errorf("%s is taken for another site", url)
		}
	}
	if hashHost("https://example.co.uk/") == hashHost("https://other.co.uk/") {
		t.Error("two sites are taken for one")
	}
}

func TestBoostingLearnsAnInteraction(t *testing.T) {
	const rows, features = 1000, 10
	s, random := new(sample), rand.New(rand.NewPCG(7, 8))
	m := &s.outline.Matrix
	m.Reset(rows)
	for row := range rows {
		for feature := range features {
			m.Column(feature)[row] = uint8(random.IntN(model.Bins))
		}
		s.labels, s.weights = append(s.labels, 0), append(s.weights, 1)
		if m.Column(2)[row] >= 20 && m.Column(7)[row] < 45 {
			s.labels[row] = 1
		}
	}
	r := recipe{features: features, trees: 60, rate: 0.3}
	forest := boost([]*sample{s}, r)
	for row, sum := range forest.Predict(m, nil) {
		if sum > 0 != (s.labels[row] == 1) {
			t.Fatalf("row %d has the label %v and the sum %d", row, s.labels[row], sum)
		}
	}
	if !reflect.DeepEqual(forest, boost([]*sample{s}, r)) {
		t.Error("the same samples gave two forests")
	}
}

func TestAMissedTargetIsAnError(t *testing.T) {
	s := &sample{truth: truth{Text: "a b"}, set: benchmarks()[0], texts: map[string]string{html.Auto: "a b", html.Fast: "a", html.Readability: "a b"}}
	if err := report(io.Discard, []*sample{s}); err == nil || !strings.HasPrefix(err.Error(), "fast scores 0.6667 on wcxb") {
		t.Errorf("error = %v", err)
	}
	s.texts[html.Fast] = "a b"
	if err := report(io.Discard, []*sample{s}); err != nil {
		t.Error(err)
	}
}
