package html

import (
	"slices"

	"textmill/corpus/internal/read/html/meta"
	"textmill/corpus/internal/read/html/model"
	"textmill/corpus/internal/read/html/readable"
	"textmill/corpus/internal/read/html/walk"
)

// A choice says which blocks of a page make its main text.
type choice struct {
	page      *walk.Page
	extractor string
	keep      []bool
	scores    []float32 // nil from the walker
	rules     []string  // what overrode each score; only for explain
	title     int       // the headline, if it is not kept; else noTitle
}

const noTitle = -1

// newChoice returns a choice of all blocks, or of none.
func newChoice(page *walk.Page, extractor string, keep bool) choice {
	return choice{page: page, extractor: extractor, keep: slices.Repeat([]bool{keep}, len(page.Blocks)), title: noTitle}
}

// An extractor has failed if it keeps less than this share of a page's prose.
const (
	minShare = 0.02
	// The model was trained on no page as costly as those that Readability is spared.
	minShareOfCostlyPage = 0.98
)

// choose runs the extractor that was asked for, and the walker if that one fails.
func (r *Reader) choose(page *walk.Page) choice {
	name := r.settings.Extractor
	affordable := readable.Affordable(page)
	usesLibrary := name == Readability || name == Shiori
	switch {
	case name == Walker:
	case usesLibrary && affordable:
		if chosen := r.byLibrary(page); chosen.proseShare() >= minShare {
			return chosen
		}
	case !usesLibrary && len(page.Nodes) <= model.MaxNodes:
		chosen := r.byModel(page, name != Fast && affordable)
		if affordable || chosen.proseShare() >= minShareOfCostlyPage {
			return r.orStructured(chosen)
		}
	}
	return newChoice(page, Walker, true)
}

func (r *Reader) byLibrary(page *walk.Page) choice {
	vote := r.voter.Readeck
	if r.settings.Extractor == Shiori {
		vote = r.voter.Shiori
	}
	chosen := newChoice(page, r.settings.Extractor, false)
	chosen.scores = vote(page)
	for i, share := range chosen.scores {
		chosen.keep[i] = share >= 0.5
	}
	return chosen
}

// byModel scores each block, with Readability's votes or without.
func (r *Reader) byModel(page *walk.Page, withVotes bool) choice {
	chosen := newChoice(page, Fast, false)
	if withVotes {
		chosen.extractor = Auto
	}
	if len(page.Blocks) == 0 {
		return chosen
	}
	var votes []float32
	if withVotes {
		votes = r.voter.Readeck(page)
	}
	if r.Model == nil {
		r.Model = model.Embedded()
	}
	chosen.scores = r.scorer.Score(r.Model, page, votes)
	if r.settings.Explain {
		chosen.rules = make([]string, len(page.Blocks))
	}
	return decide(chosen, &r.scorer.Outline, r.settings)
}

// A page that shows no more bytes than this may be a shell, which a script fills from its JSON-LD.
const maxShellSize = 1000

// orStructured returns the article in a page's JSON-LD, if that is much more than the page shows.
func (r *Reader) orStructured(chosen choice) choice {
	shown := chosen.keptSize()
	if shown > maxShellSize {
		return chosen
	}
	article := newChoice(r.innerWalker.Walk([]byte(meta.ArticleBody(chosen.page))), structured, true)
	if article.keptSize() > 2*shown {
		return article
	}
	return chosen
}

// proseShare returns the share of the page's text outside links that is kept.
func (c *choice) proseShare() float64 {
	var kept, all int
	for i, b := range c.page.Blocks {
		size := b.Size() - int(b.LinkSize)
		all += size
		if c.keep[i] {
			kept += size
		}
	}
	return float64(kept) / float64(max(all, 1))
}

func (c *choice) keptSize() (size int) {
	for i, b := range c.page.Blocks {
		if c.keep[i] {
			size += b.Size()
		}
	}
	return size
}
