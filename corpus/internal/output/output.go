// Package output writes a run's corpus, rejects, web archive and journal, so
// that whenever the run ends, the same command can carry it on.
package output

import (
	"context"
	"fmt"
	"iter"
	"path/filepath"
	"time"

	"textmill/corpus/internal/format/rows"
	"textmill/corpus/internal/output/journal"
	"textmill/corpus/internal/output/store"
)

// TickInterval is how often Tick should be called.
const TickInterval = 500 * time.Millisecond

// largestCheckpoint bounds the memory of entries that wait for one.
const largestCheckpoint = 16 << 20

// Totals counts what an output holds, over all its runs.
type Totals struct {
	Kept      rows.Tally
	Rejects   map[string]int // by reason
	Retryable int
}

// Count adds one entry.
func (t *Totals) Count(e *journal.Entry) {
	if e.Kind == journal.Kept {
		t.Kept.Add(e.Split, e.Language, e.Words)
	} else if e.Reject != nil {
		t.addRejects(e.Reject.Reason, 1)
		if e.Reject.Retryable {
			t.Retryable++
		}
	}
}

// Merge adds other's counts.
func (t *Totals) Merge(other Totals) {
	t.Kept.Merge(other.Kept)
	t.Retryable += other.Retryable
	for reason, count := range other.Rejects {
		t.addRejects(reason, count)
	}
}

func (t *Totals) addRejects(reason string, count int) {
	if t.Rejects == nil {
		t.Rejects = map[string]int{}
	}
	t.Rejects[reason] += count
}

// An Output belongs to one goroutine, but for Progress and Earlier.
type Output struct {
	Progress journal.Progress
	Totals   Totals

	ctx          context.Context // outlasts an interrupt, which still gets its checkpoint
	options      Options
	learnsSchema bool
	cuts         *cutter
	lock         lock
	log          journal.Log
	journal      *journal.Writer // nil for a stream
	sink         sink
	rejects      *rejectsFile
	archive      *appender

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

// count takes in an entry, old or new, and returns the file of its record.
func (o *Output) count(e *journal.Entry) (file string, err error) {
	o.Totals.Count(e)
	if e.Kind == journal.Kept {
		return o.cuts.place(e.Split, e.Size), nil
	}
	if e.Reject != nil {
		err = o.rejects.add(e.Reject)
	}
	return "", err
}

// Add writes entries that belong together, with their page's WARC records. A
// checkpoint holds all of them or none.
func (o *Output) Add(entries []journal.Entry, archived []byte) error {
	for i := range entries {
		if err := o.add(&entries[i]); err != nil {
			return o.fail(err)
		}
	}
	if len(archived) > 0 {
		if _, err := o.archive.Write(archived); err != nil {
			return o.fail(err)
		}
	}
	if o.journal != nil && o.journal.Pending() > largestCheckpoint {
		return o.fail(o.commit(state{}))
	}
	return nil
}

func (o *Output) add(e *journal.Entry) error {
	e.Size = len(e.Line)
	file, err := o.count(e)
	if e.Kind == journal.Kept {
		if o.describesSchema() {
			o.options.Schema.Observe(e.Line)
		}
		err = o.sink.add(e, file)
	}
	if o.journal != nil && e.Kind != journal.Noted {
		if _, staged := o.sink.(stagedSink); !staged {
			e.Line = nil
		}
		o.journal.Add(e)
	}
	return err
}

// describesSchema reports whether a learned schema will be needed, for Parquet or a card.
func (o *Output) describesSchema() bool {
	layout := o.options.Layout
	return o.learnsSchema && (layout.Format == Parquet || layout.Format == JSONL && layout.Folder)
}

// Pause says that nothing more is ready for now, so a reader of a stream should not be kept waiting.
func (o *Output) Pause() error {
	if stream, ok := o.sink.(*streamSink); ok {
		return o.fail(stream.buffered.Flush())
	}
	return nil
}

// Tick makes a checkpoint if one is due.
func (o *Output) Tick() error {
	if o.journal != nil && o.journal.Pending() == 0 {
		return o.fail(o.rejects.flush())
	}
	// Each checkpoint in a store is an object, so they thin out as a run gets longer.
	if o.options.Partition != nil || store.IsRemote(o.options.Name) {
		if time.Since(o.committed) < min(max(time.Since(o.opened)/20, 2*time.Second), time.Minute) {
			return nil
		}
	}
	return o.fail(o.commit(state{}))
}

// commit syncs the files, and then journals where they end.
func (o *Output) commit(changes state) error {
	if o.lock != nil && !o.lock.held() {
		return fmt.Errorf("%s %w", o.options.Name, errBusy)
	}
	if err := o.sink.sync(&changes); err != nil {
		return err
	}
	if o.archive != nil {
		end, err := o.archive.sync()
		if err != nil {
			return err
		}
		changes.Archives = o.archiveChange(end)
	}
	if err := o.rejects.flush(); err != nil || o.journal == nil {
		return err
	}
	if o.describesSchema() {
		changes.Schema = o.options.Schema
	}
	o.committed = time.Now()
	return o.journal.Commit(changes)
}

func (o *Output) archiveChange(end mark) map[string]mark {
	if o.options.WARC == "" {
		return nil
	}
	return map[string]mark{filepath.Base(o.options.WARC): end}
}

func (o *Output) fail(err error) error {
	if o.failed == nil {
		o.failed = err
	}
	return err
}

// Close makes a last checkpoint. For a finished run it completes the corpus first.
func (o *Output) Close(finished bool) error {
	defer o.release()
	if o.failed != nil {
		_ = o.rejects.flush() // Those so far are worth having, if they can be.
		return o.failed
	}
	// An unfinished staged corpus may have been cut off while it was written.
	last := state{Closed: finished || !o.options.staged()}
	if finished {
		if err := o.sink.finish(&last); err != nil {
			return err
		}
	}
	if err := o.commit(last); err != nil {
		return err
	}
	if err := o.rejects.finish(); err != nil {
		return err
	}
	if finished && o.options.Layout.Folder && o.options.Partition == nil {
		return o.options.WriteCard(o.ctx, o.Totals, o.cuts.files)
	}
	return nil
}

func (o *Output) release() {
	if o.sink != nil {
		o.sink.release()
	}
	o.rejects.release()
	o.archive.release()
	if o.log != nil {
		_ = o.log.Close()
	}
	if o.lock != nil {
		o.lock.release()
	}
}
