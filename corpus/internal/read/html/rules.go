package html

import (
	"slices"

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
	isParagraph := func(i int) bool { return s.size(i) >= minPassage && !s.isLink(i) }
	kinds := make([]struct{ kept, all int }, len(s.keep))
	for i, kept := range s.keep {
		if !isParagraph(i) {
			continue
		}
		kind := &kinds[s.outline.Blocks[i].Kind()]
		kind.all++
		if kept {
			kind.kept++
		}
	}
	for i := range s.keep {
		kind := kinds[s.outline.Blocks[i].Kind()]
		inLongText := kind.all >= minLongText && kind.kept > kind.all*3/4
		if inLongText && isParagraph(i) && s.scores[i] > 0 {
			s.overrule(i, true, "part of a long text")
		}
	}
}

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
		if !s.isMostlyKept(from, to) {
			continue
		}
		for i := from; i < to; i++ {
			if !s.has(i, model.Control) {
				s.overrule(i, true, "part of a kept list")
			}
		}
	}
}

func (s *selection) isMostlyKept(from, to int) bool {
	var kept, all float32
	for i := from; i < to; i++ {
		all += s.size(i)
		if s.keep[i] {
			kept += s.size(i)
		}
	}
	return kept > all/2
}

// listOf returns the list or data table of which a block is an item or a cell, or 0.
func (s *selection) listOf(block int) int32 {
	switch s.tag(block) {
	case walk.Li, walk.Dt, walk.Dd:
		return s.element(block).Parent
	case walk.Td, walk.Th:
		if row := s.places.dataRow(&s.page.Blocks[block]); row != 0 {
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

const (
	maxGap      = 3   // a longer run of dropped blocks is no gap
	minGapScore = 0.2 // a paragraph that scores less is no oversight
)

func (s *selection) fillsGap(block, before, after int) bool {
	isShort := after-before-1 <= maxGap
	if s.isCode(block) {
		isCandidate := !s.has(block, furniture) && s.scores[block] > hopeless
		return isShort || isCandidate
	}
	parent := s.element(block).Parent
	amongSiblings := s.element(before).Parent == parent && s.element(after).Parent == parent
	return isShort && amongSiblings && s.tag(block) == walk.P && s.scores[block] > minGapScore
}

// keepHeadings keeps the heading of a kept section, and drops one that ends the text.
func (s *selection) keepHeadings() {
	first := slices.Index(s.keep, true)
	nothingFollows := true
	for i := len(s.keep) - 1; i > first && first >= 0; i-- {
		if s.tag(i).IsHeading() {
			switch {
			case nothingFollows && s.scores[i] <= sure:
				s.overrule(i, false, "heading of nothing")
			case !nothingFollows && s.keep[i+1] && s.scores[i] > possible && !s.isLink(i):
				s.overrule(i, true, "heading of kept text")
			}
		}
		nothingFollows = nothingFollows && !s.keep[i]
	}
}

// findTitle notes the headline above the main text, unless that opens with it already.
func (s *selection) findTitle() {
	headline := s.outline.Headline()
	below := slices.Index(s.keep[headline:], true)
	if s.tag(headline) != walk.H1 || s.isLink(headline) || below < 0 {
		return
	}
	for i, kept := range s.keep[:headline+below+1] {
		if kept && s.text(i) == s.text(headline) {
			return
		}
	}
	s.title = headline
}

// With fewer bytes of text than this before them, comments are the replies in a discussion.
const minStory = 300

// dropComments drops the comments under an article.
func (s *selection) dropComments() {
	var story float32
	for i, kept := range s.keep {
		if kept && s.scores[i] > sure && !s.has(i, model.Comments) {
			story += s.size(i)
		}
	}
	if story < minStory || !s.outline.IsArticle() {
		return
	}
	for i := range s.keep {
		if s.has(i, model.Comments) && s.scores[i] <= certain {
			s.overrule(i, false, "comment")
		}
	}
}

// keepComments keeps what readers wrote, without the names, dates, buttons and forms around it.
func (s *selection) keepComments() {
	const around = model.Navigation | model.Footer | model.Control | model.Form | model.Byline | model.Related
	for i := range s.keep {
		if !s.has(i, model.Comments) || s.has(i, around) || s.isLink(i) || s.tag(i).IsHeading() {
			continue
		}
		if s.tag(i) == walk.P || s.isCode(i) || s.size(i) >= minPassage {
			s.overrule(i, true, "comment")
		}
	}
}

// keepLoneText keeps, on a small page of which nothing is kept, whatever is neither a link nor furniture.
func (s *selection) keepLoneText() {
	if len(s.page.Nodes) > maxSmallPage || slices.Contains(s.keep, true) {
		return
	}
	for i := range s.keep {
		s.overrule(i, s.scores[i] > 0 && !s.has(i, furniture|model.Header) && !s.isLink(i), "only text")
	}
}
