package main

import (
	"hash/fnv"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"textmill/corpus/internal/doc/weburl"
	"textmill/corpus/internal/read/html"
	"textmill/corpus/internal/read/html/meta"
	"textmill/corpus/internal/read/html/model"
	"textmill/corpus/internal/read/html/readable"
	"textmill/corpus/internal/read/html/walk"
	"textmill/internal/filetype"
)

// A benchmark is a set of pages to train on, with the metric of its authors.
type benchmark struct {
	name    string
	label   func(p page, blocks []string) (labels, weights []float32)
	count   func(p page, text string) counts
	average func([]counts) float64
	targets map[string]float64 // the lowest F1 that passes, by extractor
	samples []*sample
}

// benchmarks lists its sets by name, since not every set in the folder may be trained on.
func benchmarks() []*benchmark {
	return []*benchmark{
		{name: "wcxb", label: labelByText(1), count: countWords, average: meanF1, targets: targets(.875, .865, .782)},
		{name: "zyte", label: labelByText(3), count: countShingles, average: f1OfMeans, targets: targets(.965, .955, .938)},
		{name: "trafilatura", label: labelBySnippets, count: countSnippets, average: f1OfSums, targets: targets(.940, .932, .894)},
	}
}

func targets(auto, fast, readability float64) map[string]float64 {
	return map[string]float64{html.Auto: auto, html.Fast: fast, html.Readability: readability}
}

// A sample is a benchmark page, ready to be learned from.
type sample struct {
	page
	site    uint32 // a hash of its registrable domain
	outline model.Outline
	votes   []float32         // the share of each block that Readability keeps
	labels  []float32         // the share of each block that is main text; nil if the page is not trained on
	weights []float32         // how much each label counts
	texts   map[string]string // by extractor, from a model that has not seen its site
}

// loadSamples gives each set its samples, and returns them all.
func loadSamples(dir string, sets []*benchmark) (all []*sample, err error) {
	for _, set := range sets {
		pages, err := readPages(filepath.Join(dir, set.name))
		if err != nil {
			return nil, err
		}
		for _, p := range pages {
			set.samples = append(set.samples, &sample{page: p, site: hashSite(p.URL), texts: map[string]string{}})
		}
		inParallel(set.samples, func(s *sample) { s.prepare(set) })
		all = append(all, set.samples...)
	}
	return all, nil
}

// prepare computes features and labels, unless the page opts out of text mining or is too costly for Readability.
func (s *sample) prepare(set *benchmark) {
	body, _ := filetype.Of(s.html, filetype.Type{}).Decode(s.html)
	p := new(walk.Walker).Walk(body)
	if len(p.Blocks) == 0 || meta.Read(p, "").OptOut != "" || !readable.Affordable(p) {
		return
	}
	s.outline.Read(p)
	s.votes = slices.Clone(new(readable.Voter).Readeck(p))
	blocks := make([]string, len(p.Blocks))
	for i := range p.Blocks {
		blocks[i] = p.BlockText(&p.Blocks[i])
	}
	s.labels, s.weights = set.label(s.page, blocks)
	if s.Text == "" && s.labels != nil {
		s.spreadLabels()
	} else if s.Type == "documentation" {
		s.discountOmissions()
	}
}

func inParallel(samples []*sample, work func(*sample)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, s := range samples {
		group.Go(func() error { work(s); return nil })
	}
	_ = group.Wait()
}

// hashSite hashes the registrable domain of a page's URL.
func hashSite(url string) uint32 {
	if _, name, ok := strings.Cut(url, "::"); ok {
		url = urlInFileName(strings.TrimSuffix(name, ".html"))
	}
	if normal, ok := weburl.Resolve("", url); ok {
		url = weburl.Domain(normal)
	}
	hash := fnv.New32a()
	hash.Write([]byte(url))
	return hash.Sum32()
}

// urlInFileName returns the longest start of "host-title" that is a URL, or else the whole name.
func urlInFileName(name string) string {
	for end := len(name); end > 0; end = strings.LastIndexAny(name[:end], ".-_") {
		if ref, err := weburl.Parse(name[:end]); err == nil {
			return ref.URL
		}
	}
	return name
}

// splitBySite returns the samples of one fold, and the rest. Each salt deals the sites to the folds in another way.
func splitBySite(samples []*sample, fold, folds int, salt uint32) (heldOut, rest []*sample) {
	const goldenRatio = 0x9e3779b1 // the multiplier of Fibonacci hashing
	for _, s := range samples {
		hash := ((s.site ^ salt) * goldenRatio) >> 16
		if int(hash)%folds == fold {
			heldOut = append(heldOut, s)
		} else {
			rest = append(rest, s)
		}
	}
	return heldOut, rest
}
