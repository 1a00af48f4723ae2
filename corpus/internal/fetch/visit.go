package fetch

import (
	"context"
	"net/http"
	"strings"
	"time"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/doc/weburl"
)

const maxRedirects = 20

// A Visit gets one page. It belongs to one goroutine.
type Visit struct {
	ctx     context.Context
	client  *Client
	turn    turn
	hasSlot bool

	request  Request
	deadline time.Time // set at the first request
	attempts int
	route    []string // the addresses that redirected
	cookies  http.CookieJar
}

// Get fetches a page through redirects and retries. When the visit's context
// has ended, the reject means nothing.
func (v *Visit) Get(request Request) (*Response, *doc.Reject) {
	v.prepare(request)
	return v.getFrom(request.Ref.URL)
}

func (v *Visit) prepare(request Request) {
	v.request, v.attempts = request, 1
	if request.Trail.Origin == "" {
		v.request.Trail.Origin = weburl.Origin(request.Ref.URL)
	}
}

// Refresh goes on to the target of a meta refresh, as after a redirect.
func (v *Visit) Refresh(from, to string) (*Response, *doc.Reject) {
	if f := v.redirect(from, to); f != nil {
		return nil, v.reject(f)
	}
	return v.getFrom(to)
}

// Attempts returns how often the page was tried.
func (v *Visit) Attempts() int { return v.attempts }

// TimeLeft returns what remains of the deadline.
func (v *Visit) TimeLeft() time.Duration { return time.Until(v.deadline) }

// Close gives back what the visit holds. It may be called more than once.
func (v *Visit) Close() {
	v.endTurn()
	if v.hasSlot {
		v.hasSlot = false
		v.client.turns.freeSlot()
	}
}

func (v *Visit) getFrom(address string) (*Response, *doc.Reject) {
	var last *failure
	for {
		response, location, f := v.hop(address)
		if f != nil && v.guessing() && f.unanswered && f.Reason != doc.DNS {
			response, location, f = v.hopWithoutTLS(&address)
		}
		if f == nil && response != nil {
			return response, nil
		}
		if f == nil {
			if f = v.redirect(address, location); f == nil {
				address = location
				continue
			}
		}
		if f.unasked && len(v.route) == 0 {
			v.attempts--
		}
		if f.unasked && f.Retryable && last != nil {
			f = last // The page's own failure says more.
		} else if f.Retryable && !f.unasked && v.attempts <= v.client.options.Retries && v.waitToRetry(f) {
			last = f
			v.attempts++
			continue
		}
		return nil, v.reject(f)
	}
}

// guessing reports whether https is only our guess at the scheme.
func (v *Visit) guessing() bool { return v.request.Ref.Guess && len(v.route) == 0 }

// hopWithoutTLS tries a guessed address as http, and stays with that if a server answers.
func (v *Visit) hopWithoutTLS(address *string) (*Response, string, *failure) {
	plain, _ := weburl.Resolve(*address, "http"+strings.TrimPrefix(*address, "https"))
	secure := v.request
	v.request.Ref.Guess = false
	if secure.Trail.Origin == weburl.Origin(*address) {
		v.request.Trail.Origin = weburl.Origin(plain)
	}
	response, location, f := v.hop(plain)
	if f != nil && f.unanswered {
		v.request = secure
	} else {
		*address = plain
	}
	return response, location, f
}

func (v *Visit) redirect(from, to string) *failure {
	v.route = append(v.route, from)
	visited := 0
	for _, address := range v.route {
		if address == to {
			visited++
		}
	}
	switch {
	case visited > 2: // Coming back once or twice is how sites set a cookie.
		return permanent(doc.Redirects, "the redirects go round in a circle at %.200s", withoutCredentials(to))
	case len(v.route) > maxRedirects:
		return permanent(doc.Redirects, "more than %d redirects", maxRedirects)
	case v.request.Within != nil && !v.request.Within(to):
		return permanent(doc.Redirects, "it redirects out of the crawl, to %.200s", withoutCredentials(to))
	}
	return nil
}

// waitToRetry sleeps, unless the deadline would pass first.
func (v *Visit) waitToRetry(f *failure) bool {
	wait := max(backoff(v.client.firstBackoff, v.attempts), f.retryAfter)
	if wait >= v.TimeLeft() {
		return false
	}
	v.Close()
	select {
	case <-time.After(wait):
		return true
	case <-v.ctx.Done():
		return false
	}
}

func (v *Visit) reject(f *failure) *doc.Reject {
	reject := f.Reject
	reject.Source, reject.Attempts = v.request.Ref.Source, v.attempts
	return &reject
}

// takeTurn waits until the host may be asked. The deadline starts with the first turn.
func (v *Visit) takeTurn(name string) *failure {
	if v.turn.host == nil || v.turn.host.name != name {
		v.endTurn()
		ctx := v.ctx
		if !v.deadline.IsZero() {
			var cancel context.CancelFunc
			ctx, cancel = context.WithDeadline(ctx, v.deadline)
			defer cancel()
		}
		var err error
		v.turn, err = v.client.turns.await(ctx, name, v.hasSlot)
		if v.hasSlot = err == nil; err != nil {
			f := transient(doc.Timeout, "--deadline passed while waiting for a turn at %s", name)
			f.unasked = true
			return f
		}
	}
	if v.deadline.IsZero() {
		v.deadline = time.Now().Add(v.client.options.Deadline)
	}
	if v.turn.refusal != nil {
		return &failure{Reject: *v.turn.refusal, unasked: true}
	}
	return nil
}

func (v *Visit) endTurn() {
	if v.turn.host != nil {
		v.client.turns.endTurn(v.turn)
		v.turn = turn{}
	}
}

// hop makes one request in one turn. It gives a page, the address that it redirects to, or a failure.
func (v *Visit) hop(address string) (response *Response, location string, f *failure) {
	defer v.endTurn()
	target, f := v.target(address)
	if f == nil {
		f = v.takeTurn(target.Host)
	}
	if f == nil && !v.client.options.IgnoreRobots {
		f = v.obeyRobots(target)
	}
	if f == nil && v.turn.started { // robots.txt has used up the turn. The page has not been tried yet, so its wait does not count.
		left := v.TimeLeft()
		v.endTurn()
		v.deadline = time.Time{}
		f = v.takeTurn(target.Host)
		v.deadline = time.Now().Add(left)
	}
	if f != nil {
		return nil, "", f
	}
	v.client.turns.start(&v.turn)
	response, location, f = v.exchange(target)
	v.report(f, v.attempts > 1)
	return response, location, f
}

func (v *Visit) report(f *failure, retry bool) {
	if f == nil || !f.unanswered || !v.guessing() { // A wrong guess is not the host's fault.
		v.client.turns.report(v.turn.host, f, retry)
	}
}
