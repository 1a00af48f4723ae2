package partition

import (
	"context"
	"fmt"

	"textmill/corpus/internal/format/rows"
	"textmill/corpus/internal/output"
	"textmill/corpus/internal/output/journal"
	"textmill/corpus/internal/run"
)

// publish writes a partition's shards, and the rejects of its duplicates.
func (s *Steps) publish(ctx context.Context, partition int) (report Report, err error) {
	built, err := s.recorded(ctx, Build, partition/s.job.GroupSize)
	if err != nil {
		return report, err
	}
	m, err := s.manifest(ctx, built, partition)
	if err != nil {
		return report, err
	}
	duplicates, err := s.duplicates(ctx, partition)
	if err != nil {
		return report, err
	}
	report.Totals = output.Totals{Rejects: m.Rejects, Retryable: m.Retryable}
	if len(m.Rejects) > 0 {
		report.Rejects = []string{m.rejectsFile}
	}

	var rejects []byte
	counted := false // The records are read once for each split.
	judged := func(yield func(journal.Entry, error) bool) {
		defer func() { counted = true }()
		for document, err := range s.records(ctx, partition, m) {
			if kept, duplicate := duplicates[document.rank]; duplicate && err == nil {
				run.MarkDuplicate(&document.Entry, document.Source, kept.String(), s.plan.Annotate)
			}
			if !counted {
				if report.Totals.Count(&document.Entry); document.Reject != nil {
					rejects = rows.Append(rejects, document.Reject)
				}
			}
			if !yield(document.Entry, err) {
				return
			}
		}
	}
	publication := output.Publication{Options: s.plan.Writing, Part: fmt.Sprintf("%05d-", partition), Records: judged}
	if report.Shards, err = publication.Write(ctx); err != nil || len(rejects) == 0 {
		return report, err
	}
	name := rejectsOf(partition, "duplicates")
	report.Rejects = append(report.Rejects, name)
	return report, s.store.WriteFile(ctx, s.job.work("%s", name), rejects)
}

// seal makes one corpus of the published partitions.
func (s *Steps) seal(ctx context.Context) (Report, error) {
	var all Report
	for group := range s.job.Groups() {
		published, err := s.recorded(ctx, Publish, group)
		if err != nil {
			return all, err
		}
		all.Merge(published)
	}
	for i, name := range all.Rejects {
		all.Rejects[i] = s.job.work("%s", name)
	}
	writing := s.plan.Writing
	err := writing.RemoveShardsBut(ctx, all.Shards)
	if err == nil {
		err = writing.JoinRejects(ctx, all.Rejects)
	}
	if err == nil {
		err = writing.WriteCard(ctx, all.Totals, all.Shards)
	}
	return Report{Totals: all.Totals}, err
}
