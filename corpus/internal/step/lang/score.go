package lang

import (
	"slices"
	"strings"

	"textmill/corpus/internal/step/lang/ngram"
)

const (
	codeSize     = len("en ")
	maxLanguages = (len(ngram.Latin)/codeSize + 8) &^ 7

	// One passage counts this much against a language at most, so that quotations
	// and code cannot outvote the rest, nor a mix of two languages elect a third.
	maxPassageCost = 24 * ngram.PerNat
	// After minPassages, a language that leads by decisiveLead has won.
	minPassages  = 8
	decisiveLead = 6 * maxPassageCost
	// Prose costs about 2 nats a symbol in its own language.
	gibberishCost = 3.75 * ngram.PerNat

	// A head start for the languages that fill most of the web, and two for English, settles texts of a few words.
	widespread = "en en de es fr it nl pl pt ru tr id"
	headStart  = 3 * ngram.PerNat
)

// likeliest returns the language of script s in which the passages cost least.
func likeliest(passages []string, s script) string {
	codes, data := s.languages()
	table := ngram.Open(data)
	totals := make([]int, len(codes)/codeSize+1, maxLanguages)
	for code := range strings.SplitSeq(widespread, " ") {
		if i := strings.Index(codes, code); i >= 0 {
			totals[i/codeSize] -= headStart
		}
	}
	winner, symbols, leastCost := 0, 0, 0
	for i, passage := range passages {
		var room [maxLanguages]int
		costs := room[:len(totals)]
		symbols += score(passage, s, &table, costs)
		least := slices.Min(costs)
		leastCost += least
		for language, cost := range costs {
			totals[language] += min(cost-least, maxPassageCost)
		}
		var lead int
		if winner, lead = leader(totals); i+1 >= minPassages && lead >= decisiveLead {
			break
		}
	}
	if symbols == 0 || leastCost > symbols*gibberishCost {
		return ""
	}
	return codes[winner*codeSize:][:codeSize-1]
}

// leader returns the place of the least total, and its distance from the next.
func leader(totals []int) (winner, lead int) {
	lead = decisiveLead
	winner = slices.Index(totals, slices.Min(totals))
	for i, total := range totals {
		if i != winner {
			lead = min(lead, total-totals[winner])
		}
	}
	return winner, lead
}

// score sets the cost of a passage in each language, and returns the number of symbols scored.
func score(passage string, s script, table *ngram.Table, costs []int) int {
	// Find all rows before reading any, so that their cache misses overlap.
	rows := make([]string, 0, 2*passageBytes)
	gram, size := ngram.Gram(ngram.Boundary), 1
	next := func(symbol ngram.Gram) {
		gram, size = gram<<ngram.Bits|symbol, min(size+1, ngram.Order)
		// The table holds the start of each of its n-grams, so a match grows by one symbol at most.
		for ; size > 0; size-- {
			if row := table.Row(gram.Last(size)); row != "" {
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
			size, inWord = 1, false
		}
	}
	if inWord {
		next(ngram.Boundary)
	}
	// Add eight languages at a time, in 16-bit lanes, which a passage is too short to fill.
	const lanes = 0x00FF00FF00FF00FF
	for first := 0; first < len(costs); first += 8 {
		var even, odd uint64
		for _, row := range rows {
			eight := load64(row[first:])
			even += eight & lanes
			odd += eight >> 8 & lanes
		}
		for i := first; i < min(first+8, len(costs)); i++ {
			costs[i] = int(even & 0xFFFF)
			even, odd = odd, even>>16
		}
	}
	return len(rows)
}

func load64(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}
