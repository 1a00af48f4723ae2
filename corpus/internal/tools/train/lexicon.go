package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"textmill/corpus/internal/read/html/model"
)

const lexiconEpochs = 4

// A regression is a logistic regression over tokens, learned by AdaGrad with one step for each page.
type regression struct {
	rate    float32
	epsilon float32 // keeps the first steps small, and so the weights of rare tokens
	tokens  [1 << 16]struct{ weight, squares, gradient float32 }
	touched []model.Token // those with a gradient since the last step
}

func (r *regression) logit(tokens []model.Token, damping float32) (sum float32) {
	for _, t := range tokens {
		sum += r.tokens[t].weight
	}
	return sum * damping
}

func (r *regression) addGradient(tokens []model.Token, gradient float32) {
	for _, t := range tokens {
		if r.tokens[t].gradient == 0 {
			r.touched = append(r.touched, t)
		}
		r.tokens[t].gradient += gradient
	}
}

func (r *regression) step() {
	for _, t := range r.touched {
		token := &r.tokens[t]
		token.squares += token.gradient * token.gradient
		token.weight -= r.rate * token.gradient / float32(math.Sqrt(float64(token.squares+r.epsilon)))
		token.gradient = 0
	}
	r.touched = r.touched[:0]
}

func (r *regression) elementLogit(o *model.Outline, element int32) (sum float32) {
	for _, names := range []model.Range{o.Elements[element].Class, o.Elements[element].Own} {
		sum += r.logit(o.Tokens[names.From:names.To], model.Damping(names))
	}
	return sum
}

func (r *regression) addElementGradient(o *model.Outline, element int32, gradient float32) {
	for _, names := range []model.Range{o.Elements[element].Class, o.Elements[element].Own} {
		r.addGradient(o.Tokens[names.From:names.To], gradient*model.Damping(names))
	}
}

func fitLexicon(samples []*sample) *model.Lexicon {
	channels := [model.Channels]*regression{
		model.OnPath:  {rate: 0.15, epsilon: 0.03},
		model.OnBlock: {rate: 0.2, epsilon: 0.01},
		model.InText:  {rate: 0.4, epsilon: 0.001},
	}
	for pageType := model.Forum; pageType < model.Channels; pageType++ {
		channels[pageType] = &regression{rate: 0.2, epsilon: 0.4}
	}
	samples = slices.Clone(samples)
	random := rand.New(rand.NewPCG(1, 1))
	for range lexiconEpochs {
		random.Shuffle(len(samples), func(i, j int) { samples[i], samples[j] = samples[j], samples[i] })
		for _, s := range samples {
			learnNames(s, channels[model.OnPath], channels[model.OnBlock])
			learnWords(s, channels[model.InText])
			learnPageType(s, channels[model.Forum], "forum")
			learnPageType(s, channels[model.Article], "article", "page")
			learnPageType(s, channels[model.Catalogue], "collection", "listing")
			learnPageType(s, channels[model.Product], "product")
			learnPageType(s, channels[model.Manual], "documentation")
			for _, channel := range channels {
				channel.step()
			}
		}
	}
	lexicon := new(model.Lexicon)
	for c, channel := range channels {
		for t, token := range &channel.tokens {
			weight := math.Round(float64(token.weight * model.WeightScale))
			lexicon[t*model.Channels+c] = byte(int8(min(max(weight, -math.MaxInt8), math.MaxInt8)))
		}
	}
	return lexicon
}

// learnNames predicts each block's label from the names of all the elements around it, and of its own.
func learnNames(s *sample, onPath, onBlock *regression) {
	o := &s.outline
	pathLogits := make([]float32, len(o.Elements))
	for e := int32(1); int(e) < len(o.Elements); e++ {
		pathLogits[e] = pathLogits[o.Elements[e].Parent] + onPath.elementLogit(o, e)
	}
	gradients := make([]float32, len(o.Elements))
	for i := range o.Blocks {
		if s.weights[i] == 0 {
			continue
		}
		block := &o.Blocks[i]
		own := block.OwnElements()
		logit := pathLogits[block.Element] + onBlock.elementLogit(o, own[0]) + onBlock.elementLogit(o, own[1])
		gradient := s.weights[i] * (model.Sigmoid(logit) - s.labels[i])
		onBlock.addElementGradient(o, own[0], gradient)
		onBlock.addElementGradient(o, own[1], gradient)
		gradients[block.Element] += gradient
	}
	// Children come after their parents, so going backwards sums each subtree.
	for e := int32(len(o.Elements)) - 1; e > 0; e-- {
		onPath.addElementGradient(o, e, gradients[e])
		gradients[o.Elements[e].Parent] += gradients[e]
	}
}

// learnWords predicts each block's label from its words.
func learnWords(s *sample, inText *regression) {
	for i := range s.outline.Blocks {
		if s.weights[i] == 0 {
			continue
		}
		text := s.outline.Blocks[i].Words
		tokens := s.outline.Tokens[text.From:text.To]
		damping := model.Damping(text)
		gradient := s.weights[i] * (model.Sigmoid(inText.logit(tokens, damping)) - s.labels[i])
		inText.addGradient(tokens, gradient*damping)
	}
}

// learnPageType predicts from all the names on a page whether it is of one of the types.
func learnPageType(s *sample, r *regression, types ...string) {
	tokens := s.outline.PageTokens()
	damping := model.PageDamping(len(tokens))
	gradient := model.Sigmoid(r.logit(tokens, damping))
	if slices.Contains(types, s.Type) {
		gradient--
	}
	r.addGradient(tokens, gradient*damping)
}
