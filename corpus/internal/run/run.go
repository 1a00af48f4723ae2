// Package run joins the stages into a run:
//
//	inputs --web.go, local.go, refine.go--> outcomes --collect.go--> output
//
// Any number of goroutines emit outcomes. The one that called Build collects
// them, and alone touches the output.
package run

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/output"
	"textmill/corpus/internal/output/journal"
	"textmill/corpus/internal/run/process"
	"textmill/internal/printable"
)

// An outcome is what became of one input.
type outcome struct {
	source   string
	attempts int
	// The input's own entry comes first. The others, such as the links that a
	// page adds to a crawl, are journalled with it or not at all.
	entries  []journal.Entry
	archived []byte // WARC records
}

// outcomeOf returns the outcome of a processed input. A reject that is worth
// retrying is not journalled, so the next run that meets the input reads it again.
func outcomeOf(key doc.Key, source string, result process.Result) outcome {
	entry := journal.Entry{
		Kind: journal.Kept, Key: key, ID: result.ID, Line: result.Line,
		Split: result.Split, Language: result.Language, Words: result.Words, Signature: result.Signature,
	}
	if result.Reject != nil {
		reject := *result.Reject
		reject.Source = source
		if entry = (journal.Entry{Kind: journal.Rejected, Key: key, Reject: &reject}); reject.Retryable {
			entry.Kind = journal.Noted
		}
	}
	return outcome{source: source, entries: []journal.Entry{entry}}
}

func rejected(key doc.Key, source string, reject *doc.Reject) outcome {
	return outcomeOf(key, source, process.Result{Reject: reject})
}

// noted is a reject of something that every run reads anew, such as a feed.
func noted(reject *doc.Reject) outcome {
	return outcome{source: reject.Source, entries: []journal.Entry{{Kind: journal.Noted, Reject: reject}}}
}

func passed(key doc.Key) outcome {
	return outcome{entries: []journal.Entry{{Kind: journal.Passed, Key: key}}}
}

// A run is the part that a build and a refine share.
type run struct {
	*Plan
	ctx  context.Context
	fail context.CancelCauseFunc

	out      *output.Output
	copies   copyFinder
	outcomes chan outcome
	finished chan struct{} // closed when pending drops to 0
	pending  atomic.Int64  // pieces of work that may still emit

	// For the progress bar.
	listed, claimed, repeated atomic.Int64
	fed                       atomic.Bool

	speaking sync.Mutex
}

func newRun(ctx context.Context, plan *Plan) *run {
	r := &run{Plan: plan, outcomes: make(chan outcome, 128), finished: make(chan struct{})}
	r.ctx, r.fail = context.WithCancelCause(ctx)
	return r
}

// execute opens the output, and collects what feed and the work that it starts emit.
// replay sees each entry of earlier runs before that.
func (r *run) execute(replay func(*journal.Entry), feed func() error) (Summary, error) {
	defer r.fail(nil)
	if err := r.loadCopies(); err != nil {
		return Summary{}, err
	}
	var err error
	r.out, err = output.Open(r.ctx, r.Writing, func(entry *journal.Entry) {
		r.copies.remember(entry)
		replay(entry)
	})
	if err != nil {
		return Summary{}, err
	}
	r.spawn(func() error {
		defer r.fed.Store(true)
		return feed()
	})
	err = r.collect()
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
		if err := work(); err != nil {
			r.fail(err)
		}
	}()
}

// claim reports whether an input is still to be done, and is the caller's to do.
func (r *run) claim(key doc.Key) bool {
	if !r.out.Progress.Claim(key) {
		r.repeated.Add(1)
		return false
	}
	r.claimed.Add(1)
	return true
}

// emit drops what comes after an interrupt, which may be a failure that the interrupt caused.
func (r *run) emit(o outcome) {
	if r.ctx.Err() == nil {
		select {
		case r.outcomes <- o:
		case <-r.ctx.Done():
		}
	}
}

func (r *run) say(to func(string), format string, args ...any) {
	if to != nil {
		r.speaking.Lock()
		defer r.speaking.Unlock()
		to(printable.Line(fmt.Sprintf(format, args...)))
	}
}
