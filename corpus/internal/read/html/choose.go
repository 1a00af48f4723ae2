package html

import (
	"slices"

	"textmill/corpus/internal/read/html/meta"
	"textmill/corpus/internal/read/html/model"
	"textmill/corpus/internal/read/html/readable"
	"textmill/corpus/internal/read/html/walk"
)

// A choice is the blocks of a page that make its main text.
type choice struct {
	page      *walk.Page
	extractor string
	keep      []bool
	scores    []float32 // nil from the walker
	rules     []string  // what overrode each score; only for an explanation
}

// An extractor has failed if it keeps less than a share of the page's prose. The model has
// seen no page as costly as those that Readability is spared, so there it is trusted less.
const sliver, costlySliver = 0.02, 0.98

// choose runs the extractor that was asked for, and the walker if that one fails.
func (e *Extractor) choose(p *walk.Page) choice {
	e.keep = append(e.keep[:0], make([]bool, len(p.Blocks))...)
	switch name, affordable := e.options.Extractor, readable.Affordable(p); name {
	case Readability, Shiori:
		if affordable {
			if chosen := e.byLibrary(p); proseShare(p, chosen.keep) >= sliver {
				return chosen
			}
		}
	case Auto, Fast:
		if len(p.Nodes) <= model.MaxNodes {
			if chosen := e.byModel(p, name == Auto && affordable); affordable || proseShare(p, chosen.keep) >= costlySliver {
				return e.orStructured(chosen)
			}
		}
	}
	return everything(p, Walker)
}

func everything(p *walk.Page, extractor string) choice {
	return choice{page: p, extractor: extractor, keep: slices.Repeat([]bool{true}, len(p.Blocks))}
}

// A page that shows no more than this may be a shell, which a script fills from its JSON-LD.
const maxShellSize = 1000

// orStructured returns the article in a page's JSON-LD, if that is much more than the page shows.
func (e *Extractor) orStructured(chosen choice) choice {
	shown := keptSize(chosen.page, chosen.keep)
	if shown > maxShellSize {
		return chosen
	}
	article := everything(e.inner.Walk([]byte(meta.ArticleBody(chosen.page))), structured)
	if keptSize(article.page, article.keep) > 2*shown {
		return article
	}
	return chosen
}

func (e *Extractor) byLibrary(p *walk.Page) choice {
	vote := e.voter.Readeck
	if e.options.Extractor == Shiori {
		vote = e.voter.Shiori
	}
	chosen := choice{page: p, extractor: e.options.Extractor, keep: e.keep, scores: vote(p)}
	for i, share := range chosen.scores {
		chosen.keep[i] = share >= 0.5
	}
	return chosen
}

func (e *Extractor) byModel(p *walk.Page, withVotes bool) choice {
	chosen := choice{page: p, extractor: Fast, keep: e.keep}
	if withVotes {
		chosen.extractor = Auto
	}
	if len(p.Blocks) == 0 {
		return chosen
	}
	var votes []float32
	if withVotes {
		votes = e.voter.Readeck(p)
	}
	if e.options.Model == nil {
		e.options.Model = model.Embedded()
	}
	chosen.scores = e.scorer.Score(e.options.Model, p, votes)
	if e.explaining {
		chosen.rules = make([]string, len(p.Blocks))
	}
	e.selection.decide(chosen, &e.scorer.Outline, e.options)
	return chosen
}

// proseShare returns the share of a page's text outside links that is kept.
func proseShare(p *walk.Page, keep []bool) float64 {
	kept, all := 0, 0
	for i := range p.Blocks {
		size := p.Blocks[i].Size() - int(p.Blocks[i].LinkSize)
		if all += size; keep[i] {
			kept += size
		}
	}
	return float64(kept) / float64(max(all, 1))
}

func keptSize(p *walk.Page, keep []bool) (size int) {
	for i := range p.Blocks {
		if keep[i] {
			size += p.Blocks[i].Size()
		}
	}
	return size
}
