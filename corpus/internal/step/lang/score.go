package lang

import (
	"encoding/binary"
	"slices"
	"strings"

	"textmill/corpus/internal/step/lang/ngram"
)

const (
	codeSize     = len("en ") // in a list of codes
	maxLanguages = len(ngram.Latin)/codeSize + 1

	// One passage counts this much against a language at most, so that quotations
	// and code cannot outvote the rest, nor a mix of two languages elect a third.
	maxPassageCost = 24 * ngram.CostPerNat
	// After minPassages, a language that leads by decisiveLead has won.
	minPassages  = 8
	decisiveLead = 6 * maxPassageCost
	// Prose costs about 2 nats a symbol in its own language.
	gibberishCost = 3.75 * ngram.CostPerNat

	// The languages that fill most of the web get a head start, and English two. That settles texts of a few words.
	widespread = "en en de es fr it nl pl pt ru tr id"
	headStart  = 3 * ngram.CostPerNat
)

// likeliest returns the language of script s in which the passages cost least, or "" if they are gibberish in all.
func likeliest(passages []string, s script) string {
	codes, data := s.languages()
	table := ngram.Open(data)
	totals := make([]int, len(codes)/codeSize+1, maxLanguages)
	for code := range strings.SplitSeq(widespread, " ") {
		if i := strings.Index(codes, code); i >= 0 {
			totals[i/codeSize] -= headStart
		}
	}
	var symbols, leastCost int
	costs := make([]int, len(totals), maxLanguages)
	rows := make([]string, 0, 2*passageBytes)
	for i, passage := range passages {
		// Find all rows before reading any, so that their cache misses overlap.
		rows = appendRows(rows[:0], passage, s, &table)
		sumRows(costs, rows)
		least := slices.Min(costs)
		for language, cost := range costs {
			totals[language] += min(cost-least, maxPassageCost)
		}
		symbols += len(rows)
		leastCost += least
		if i+1 >= minPassages && isDecided(totals) {
			break
		}
	}
	if symbols == 0 || leastCost > symbols*gibberishCost {
		return ""
	}
	winner := slices.Index(totals, slices.Min(totals))
	return codes[winner*codeSize:][:codeSize-1]
}

// isDecided reports whether one language leads all others by decisiveLead.
func isDecided(totals []int) bool {
	least := slices.Min(totals)
	contenders := 0
	for _, total := range totals {
		if total-least < decisiveLead {
			contenders++
		}
	}
	return contenders == 1
}

// appendRows appends a row for each letter of script s in the passage, and for each
// end of a word: that of the longest n-gram in the table that ends there.
func appendRows(rows []string, passage string, s script, table *ngram.Table) []string {
	gram := ngram.Gram(ngram.Boundary)
	matched := 1 // symbols at the end of gram
	next := func(symbol ngram.Gram) {
		gram = gram.Append(symbol)
		// The table holds the start of each of its n-grams, so a match grows by one symbol at most.
		for matched = min(matched+1, ngram.Order); matched > 0; matched-- {
			if row := table.Row(gram.Last(matched)); row != "" {
				rows = append(rows, row)
				break
			}
		}
	}
	inWord := false
	for _, r := range passage {
		if symbol := ngram.Symbol(r); symbol != ngram.Boundary && scriptOf(r) == s {
			next(symbol)
			inWord = true
		} else if inWord {
			next(ngram.Boundary)
			matched = 1
			inWord = false
		}
	}
	if inWord {
		next(ngram.Boundary)
	}
	return rows
}

// sumRows sets each language's cost to the sum of its column in rows. It adds eight
// columns at a time, as 16-bit sums within two words. A passage is too short to overflow them.
func sumRows(costs []int, rows []string) {
	const everyOtherByte = 0x00FF00FF00FF00FF
	for first := 0; first < len(costs); first += 8 {
		var even, odd uint64
		for _, row := range rows {
			columns := binary.LittleEndian.Uint64([]byte(row[first : first+8]))
			even += columns & everyOtherByte
			odd += (columns >> 8) & everyOtherByte
		}
		sums := [2]uint64{even, odd}
		for i := range min(8, len(costs)-first) {
			costs[first+i] = int(uint16(sums[i%2] >> (i / 2 * 16)))
		}
	}
}
