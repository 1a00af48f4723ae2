package model

import "math"

// The linear models of a Lexicon.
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

// A Lexicon holds the weights of every token side by side, as signed bytes.
type Lexicon [Channels << 16]byte

// WeightScale is the weight that adds 1 to the log-odds.
const WeightScale = 48

// Damping returns the factor for the sum of a range's weights, so that many tokens do not outvote few.
func Damping(r Range) float32 { return 1 / float32(math.Sqrt(float64(r.len()+1))) }

func (o *Outline) weigh(l *Lexicon, r Range, channel int) float32 {
	var sum int32
	for _, t := range o.Tokens[r.From:r.To] {
		sum += int32(int8(l[int(t)*Channels+channel]))
	}
	return float32(sum) * Damping(r) / WeightScale
}

// A reading is what a Lexicon makes of a page.
type reading struct {
	elements []elementReading
	texts    []float32
	text     average
	names    average
	kinds    [Channels - Forum]float32 // the log-odds of each kind of page
	tokens   []Token
}

type elementReading struct{ path, own, worst, best float32 }

// PageTokens returns the distinct tokens that tell the kind of page.
func (o *Outline) PageTokens() []Token {
	var seen [1 << 10]uint64
	tokens := o.reading.tokens[:0]
	for _, r := range o.Names {
		for _, t := range o.Tokens[r.From:r.To] {
			if bit := uint64(1) << (t & 63); seen[t>>6]&bit == 0 {
				seen[t>>6] |= bit
				tokens = append(tokens, t)
			}
		}
	}
	o.reading.tokens = tokens
	return tokens
}

// IsArticle reports whether the page looks clearly like an article, and not like a thread or a shop's page.
func (o *Outline) IsArticle() bool {
	kind := func(channel int) float32 { return o.reading.kinds[channel-Forum] }
	const margin = 2 // losing a thread costs more than keeping some comments
	return kind(Article) > max(kind(Forum)+margin, kind(Catalogue), kind(Product))
}

// AddLexicon writes the features that come from the linear models.
func (o *Outline) AddLexicon(l *Lexicon) {
	rd := &o.reading
	clear(rd.kinds[:])
	tokens := o.PageTokens()
	for _, t := range tokens {
		for k := range rd.kinds {
			rd.kinds[k] += float32(int8(l[int(t)*Channels+Forum+k]))
		}
	}
	for k := range rd.kinds {
		rd.kinds[k] *= PageDamping(len(tokens)) / WeightScale
	}

	rd.elements = zeroed(rd.elements, len(o.Elements))
	for i := 1; i < len(o.Elements); i++ {
		e := &o.Elements[i]
		above, step := &rd.elements[e.Parent], o.weigh(l, e.Class, OnPath)+o.weigh(l, e.Own, OnPath)
		rd.elements[i] = elementReading{above.path + step, step, min(above.worst, step), max(above.best, step)}
	}
	rd.texts = zeroed(rd.texts, len(o.Blocks))
	rd.text.reset()
	rd.names.reset()
	for i := range o.Blocks {
		b := &o.Blocks[i]
		rd.texts[i] = o.weigh(l, b.Words, InText)
		rd.text.add(rd.texts[i], b.size)
		rd.names.add(rd.elements[b.Element].path, b.size)
	}

	whole := Range{0, int32(len(o.Blocks))}
	pageText, pageNames := o.mean(rd.text, whole), o.mean(rd.names, whole)
	for i := range o.Blocks {
		b, r := &o.Blocks[i], o.Matrix.row(i, shapeFeatures)
		e, own := &rd.elements[b.Element], float32(0)
		for _, element := range b.OwnElements() {
			own += o.weigh(l, o.Elements[element].Class, OnBlock) + o.weigh(l, o.Elements[element].Own, OnBlock)
		}
		r.add(odds(e.path+own), odds(e.path), odds(2*own), odds(3*e.worst), odds(3*e.best), odds(e.path-pageNames),
			odds(rd.texts[i]), odds(e.path+own+rd.texts[i]), odds(2*pageText), odds(pageNames),
			odds(rd.kinds[0]), odds(rd.kinds[1]), odds(rd.kinds[2]), odds(rd.kinds[3]), odds(rd.kinds[4]),
			odds(rd.texts[max(i-1, 0)]), odds(rd.texts[min(i+1, len(o.Blocks)-1)]), odds(rd.texts[max(b.heading, 0)]),
			odds(o.mean(rd.text, o.window(i, -4, 0))), odds(o.mean(rd.text, o.window(i, 1, 5))))
		for _, group := range b.groups {
			blocks := o.Elements[group].blocks
			r.add(odds(2*o.mean(rd.text, blocks)), odds(2*(e.path-rd.elements[group].path)), odds(rd.texts[blocks.From]))
		}
		r.mustEndAt(FirstFeatures)
	}
}

// PageDamping is like Damping, for the tokens of a whole page.
func PageDamping(tokens int) float32 { return 4 / float32(math.Sqrt(float64(tokens+16))) }

// OwnElements returns the elements that OnBlock weighs. The body, which has no tokens, stands for none.
func (b *Block) OwnElements() [2]int32 {
	if b.Outer == b.Element {
		return [2]int32{b.Outer, 0}
	}
	return [2]int32{b.Outer, b.Element}
}

// An average holds running sums of a value of each block times its size.
type average []float64

func (a *average) reset() { *a = append((*a)[:0], 0) }

func (a *average) add(value float32, size int32) {
	*a = append(*a, (*a)[len(*a)-1]+float64(value*float32(size)))
}

func (a average) mass(r Range) float32 { return float32(a[r.To] - a[r.From]) }

func (o *Outline) size(r Range) float32 { return float32(o.totals[r.To].size - o.totals[r.From].size) }

func (o *Outline) mean(a average, r Range) float32 { return a.mass(r) / max(o.size(r), 1) }
