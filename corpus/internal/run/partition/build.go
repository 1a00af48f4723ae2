package partition

import (
	"context"
	"io"
	"iter"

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
	r.Attempts = append(r.Attempts, next.Attempts...)
	r.Rejects = append(r.Rejects, next.Rejects...)
	r.Pages += next.Pages
	r.Earlier += next.Earlier
	r.Links += next.Links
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

	attempt string
}

// build runs the pipeline on one partition, from its last checkpoint.
func (s *Steps) build(ctx context.Context, partition int, progress func(pages int)) (Report, error) {
	log, err := journal.OpenSegments(context.WithoutCancel(ctx), s.store, s.journalOf(partition), s.job.Round)
	if err != nil {
		return Report{}, err
	}
	attempt := randomName()
	s.plan.Writing.Partition = log
	s.plan.Writing.Overwrite = true
	s.plan.Writing.Rejects = s.job.roundFile(rejectsFile, partition, attempt)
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
	return report, writeJSON(ctx, s.store, s.job.roundFile(manifestFile, partition, attempt), built)
}

func (s *Steps) journalOf(partition int) string { return s.job.jobFile("journals/%d", partition) }

// items yields the inputs of a partition.
func (s *Steps) items(ctx context.Context, partition int) iter.Seq2[run.Item, error] {
	return func(yield func(run.Item, error) bool) {
		err := readSections(ctx, s.store, s.job.itemsFile(), partition, partition+1, func(r io.Reader) error {
			return eachItem(r, func(item placedItem) bool { return yield(item.Item, nil) })
		})
		if err != nil {
			yield(run.Item{}, err)
		}
	}
}

// Record stores the merged report of the group that starts with a task, where later steps find it.
func Record(ctx context.Context, job Job, first Task, report Report) error {
	return writeJSON(ctx, job.store(), job.roundFile(reportFile, first.Step, first.Index/job.GroupSize), report)
}

func (s *Steps) readReport(ctx context.Context, step Step, group int) (report Report, err error) {
	err = readJSON(ctx, s.store, s.job.roundFile(reportFile, step, group), &report)
	return report, err
}

// readManifest returns the manifest of the attempt that counts. built is the report of the partition's group.
func (s *Steps) readManifest(ctx context.Context, built Report, partition int) (m manifest, err error) {
	m.attempt = built.Attempts[partition%s.job.GroupSize]
	err = readJSON(ctx, s.store, s.job.roundFile(manifestFile, partition, m.attempt), &m)
	return m, err
}

// A rankedEntry is a kept entry, with its place in the order of the whole job.
type rankedEntry struct {
	journal.Entry
	rank rank
}

// records yields what a partition kept, in order.
func (s *Steps) records(ctx context.Context, partition int, m manifest) iter.Seq2[rankedEntry, error] {
	return func(yield func(rankedEntry, error) bool) {
		var progress journal.Progress
		index := 0
		for _, name := range m.Segments {
			for entry, err := range journal.Entries(journal.SegmentsNamed(ctx, s.store, s.journalOf(partition), []string{name})) {
				if err != nil {
					yield(rankedEntry{}, err)
					return
				}
				if !progress.Replay(&entry) || entry.Kind != journal.Kept {
					continue
				}
				if !yield(rankedEntry{entry, rankOf(journal.RoundOf(name), partition, index)}, nil) {
					return
				}
				index++
			}
		}
	}
}
