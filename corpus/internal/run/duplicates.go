package run

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"textmill/corpus/internal/config"
	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/format/rows"
	"textmill/corpus/internal/output/journal"
	"textmill/corpus/internal/run/pipeline"
	"textmill/corpus/internal/step"
	"textmill/corpus/internal/step/dedup"
)

// duplicates finds the documents that repeat an earlier one, in the order in which they are written.
type duplicates struct {
	settings *config.Settings
	own      *dedup.Index // nil without --dedup, and where a cluster does it later
	against  *dedup.Index // nil without --against
}

func newDuplicates(ctx context.Context, plan *Plan) (*duplicates, error) {
	found := &duplicates{settings: &plan.Settings}
	if plan.Dedup != "" && plan.Writing.Partition == nil {
		found.own = dedup.NewIndex()
	}
	if len(plan.Against) > 0 {
		found.against = dedup.NewIndex()
		if err := plan.indexAgainst(ctx, found.against); err != nil {
			return nil, fmt.Errorf("--against: %w", err)
		}
	}
	return found, nil
}

func (p *Plan) indexAgainst(ctx context.Context, index *dedup.Index) error {
	files, err := rows.Files(ctx, p.Store, p.Against)
	if err != nil {
		return err
	}
	signer, err := step.NewSigner(&p.Settings)
	if err != nil {
		return err
	}
	// The other corpus may be one of ours while the one that is refined is not.
	const ourKey = "text"
	for _, file := range files {
		err := each(ctx, p.linesOf(ctx, file, p.TextKey, ourKey), func(line rows.Line) error {
			d, damaged := readRow(file, line, p.TextKey)
			if damaged != nil {
				d, damaged = readRow(file, line, ourKey)
			}
			if damaged != nil { // To go on would let that document through unnoticed.
				return fmt.Errorf("%s: %s", file, damaged.Detail)
			}
			id := cmp.Or(d.ID, placeOf(file, line))
			given := d.Plain()
			_ = signer.Run(d) // It rejects nothing.
			index.Add(id, d.Signature)
			if d.Plain() != given { // C4 takes more from Markdown than it took from the page.
				index.Add(id, signer.Sign(given))
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// remember takes in an entry of an earlier run.
func (f *duplicates) remember(e *journal.Entry) {
	if f.own != nil && len(e.Signature) > 0 {
		f.own.Add(e.ID, e.Signature)
	}
}

// check marks an outcome that is a duplicate, and leaves in its entry what a later run needs to find more.
func (f *duplicates) check(o outcome) {
	e := o.entry()
	inEitherForm := slices.Concat(e.Signature, o.markdownSignature)
	if f.settings.Dedup == step.Exact { // Under --markdown, a journal of the first release holds only the hash of that.
		e.Signature = inEitherForm
	}
	if f.against != nil && len(e.Signature) > 0 {
		if keptID, found := f.against.Find(inEitherForm); found {
			f.mark(o, keptID, "a corpus of --against holds the same text, or nearly")
			e.Signature = nil
		}
	}
	switch {
	case f.settings.Dedup == "" || len(e.Signature) == 0:
		e.ID = ""
		e.Signature = nil
	case f.own == nil:
		e.Source = o.source // for the reject that it may yet become
	default:
		if keptID, found := f.own.Add(e.ID, e.Signature); found {
			f.mark(o, keptID, repeatsEarlier)
		}
	}
}

const repeatsEarlier = "an earlier document has the same text, or nearly"

// mark turns a record into a reject, or under --annotate notes that it would be one.
func (f *duplicates) mark(o outcome, keptID, detail string) {
	if !f.settings.Annotate {
		rejectDuplicate(o.entry(), o.source, keptID, detail)
		return
	}
	o.doc.Failf(doc.Duplicate, "%s", detail)
	o.entry().Line = pipeline.Write(o.doc, f.settings)
}

func rejectDuplicate(e *journal.Entry, source, keptID, detail string) {
	e.Kind = journal.Rejected
	e.Line = nil
	e.Reject = &doc.Reject{Source: source, Reason: doc.Duplicate, Detail: detail, DuplicateOf: keptID}
}

// MarkDuplicate is for a cluster, which finds its duplicates when only their stored rows are left.
func MarkDuplicate(e *journal.Entry, source, keptID string, annotate bool) {
	if !annotate {
		rejectDuplicate(e, source, keptID, repeatsEarlier)
	} else if row, err := rows.Parse(e.Line); err == nil {
		row.Set("failed", append(row.Strings("failed"), doc.Duplicate))
		e.Line = row.Append(nil)
	}
}
