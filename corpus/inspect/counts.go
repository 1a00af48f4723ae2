package inspect

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"
)

const (
	maxHosts    = 100_000
	maxNames    = 1000 // of anything else that is counted
	maxNameSize = 253  // in bytes: the longest host name
	otherNames  = "(other)"
)

// count adds one to name. Once there are more than limit names, it folds the rarer
// half into otherNames, so the total stays right and frequent names keep their place.
func count(counts map[string]int, name string, limit int) {
	counts[clip(name, maxNameSize)]++
	if len(counts) <= limit {
		return
	}
	for _, rare := range byCount(counts)[limit/2:] {
		n := counts[rare]
		delete(counts, rare)
		counts[otherNames] += n
	}
}

// byCount returns the names, the most frequent first.
func byCount(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
}

func sum[K comparable](counts map[K]int) (total int) {
	for _, n := range counts {
		total += n
	}
	return total
}

// lengths counts documents by their words: exactly up to 65,535, and to 16 bits above that.
type lengths map[int]int

func (l lengths) add(words int) {
	const exactBits = 16
	droppedBits := max(0, bits.Len(uint(words))-exactBits)
	l[words>>droppedBits<<droppedBits]++
}

// percentile returns the least length that the given share of documents does not exceed.
func (l lengths) percentile(percent int) int {
	left := (sum(l)*percent + 99) / 100 // rounded up
	for _, words := range slices.Sorted(maps.Keys(l)) {
		left -= l[words]
		if left <= 0 {
			return words
		}
	}
	return 0
}
