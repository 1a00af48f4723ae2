package main

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"textmill/corpus/internal/read/html/model"
)

// labelByText labels blocks by lining the page's words up with the reference text's. A block
// weighs what it can do to the page's score, and a whole page about as much as importance.
func labelByText(importance float32) func(truth, []string) (labels, weights []float32) {
	return func(t truth, blocks []string) (labels, weights []float32) {
		var page []string
		starts := make([]int, 0, len(blocks)+1)
		for _, block := range blocks {
			starts, page = append(starts, len(page)), append(page, plainWords(block)...)
		}
		starts = append(starts, len(page))
		reference := plainWords(t.Text)
		matched, used := align(page, reference)
		matchLines(page, starts, matched, t.Text, used)

		// If most of the reference is not on the page, it says little about what is.
		found := countTrue(matched)
		if 10*found < 4*len(reference) || found == 0 {
			return nil, nil
		}
		labels, weights = make([]float32, len(blocks)), make([]float32, len(blocks))
		scale := importance / (float32(len(reference)) + 0.05*float32(len(page)) + 20)
		for i := range blocks {
			size := starts[i+1] - starts[i]
			if size == 0 && i > 0 {
				labels[i] = labels[i-1]
			} else {
				labels[i] = float32(countTrue(matched[starts[i]:starts[i+1]])) / float32(max(size, 1))
			}
			weights[i] = min(float32(size+2)*scale, importance/4)
		}
		return labels, weights
	}
}

func plainWords(text string) []string {
	return words(strings.ToLower(strings.ReplaceAll(text, "\u00ad", "")))
}

func countTrue(flags []bool) (n int) {
	for _, f := range flags {
		if f {
			n++
		}
	}
	return n
}

const minRun = 3

// align pairs runs of words in the page with runs in the reference, the longest first,
// and each word once. So a teaser that repeats a sentence of the article gets no credit.
func align(page, reference []string) (matched, used []bool) {
	places := map[[minRun]string][]int{}
	for j := 0; j+minRun <= len(reference); j++ {
		key := [minRun]string(reference[j:])
		places[key] = append(places[key], j)
	}
	type run struct{ i, j, size int }
	var runs []run
	for i := 0; i+minRun <= len(page); i++ {
		for _, j := range places[[minRun]string(page[i:])] {
			if i > 0 && j > 0 && page[i-1] == reference[j-1] {
				continue
			}
			size := minRun
			for i+size < len(page) && j+size < len(reference) && page[i+size] == reference[j+size] {
				size++
			}
			runs = append(runs, run{i, j, size})
		}
	}
	slices.SortStableFunc(runs, func(a, b run) int { return cmp.Compare(b.size, a.size) })
	matched, used = make([]bool, len(page)), make([]bool, len(reference))
	for _, r := range runs {
		for k := range r.size {
			if !matched[r.i+k] && !used[r.j+k] {
				matched[r.i+k], used[r.j+k] = true, true
			}
		}
	}
	return matched, used
}

// matchLines pairs blocks too short for a run with whole lines of the reference that are
// still free, if matched text is near.
func matchLines(page []string, starts []int, matched []bool, reference string, used []bool) {
	free, at := map[string]int{}, 0
	for line := range strings.Lines(reference) {
		for part := range strings.FieldsFuncSeq(line, func(r rune) bool { return r == '|' || r == ':' || r == '\t' }) {
			w := plainWords(part)
			if countTrue(used[at:at+len(w)]) == 0 {
				free[strings.Join(w, " ")]++
			}
			at += len(w)
		}
	}
	for _, reach := range []int{1, 5, 25} {
		for i := range len(starts) - 1 {
			from, to := starts[i], starts[i+1]
			if to == from || to-from >= minRun || matched[from] || countTrue(matched[max(from-reach, 0):min(to+reach, len(page))]) == 0 {
				continue
			}
			if line := strings.Join(page[from:to], " "); free[line] > 0 {
				free[line]--
				matched[from], matched[to-1] = true, true
			}
		}
	}
}

const snippetWeight = 0.25

// labelBySnippets labels only the blocks that hold a snippet which must, or must not, be kept.
func labelBySnippets(t truth, blocks []string) (labels, weights []float32) {
	var page strings.Builder
	ends := make([]int, len(blocks))
	for i, block := range blocks {
		page.WriteString(squeeze(block))
		ends[i] = page.Len()
	}
	// holders returns the blocks of each place where a snippet is.
	holders := func(snippet string) (places [][2]int) {
		snippet = squeeze(snippet)
		for at := 0; snippet != ""; at += len(snippet) {
			next := strings.Index(page.String()[at:], snippet)
			if next < 0 {
				break
			}
			at += next
			places = append(places, [2]int{sort.SearchInts(ends, at+1), sort.SearchInts(ends, at+len(snippet)) + 1})
		}
		return places
	}
	labels, weights = make([]float32, len(blocks)), make([]float32, len(blocks))
	for _, snippet := range t.Without {
		places := holders(snippet)
		for _, place := range places {
			for i := place[0]; i < place[1]; i++ {
				weights[i] += snippetWeight / float32(len(places)*(place[1]-place[0]))
			}
		}
	}
	for _, snippet := range t.With {
		// Where a snippet is there twice, there is no telling which copy is meant.
		if places := holders(snippet); len(places) == 1 {
			for i := places[0][0]; i < places[0][1]; i++ {
				labels[i], weights[i] = 1, snippetWeight/float32(places[0][1]-places[0][0])
			}
		}
	}
	return labels, weights
}

// spreadLabels extends the few labels that snippets give: to the blocks of the same kind between
// those that must be kept, to the company of those that must not, and to menus and footers.
func (s *sample) spreadLabels() {
	o := &s.outline
	first, last, kinds := len(o.Blocks), -1, map[int32]bool{}
	for i, label := range s.labels {
		if label == 1 {
			first, last, kinds[o.Blocks[i].Kind()] = min(first, i), i, true
		}
	}
	unwanted := make([]bool, len(o.Blocks))
	for i, weight := range s.weights {
		if box := o.Box(i, 12); weight > 0 && s.labels[i] == 0 && (int(box.To) <= first || int(box.From) > last) {
			for j := box.From; j < box.To; j++ {
				unwanted[j] = true
			}
		}
	}
	for i := range o.Blocks {
		inside, kind := first < i && i < last, o.Blocks[i].Kind()
		switch {
		case s.weights[i] > 0:
			continue
		case inside && kinds[kind]:
			s.labels[i] = 1
		case inside || kinds[kind] || !unwanted[i] && o.Hints(i)&(model.Navigation|model.Footer|model.Aside) == 0:
			continue
		}
		s.weights[i] = snippetWeight * min(float32(o.Blocks[i].Size()+10)/1500, 0.25)
	}
}

// doubtOmissions lessens the weight of unmatched blocks of a kind that is main text elsewhere on
// the page. The references of long manuals are abridged, and the model must not learn to abridge.
func (s *sample) doubtOmissions() {
	o, kinds := &s.outline, map[int32]bool{}
	for i, label := range s.labels {
		if label > 0.8 && o.Blocks[i].Size() > 40 {
			kinds[o.Blocks[i].Kind()] = true
		}
	}
	for i, label := range s.labels {
		if label <= 0.8 && kinds[o.Blocks[i].Kind()] {
			s.weights[i] /= 10
		} else {
			s.weights[i] *= 1.5
		}
	}
}
