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
	restAfterFailures = 5 * time.Minute
	longestRetryAfter = time.Hour
	longestBackoff    = time.Minute
)

// start notes that a turn's request is going out, which sets the time of the host's next one.
func (s *scheduler) start(t *turn) {
	h := t.host
	t.started = true
	s.change(h, func() {
		h.preparing = false
		if h.delay > max(s.options.Deadline, s.options.Delay) {
			h.rest(h.delay, doc.Robots, fmt.Sprintf("robots.txt asks for %s between requests, which is longer than --deadline", h.delay))
		} else {
			h.pause(h.delay)
		}
	})
}

func (s *scheduler) setCrawlDelay(h *host, delay time.Duration) {
	s.change(h, func() { h.delay = max(s.options.Delay, delay) })
}

// report tells the scheduler how a request to a host went. A page's retries do
// not count as further failures: a few broken pages are not a failing host.
func (s *scheduler) report(h *host, f *failure, retry bool) {
	s.change(h, func() {
		if f == nil || !f.Retryable {
			h.failures = 0
			return
		}
		if !retry {
			h.failures++
		}
		switch {
		case f.retryAfter > s.options.Deadline:
			h.rest(f.retryAfter, f.Reason, "not requested, because the host asked for a pause longer than --deadline: "+f.Detail)
		case h.failures >= 12+2*s.options.PerHost: // Requests in flight together say little more than one.
			h.rest(restAfterFailures, f.Reason, fmt.Sprintf("not requested, because %d requests to the host failed in a row; the last time, %s", h.failures, f.Detail))
		}
		if f.retryAfter <= s.options.Deadline {
			h.pause(f.retryAfter)
		}
	})
}

func (h *host) pause(length time.Duration) {
	if until := time.Now().Add(length); until.After(h.next) {
		h.next = until
	}
}

func (h *host) rest(length time.Duration, reason, detail string) {
	h.restsUntil = time.Now().Add(length)
	h.refusal = &doc.Reject{Reason: reason, Detail: detail, Retryable: true}
}

// backoff returns the wait after the given number of failed attempts.
func backoff(first time.Duration, attempts int) time.Duration {
	wait := min(first<<min(attempts-1, 16), longestBackoff)
	return wait*3/4 + rand.N(wait/2)
}

// retryAfter reads the header, which is seconds or a date (RFC 9110 §10.2.3).
func retryAfter(header http.Header, now time.Time) time.Duration {
	value := strings.TrimSpace(header.Get("Retry-After"))
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, longestRetryAfter.Seconds()) * float64(time.Second))
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	if sent, err := http.ParseTime(header.Get("Date")); err == nil {
		now = sent // The server's clock may differ from ours.
	}
	return min(max(until.Sub(now), 0), longestRetryAfter)
}
