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
	"textmill/corpus/internal/read/html/model"
	"textmill/corpus/internal/step"
	"textmill/internal/filetype"
)

const evalFolds = 5

func extractors() []string { return []string{html.Auto, html.Fast, html.Readability} }

// evalText scores each page's main text, as extracted with a model that has not seen its site.
func evalText(w io.Writer, dir string, worst int, textsDir string) error {
	sets := benchmarks()
	samples, err := loadSamples(dir, sets)
	if err != nil {
		return err
	}
	for fold := range evalFolds {
		heldOut, rest := splitBySite(samples, fold, evalFolds, 0)
		m := fit(rest)
		inParallel(heldOut, func(s *sample) { s.extract(m) })
	}
	for _, set := range sets {
		if textsDir != "" {
			if err := set.writeTexts(textsDir); err != nil {
				return err
			}
		}
		set.listWorst(w, worst)
	}
	return report(w, sets)
}

// extract stores the text that the product makes of the page with each extractor, unless it rejects it.
func (s *sample) extract(m *model.Model) {
	found := filetype.Of(s.html, filetype.Type{})
	for _, extractor := range extractors() {
		settings := &config.Settings{Config: config.Config{Extractor: extractor, IgnoreOptOut: true}}
		reader := html.New(settings)
		reader.Model = m
		steps, _ := step.NewChain(step.Setup{Settings: settings}) // The defaults are valid.
		d := new(doc.Doc)
		if reader.Read(d, s.html, found) == nil && steps.Run(d) == nil {
			s.texts[extractor] = d.Plain()
		}
	}
}

// report prints the scores by set and page type, and returns the targets that were missed.
func report(w io.Writer, sets []*benchmark) (missed error) {
	fmt.Fprintf(w, "F1 by %d-fold cross-validation over hosts\n", evalFolds)
	fmt.Fprintf(w, "%-16s %5s %11s %11s %11s\n", "", "pages", html.Auto, html.Fast, html.Readability)
	for _, set := range sets {
		missed = errors.Join(missed, set.reportRow(w, set.name, set.samples, set.targets))
		byType := map[string][]*sample{}
		for _, s := range set.samples {
			byType[s.Type] = append(byType[s.Type], s)
		}
		if len(byType) > 1 {
			for _, name := range slices.Sorted(maps.Keys(byType)) {
				missed = errors.Join(missed, set.reportRow(w, "  "+name, byType[name], nil))
			}
		}
	}
	return missed
}

// reportRow prints the scores of some of the set's samples. An extractor without a target must match Readability.
func (b *benchmark) reportRow(w io.Writer, name string, samples []*sample, targets map[string]float64) (missed error) {
	scores := map[string]float64{}
	for _, extractor := range extractors() {
		var pages []counts
		for _, s := range samples {
			pages = append(pages, b.count(s.page, s.texts[extractor]))
		}
		scores[extractor] = b.average(pages)
	}
	fmt.Fprintf(w, "%-16s %5d %11.4f %11.4f %11.4f\n", name, len(samples), scores[html.Auto], scores[html.Fast], scores[html.Readability])
	for _, extractor := range extractors() {
		if target := cmp.Or(targets[extractor], scores[html.Readability]); scores[extractor] < target {
			missed = errors.Join(missed, fmt.Errorf("%s scores %.4f on %s, below %.4f", extractor, scores[extractor], name, target))
		}
	}
	return missed
}

// listWorst prints the n pages on which auto scores lowest.
func (b *benchmark) listWorst(w io.Writer, n int) {
	results := map[*sample]counts{}
	for _, s := range b.samples {
		results[s] = b.count(s.page, s.texts[html.Auto])
	}
	byScore := func(x, y *sample) int { return cmp.Compare(results[x].f1(), results[y].f1()) }
	sorted := slices.SortedStableFunc(slices.Values(b.samples), byScore)
	for _, s := range sorted[:min(n, len(sorted))] {
		c := results[s]
		fmt.Fprintf(w, "%.3f %s/%s %s: %.0f right of %.0f, %.0f expected, %s\n", c.f1(), b.name, s.ID, s.Type, c.right, c.got, c.want, s.URL)
	}
}

// writeTexts writes the set's texts as corpora that the benchmarks' own scorer can read.
func (b *benchmark) writeTexts(dir string) error {
	for _, extractor := range extractors() {
		var lines bytes.Buffer
		for _, s := range b.samples {
			if err := json.NewEncoder(&lines).Encode(doc.Record{Source: s.ID, Text: s.texts[extractor]}); err != nil {
				return err
			}
		}
		path := filepath.Join(dir, b.name+"-"+extractor+".jsonl")
		if err := os.WriteFile(path, lines.Bytes(), 0o644); err != nil {
			return err
		}
	}
	return nil
}
