package main

import (
	"math/bits"
	"slices"

	"textmill/corpus/internal/step/lang/ngram"
)

// A model says how often each n-gram of a language occurs, per symbol of text.
type model map[ngram.Gram]float64

const (
	minModelFrequency = 1e-7 // Rarer n-grams are dropped, so that a larger source corpus gives no advantage.
	smoothing         = 1e-5 // A context this frequent counts as much as the shorter one.
	backoffWeight     = 0.1  // The least weight of the shorter context.
)

// newModel takes counts of n-grams inside words, and works out those at the edges of words.
func newModel(counts map[string]int64) model {
	sums := map[ngram.Gram]int64{}
	var letters, words int64
	for text, count := range counts {
		var symbols []ngram.Gram
		for _, r := range text {
			symbols = append(symbols, ngram.Symbol(r))
		}
		if slices.Contains(symbols, ngram.Boundary) {
			continue
		}
		if len(symbols) == 1 {
			letters += count
		}
		addWithEdges(sums, symbols, count)
	}
	for g, count := range sums {
		if isFirstLetter := g>>ngram.SymbolBits == ngram.Boundary; isFirstLetter {
			words += count
		}
	}
	sums[ngram.Boundary] = words
	m := model{}
	for g, count := range sums {
		if frequency := float64(count) / float64(letters+words); frequency > minModelFrequency {
			m[g] = frequency
		}
	}
	return m
}

// addWithEdges adds an n-gram's count to its own sum, and to those of the n-grams with a boundary that follow from it.
// "ab" starts a word as often as it occurs with no letter before it: so each "ab" adds to " ab", and each "xab" takes from it.
func addWithEdges(sums map[ngram.Gram]int64, symbols []ngram.Gram, count int64) {
	boundary := []ngram.Gram{ngram.Boundary}
	edges := []struct {
		cut   int // letters
		added []ngram.Gram
		sign  int64
	}{{0, nil, 1}, {0, boundary, 1}, {1, boundary, -1}}
	for _, left := range edges {
		for _, right := range edges {
			if len(symbols) <= left.cut+right.cut {
				continue
			}
			variant := slices.Concat(left.added, symbols[left.cut:len(symbols)-right.cut], right.added)
			if len(variant) > ngram.Order {
				continue
			}
			var g ngram.Gram
			for _, symbol := range variant {
				g = g.Append(symbol)
			}
			sums[g] += left.sign * right.sign * count
		}
	}
}

// probability returns the chance of g's last symbol after the ones before it.
func (m model) probability(g ngram.Gram) float64 {
	size := (bits.Len64(uint64(g)) + ngram.SymbolBits - 1) / ngram.SymbolBits
	if size == 1 {
		return m[g] + minModelFrequency
	}
	context := g >> ngram.SymbolBits
	shorter := m.probability(g.Last(size - 1))
	smoothed := min(1, (m[g]+smoothing*shorter)/(m[context]+smoothing))
	return backoffWeight*shorter + (1-backoffWeight)*smoothed
}
