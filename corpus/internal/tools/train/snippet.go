package main

import (
	"sort"
	"strings"

	"textmill/corpus/internal/read/html/model"
)

const snippetWeight = 0.25 // shared among the blocks that hold a snippet

// labelBySnippets labels only the blocks that hold a snippet which must, or must not, be kept.
func labelBySnippets(p page, blocks []string) (labels, weights []float32) {
	var text strings.Builder
	ends := make([]int, len(blocks))
	for i, block := range blocks {
		text.WriteString(alphanumerics(block))
		ends[i] = text.Len()
	}
	labels = make([]float32, len(blocks))
	weights = make([]float32, len(blocks))
	for _, snippet := range p.Without {
		places := findBlocks(text.String(), ends, alphanumerics(snippet))
		for _, place := range places {
			for i := place.from; i < place.to; i++ {
				weights[i] += snippetWeight / float32(len(places)*place.size())
			}
		}
	}
	for _, snippet := range p.With {
		// Where a snippet is there twice, there is no telling which copy is meant.
		if places := findBlocks(text.String(), ends, alphanumerics(snippet)); len(places) == 1 {
			for i := places[0].from; i < places[0].to; i++ {
				labels[i] = 1
				weights[i] = snippetWeight / float32(places[0].size())
			}
		}
	}
	return labels, weights
}

// findBlocks returns the blocks that hold each copy of snippet, given where in text each block ends.
func findBlocks(text string, ends []int, snippet string) (places []span) {
	for at := 0; snippet != ""; at += len(snippet) {
		skipped := strings.Index(text[at:], snippet)
		if skipped < 0 {
			break
		}
		at += skipped
		places = append(places, span{sort.SearchInts(ends, at+1), sort.SearchInts(ends, at+len(snippet)) + 1})
	}
	return places
}

// spreadLabels extends the few labels that snippets give. Between the first and the last kept block, those
// of a kept kind are main text. Outside, menus, footers and the neighbours of unwanted blocks are not.
func (s *sample) spreadLabels() {
	o := &s.outline
	kept := span{len(o.Blocks), 0}
	keptKinds := map[int32]bool{}
	for i, label := range s.labels {
		if label == 1 {
			kept = span{min(kept.from, i), i + 1}
			keptKinds[o.Blocks[i].Kind()] = true
		}
	}
	nearUnwanted := s.nearUnwanted(kept)
	for i := range o.Blocks {
		inside := kept.from <= i && i < kept.to
		keptKind := keptKinds[o.Blocks[i].Kind()]
		looksUnwanted := nearUnwanted[i] || o.Hints(i)&(model.Navigation|model.Footer|model.Aside) != 0
		isMain := inside && keptKind
		isBoilerplate := !inside && !keptKind && looksUnwanted
		if s.weights[i] == 0 && (isMain || isBoilerplate) {
			// Such a guess weighs by its length, and at most a quarter of a snippet.
			s.weights[i] = snippetWeight * min(float32(o.Blocks[i].Size()+10)/1500, 0.25)
			if isMain {
				s.labels[i] = 1
			}
		}
	}
}

// nearUnwanted marks the blocks that share a small element, outside the kept ones, with an unwanted snippet.
func (s *sample) nearUnwanted(kept span) []bool {
	const maxBlocks = 12
	near := make([]bool, len(s.labels))
	for i, label := range s.labels {
		box := s.outline.Box(i, maxBlocks)
		unwanted := label == 0 && s.weights[i] > 0
		outside := int(box.To) <= kept.from || int(box.From) >= kept.to
		if unwanted && outside {
			for j := box.From; j < box.To; j++ {
				near[j] = true
			}
		}
	}
	return near
}
