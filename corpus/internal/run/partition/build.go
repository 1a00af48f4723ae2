package partition

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"textmill/corpus/internal/output"
	"textmill/corpus/internal/output/journal"
	"textmill/corpus/internal/run"
)

// A Report is what a step tells the scheduler. Those of a group's partitions are merged.
type Report struct {
	// Attempts names, for each partition, the attempt at building it that counts.
	Attempts []string            `json:"attempts,omitempty"`
	Pages    int                 `json:"pages,omitempty"`
	Earlier  int                 `json:"earlier,omitempty"`
	Links    int                 `json:"links,omitempty"` // passed on to the next step
	Totals   output.Totals       `json:"totals,omitzero"`
	Shards   map[string][]string `json:"shards,omitempty"`
	Rejects  []string            `json:"rejects,omitempty"` // files in the round's folder
}

// Merge adds the report of the next partition.
func (r *Report) Merge(next Report) {
	r.Attempts, r.Rejects = append(r.Attempts, next.Attempts...), append(r.Rejects, next.Rejects...)
	r.Pages, r.Earlier, r.Links = r.Pages+next.Pages, r.Earlier+next.Earlier, r.Links+next.Links
	r.Totals.Merge(next.Totals)
	for split, shards := range next.Shards {
		if r.Shards == nil {
			r.Shards = map[string][]string{}
		}
		r.Shards[split] = append(r.Shards[split], shards...)
	}
}

// A manifest is a partition as one attempt left it. Later steps read nothing
// else, so they do not see what a worker that was thought dead adds.
type manifest struct {
	Segments  []string       `json:"segments"`
	Rejects   map[string]int `json:"rejects"`
	Retryable int            `json:"retryable"`

	rejectsFile string
}

// build runs the pipeline on one partition, from its last checkpoint.
func (s *Steps) build(ctx context.Context, partition int, progress func(pages int)) (Report, error) {
	log, err := journal.OpenSegments(context.WithoutCancel(ctx), s.store, s.journalOf(partition), s.job.Round)
	if err != nil {
		return Report{}, err
	}
	attempt := strings.ToLower(rand.Text()[:8])
	s.plan.Writing.Partition, s.plan.Writing.Overwrite = log, true
	s.plan.Writing.Rejects = s.job.work("%s", rejectsOf(partition, attempt))
	s.plan.Progress = func(done, _ int) { progress(done) }
	summary, err := s.plan.BuildPart(ctx, s.items(ctx, partition))
	if err != nil {
		return Report{}, err
	}
	report := Report{Attempts: []string{attempt}, Pages: summary.Kept, Earlier: summary.Earlier}
	for _, count := range summary.Rejects {
		report.Pages += count
	}
	built := manifest{Segments: log.Names(), Rejects: summary.Rejects, Retryable: summary.Retryable}
	return report, writeJSON(ctx, s.store, s.job.work("manifests/%d-%s", partition, attempt), built)
}

func (s *Steps) journalOf(partition int) string { return s.job.kept("journals/%d", partition) }

func rejectsOf(partition int, attempt string) string {
	return fmt.Sprintf("rejects/%d-%s", partition, attempt)
}

func (s *Steps) items(ctx context.Context, partition int) iter.Seq2[run.Item, error] {
	return func(yield func(run.Item, error) bool) {
		err := readSections(ctx, s.store, s.job.itemsFile(), partition, partition+1, func(r *bufio.Reader) error {
			for lines := json.NewDecoder(r); ; {
				var item run.Item
				if err := lines.Decode(&item); errors.Is(err, io.EOF) {
					return nil
				} else if err != nil || !yield(item, nil) {
					return err
				}
			}
		})
		if err != nil {
			yield(run.Item{}, err)
		}
	}
}

// Record stores the merged report of the group that starts with a task, where later steps find it.
func Record(ctx context.Context, job Job, first Task, report Report) error {
	return writeJSON(ctx, job.store(), job.work("reports/%s-%d", first.Step, first.Index/job.GroupSize), report)
}

func (s *Steps) recorded(ctx context.Context, step Step, group int) (report Report, err error) {
	err = readJSON(ctx, s.store, s.job.work("reports/%s-%d", step, group), &report)
	return report, err
}

func (s *Steps) manifest(ctx context.Context, built Report, partition int) (m manifest, err error) {
	attempt := built.Attempts[partition%s.job.GroupSize]
	m.rejectsFile = rejectsOf(partition, attempt)
	err = readJSON(ctx, s.store, s.job.work("manifests/%d-%s", partition, attempt), &m)
	return m, err
}

// A ranked is a kept entry, with its place in the order of the whole job.
type ranked struct {
	journal.Entry
	rank rank
}

func (s *Steps) records(ctx context.Context, partition int, m manifest) iter.Seq2[ranked, error] {
	return func(yield func(ranked, error) bool) {
		var progress journal.Progress
		index := 0
		for _, name := range m.Segments {
			for entry, err := range journal.Entries(journal.SegmentsNamed(ctx, s.store, s.journalOf(partition), []string{name})) {
				if err == nil && (!progress.Replay(&entry) || entry.Kind != journal.Kept) {
					continue
				}
				if !yield(ranked{entry, rankOf(journal.RoundOf(name), partition, index)}, err) || err != nil {
					return
				}
				index++
			}
		}
	}
}
