package partition

import (
	"context"
	"fmt"
	"maps"

	"textmill/corpus/internal/format/rows"
	"textmill/corpus/internal/output"
	"textmill/corpus/internal/output/journal"
	"textmill/corpus/internal/run"
)

// publish writes a partition's shards, and the rejects of its duplicates.
func (s *Steps) publish(ctx context.Context, partition int) (report Report, err error) {
	built, err := s.readReport(ctx, Build, partition/s.job.GroupSize)
	if err != nil {
		return report, err
	}
	m, err := s.readManifest(ctx, built, partition)
	if err != nil {
		return report, err
	}
	report, rejects, err := s.writeShards(ctx, partition, m)
	if err != nil {
		return report, err
	}
	if len(m.Rejects) > 0 {
		report.Rejects = []string{fmt.Sprintf(rejectsFile, partition, m.attempt)}
	}
	if len(rejects) == 0 {
		return report, nil
	}
	name := fmt.Sprintf(rejectsFile, partition, "duplicates")
	report.Rejects = append(report.Rejects, name)
	return report, s.store.WriteFile(ctx, s.job.roundFile("%s", name), rejects)
}

// writeShards writes and counts a partition's records. It returns the reject rows of those that are duplicates.
func (s *Steps) writeShards(ctx context.Context, partition int, m manifest) (report Report, rejects []byte, err error) {
	duplicates, err := s.duplicates(ctx, partition)
	if err != nil {
		return report, nil, err
	}
	report.Totals = output.Totals{Rejects: maps.Clone(m.Rejects), Retryable: m.Retryable}
	readings := 0 // The records are read once for each split, and counted the first time.
	records := func(yield func(journal.Entry, error) bool) {
		readings++
		for record, err := range s.records(ctx, partition, m) {
			if err != nil {
				yield(journal.Entry{}, err)
				return
			}
			if kept, duplicate := duplicates[record.rank]; duplicate {
				run.MarkDuplicate(&record.Entry, record.Source, kept.String(), s.plan.Annotate)
			}
			if readings == 1 {
				report.Totals.Count(&record.Entry)
			}
			if readings == 1 && record.Reject != nil {
				rejects = rows.Append(rejects, record.Reject)
			}
			if !yield(record.Entry, nil) {
				return
			}
		}
	}
	publication := output.Publication{Options: s.plan.Writing, Part: fmt.Sprintf("%05d-", partition), Records: records}
	report.Shards, err = publication.Write(ctx)
	return report, rejects, err
}

// seal makes one corpus of the published partitions.
func (s *Steps) seal(ctx context.Context) (Report, error) {
	var all Report
	for group := range s.job.Groups() {
		published, err := s.readReport(ctx, Publish, group)
		if err != nil {
			return all, err
		}
		all.Merge(published)
	}
	for i, name := range all.Rejects {
		all.Rejects[i] = s.job.roundFile("%s", name)
	}
	if err := s.plan.Writing.RemoveShardsBut(ctx, all.Shards); err != nil {
		return Report{}, err
	}
	if err := s.plan.Writing.JoinRejects(ctx, all.Rejects); err != nil {
		return Report{}, err
	}
	return Report{Totals: all.Totals}, s.plan.Writing.WriteCard(ctx, all.Totals, all.Shards)
}
