package model

import "math"

// The linear models of a Lexicon, or its channels, by what they weigh.
const (
	OnPath  = iota // a name, on any element around a block
	OnBlock        // a name, on a block's own elements
	InText         // a word of a block
	Forum          // a name anywhere on a page, for the kinds of page
	Article
	Catalogue
	Product
	Manual

	Channels
)

const firstPageKind, pageKinds = Forum, Channels - Forum

// A Lexicon holds the weights of every token side by side, as signed bytes.
type Lexicon [Channels << 16]byte

// WeightScale is the weight that adds 1 to the log-odds.
const WeightScale = 48

// Damping returns the factor for the sum of a range's weights, so that many tokens do not outvote few.
func Damping(r Range) float32 { return 1 / float32(math.Sqrt(float64(r.len()+1))) }

// PageDamping is like Damping, for the tokens of a whole page.
func PageDamping(tokens int) float32 { return 4 / float32(math.Sqrt(float64(tokens+16))) }

func (l *Lexicon) weight(t Token, channel int) int8 { return int8(l[int(t)*Channels+channel]) }

// weigh returns the log-odds that one of the linear models gives a range of tokens.
func (o *Outline) weigh(l *Lexicon, tokens Range, channel int) float32 {
	var sum int32
	for _, t := range o.tokensIn(tokens) {
		sum += int32(l.weight(t, channel))
	}
	return float32(sum) * Damping(tokens) / WeightScale
}

// lexiconScores are the log-odds that a Lexicon gives the parts of a page.
type lexiconScores struct {
	pageKinds  [pageKinds]float32
	paths      []pathScore // by element
	texts      []float32   // by block
	textSums   weightedSums
	pathSums   weightedSums
	pageTokens []Token
}

// A pathScore is the sum, the least and the greatest of the OnPath scores of an element and its ancestors.
type pathScore struct{ sum, worst, best float32 }

// PageTokens returns the distinct tokens that tell the kind of page.
func (o *Outline) PageTokens() []Token {
	var seen [1 << 16 / 64]uint64 // a bit for each Token
	tokens := o.lexicon.pageTokens[:0]
	for _, names := range o.Names {
		for _, t := range o.tokensIn(names) {
			if bit := uint64(1) << (t % 64); seen[t/64]&bit == 0 {
				seen[t/64] |= bit
				tokens = append(tokens, t)
			}
		}
	}
	o.lexicon.pageTokens = tokens
	return tokens
}

// IsArticle reports whether the page looks clearly like an article, and not like a thread or a shop's page.
func (o *Outline) IsArticle() bool {
	const margin = 2 // losing a thread costs more than keeping some comments
	score := func(channel int) float32 { return o.lexicon.pageKinds[channel-firstPageKind] }
	return score(Article) > max(score(Forum)+margin, score(Catalogue), score(Product))
}

// OwnElements returns the elements that OnBlock weighs. The body, which has no tokens, stands for none.
func (b *Block) OwnElements() [2]int32 {
	if b.Outer == b.Element {
		return [2]int32{b.Outer, 0}
	}
	return [2]int32{b.Outer, b.Element}
}

// AddLexicon writes the features that come from the linear models.
func (o *Outline) AddLexicon(l *Lexicon) {
	o.scorePageKinds(l)
	o.scorePathsAndTexts(l)
	for i := range int32(len(o.Blocks)) {
		o.addLexiconFeatures(l, i)
	}
}

func (o *Outline) scorePageKinds(l *Lexicon) {
	tokens := o.PageTokens()
	for kind := range pageKinds {
		var sum float32
		for _, t := range tokens {
			sum += float32(l.weight(t, firstPageKind+kind))
		}
		o.lexicon.pageKinds[kind] = sum * (PageDamping(len(tokens)) / WeightScale)
	}
}

func (o *Outline) scorePathsAndTexts(l *Lexicon) {
	s := &o.lexicon
	s.paths = zeroed(s.paths, len(o.Elements))
	for i := 1; i < len(o.Elements); i++ {
		e := &o.Elements[i]
		outer := s.paths[e.Parent]
		own := o.weigh(l, e.Class, OnPath) + o.weigh(l, e.Own, OnPath)
		s.paths[i] = pathScore{sum: outer.sum + own, worst: min(outer.worst, own), best: max(outer.best, own)}
	}
	s.texts = zeroed(s.texts, len(o.Blocks))
	s.textSums.reset()
	s.pathSums.reset()
	for i := range o.Blocks {
		b := &o.Blocks[i]
		s.texts[i] = o.weigh(l, b.Words, InText)
		s.textSums.add(s.texts[i], b.size)
		s.pathSums.add(s.paths[b.Element].sum, b.size)
	}
}

func (o *Outline) addLexiconFeatures(l *Lexicon, i int32) {
	s, b := &o.lexicon, &o.Blocks[i]
	path := s.paths[b.Element]
	meanPath := o.mean(s.pathSums, o.allBlocks())
	var own float32
	for _, index := range b.OwnElements() {
		e := &o.Elements[index]
		own += o.weigh(l, e.Class, OnBlock) + o.weigh(l, e.Own, OnBlock)
	}
	r := o.Matrix.row(i, shapeFeatures)

	// The block's names and words.
	r.add(odds(path.sum + own))
	r.add(odds(path.sum))
	r.add(odds(2 * own))
	r.add(odds(3 * path.worst))
	r.add(odds(3 * path.best))
	r.add(odds(path.sum - meanPath))
	r.add(odds(s.texts[i]))
	r.add(odds(path.sum + own + s.texts[i]))

	// The page.
	r.add(odds(2 * o.mean(s.textSums, o.allBlocks())))
	r.add(odds(meanPath))
	for _, score := range s.pageKinds {
		r.add(odds(score))
	}

	// The blocks around it.
	r.add(odds(s.texts[o.nearest(i-1)]))
	r.add(odds(s.texts[o.nearest(i+1)]))
	r.add(odds(s.texts[o.nearest(b.heading)]))
	r.add(odds(o.mean(s.textSums, o.preceding(i, 4))))
	r.add(odds(o.mean(s.textSums, o.following(i, 4))))
	for _, group := range b.groups {
		blocks := o.Elements[group].blocks
		r.add(odds(2 * o.mean(s.textSums, blocks)))
		r.add(odds(2 * (path.sum - s.paths[group].sum)))
		r.add(odds(s.texts[blocks.From]))
	}
	r.mustEndAt(FirstFeatures)
}
