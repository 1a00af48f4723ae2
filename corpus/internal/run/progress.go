package run

import (
	"sync/atomic"
	"time"

	"textmill/corpus/internal/doc"
)

const reportInterval = 100 * time.Millisecond

// progress counts inputs, for the progress bar.
type progress struct {
	listed   atomic.Int64 // if they could be counted in advance
	claimed  atomic.Int64 // by this run
	repeated atomic.Int64 // listed twice, or done by an earlier run
	allFed   atomic.Bool  // every input has been claimed or passed over
	done     int64
}

// total returns the number of inputs that this run has to do, or 0 while that is unknown.
func (p *progress) total() int64 {
	total := p.claimed.Load()
	if !p.allFed.Load() {
		expected := p.listed.Load() - p.repeated.Load()
		if expected < total {
			return 0
		}
		total = expected
	}
	if total == 0 {
		return 0
	}
	return max(total, p.done)
}

func (r *run) reportProgress() {
	if r.Progress != nil {
		r.callbacks.Lock()
		defer r.callbacks.Unlock()
		r.Progress(int(r.progress.done), int(r.progress.total()))
	}
}

// claim reports whether an input is still to be done, and is the caller's to do.
func (r *run) claim(key doc.Key) bool {
	if !r.out.Progress.Claim(key) {
		r.progress.repeated.Add(1)
		return false
	}
	r.progress.claimed.Add(1)
	return true
}
