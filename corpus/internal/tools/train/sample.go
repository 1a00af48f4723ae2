package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/sync/errgroup"

	"textmill/corpus/internal/doc/weburl"
	"textmill/corpus/internal/read/html/meta"
	"textmill/corpus/internal/read/html/model"
	"textmill/corpus/internal/read/html/readable"
	"textmill/corpus/internal/read/html/walk"
	"textmill/internal/filetype"
)

// A truth is a line of a benchmark's truth.jsonl.gz. It has either Text or snippets.
type truth struct {
	ID, URL, Type string
	Text          string
	With, Without []string
}

// A sample is a benchmark page, ready to be learned from.
type sample struct {
	truth
	set  *benchmark
	host uint32 // a hash of its registrable domain
	html []byte

	usable  bool // it does not opt out of text mining, and is not too costly for Readability
	outline model.Outline
	votes   []float32
	labels  []float32 // the share of each block that is main text
	weights []float32

	texts map[string]string // by extractor, from a model that has not seen its host
}

func load(dir string) ([]*sample, error) {
	var samples []*sample
	for _, set := range benchmarks() {
		lines, err := gunzip(filepath.Join(dir, set.name, "truth.jsonl.gz"))
		if err != nil {
			return nil, err
		}
		for line := range bytes.Lines(lines) {
			s := &sample{set: set, texts: map[string]string{}}
			if err := json.Unmarshal(line, &s.truth); err != nil {
				return nil, fmt.Errorf("the truth of %s: %w", set.name, err)
			}
			samples = append(samples, s)
		}
	}
	return samples, inParallel(samples, func(part []*sample) error {
		var walker walk.Walker
		var voter readable.Voter
		for _, s := range part {
			var err error
			if s.html, err = gunzip(filepath.Join(dir, s.set.name, "pages", s.ID+".html.gz")); err != nil {
				return err
			}
			s.prepare(&walker, &voter)
		}
		return nil
	})
}

func (s *sample) prepare(walker *walk.Walker, voter *readable.Voter) {
	s.host = hashHost(s.URL)
	body, _ := filetype.Of(s.html, filetype.Type{}).Decode(s.html)
	p := walker.Walk(body)
	if len(p.Blocks) == 0 || meta.Read(p, "").OptOut != "" || !readable.Affordable(p) {
		return
	}
	s.outline.Read(p)
	s.votes = append(s.votes, voter.Readeck(p)...)
	blocks := make([]string, len(p.Blocks))
	for i := range p.Blocks {
		blocks[i] = p.BlockText(&p.Blocks[i])
	}
	s.labels, s.weights = s.set.label(s.truth, blocks)
	s.usable = s.labels != nil
	switch {
	case !s.usable:
	case s.Text == "":
		s.spreadLabels()
	case s.Type == "documentation":
		s.doubtOmissions()
	}
}

// hashHost hashes the site that a page is from. Some pages have only a name, "kind::host-title.html".
func hashHost(url string) uint32 {
	if _, name, ok := strings.Cut(url, "::"); ok {
		name = strings.TrimSuffix(name, ".html")
		url = name
		for end := len(name); end > 0; end = strings.LastIndexAny(name[:end], ".-_") {
			if ref, err := weburl.Parse(name[:end]); err == nil {
				url = ref.URL
				break
			}
		}
	}
	if normal, ok := weburl.Resolve("", url); ok {
		url = weburl.Domain(normal)
	}
	hash := fnv.New32a()
	hash.Write([]byte(url))
	return hash.Sum32()
}

func gunzip(path string) ([]byte, error) {
	packed, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return io.ReadAll(r)
}

// inParallel deals the samples out to one call for each CPU.
func inParallel(samples []*sample, work func([]*sample) error) error {
	parts := make([][]*sample, runtime.GOMAXPROCS(0))
	for i, s := range samples {
		parts[i%len(parts)] = append(parts[i%len(parts)], s)
	}
	var group errgroup.Group
	for _, part := range parts {
		group.Go(func() error { return work(part) })
	}
	return group.Wait()
}

// split parts the samples by host: those of one fold out of several, and the rest.
// Each salt gives a different way to do so.
func split(samples []*sample, fold, folds int, salt uint32) (held, rest []*sample) {
	for _, s := range samples {
		if int((s.host^salt)*0x9e3779b1>>16)%folds == fold {
			held = append(held, s)
		} else {
			rest = append(rest, s)
		}
	}
	return held, rest
}
