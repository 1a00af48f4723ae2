package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"textmill/corpus/internal/read/html/model"
)

const lexiconEpochs = 4

// A linear is a logistic regression over tokens, learned by AdaGrad with one step for each page.
type linear struct {
	rate, caution float32 // caution keeps the first steps small, and so the weights of rare tokens
	cells         [1 << 16]struct{ weight, squares, gradient float32 }
	touched       []model.Token
}

func (l *linear) weigh(tokens []model.Token, damping float32) (sum float32) {
	for _, t := range tokens {
		sum += l.cells[t].weight
	}
	return sum * damping
}

func (l *linear) blame(tokens []model.Token, gradient float32) {
	if gradient == 0 {
		return
	}
	for _, t := range tokens {
		if l.cells[t].gradient == 0 {
			l.touched = append(l.touched, t)
		}
		l.cells[t].gradient += gradient
	}
}

func (l *linear) step() {
	for _, t := range l.touched {
		c := &l.cells[t]
		c.squares += c.gradient * c.gradient
		c.weight -= l.rate * c.gradient / float32(math.Sqrt(float64(c.squares+l.caution)))
		c.gradient = 0
	}
	l.touched = l.touched[:0]
}

func (l *linear) weighRange(o *model.Outline, r model.Range) float32 {
	return l.weigh(o.Tokens[r.From:r.To], model.Damping(r))
}

func (l *linear) blameRange(o *model.Outline, r model.Range, gradient float32) {
	l.blame(o.Tokens[r.From:r.To], gradient*model.Damping(r))
}

func (l *linear) weighElement(o *model.Outline, e int32) float32 {
	return l.weighRange(o, o.Elements[e].Class) + l.weighRange(o, o.Elements[e].Own)
}

func (l *linear) blameElement(o *model.Outline, e int32, gradient float32) {
	l.blameRange(o, o.Elements[e].Class, gradient)
	l.blameRange(o, o.Elements[e].Own, gradient)
}

func fitLexicon(samples []*sample) *model.Lexicon {
	var channels [model.Channels]*linear
	for c := range channels {
		channels[c] = &linear{rate: 0.2, caution: 0.4}
	}
	channels[model.OnPath] = &linear{rate: 0.15, caution: 0.03}
	channels[model.OnBlock] = &linear{rate: 0.2, caution: 0.01}
	channels[model.InText] = &linear{rate: 0.4, caution: 0.001}

	order, random := slices.Clone(samples), rand.New(rand.NewPCG(1, 1))
	for range lexiconEpochs {
		random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		for _, s := range order {
			learnNames(s, channels[model.OnPath], channels[model.OnBlock])
			learnWords(s, channels[model.InText])
			learnKind(s, channels[model.Forum], s.Type == "forum")
			learnKind(s, channels[model.Article], s.Type == "article" || s.Type == "page")
			learnKind(s, channels[model.Catalogue], s.Type == "collection" || s.Type == "listing")
			learnKind(s, channels[model.Product], s.Type == "product")
			learnKind(s, channels[model.Manual], s.Type == "documentation")
			for _, channel := range channels {
				channel.step()
			}
		}
	}
	lexicon := new(model.Lexicon)
	for c, channel := range channels {
		for t := range channel.cells {
			weight := math.Round(float64(channel.cells[t].weight * model.WeightScale))
			lexicon[t*model.Channels+c] = byte(int8(min(max(weight, -127), 127)))
		}
	}
	return lexicon
}

func learnNames(s *sample, onPath, onBlock *linear) {
	o := &s.outline
	paths, gradients := make([]float32, len(o.Elements)), make([]float32, len(o.Elements))
	for e := int32(1); int(e) < len(o.Elements); e++ {
		paths[e] = paths[o.Elements[e].Parent] + onPath.weighElement(o, e)
	}
	for i := range o.Blocks {
		if b := &o.Blocks[i]; s.weights[i] > 0 {
			own := b.OwnElements()
			logit := paths[b.Element] + onBlock.weighElement(o, own[0]) + onBlock.weighElement(o, own[1])
			gradient := s.weights[i] * (model.Sigmoid(logit) - s.labels[i])
			onBlock.blameElement(o, own[0], gradient)
			onBlock.blameElement(o, own[1], gradient)
			gradients[b.Element] += gradient
		}
	}
	for e := int32(len(o.Elements)) - 1; e > 0; e-- {
		onPath.blameElement(o, e, gradients[e])
		gradients[o.Elements[e].Parent] += gradients[e]
	}
}

func learnWords(s *sample, inText *linear) {
	o := &s.outline
	for i := range o.Blocks {
		if words := o.Blocks[i].Words; s.weights[i] > 0 {
			inText.blameRange(o, words, s.weights[i]*(model.Sigmoid(inText.weighRange(o, words))-s.labels[i]))
		}
	}
}

func learnKind(s *sample, kind *linear, is bool) {
	tokens := s.outline.PageTokens()
	damping := model.PageDamping(len(tokens))
	gradient := model.Sigmoid(kind.weigh(tokens, damping))
	if is {
		gradient--
	}
	kind.blame(tokens, gradient*damping)
}
