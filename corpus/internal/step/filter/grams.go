package filter

import (
	"math/bits"

	"textmill/corpus/internal/doc/segment"
)

const longestGram = 10

// grams measures repeated runs of words. A run can only be repeated if it is so
// without its last word, which leaves few to look at after the first round.
type grams struct {
	size     int // of the runs measured so far
	runs     []run
	top      [longestGram + 1]int // characters in all occurrences of the commonest run, by size
	repeated [longestGram + 1]int // characters in repeats after the first, without overlap
}

type run struct {
	hash  uint64
	start int
	tally *tally
}

func topGram(size int) func(*text) float64 {
	return func(t *text) float64 { return ratio(t.gramsUpTo(size).top[size], t.words().Chars) }
}

func repeatedGrams(size int) func(*text) float64 {
	return func(t *text) float64 { return ratio(t.gramsUpTo(size).repeated[size], t.words().Chars) }
}

func (t *text) gramsUpTo(size int) *grams {
	g, words := &t.grams, t.words()
	if g.size == 0 {
		g.size = 1
		g.runs = g.runs[:0]
		for start, hash := range words.Hashes {
			g.runs = append(g.runs, run{hash: extend(0, hash), start: start})
		}
	}
	for g.size < size {
		g.lengthen(words, &t.seen)
	}
	return g
}

// lengthen adds a word to each run, keeps those that are still repeated, and measures them as datatrove does.
func (g *grams) lengthen(words *segment.Words, seen *counter) {
	g.size++
	if last := len(g.runs) - 1; last >= 0 && g.runs[last].start+g.size > len(words.Hashes) {
		g.runs = g.runs[:last]
	}
	seen.reset(len(g.runs))
	for i := range g.runs {
		r := &g.runs[i]
		r.hash = extend(r.hash, words.Hashes[r.start+g.size-1])
		r.tally = seen.add(r.hash)
	}
	kept := g.runs[:0]
	var top, repeated int
	var mostOften int32
	free := 0 // the first word after the last repeat that was counted
	for _, r := range g.runs {
		if r.tally.count == 1 {
			continue
		}
		kept = append(kept, r)
		length := words.Length(r.start, g.size)
		if r.tally.count > mostOften {
			mostOften = r.tally.count
			top = int(mostOften) * (length + g.size - 1)
		}
		if r.start >= free {
			if r.tally.met {
				repeated += length
				free = r.start + g.size
			}
			r.tally.met = true
		}
	}
	g.runs = kept
	g.top[g.size] = top
	g.repeated[g.size] = repeated
}

// extend returns the hash of a sequence with one more element.
func extend(hash, element uint64) uint64 { return (hash>>29 ^ hash ^ element) * 0x9E3779B97F4A7C15 }

// A counter counts hashes. It is several times faster than a map, as it need not hash them again.
type counter struct {
	tallies []tally
	shift   int
}

type tally struct {
	hash  uint64
	count int32
	met   bool
}

// reset empties c and makes room for n hashes.
func (c *counter) reset(n int) {
	width := bits.Len(uint(2 * n))
	c.tallies = append(c.tallies[:0], make([]tally, 1<<width)...)
	c.shift = 64 - width
}

func (c *counter) add(hash uint64) *tally {
	for i := int(hash >> c.shift); ; i = (i + 1) & (len(c.tallies) - 1) {
		if t := &c.tallies[i]; t.count == 0 || t.hash == hash {
			t.hash = hash
			t.count++
			return t
		}
	}
}
