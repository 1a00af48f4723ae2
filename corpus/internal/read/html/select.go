package html

import (
	"slices"
	"strings"

	"textmill/corpus/internal/config"
	"textmill/corpus/internal/read/html/model"
	"textmill/corpus/internal/read/html/walk"
)

// A selection turns the model's scores into a choice of blocks. The model judges each
// block alone; the rules here keep together what makes sense only as a whole.
type selection struct {
	choice
	outline *model.Outline
	places  locator
}

// furniture is what a page's own markup sets apart from its text.
const furniture = model.Navigation | model.Footer | model.Aside | model.Consent | model.Promotion |
	model.Related | model.Control | model.Comments

// Scores that the rules heed.
const (
	hopeless = 0.03 // it is no main text even if the page has nothing better
	possible = 0.1
	likely   = 0.5
	sure     = 0.75
	certain  = 0.9
)

// A block of fewer bytes, such as a label or a cell, is no passage of prose.
const minPassage = 60

// decide fills in what a scored choice keeps.
func decide(scored choice, outline *model.Outline, settings *config.Settings) choice {
	s := selection{choice: scored, outline: outline, places: locator{page: scored.page}}
	s.trustMarkup()
	s.silenceNotices()
	s.levelRows()
	threshold := s.threshold(settings.Favor)
	for i, score := range s.scores {
		isCandidate := score > hopeless && !s.has(i, model.Navigation|model.Footer)
		s.keep[i] = score >= threshold && (score > likely || isCandidate)
	}
	if settings.Favor != Precision {
		s.completeLongText()
		s.completeLists()
		s.fillGaps()
		s.keepHeadings()
	}
	if settings.Comments {
		s.keepComments()
	} else {
		s.dropComments()
	}
	s.dropRepeats()
	s.dropPullQuotes()
	s.keepLoneText()
	s.findTitle()
	return s.choice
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

func (s *selection) has(block int, hints model.Hints) bool { return s.outline.Hints(block)&hints != 0 }
func (s *selection) size(block int) float32                { return float32(s.outline.Blocks[block].Size()) }
func (s *selection) text(block int) string                 { return s.page.BlockText(&s.page.Blocks[block]) }
func (s *selection) isCode(block int) bool                 { return s.page.Blocks[block].Code }
func (s *selection) element(block int) *walk.Node          { return &s.page.Nodes[s.page.Blocks[block].Node] }
func (s *selection) tag(block int) walk.Tag                { return s.element(block).Tag }

// isLink reports whether a block has next to nothing outside its links.
func (s *selection) isLink(block int) bool {
	b := &s.page.Blocks[block]
	return b.LinkSize > 0 && b.Size()-int(b.LinkSize) <= 3*int(b.Links)
}

// threshold returns the score above which a block raises the expected F1, which is half
// of that F1, and moves it to the side that is favored.
func (s *selection) threshold(favor string) float32 {
	const rounds = 4
	var threshold float32
	for range rounds {
		var right, got, want float32
		for i, score := range s.scores {
			want += score * s.size(i)
			if score >= threshold {
				right += score * s.size(i)
				got += s.size(i)
			}
		}
		threshold = right / (got + want)
	}
	switch favor {
	case Precision:
		threshold *= 1.45
	case Recall:
		threshold /= 3
	}
	return min(threshold, slices.Max(s.scores))
}

const (
	// Pages with so few nodes, or with more levels, are rare among those that the model learned from.
	maxSmallPage  = 200
	maxUsualDepth = 80
	// The model is at a loss if no block scores more than this, on a page with this many bytes of prose.
	maxDoubt        = 0.55
	minDoubtedProse = 3000
	// Where the model is not to be relied on, the markup moves the odds of a block by this factor.
	markupOdds = 30
)

// trustMarkup lets the markup decide on an unusual page, and on one where the model is at a loss.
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
		if s.isMarkedAsText(i, scope) && s.size(i) >= minPassage {
			prose += s.size(i)
		}
	}
	if !unusual && prose < minDoubtedProse {
		return
	}
	for i, score := range s.scores {
		odds := float32(1)
		switch {
		case s.isMarkedAsText(i, scope):
			odds *= markupOdds
		case s.has(i, model.Promotion|model.Related|model.Control|model.Navigation|model.Footer) && !s.isCode(i):
			odds /= markupOdds
		}
		s.scores[i] = odds * score / (odds*score + 1 - score)
	}
}

// isMarkedAsText reports whether the markup alone would make a block main text.
// scope says which of the main and article elements the page has.
func (s *selection) isMarkedAsText(block int, scope model.Hints) bool {
	inScope := s.has(block, scope)
	if scope == 0 {
		inScope = !s.has(block, model.Header)
	}
	isSentence := strings.HasSuffix(s.text(block), ".")
	against := furniture | model.Byline
	if block == s.outline.Headline()+1 && isSentence {
		against &^= model.Related | model.Promotion // An opening paragraph is often named "teaser".
	}
	// Menus have no full stops, numbers or headings.
	isNumbered := s.page.Nodes[s.element(block).Parent].Tag == walk.Ol
	isHeading := s.tag(block).IsHeading() && scope != 0
	isMenu := s.isLink(block) && !isSentence && !isNumbered && !isHeading
	return inScope && !s.has(block, against) && !isMenu
}

// levelRows gives the cells of each row of a data table one score, so that no column slips.
func (s *selection) levelRows() {
	for from, to := 0, 1; from < len(s.scores); from, to = to, to+1 {
		if !s.has(from, model.Table) {
			continue
		}
		row := s.places.dataRow(&s.page.Blocks[from])
		for row != 0 && to < len(s.scores) && s.page.Contains(row, s.page.Blocks[to].Node) {
			to++
		}
		var mass, size float32
		for i := from; i < to; i++ {
			mass += s.scores[i] * s.size(i)
			size += s.size(i)
		}
		for i := from; i < to; i++ {
			s.scores[i] = mass / size
		}
	}
}
