package main

import (
	"slices"
	"sync"

	"textmill/corpus/internal/read/html/model"
)

// A step learns from the output of the step before on hosts that that one has not seen,
// as it will meet it in use. This many folds provide it.
const lexiconFolds, forestFolds = 4, 3

// fit learns a model. It overwrites the features of the samples.
func fit(samples []*sample) *model.Model {
	samples = slices.DeleteFunc(slices.Clone(samples), func(s *sample) bool { return !s.usable })
	m := new(model.Model)

	var group sync.WaitGroup
	var lexicons [lexiconFolds]*model.Lexicon
	for fold := range lexiconFolds {
		_, rest := split(samples, fold, lexiconFolds, 1<<20)
		lexicons[fold] = fitLexicon(rest)
	}
	m.Lexicon = fitLexicon(samples)
	for fold, lexicon := range lexicons {
		held, _ := split(samples, fold, lexiconFolds, 1<<20)
		for _, s := range held {
			s.outline.AddLexicon(lexicon)
		}
	}

	first := recipe{features: model.FirstFeatures, trees: 120, rate: 0.15}
	group.Go(func() { m.First = boost(samples, first) })
	for fold := range forestFolds {
		group.Go(func() {
			held, rest := split(samples, fold, forestFolds, 1<<21)
			forest := boost(rest, first)
			for _, s := range held {
				s.outline.AddContext(forest.Predict(&s.outline.Matrix, nil))
				s.outline.AddVotes(s.votes)
			}
		})
	}
	group.Wait()

	group.Go(func() { m.Fast = boost(samples, recipe{features: model.FastFeatures, trees: 260, rate: 0.05}) })
	group.Go(func() { m.Auto = boost(samples, recipe{features: model.AutoFeatures, trees: 260, rate: 0.05}) })
	group.Wait()
	return m
}
