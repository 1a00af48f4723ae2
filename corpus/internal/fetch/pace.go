package fetch

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"time"

	"textmill/corpus/internal/doc"
)

const (
	failuresToSuspend = 12 // in a row, plus twice Options.PerHost: requests in flight together say little more than one
	suspension        = 5 * time.Minute
	maxRetryAfter     = time.Hour
	maxBackoff        = time.Minute
	maxDoublings      = 16 // of the backoff, so that it cannot overflow
)

// use notes that a permit's request is going out, which sets the time of the host's next one.
func (s *scheduler) use(p *permit) {
	h := p.host
	p.used = true
	s.update(h, func() {
		h.unusedPermit = false
		if h.delay > max(s.options.Deadline, s.options.Delay) {
			h.suspend(h.delay, doc.Robots, "robots.txt asks for %s between requests, which is longer than --deadline", h.delay)
		} else {
			h.pause(h.delay)
		}
	})
}

// recordOutcome pauses or suspends a host whose requests fail. A page's retries
// do not count as further failures: a few broken pages are not a failing host.
func (s *scheduler) recordOutcome(h *host, f *failure, isRetry bool) {
	s.update(h, func() {
		if f == nil || !f.Retryable {
			h.failures = 0
			return
		}
		if !isRetry {
			h.failures++
		}
		if f.retryAfter > s.options.Deadline {
			h.suspend(f.retryAfter, f.Reason, "not requested, because the host asked for a pause longer than --deadline: %s", f.Detail)
			return
		}
		if h.failures >= failuresToSuspend+2*s.options.PerHost {
			h.suspend(suspension, f.Reason,
				"not requested, because %d requests to the host failed in a row; the last time, %s", h.failures, f.Detail)
		}
		h.pause(f.retryAfter)
	})
}

// pause makes the host's next request wait.
func (h *host) pause(length time.Duration) {
	if until := time.Now().Add(length); until.After(h.nextRequest) {
		h.nextRequest = until
	}
}

// suspend makes the host's pages retryable rejects for a time, without a request.
func (h *host) suspend(length time.Duration, reason, format string, args ...any) {
	h.suspendedUntil = time.Now().Add(length)
	h.refusal = &doc.Reject{Reason: reason, Detail: fmt.Sprintf(format, args...), Retryable: true}
}

// backoff returns the wait after a number of failed attempts. It doubles each time, give or take a quarter.
func backoff(first time.Duration, attempts int) time.Duration {
	wait := min(first<<min(attempts-1, maxDoublings), maxBackoff)
	return wait*3/4 + rand.N(wait/2)
}

// retryAfter reads the header, which is seconds or a date (RFC 9110 §10.2.3).
func retryAfter(header http.Header, now time.Time) time.Duration {
	value := strings.TrimSpace(header.Get("Retry-After"))
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, maxRetryAfter.Seconds()) * float64(time.Second))
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	if sent, err := http.ParseTime(header.Get("Date")); err == nil {
		now = sent // The server's clock may differ from ours.
	}
	return min(max(until.Sub(now), 0), maxRetryAfter)
}
