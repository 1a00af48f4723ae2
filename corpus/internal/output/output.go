// Package output writes a run's corpus, rejects, web archive and journal, so
// that whenever the run ends, the same command can carry it on.
//
// Add gives a record to the sink and notes it for the journal. Tick then makes a checkpoint:
// it syncs the files, and journals where they end. A rerun cuts them back to there.
package output

import (
	"context"
	"io"
	"iter"
	"path/filepath"
	"slices"
	"time"

	"textmill/corpus/internal/output/journal"
	"textmill/corpus/internal/output/store"
)

// TickInterval is how often Tick should be called.
const TickInterval = 500 * time.Millisecond

// largestCheckpoint bounds the memory of entries that wait for one.
const largestCheckpoint = 16 << 20

// An Output belongs to one goroutine, but for Progress and Earlier.
type Output struct {
	Progress journal.Progress
	Totals   Totals

	ctx          context.Context // outlasts an interrupt, which still gets its checkpoint
	options      Options
	staged       bool // the journal holds the records, and the corpus is written at the end
	learnsSchema bool // from the records, for a table or the card
	shards       *sharder
	sink         sink
	rejects      *rejectsFile
	archive      *appender       // nil without a WARC file
	log          journal.Log     // nil for a stream
	journal      *journal.Writer // nil for a stream
	lease        *lease          // nil unless the output is in S3
	closers      []io.Closer     // in the order of opening

	opened, committed time.Time
	failed            error // after a failed write, no checkpoint may vouch for the files
}

// Earlier yields the entries of earlier runs.
func (o *Output) Earlier() iter.Seq2[journal.Entry, error] {
	if o.log == nil {
		return func(func(journal.Entry, error) bool) {}
	}
	return journal.Entries(o.log)
}

// Add writes entries that belong together, with their page's WARC records. A
// checkpoint holds all of them or none.
func (o *Output) Add(entries []journal.Entry, archived []byte) error {
	for i := range entries {
		if err := o.add(&entries[i]); err != nil {
			return o.noteFailure(err)
		}
	}
	if len(archived) > 0 {
		if _, err := o.archive.Write(archived); err != nil {
			return o.noteFailure(err)
		}
	}
	if o.journal != nil && o.journal.Pending() > largestCheckpoint {
		return o.noteFailure(o.checkpoint(state{}))
	}
	return nil
}

func (o *Output) add(e *journal.Entry) error {
	e.Size = len(e.Line)
	o.Totals.Count(e)
	if err := o.write(e); err != nil {
		return err
	}
	if o.journal == nil || e.Kind == journal.Noted {
		return nil
	}
	if !o.staged {
		e.Line = nil // The corpus has it.
	}
	o.journal.Add(e)
	return nil
}

// write gives a record to its file of the corpus, and a reject to the rejects.
func (o *Output) write(e *journal.Entry) error {
	if e.Kind != journal.Kept {
		return o.rejects.add(e.Reject)
	}
	if o.learnsSchema {
		o.options.Schema.Observe(e.Line)
	}
	return o.sink.add(e, o.shards.place(e.Split, e.Size))
}

// Pause says that nothing more is ready for now, so a reader of a stream should not be kept waiting.
func (o *Output) Pause() error {
	if stream, ok := o.sink.(*streamSink); ok {
		return o.noteFailure(stream.out.buffer.Flush())
	}
	return nil
}

// Tick makes a checkpoint if one is due.
func (o *Output) Tick() error {
	if o.journal != nil && o.journal.Pending() == 0 {
		return o.noteFailure(o.rejects.out.flush())
	}
	// In S3 or a cluster each checkpoint is a new object, so a long run makes them less often.
	inSegments := o.options.Partition != nil || store.IsRemote(o.options.Name)
	interval := min(max(time.Since(o.opened)/20, 2*time.Second), time.Minute)
	if inSegments && time.Since(o.committed) < interval {
		return nil
	}
	return o.noteFailure(o.checkpoint(state{}))
}

// checkpoint syncs the files, and then journals where they end.
func (o *Output) checkpoint(changes state) error {
	if o.lease != nil && o.lease.lost.Load() {
		return errBusy(o.options.Name)
	}
	if err := o.sink.sync(&changes); err != nil {
		return err
	}
	if o.archive != nil {
		end, err := o.archive.sync()
		if err != nil {
			return err
		}
		changes.Archives = map[string]mark{filepath.Base(o.options.WARC): end}
	}
	if err := o.rejects.out.flush(); err != nil || o.journal == nil {
		return err
	}
	if o.learnsSchema {
		changes.Schema = o.options.Schema
	}
	o.committed = time.Now()
	return o.journal.Commit(changes)
}

// noteFailure keeps the first error for Close, and returns err.
func (o *Output) noteFailure(err error) error {
	if o.failed == nil {
		o.failed = err
	}
	return err
}

// Close makes a last checkpoint. For a finished run it completes the corpus first.
func (o *Output) Close(finished bool) error {
	defer o.release()
	if o.failed != nil {
		_ = o.rejects.out.flush() // The rejects so far are worth keeping, if that can be done.
		return o.failed
	}
	// A corpus that is written at the end is whole only if the run finished.
	last := state{Closed: finished || !o.staged}
	if finished {
		if err := o.sink.finish(&last); err != nil {
			return err
		}
	}
	if err := o.checkpoint(last); err != nil {
		return err
	}
	if err := o.rejects.upload(o.ctx, o.options); err != nil {
		return err
	}
	if finished && o.options.Layout.Folder && o.options.Partition == nil {
		return o.options.WriteCard(o.ctx, o.Totals, o.shards.files)
	}
	return nil
}

// release closes the files, and the lock last. A checkpoint has synced all that counts.
func (o *Output) release() {
	for _, closer := range slices.Backward(o.closers) {
		_ = closer.Close()
	}
}
