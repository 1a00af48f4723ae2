// Package run joins the stages into a run:
//
//	inputs --web.go, local.go, refine.go--> pipeline --> outcomes --> output
//
// Any number of goroutines emit outcomes. The one that called Build collects
// them, and alone touches the output.
package run

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"textmill/corpus/internal/output"
	"textmill/corpus/internal/output/journal"
	"textmill/internal/printable"
)

// A run is the part that every command shares: it counts the work, and collects its outcomes.
type run struct {
	*Plan
	ctx  context.Context
	fail context.CancelCauseFunc // ends the run

	out        *output.Output
	duplicates *duplicates
	outcomes   chan outcome
	pending    atomic.Int64  // pieces of work that may still emit
	finished   chan struct{} // closed when pending drops to 0
	progress   progress

	replay    func(*journal.Entry) // if set, is shown each entry of earlier runs
	observe   func(outcome)        // if set, is shown each outcome of this one
	callbacks sync.Mutex           // makes the calls to Config's functions one at a time
}

func newRun(ctx context.Context, plan *Plan) *run {
	r := &run{Plan: plan, outcomes: make(chan outcome, 128), finished: make(chan struct{})}
	r.ctx, r.fail = context.WithCancelCause(ctx)
	return r
}

// execute opens the output, and collects what feed and the work that it starts emit.
func (r *run) execute(feed func() error) (Summary, error) {
	defer r.stop()
	if err := r.openOutput(); err != nil {
		return Summary{}, err
	}
	r.spawn(func() error {
		defer r.progress.allFed.Store(true)
		return feed()
	})
	err := r.collect()
	if closing := r.out.Close(err == nil); closing != nil {
		err = closing
	}
	if err == nil && r.Writing.Partition == nil {
		r.WarnOfEmptySplits(r.out.Totals)
	}
	summary := Summarize(r.out.Totals)
	summary.Earlier = r.out.Progress.Earlier(journal.Kept) + r.out.Progress.Earlier(journal.Rejected)
	summary.RejectsFile = r.Rejects
	return summary, err
}

func (r *run) openOutput() (err error) {
	r.duplicates, err = newDuplicates(r.ctx, r.Plan)
	if err != nil {
		return err
	}
	r.out, err = output.Open(r.ctx, r.Writing, func(entry *journal.Entry) {
		r.duplicates.remember(entry)
		if r.replay != nil {
			r.replay(entry)
		}
	})
	return err
}

// emit hands an outcome to collect. It drops what comes after an interrupt, which may be a failure that the interrupt caused.
func (r *run) emit(o outcome) {
	if r.ctx.Err() != nil {
		return
	}
	select {
	case r.outcomes <- o:
	case <-r.ctx.Done():
	}
}

// collect writes outcomes until the work is finished or the run is ended.
func (r *run) collect() error {
	checkpoints := time.Tick(output.TickInterval)
	reports := time.Tick(reportInterval)
	for {
		var err error
		select {
		case o := <-r.outcomes:
			err = r.write(o)
			if err == nil && len(r.outcomes) == 0 {
				err = r.out.Pause()
			}
		case <-checkpoints:
			err = r.out.Tick()
		case <-reports:
			r.reportProgress()
		case <-r.finished:
			return r.drain()
		case <-r.ctx.Done():
			return r.drain()
		}
		if err != nil {
			return err
		}
	}
}

func (r *run) drain() error {
	for len(r.outcomes) > 0 {
		if err := r.write(<-r.outcomes); err != nil {
			return err
		}
	}
	return context.Cause(r.ctx)
}

// write checks an outcome for a duplicate, and gives it to the output.
func (r *run) write(o outcome) error {
	r.progress.done++
	r.duplicates.check(o)
	switch entry := o.entry(); {
	case entry.Reject != nil:
		entry.Reject.Attempts = max(entry.Reject.Attempts, o.attempts)
		r.say(r.Trace, "%s %s: %s", entry.Reject.Reason, o.source, entry.Reject.Detail)
	case entry.Kind == journal.Kept:
		r.say(r.Trace, "kept %s: %d words", o.source, entry.Words)
	}
	if r.observe != nil {
		r.observe(o)
	}
	return r.out.Add(o.entries, o.archived)
}

// begin and end bracket a piece of work. Only work that is itself pending may begin more.
func (r *run) begin() { r.pending.Add(1) }

func (r *run) end() {
	if r.pending.Add(-1) == 0 {
		close(r.finished)
	}
}

// spawn does a piece of work in a goroutine. Its error ends the run.
func (r *run) spawn(work func() error) {
	r.begin()
	go func() {
		defer r.end()
		r.failOn(work())
	}()
}

// stop ends the work that is still going on.
func (r *run) stop() { r.fail(nil) }

// failOn ends the run if err is not nil.
func (r *run) failOn(err error) {
	if err != nil {
		r.fail(err)
	}
}

// say sends a message to Warn or Trace, if that is set.
func (r *run) say(to func(string), format string, args ...any) {
	if to != nil {
		r.callbacks.Lock()
		defer r.callbacks.Unlock()
		to(printable.Line(fmt.Sprintf(format, args...)))
	}
}
