package run

import (
	"cmp"
	"context"
	"fmt"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/format/rows"
	"textmill/corpus/internal/output/journal"
	"textmill/corpus/internal/run/process"
	"textmill/corpus/internal/step/dedup"
	"textmill/corpus/internal/step/judge"
)

// A copyFinder finds duplicates, in the order in which records are written.
type copyFinder struct {
	own      *dedup.Index // nil without --dedup, and where a cluster does it later
	against  *dedup.Index // nil without --against
	signs    bool         // the journal keeps signatures
	annotate bool
}

func (r *run) loadCopies() (err error) {
	r.copies = copyFinder{signs: r.findCopies, annotate: r.Annotate}
	if r.findCopies && r.Writing.Partition == nil {
		r.copies.own = dedup.NewIndex()
	}
	if len(r.Against) > 0 {
		if r.copies.against, err = r.indexAgainst(r.ctx); err != nil {
			return fmt.Errorf("--against: %w", err)
		}
	}
	return nil
}

func (p *Plan) indexAgainst(ctx context.Context) (*dedup.Index, error) {
	files, err := rows.Files(ctx, p.Store, p.Against)
	if err != nil {
		return nil, err
	}
	index, signer := dedup.NewIndex(), judge.New(p.Process.Judge)
	for _, file := range files {
		// The other corpus may be one of ours while the one that is refined is not.
		for line, err := range p.rows(ctx, file, p.TextKey, "text") {
			if err != nil {
				return nil, err
			}
			_, document, damaged := process.ReadRow(line, p.TextKey)
			if damaged != nil {
				_, document, damaged = process.ReadRow(line, "text")
			}
			if damaged != nil { // To go on would let that document through unnoticed.
				return nil, fmt.Errorf("%s: %s", file, damaged.Detail)
			}
			index.Add(cmp.Or(document.ID, placeOf(file, line)), signer.Sign(document.Text))
		}
	}
	return index, nil
}

func (f *copyFinder) remember(e *journal.Entry) {
	if f.own != nil && len(e.Signature) > 0 {
		f.own.Add(e.ID, e.Signature)
	}
}

func (f *copyFinder) judge(e *journal.Entry, source string) {
	if len(e.Signature) > 0 && f.against != nil {
		if keptID, duplicate := f.against.Find(e.Signature); duplicate {
			MarkDuplicate(e, source, keptID, f.annotate)
			if e.Signature = nil; e.Reject != nil {
				e.Reject.Detail = "a corpus of --against holds the same text, or nearly"
			}
		}
	}
	if len(e.Signature) > 0 && f.own != nil {
		if keptID, duplicate := f.own.Add(e.ID, e.Signature); duplicate {
			MarkDuplicate(e, source, keptID, f.annotate)
		}
	}
	if !f.signs || len(e.Signature) == 0 {
		e.ID, e.Signature = "", nil
	} else if f.own == nil {
		e.Source = source // for the reject that it may yet become
	}
}

// MarkDuplicate turns a record into a reject, or under --annotate notes that it would be one.
func MarkDuplicate(e *journal.Entry, source, keptID string, annotate bool) {
	if !annotate {
		e.Kind, e.Line = journal.Rejected, nil
		e.Reject = &doc.Reject{Source: source, Reason: doc.Duplicate, Detail: "an earlier document has the same text, or nearly", DuplicateOf: keptID}
		return
	}
	if row, err := rows.Parse(e.Line); err == nil {
		row.Set("failed", append(row.Strings("failed"), doc.Duplicate))
		e.Line = row.Append(nil)
	}
}
