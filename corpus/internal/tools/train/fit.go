package main

import (
	"os"
	"slices"
	"sync"

	"textmill/corpus/internal/read/html/model"
)

// In use, a stage of the model sees what the stage before it makes of an unknown site.
// So it learns from that too: from out-of-fold predictions, with these folds.
const (
	lexiconFolds, lexiconSalt = 4, 1 << 20
	forestFolds, forestSalt   = 3, 1 << 21
)

func writeModel(dir, path string) error {
	samples, err := loadSamples(dir, benchmarks())
	if err != nil {
		return err
	}
	return os.WriteFile(path, fit(samples).Encode(), 0o644)
}

// fit learns a model from the samples that have labels. It overwrites their features.
func fit(samples []*sample) *model.Model {
	samples = slices.DeleteFunc(slices.Clone(samples), func(s *sample) bool { return s.labels == nil })
	m := &model.Model{Lexicon: fitLexicon(samples)}
	for fold := range lexiconFolds {
		heldOut, rest := splitBySite(samples, fold, lexiconFolds, lexiconSalt)
		lexicon := fitLexicon(rest)
		for _, s := range heldOut {
			s.outline.AddLexicon(lexicon)
		}
	}

	var group sync.WaitGroup
	first := boosting{features: model.FirstFeatures, trees: 120, rate: 0.15}
	group.Go(func() { m.First = first.fit(samples) })
	for fold := range forestFolds {
		group.Go(func() {
			heldOut, rest := splitBySite(samples, fold, forestFolds, forestSalt)
			forest := first.fit(rest)
			for _, s := range heldOut {
				s.outline.AddContext(forest.Predict(&s.outline.Matrix, nil))
				s.outline.AddVotes(s.votes)
			}
		})
	}
	group.Wait()

	group.Go(func() { m.Fast = boosting{features: model.FastFeatures, trees: 260, rate: 0.05}.fit(samples) })
	group.Go(func() { m.Auto = boosting{features: model.AutoFeatures, trees: 260, rate: 0.05}.fit(samples) })
	group.Wait()
	return m
}
