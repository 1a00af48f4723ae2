package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"textmill/corpus/internal/config"
	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/read/html"
	"textmill/corpus/internal/step"
	"textmill/internal/filetype"
)

const folds = 5

func extractors() []string { return []string{html.Auto, html.Fast, html.Readability} }

// crossValidate gives each sample the texts that the product makes of it with a model that has not seen its host.
func crossValidate(samples []*sample) {
	for fold := range folds {
		held, rest := split(samples, fold, folds, 0)
		m := fit(rest)
		_ = inParallel(held, func(part []*sample) error {
			for _, name := range extractors() {
				settings := &config.Settings{Config: config.Config{Extractor: name, IgnoreOptOut: true}}
				reader := html.New(settings)
				reader.Model = m
				steps, _ := step.NewChain(step.Setup{Settings: settings}) // The defaults are valid.
				for _, s := range part {
					d := &doc.Doc{}
					if reader.Read(d, s.html, filetype.Of(s.html, filetype.Type{})) == nil && steps.Run(d) == nil {
						s.texts[name] = d.Plain()
					}
				}
			}
			return nil
		})
	}
}

func (s *sample) count(extractor string) counts { return s.set.count(s.truth, s.texts[extractor]) }

func bySet(samples []*sample) (sets [][]*sample) {
	for i, s := range samples {
		if i == 0 || s.set != samples[i-1].set {
			sets = append(sets, nil)
		}
		sets[len(sets)-1] = append(sets[len(sets)-1], s)
	}
	return sets
}

// report prints the scores by set and page type, and returns the targets that were missed.
func report(w io.Writer, samples []*sample) error {
	var missed []error
	fmt.Fprintf(w, "F1 by %d-fold cross-validation over hosts\n%-16s %5s %11s %11s %11s\n", folds, "", "pages", html.Auto, html.Fast, html.Readability)
	line := func(name string, group []*sample, targets map[string]float64) {
		fmt.Fprintf(w, "%-16s %5d", name, len(group))
		scores := map[string]float64{}
		for _, extractor := range extractors() {
			var pages []counts
			for _, s := range group {
				pages = append(pages, s.count(extractor))
			}
			scores[extractor] = group[0].set.average(pages)
			fmt.Fprintf(w, " %11.4f", scores[extractor])
		}
		fmt.Fprintln(w)
		for _, extractor := range extractors() {
			if target := cmp.Or(targets[extractor], scores[html.Readability]); scores[extractor] < target {
				missed = append(missed, fmt.Errorf("%s scores %.4f on %s, below %.4f", extractor, scores[extractor], name, target))
			}
		}
	}
	for _, set := range bySet(samples) {
		line(set[0].set.name, set, set[0].set.targets)
		types := map[string][]*sample{}
		for _, s := range set {
			types[s.Type] = append(types[s.Type], s)
		}
		if len(types) > 1 {
			for _, name := range slices.Sorted(maps.Keys(types)) {
				line("  "+name, types[name], nil)
			}
		}
	}
	return errors.Join(missed...)
}

func listWorst(w io.Writer, samples []*sample, n int) {
	for _, set := range bySet(samples) {
		scores := map[*sample]float64{}
		for _, s := range set {
			scores[s] = s.count(html.Auto).f1()
		}
		slices.SortStableFunc(set, func(a, b *sample) int { return cmp.Compare(scores[a], scores[b]) })
		for _, s := range set[:min(n, len(set))] {
			c := s.count(html.Auto)
			fmt.Fprintf(w, "%.3f %s/%s %s: %.0f right of %.0f, %.0f expected, %s\n", scores[s], s.set.name, s.ID, s.Type, c.right, c.got, c.want, s.URL)
		}
	}
}

// writeTexts writes corpora that the benchmarks' own scorer can read.
func writeTexts(dir string, samples []*sample) error {
	for _, set := range bySet(samples) {
		for _, extractor := range extractors() {
			var lines bytes.Buffer
			for _, s := range set {
				if err := json.NewEncoder(&lines).Encode(doc.Record{Source: s.ID, Text: s.texts[extractor]}); err != nil {
					return err
				}
			}
			if err := os.WriteFile(filepath.Join(dir, set[0].set.name+"-"+extractor+".jsonl"), lines.Bytes(), 0o644); err != nil {
				return err
			}
		}
	}
	return nil
}
