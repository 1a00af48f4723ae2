package run

import (
	"context"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/format/rows"
	"textmill/corpus/internal/output/journal"
	"textmill/corpus/internal/output/store"
	"textmill/corpus/internal/run/process"
	"textmill/corpus/internal/step/filter"
	"textmill/internal/printable"
)

// Refine filters, deduplicates or converts existing corpora.
func Refine(ctx context.Context, config Config) (Summary, error) {
	plan, err := newPlan(ctx, config, true)
	if err != nil {
		return Summary{}, err
	}
	files, err := plan.checkCorpora(ctx)
	if err != nil {
		return Summary{}, err
	}
	var repeats *filter.Repeats
	if plan.StripRepeated {
		kept, err := store.NewScratch() // Standard input has to be read twice.
		if err != nil {
			return Summary{}, err
		}
		defer kept.Close()
		plan.Stdin = io.TeeReader(plan.Stdin, kept)
		if repeats, err = plan.countRepeats(ctx, files); err != nil {
			return Summary{}, err
		}
		plan.Stdin = io.NewSectionReader(kept, 0, 1<<62)
	}
	r := newRun(ctx, plan)
	return r.execute(func(*journal.Entry) {}, func() error { return r.refine(files, repeats) })
}

// checkCorpora returns the files to read, each of which has the text column.
func (p *Plan) checkCorpora(ctx context.Context) ([]string, error) {
	if len(p.Inputs) == 0 {
		return nil, Usagef("there are no inputs; name a corpus, or - for standard input")
	}
	files, err := rows.Files(ctx, p.Store, p.Inputs)
	if err != nil {
		return nil, err
	}
	own := p.ownFiles()
	files = slices.DeleteFunc(files, func(file string) bool { return !slices.Contains(p.Inputs, file) && own(file) })
	if err := p.refuseOverlap(slices.Concat(p.Inputs, files)); err != nil {
		return nil, err
	}
	for _, file := range files {
		if file == rows.Stdin || isPipe(file) {
			continue
		}
		for _, err := range p.rows(ctx, file, p.TextKey) {
			if err != nil {
				return nil, err
			}
			break
		}
	}
	return files, nil
}

// rows yields a corpus file's lines, or an error if its first rows have none of the keys.
func (p *Plan) rows(ctx context.Context, file string, textKeys ...string) iter.Seq2[rows.Line, error] {
	const patience = 1000
	return func(yield func(rows.Line, error) bool) {
		var (
			held  []rows.Line // until a row has shown the key
			keys  []string
			known bool
		)
		for line, err := range rows.Read(ctx, p.Store, file, p.Stdin) {
			if err != nil {
				yield(line, err)
				return
			}
			if held = append(held, line); !known {
				if row, err := rows.Parse(line.JSON); err == nil {
					keys, known = row.Keys(), slices.ContainsFunc(textKeys, row.Has)
				}
			}
			if known {
				for _, line := range held {
					if !yield(line, nil) {
						return
					}
				}
				held = held[:0]
			} else if len(held) == patience {
				break
			}
		}
		if len(held) > 0 && keys == nil {
			_, _, damaged := process.ReadRow(held[0], textKeys[0])
			yield(rows.Line{}, fmt.Errorf("%s does not start like a corpus: %s", file, damaged.Detail))
		} else if len(held) > 0 {
			has := printable.Line(fmt.Sprintf("%.300s", strings.Join(keys, ", ")))
			yield(rows.Line{}, fmt.Errorf("%s has no column %q; --text-key names the one with the text (it has: %s)", file, textKeys[0], has))
		}
	}
}

func (p *Plan) countRepeats(ctx context.Context, files []string) (*filter.Repeats, error) {
	repeats := filter.NewRepeats()
	for _, file := range files {
		if isPipe(file) {
			return nil, Usagef("--strip-repeated reads its input twice, and %s is a pipe; save it to a file, or pass it as -", file)
		}
		for line, err := range p.rows(ctx, file, p.TextKey) {
			if err != nil {
				return nil, err
			}
			if _, document, damaged := process.ReadRow(line, p.TextKey); damaged == nil {
				repeats.Count(document.URL, document.Text)
			}
		}
	}
	return repeats, nil
}

func placeOf(file string, line rows.Line) string { return file + ":" + strconv.Itoa(line.Number) }

// refine needs no worker processes: all that it does to a row takes linear time.
func (r *run) refine(files []string, repeats *filter.Repeats) error {
	ordered, jobs := r.newLane(), make(chan func(*process.Refiner), r.Workers)
	defer ordered.close()
	defer close(jobs)
	for range r.Workers {
		go func() {
			refiner := process.NewRefiner(r.Process, r.TextKey, repeats)
			for job := range jobs {
				job(refiner)
			}
		}()
	}
	repeated := map[doc.Key]int{}
	for _, file := range files {
		name := filepath.Base(file)
		for line, err := range r.rows(r.ctx, file, r.TextKey) {
			if err == nil {
				err = r.ctx.Err()
			}
			if err != nil {
				return err
			}
			// A row is known by its content, not its number, so rows may be added anywhere.
			key := doc.KeyOf("row", name, string(line.JSON))
			first, earlier := r.out.Progress.Meet(key)
			if !first {
				repeated[key]++
				key = doc.KeyOf("row", key.String(), strconv.Itoa(repeated[key]))
				_, earlier = r.out.Progress.Meet(key)
			}
			if earlier.Final() {
				continue
			}
			r.claimed.Add(1)
			place := ordered.reserve()
			jobs <- func(refiner *process.Refiner) {
				result, source := refiner.Refine(line, placeOf(file, line))
				place <- outcomeOf(key, source, result)
			}
		}
	}
	return nil
}
