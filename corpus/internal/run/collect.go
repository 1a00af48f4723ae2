package run

import (
	"context"
	"time"

	"textmill/corpus/internal/output"
	"textmill/corpus/internal/output/journal"
)

// Summary is corpus.Summary, where its fields are documented.
type Summary struct {
	Kept        int
	Words       int
	Rejects     map[string]int
	Retryable   int
	Earlier     int
	Skipped     int
	Sites       map[string]int
	RejectsFile string
}

// Summarize returns the summary of an output's totals.
func Summarize(totals output.Totals) Summary {
	kept := totals.Kept.Total()
	return Summary{Kept: kept.Documents, Words: kept.Words, Rejects: totals.Rejects, Retryable: totals.Retryable}
}

// WarnOfEmptySplits speaks of each held-out split that a loader will not find.
func (p *Plan) WarnOfEmptySplits(totals output.Totals) {
	for _, split := range p.Writing.Layout.Splits {
		if totals.Kept.Splits[split].Documents == 0 && totals.Kept.Total().Documents > 0 && p.Warn != nil {
			p.Warn("no document fell into the split " + split + "; textmill refine --split divides a corpus anew without fetching")
		}
	}
}

// collect writes outcomes until the work is finished or the run is ended.
func (r *run) collect() error {
	checkpoints, reports := time.NewTicker(output.TickInterval), time.NewTicker(100*time.Millisecond)
	defer checkpoints.Stop()
	defer reports.Stop()
	done := 0
	for {
		var err error
		select {
		case o := <-r.outcomes:
			if err = r.write(o); err == nil && len(r.outcomes) == 0 {
				err = r.out.Pause()
			}
			done++
		case <-checkpoints.C:
			err = r.out.Tick()
		case <-reports.C:
			r.report(done)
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

func (r *run) write(o outcome) error {
	entry := &o.entries[0]
	r.copies.judge(entry, o.source)
	switch {
	case entry.Reject != nil:
		entry.Reject.Attempts = max(entry.Reject.Attempts, o.attempts)
		r.say(r.Trace, "%s %s: %s", entry.Reject.Reason, o.source, entry.Reject.Detail)
	case entry.Kind == journal.Kept && r.Trace != nil:
		r.say(r.Trace, "kept %s: %d words", o.source, entry.Words)
	}
	return r.out.Add(o.entries, o.archived)
}

func (r *run) report(done int) {
	if r.Progress == nil {
		return
	}
	total, listed := r.claimed.Load(), r.listed.Load()
	if !r.fed.Load() {
		if total = listed - r.repeated.Load(); total < r.claimed.Load() {
			total = 0
		}
	}
	r.speaking.Lock()
	defer r.speaking.Unlock()
	if total > 0 {
		total = max(total, int64(done))
	}
	r.Progress(done, int(total))
}
