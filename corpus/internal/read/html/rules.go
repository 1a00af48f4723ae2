package html

import (
	"slices"
	"strings"
	"unicode/utf8"

	"textmill/corpus/internal/read/html/model"
	"textmill/corpus/internal/read/html/walk"
)

// A text is long if it has this many paragraphs of one kind.
const minLongText = 100

// completeLongText keeps the rest of the paragraphs of a long text of which most are kept.
// The model doubts the last twentieth of any page, which in a book is whole chapters.
func (s *selection) completeLongText() {
	if len(s.keep) < minLongText {
		return
	}
	s.kinds = append(s.kinds[:0], make([]tally, len(s.keep))...)
	isParagraph := func(i int) bool { return s.size(i) >= minRepeat && !s.isLink(i) }
	for i, kept := range s.keep {
		if kind := &s.kinds[s.outline.Blocks[i].Kind()]; isParagraph(i) {
			if kind.all++; kept {
				kind.kept++
			}
		}
	}
	for i := range s.keep {
		if kind := s.kinds[s.outline.Blocks[i].Kind()]; kind.all >= minLongText && kind.kept > kind.all*3/4 && isParagraph(i) && s.scores[i] > 0 {
			s.overrule(i, true, "part of a long text")
		}
	}
}

type tally struct{ kept, all int }

// completeLists keeps the rest of a list or a data table of which most is kept.
func (s *selection) completeLists() {
	for from, to := 0, 1; from < len(s.keep); from, to = to, to+1 {
		list := s.listOf(from)
		if list == 0 {
			continue
		}
		for to < len(s.keep) && s.listOf(to) == list {
			to++
		}
		var kept, all float32
		for i := from; i < to; i++ {
			if all += s.size(i); s.keep[i] {
				kept += s.size(i)
			}
		}
		for i := from; i < to && kept > all/2; i++ {
			s.overrule(i, s.keep[i] || !s.has(i, model.Control), "part of a kept list")
		}
	}
}

// listOf returns the list or data table of which a block is an item or a cell, or 0.
func (s *selection) listOf(block int) int32 {
	b := &s.page.Blocks[block]
	switch s.tag(block) {
	case walk.Li, walk.Dt, walk.Dd:
		return s.page.Nodes[b.Node].Parent
	case walk.Td, walk.Th:
		if row := s.layout.Row(b); row != 0 {
			return s.page.Nodes[row].Parent
		}
	}
	return 0
}

// fillGaps keeps the listings and paragraphs that stand among kept blocks.
func (s *selection) fillGaps() {
	last := -1
	for next, kept := range s.keep {
		if !kept {
			continue
		}
		for i := last + 1; last >= 0 && i < next; i++ {
			s.overrule(i, s.fillsGap(i, last, next), "among kept blocks")
		}
		last = next
	}
}

// A longer run of dropped blocks is no gap, and a paragraph that scores less is no oversight.
const maxGap, minGapScore = 3, 0.2

func (s *selection) fillsGap(block, before, after int) bool {
	short := after-before-1 <= maxGap
	if s.page.Blocks[block].Code {
		return short || !s.has(block, furniture) && s.scores[block] > minScore
	}
	parent := s.parent(block)
	return short && s.tag(block) == walk.P && s.scores[block] > minGapScore && s.parent(before) == parent && s.parent(after) == parent
}

// Scores that the rules heed.
const possible, sure, certain = 0.1, 0.75, 0.9

// keepHeadings keeps the heading of a kept section, and drops one that ends the text.
func (s *selection) keepHeadings() {
	first, ended := slices.Index(s.keep, true), true
	for i := len(s.keep) - 1; i > first && first >= 0; i-- {
		switch {
		case !s.tag(i).IsHeading():
			ended = ended && !s.keep[i]
		case ended:
			s.overrule(i, s.keep[i] && s.scores[i] > sure, "heading of nothing")
			ended = !s.keep[i]
		case s.keep[i+1] && s.scores[i] > possible && !s.isLink(i):
			s.overrule(i, true, "heading of kept text")
		}
	}
}

// keepHeadline lets a Markdown text open with its title.
func (s *selection) keepHeadline() {
	if i := s.outline.Headline(); s.tag(i) == walk.H1 && !s.isLink(i) && slices.Contains(s.keep[i:], true) {
		s.overrule(i, true, "headline")
	}
}

// settleComments drops the comments under an article, or adds what readers wrote in them.
func (s *selection) settleComments() {
	var story float32
	for i, kept := range s.keep {
		if kept && s.scores[i] > sure && !s.has(i, model.Comments) {
			story += s.size(i)
		}
	}
	for i := range s.keep {
		switch {
		case !s.has(i, model.Comments):
		case s.options.Comments:
			s.overrule(i, s.keep[i] || s.isRemark(i), "comment")
		case story >= minStory && s.outline.IsArticle():
			s.overrule(i, s.keep[i] && s.scores[i] > certain, "comment")
		}
	}
}

// With less text than this before them, comments are the replies in a discussion.
const minStory = 300

// isRemark tells what a reader wrote from the names, dates, buttons and forms around it.
func (s *selection) isRemark(block int) bool {
	return !s.has(block, model.Navigation|model.Footer|model.Control|model.Form|model.Byline|model.Related) &&
		!s.isLink(block) && !s.tag(block).IsHeading() && (s.tag(block) == walk.P || s.page.Blocks[block].Code || s.size(block) >= minRepeat)
}

// Shorter blocks, such as the cells of a table, may repeat.
const minRepeat = 60

// dropRepeats keeps one copy of a passage that the page holds twice, as in a pull quote or a layout for phones.
func (s *selection) dropRepeats() {
	if s.seen == nil || len(s.seen) > 1<<10 {
		s.seen = map[string]int32{}
	}
	clear(s.seen)
	for i, kept := range s.keep {
		if kept && i > 0 && s.keep[i-1] && s.isTwin(i) {
			s.overrule(i, false, "repeat")
		} else if kept && s.size(i) >= minRepeat && !s.page.Blocks[i].Code && !s.has(i, model.Table) {
			kind := s.outline.Blocks[i].Kind()
			if first, ok := s.seen[s.text(i)]; ok {
				s.overrule(i, first == kind && s.text(i) != s.text(i-1), "repeat")
			} else {
				s.seen[s.text(i)] = kind
			}
		}
	}
}

// isTwin reports whether a block is the one before it again, under another class for another size of screen.
func (s *selection) isTwin(block int) bool {
	b, before := &s.page.Blocks[block], &s.page.Blocks[block-1]
	return s.size(block) >= minRepeat/3 && s.text(block) == s.text(block-1) && !b.Code && !s.has(block, model.Table) &&
		s.page.Nodes[b.Node].Class != s.page.Nodes[before.Node].Class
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
		_, first := utf8.DecodeRuneInString(quote) // which may have been made a capital
		for j := max(0, i-maxPullDistance); j < min(len(s.keep), i+maxPullDistance) && len(quote) >= minRepeat/3; j++ {
			if j != i && s.keep[j] && strings.Contains(s.text(j), quote[first:]) {
				s.overrule(i, false, "repeat")
			}
		}
	}
}

func (s *selection) isPullQuote(block int) bool {
	for node, steps := s.page.Blocks[block].Node, 0; node > walk.BodyNode && steps < 3; node, steps = s.page.Nodes[node].Parent, steps+1 {
		if class := s.page.Class(node); len(class) < maxClassSize && strings.Contains(class, "uote") {
			if strings.Contains(strings.ToLower(class), "pull") {
				return true
			}
		}
	}
	return false
}

const maxClassSize = 300

// keepLoneText keeps, on a page of which nothing is kept, whatever is neither a link nor furniture.
func (s *selection) keepLoneText() {
	if len(s.page.Nodes) > maxSmallPage || slices.Contains(s.keep, true) {
		return
	}
	for i := range s.keep {
		s.overrule(i, s.scores[i] > 0 && !s.has(i, furniture|model.Header) && !s.isLink(i), "only text")
	}
}
