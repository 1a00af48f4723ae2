package run

import (
	"context"
	"io"
	"math"
	"path/filepath"
	"strconv"

	"textmill/corpus/internal/config"
	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/format/rows"
	"textmill/corpus/internal/output/store"
	"textmill/corpus/internal/run/pipeline"
	"textmill/corpus/internal/step"
	"textmill/corpus/internal/step/filter"
)

// Refine filters, deduplicates or converts existing corpora.
func Refine(ctx context.Context, c config.Config) (Summary, error) {
	plan, err := newPlan(ctx, c, true)
	if err != nil {
		return Summary{}, err
	}
	files, err := plan.checkCorpora(ctx)
	if err != nil {
		return Summary{}, err
	}
	setup := step.Setup{Settings: &plan.Settings}
	if plan.StripRepeated {
		stdin, err := store.NewScratch() // Standard input has to be read twice.
		if err != nil {
			return Summary{}, err
		}
		defer stdin.Close()
		plan.Stdin = io.TeeReader(plan.Stdin, stdin)
		setup.Repeats, err = plan.countRepeats(ctx, files)
		if err != nil {
			return Summary{}, err
		}
		plan.Stdin = io.NewSectionReader(stdin, 0, math.MaxInt64)
	}
	r := newRun(ctx, plan)
	return r.execute(func() error { return r.refine(files, setup) })
}

func (p *Plan) countRepeats(ctx context.Context, files []string) (*filter.Repeats, error) {
	repeats := filter.NewRepeats()
	for _, file := range files {
		if isPipe(file) {
			return nil, Usagef("--strip-repeated reads its input twice, and %s is a pipe; save it to a file, or pass it as -", file)
		}
		for line, err := range p.linesOf(ctx, file, p.TextKey) {
			if err != nil {
				return nil, err
			}
			if d, damaged := readRow(file, line, p.TextKey); damaged == nil {
				repeats.Count(d.URL, d.Plain())
			}
		}
	}
	return repeats, nil
}

// refine runs the pipeline in goroutines. It needs no worker processes, as all that it does to a row takes linear time.
func (r *run) refine(files []string, setup step.Setup) error {
	results := r.newOrdered()
	defer results.close()
	jobs := make(chan func(*pipeline.Pipeline), r.Workers)
	defer close(jobs)
	for range r.Workers {
		p, err := pipeline.New(setup)
		if err != nil {
			return err
		}
		go func() {
			for job := range jobs {
				job(p)
			}
		}()
	}
	copies := map[doc.Key]int{}
	for _, file := range files {
		err := each(r.ctx, r.linesOf(r.ctx, file, r.TextKey), func(line rows.Line) error {
			if key, claimed := r.claimRow(file, line, copies); claimed {
				reserved := results.reserve()
				jobs <- func(p *pipeline.Pipeline) { reserved <- refineRow(p, key, file, line) }
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// claimRow knows a row by its content, not its number, so that rows may be added anywhere.
// copies counts the rows so far that were the same as an earlier one.
func (r *run) claimRow(file string, line rows.Line, copies map[doc.Key]int) (key doc.Key, claimed bool) {
	key = doc.KeyOf("row", filepath.Base(file), string(line.JSON))
	first, earlier := r.out.Progress.Meet(key)
	if !first {
		copies[key]++
		key = doc.KeyOf("row", key.String(), strconv.Itoa(copies[key]))
		_, earlier = r.out.Progress.Meet(key)
	}
	if earlier.Final() {
		return key, false
	}
	r.progress.claimed.Add(1)
	return key, true
}

func refineRow(p *pipeline.Pipeline, key doc.Key, file string, line rows.Line) outcome {
	raw, damaged := rawRow(file, line)
	if damaged != nil {
		return rejected(key, raw.Source, damaged)
	}
	result := p.Process(pipeline.Job{ID: raw.Source, Raw: raw})
	return processed(key, result.Doc.Source, result)
}
