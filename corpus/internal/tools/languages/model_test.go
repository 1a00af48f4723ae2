package main

import (
	"math"
	"strings"
	"testing"

	"textmill/corpus/internal/step/lang/ngram"
)

func gram(text string) (g ngram.Gram) {
	for _, r := range text {
		g = g.Append(ngram.Symbol(r))
	}
	return g
}

func modelOf(text string) model {
	counts := map[string]int64{}
	for word := range strings.FieldsSeq(text) {
		for start := range word {
			for end := start + 1; end <= min(len(word), start+ngram.Order); end++ {
				counts[word[start:end]]++
			}
		}
	}
	return newModel(counts)
}

func TestCountsAtWordEdgesAreRecovered(t *testing.T) {
	const text = "the other then bathe the a at "
	m := modelOf(text)
	for g, want := range map[string]float64{"the": 5, " the": 3, "the ": 3, " the ": 2, " a ": 1, " a": 2, "other": 1, " he": 0, " ": 7} {
		if got := m[gram(g)] * float64(len(text)); math.Abs(got-want) > 1e-9 {
			t.Errorf("%q occurs %v times, want %v", g, got, want)
		}
	}
}

func TestTableHoldsEachLanguagesCost(t *testing.T) {
	table := ngram.Open(string(encode([]model{modelOf("ab ab"), modelOf("ac ac")}, 100)))
	if row := table.Row(gram(" ab")); row == "" || row[0] > ngram.CostPerNat || row[1] < 10*ngram.CostPerNat {
		t.Errorf("row of \" ab\" is %.2q", row)
	}
	if row := table.Row(gram("ba")); row != "" {
		t.Error("found an n-gram that was never seen")
	}
}
