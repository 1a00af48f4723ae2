package html

import (
	"slices"
	"strings"

	"textmill/corpus/internal/read/html/model"
	"textmill/corpus/internal/read/html/render"
	"textmill/corpus/internal/read/html/walk"
)

// A selection turns the model's scores into a choice of blocks. The model judges each
// block alone; the rules here keep together what makes sense only as a whole.
type selection struct {
	choice
	outline *model.Outline
	options Options
	layout  render.Layout
	kinds   []tally
	seen    map[string]int32 // the kind of block that a passage first came in
}

// furniture is what a page's own markup sets apart from its text.
const furniture = model.Navigation | model.Footer | model.Aside | model.Consent | model.Promotion |
	model.Related | model.Control | model.Comments

func (s *selection) decide(chosen choice, outline *model.Outline, options Options) {
	s.choice, s.outline, s.options = chosen, outline, options
	s.layout.Reset(s.page)
	s.trustMarkup()
	s.silenceNotices()
	s.levelRows()
	threshold := s.threshold()
	for i, score := range s.scores {
		s.keep[i] = score >= threshold && (score > 0.5 || score > minScore && !s.has(i, model.Navigation|model.Footer))
	}
	if options.Favor != Precision {
		s.completeLongText()
		s.completeLists()
		s.fillGaps()
		s.keepHeadings()
	}
	s.settleComments()
	if options.Markdown {
		s.keepHeadline()
	}
	s.dropRepeats()
	s.dropPullQuotes()
	s.keepLoneText()
}

// overrule sets a block's fate, and notes why if that changes it.
func (s *selection) overrule(block int, keep bool, rule string) {
	if s.keep[block] != keep {
		s.keep[block] = keep
		s.note(block, rule)
	}
}

func (s *selection) note(block int, rule string) {
	if s.rules != nil {
		s.rules[block] = rule
	}
}

// Below this, a block is no main text even if the page has nothing better.
const minScore = 0.03

func (s *selection) has(block int, hints model.Hints) bool { return s.outline.Hints(block)&hints != 0 }
func (s *selection) size(block int) float32                { return float32(s.outline.Blocks[block].Size()) }
func (s *selection) tag(block int) walk.Tag                { return s.page.Nodes[s.page.Blocks[block].Node].Tag }
func (s *selection) text(block int) string                 { return s.page.BlockText(&s.page.Blocks[block]) }

func (s *selection) parent(block int) int32 { return s.page.Nodes[s.page.Blocks[block].Node].Parent }

// isLink reports whether a block has next to nothing outside its links.
func (s *selection) isLink(block int) bool {
	b := &s.page.Blocks[block]
	return b.LinkSize > 0 && b.Size()-int(b.LinkSize) <= 3*int(b.Links)
}

// threshold returns the score above which a block raises the expected F1, which is half
// of that F1, and moves it as the options ask.
func (s *selection) threshold() float32 {
	var threshold float32
	for range 4 {
		var right, got, want float32
		for i, score := range s.scores {
			if want += score * s.size(i); score >= threshold {
				right, got = right+score*s.size(i), got+s.size(i)
			}
		}
		threshold = right / (got + want)
	}
	switch s.options.Favor {
	case Precision:
		threshold *= 1.45
	case Recall:
		threshold /= 3
	}
	return min(threshold, slices.Max(s.scores))
}

// Pages with so few nodes, or with more levels, are rare among those that the model learned from.
const maxSmallPage, maxUsualDepth = 200, 80

// The model is at a loss if no block scores this much, on a page with this much prose.
const maxDoubt, minDoubtedProse = 0.55, 3000

// Where the model is not to be relied on, the markup moves the odds of a block by this factor.
const markupOdds = 30

// trustMarkup lets the markup speak on an unusual page, and on one where the model is at a loss.
func (s *selection) trustMarkup() {
	unusual := len(s.page.Nodes) <= maxSmallPage || s.page.Depth > maxUsualDepth
	if !unusual && slices.Max(s.scores) > maxDoubt {
		return
	}
	var scope model.Hints
	for i := range s.scores {
		scope |= s.outline.Hints(i) & (model.Main | model.Story)
	}
	var prose float32
	for i := range s.scores {
		if s.isText(i, scope) && s.size(i) >= minRepeat {
			prose += s.size(i)
		}
	}
	if !unusual && prose < minDoubtedProse {
		return
	}
	for i, score := range s.scores {
		odds := float32(1)
		switch {
		case s.isText(i, scope):
			odds *= markupOdds
		case s.has(i, model.Promotion|model.Related|model.Control|model.Navigation|model.Footer) && !s.page.Blocks[i].Code:
			odds /= markupOdds
		}
		s.scores[i] = odds * score / (odds*score + 1 - score)
	}
}

// isText reports whether the markup alone would make a block main text, on a page that
// has the main and article elements in scope.
func (s *selection) isText(block int, scope model.Hints) bool {
	if !s.has(block, scope) && (scope != 0 || s.has(block, model.Header)) {
		return false
	}
	isSentence, against := strings.HasSuffix(s.text(block), "."), furniture|model.Byline
	if block == s.outline.Headline()+1 && isSentence {
		against &^= model.Related | model.Promotion // an opening paragraph is often named "teaser"
	}
	// Menus are not numbered, and have no full stops.
	isStep := isSentence || s.page.Nodes[s.parent(block)].Tag == walk.Ol
	return !s.has(block, against) && (!s.isLink(block) || isStep || s.tag(block).IsHeading() && scope != 0)
}

// levelRows gives the cells of each row of a data table one score, so that no column slips.
func (s *selection) levelRows() {
	for from, to := 0, 1; from < len(s.scores); from, to = to, to+1 {
		if !s.has(from, model.Table) {
			continue
		}
		row := s.layout.Row(&s.page.Blocks[from])
		mass, size := s.scores[from]*s.size(from), s.size(from)
		for ; row != 0 && to < len(s.scores) && s.page.Contains(row, s.page.Blocks[to].Node); to++ {
			mass, size = mass+s.scores[to]*s.size(to), size+s.size(to)
		}
		for i := from; i < to; i++ {
			s.scores[i] = mass / size
		}
	}
}
