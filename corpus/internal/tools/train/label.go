package main

import (
	"cmp"
	"slices"
	"strings"
)

const (
	minRun          = 3  // the fewest words in a row that count as a match
	minFoundPercent = 40 // a reference with less of it on the page says little about the page
)

// A span is part of a slice.
type span struct{ from, to int }

func (s span) size() int { return s.to - s.from }

// An alignment pairs the words of a page with those of its reference text, each at most once.
type alignment struct {
	page, reference []string
	blocks          []span // of page
	matched         []bool // for each word of page
	used            []bool // for each word of reference
}

// labelByText labels each block with the share of its words that align with the reference text. A block
// weighs what it can do to the page's score, and a whole page about as much as importance.
func labelByText(importance float32) func(page, []string) (labels, weights []float32) {
	return func(p page, blocks []string) (labels, weights []float32) {
		a := align(blocks, p.Text)
		found := countTrue(a.matched)
		if found == 0 || 100*found < minFoundPercent*len(a.reference) {
			return nil, nil
		}
		// The constants keep a short reference, or one long block, from outweighing the others.
		wordWeight := importance / (float32(len(a.reference)) + 0.05*float32(len(a.page)) + 20)
		for i, block := range a.blocks {
			label := float32(countTrue(a.matched[block.from:block.to])) / float32(max(block.size(), 1))
			if block.size() == 0 && i > 0 {
				label = labels[i-1]
			}
			labels = append(labels, label)
			weights = append(weights, min(float32(block.size()+2)*wordWeight, importance/4))
		}
		return labels, weights
	}
}

func align(blocks []string, reference string) *alignment {
	a := &alignment{reference: plainWords(reference)}
	for _, block := range blocks {
		from := len(a.page)
		a.page = append(a.page, plainWords(block)...)
		a.blocks = append(a.blocks, span{from, len(a.page)})
	}
	a.matched = make([]bool, len(a.page))
	a.used = make([]bool, len(a.reference))
	// The longest runs go first, so a teaser that repeats a sentence of the article gets no credit.
	for _, run := range a.commonRuns() {
		for k := range run.size {
			if !a.matched[run.inPage+k] && !a.used[run.inReference+k] {
				a.matched[run.inPage+k] = true
				a.used[run.inReference+k] = true
			}
		}
	}
	a.matchShortBlocks(reference)
	return a
}

type commonRun struct{ inPage, inReference, size int }

// commonRuns returns the runs of words that page and reference share, the longest first.
func (a *alignment) commonRuns() (runs []commonRun) {
	starts := map[[minRun]string][]int{}
	for j := 0; j+minRun <= len(a.reference); j++ {
		key := [minRun]string(a.reference[j:])
		starts[key] = append(starts[key], j)
	}
	for i := 0; i+minRun <= len(a.page); i++ {
		for _, j := range starts[[minRun]string(a.page[i:])] {
			if i > 0 && j > 0 && a.page[i-1] == a.reference[j-1] {
				continue // inside a run that starts earlier
			}
			size := minRun
			for i+size < len(a.page) && j+size < len(a.reference) && a.page[i+size] == a.reference[j+size] {
				size++
			}
			runs = append(runs, commonRun{i, j, size})
		}
	}
	slices.SortStableFunc(runs, func(x, y commonRun) int { return cmp.Compare(y.size, x.size) })
	return runs
}

// matchShortBlocks pairs the blocks that are too short for a run with unused lines or cells
// of the reference. A block must be near matched text, and the nearest go first.
func (a *alignment) matchShortBlocks(reference string) {
	unused := map[string]int{}
	at := 0
	for cell := range strings.FieldsFuncSeq(reference, func(r rune) bool { return strings.ContainsRune("\n\t|:", r) }) {
		cellWords := plainWords(cell)
		if !slices.Contains(a.used[at:at+len(cellWords)], true) {
			unused[strings.Join(cellWords, " ")]++
		}
		at += len(cellWords)
	}
	for _, distance := range []int{1, 5, 25} {
		for _, block := range a.blocks {
			if block.size() == 0 || block.size() >= minRun || a.matched[block.from] {
				continue
			}
			text := strings.Join(a.page[block.from:block.to], " ")
			near := a.matched[max(block.from-distance, 0):min(block.to+distance, len(a.page))]
			if unused[text] > 0 && slices.Contains(near, true) {
				unused[text]--
				a.matched[block.from] = true
				a.matched[block.to-1] = true // it has two words at most
			}
		}
	}
}

// discountOmissions lessens the weight of unmatched blocks of a kind that is main text elsewhere on
// the page. The references of long manuals are abridged, and the model must not learn to abridge.
func (s *sample) discountOmissions() {
	const mostlyMatched, proseSize = 0.8, 40
	blocks := s.outline.Blocks
	mainKinds := map[int32]bool{}
	for i, label := range s.labels {
		if label > mostlyMatched && blocks[i].Size() > proseSize {
			mainKinds[blocks[i].Kind()] = true
		}
	}
	for i, label := range s.labels {
		if label <= mostlyMatched && mainKinds[blocks[i].Kind()] {
			s.weights[i] /= 10
		} else {
			s.weights[i] *= 1.5
		}
	}
}

// plainWords returns the words of text in lower case, without soft hyphens.
func plainWords(text string) []string { return lowerWords(strings.ReplaceAll(text, "\u00ad", "")) }

func countTrue(flags []bool) (n int) {
	for _, flag := range flags {
		if flag {
			n++
		}
	}
	return n
}
