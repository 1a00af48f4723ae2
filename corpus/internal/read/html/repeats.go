package html

import (
	"strings"
	"unicode/utf8"

	"textmill/corpus/internal/read/html/model"
)

// Fewer bytes than this can be the same by chance.
const minRepeat = minPassage / 3

// dropRepeats keeps one copy of a passage that the page holds twice, as in a pull quote or a layout for phones.
func (s *selection) dropRepeats() {
	firstKinds := map[string]int32{} // the kind of block that each passage first came in
	for i, kept := range s.keep {
		if !kept || s.isCode(i) || s.has(i, model.Table) {
			continue
		}
		if i > 0 && s.keep[i-1] && s.isTwin(i) {
			s.overrule(i, false, "repeat")
			continue
		}
		if s.size(i) < minPassage {
			continue
		}
		kind := s.outline.Blocks[i].Kind()
		firstKind, seen := firstKinds[s.text(i)]
		if !seen {
			firstKinds[s.text(i)] = kind
			continue
		}
		isRefrain := kind == firstKind && s.text(i) != s.text(i-1)
		s.overrule(i, isRefrain, "repeat")
	}
}

// isTwin reports whether a block is the one before it again, under another class for another size of screen.
func (s *selection) isTwin(block int) bool {
	return s.size(block) >= minRepeat && s.text(block) == s.text(block-1) && s.element(block).Class != s.element(block-1).Class
}

// A pull quote stands within so many blocks of the passage that it is taken from.
const maxPullDistance = 12

// dropPullQuotes drops a quotation that is set in large type and repeats a part of a paragraph.
func (s *selection) dropPullQuotes() {
	for i, kept := range s.keep {
		if !kept || !s.isPullQuote(i) {
			continue
		}
		quote := strings.Trim(s.text(i), `"'“”„‘’«».,… `)
		if len(quote) < minRepeat {
			continue
		}
		_, first := utf8.DecodeRuneInString(quote) // which may have been made a capital
		for j := max(0, i-maxPullDistance); j < min(len(s.keep), i+maxPullDistance); j++ {
			if j != i && s.keep[j] && strings.Contains(s.text(j), quote[first:]) {
				s.overrule(i, false, "repeat")
			}
		}
	}
}

func (s *selection) isPullQuote(block int) bool {
	const (
		levels       = 3
		maxClassSize = 300
	)
	for node := range ancestors(s.page, s.page.Blocks[block].Node, levels) {
		class := s.page.Class(node)
		if len(class) < maxClassSize && strings.Contains(class, "uote") && strings.Contains(strings.ToLower(class), "pull") {
			return true
		}
	}
	return false
}
