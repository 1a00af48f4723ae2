package main

import (
	"math/bits"
	"slices"

	"textmill/corpus/internal/step/lang/ngram"
)

// A model says how often each n-gram of a language occurs, per symbol of text.
type model map[ngram.Gram]float64

// newModel takes counts of n-grams inside words, and works out those at their
// edges: "ab" starts a word as often as it occurs with no letter before it.
func newModel(counts map[string]int64) model {
	sums := map[ngram.Gram]int64{}
	var total int64
	for text, count := range counts {
		var letters []ngram.Gram
		for _, r := range text {
			letters = append(letters, ngram.Symbol(r))
		}
		if slices.Contains(letters, ngram.Boundary) {
			continue
		}
		if len(letters) == 1 {
			total += count
		}
		for _, left := range edges {
			for _, right := range edges {
				size := len(letters) - left.cut - right.cut
				if size < 1 || size+left.added+right.added > ngram.Order {
					continue
				}
				g := ngram.Gram(left.added) * ngram.Boundary
				for _, symbol := range letters[left.cut:][:size] {
					g = g<<ngram.Bits | symbol
				}
				if right.added == 1 {
					g = g<<ngram.Bits | ngram.Boundary
				}
				sums[g] += left.sign * right.sign * count
			}
		}
	}
	var words int64
	for g, count := range sums {
		if g>>ngram.Bits == ngram.Boundary {
			words += count
		}
	}
	sums[ngram.Boundary] = words
	m := model{}
	for g, count := range sums {
		if share := float64(count) / float64(total+words); share > rarest {
			m[g] = share
		}
	}
	return m
}

// edges are the ways in which a count bears on one side of an n-gram: as it
// is, in favour of a boundary beside it, and against one in place of its outer letter.
var edges = [...]struct {
	cut, added int
	sign       int64
}{{0, 0, 1}, {0, 1, 1}, {1, 1, -1}}

const (
	rarest = 1e-7 // Rarer n-grams are dropped, so that a larger source corpus gives no advantage.
	doubt  = 1e-5 // A context this frequent counts as much as the shorter one.
	blend  = 0.1  // The least weight of the shorter context.
)

// probability returns the chance of g's last symbol after the ones before it.
func (m model) probability(g ngram.Gram) float64 {
	size := (bits.Len64(uint64(g)) + ngram.Bits - 1) / ngram.Bits
	if size == 1 {
		return m[g] + rarest
	}
	shorter := m.probability(g.Last(size - 1))
	return blend*shorter + (1-blend)*min(1, (m[g]+doubt*shorter)/(m[g>>ngram.Bits]+doubt))
}
