package fetch

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"time"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/source/unpack"
	"textmill/corpus/internal/source/warc"
	"textmill/internal/filetype"
)

const (
	maxRedirects   = 20
	maxReturns     = 2       // by redirects to one address; coming back once or twice is how sites set a cookie
	maxPreallocate = 1 << 20 // for a body, on the word of its Content-Length
)

// A Visit gets one page. It belongs to one goroutine.
type Visit struct {
	ctx     context.Context
	client  *Client
	permit  permit // its host is nil if none is held
	hasSlot bool

	request   Request
	address   string    // the one to ask for next
	redirects []string  // the addresses that redirected
	deadline  time.Time // set with the first permit
	attempts  int
	cookies   http.CookieJar
}

// Get fetches a page through redirects and retries. When the visit's context
// has ended, the reject means nothing.
func (v *Visit) Get(request Request) (*Response, *doc.Reject) {
	v.request = request.withOrigin()
	v.address = request.Ref.URL
	v.attempts = 1
	return v.getWithRetries()
}

// Refresh goes on to the target of a meta refresh, as after a redirect.
func (v *Visit) Refresh(from, to string) (*Response, *doc.Reject) {
	if f := v.redirect(from, to); f != nil {
		return nil, v.reject(f)
	}
	return v.getWithRetries()
}

// Attempts returns how often the page was tried.
func (v *Visit) Attempts() int { return v.attempts }

// TimeLeft returns what remains of the deadline.
func (v *Visit) TimeLeft() time.Duration { return time.Until(v.deadline) }

// Close gives back the visit's permit and slot. It may be called more than once.
func (v *Visit) Close() {
	v.releasePermit()
	if v.hasSlot {
		v.hasSlot = false
		v.client.scheduler.releaseSlot()
	}
}

// getWithRetries tries again after each transient failure, at the address that failed.
func (v *Visit) getWithRetries() (*Response, *doc.Reject) {
	var previous *failure
	for {
		response, f := v.followRedirects()
		if f == nil {
			return response, nil
		}
		if f.notSent && len(v.redirects) == 0 {
			v.attempts-- // An attempt that sent no request does not count.
		}
		if f.notSent && f.Retryable && previous != nil {
			return nil, v.reject(previous) // The retry could not be sent, so the last real failure says more.
		}
		mayRetry := f.Retryable && !f.notSent && v.attempts <= v.client.options.Retries
		if !mayRetry || !v.waitToRetry(f) {
			return nil, v.reject(f)
		}
		previous = f
		v.attempts++
	}
}

// waitToRetry sleeps without holding a slot. It reports false if the visit would end first.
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

func (v *Visit) followRedirects() (*Response, *failure) {
	for {
		response, f := v.hop(v.address)
		if v.mayBeWrongScheme(f) && f.Reason != doc.DNS {
			response, f = v.hopWithoutTLS()
		}
		if f != nil || response.redirect == "" {
			return response, f
		}
		if f := v.redirect(v.address, response.redirect); f != nil {
			return nil, f
		}
	}
}

// redirect moves the visit to another address, if it may go there.
func (v *Visit) redirect(from, to string) *failure {
	v.redirects = append(v.redirects, from)
	returns := 0
	for _, address := range v.redirects {
		if address == to {
			returns++
		}
	}
	switch {
	case returns > maxReturns:
		return permanent(doc.Redirects, "the redirects go round in a circle at %.200s", withoutCredentials(to))
	case len(v.redirects) > maxRedirects:
		return permanent(doc.Redirects, "more than %d redirects", maxRedirects)
	case v.request.Within != nil && !v.request.Within(to):
		return permanent(doc.Redirects, "it redirects out of the crawl, to %.200s", withoutCredentials(to))
	}
	v.address = to
	return nil
}

// hop asks for one address, once the host's queue and its robots.txt allow it. The response is a page or a redirect.
func (v *Visit) hop(address string) (*Response, *failure) {
	defer v.releasePermit()
	target, f := v.parseTarget(address)
	if f != nil {
		return nil, f
	}
	if f := v.acquirePermit(target.Host); f != nil {
		return nil, f
	}
	if f := v.checkRobots(target); f != nil {
		return nil, f
	}
	v.client.scheduler.use(&v.permit)
	response, f := v.exchange(target)
	if !v.mayBeWrongScheme(f) { // A wrong guess is not the host's fault.
		v.client.scheduler.recordOutcome(v.permit.host, f, v.attempts > 1)
	}
	return response, f
}

// acquirePermit waits until the host may be asked. A queued task starts with its permit in hand.
func (v *Visit) acquirePermit(name string) *failure {
	if v.permit.host == nil || v.permit.host.name != name {
		v.releasePermit()
		ctx := v.ctx
		if !v.deadline.IsZero() {
			var cancel context.CancelFunc
			ctx, cancel = context.WithDeadline(ctx, v.deadline)
			defer cancel()
		}
		var err error
		v.permit, err = v.client.scheduler.acquire(ctx, name, v.hasSlot)
		v.hasSlot = err == nil
		if err != nil {
			return notSent(transient(doc.Timeout, "--deadline passed while waiting in the queue for %s", name))
		}
	}
	if v.deadline.IsZero() {
		v.deadline = time.Now().Add(v.client.options.Deadline)
	}
	if v.permit.refusal != nil {
		return notSent(&failure{Reject: *v.permit.refusal})
	}
	return nil
}

func (v *Visit) releasePermit() {
	if v.permit.host != nil {
		v.client.scheduler.release(v.permit)
		v.permit = permit{}
	}
}

// checkRobots refuses what robots.txt disallows. Otherwise the visit holds an unused permit afterwards.
func (v *Visit) checkRobots(target *url.URL) *failure {
	if v.client.options.IgnoreRobots {
		return nil
	}
	rules, f := v.robotsRules(target)
	if f != nil {
		return f
	}
	if !rules.Allows(target.RequestURI()) {
		return notSent(permanent(doc.Robots, "robots.txt of %s disallows %.200s", target.Host, target.RequestURI()))
	}
	if !v.permit.used {
		return nil
	}
	// The permit went to robots.txt. The page has not been tried yet, so the deadline stands still during the wait for another.
	left := v.TimeLeft()
	v.releasePermit()
	v.deadline = time.Time{} // none
	f = v.acquirePermit(target.Host)
	v.deadline = time.Now().Add(left)
	return f
}

// exchange makes a request and reads its answer.
func (v *Visit) exchange(target *url.URL) (*Response, *failure) {
	timer := v.startTimer()
	defer timer.close()
	answer, f := v.send(timer.ctx, target, "gzip, deflate, br, zstd")
	if f != nil {
		return nil, f
	}
	defer answer.Body.Close()
	switch {
	case isRedirect(answer.StatusCode):
		timer.drain(answer.Body)
		location, f := redirectTarget(answer)
		return &Response{redirect: location}, f
	case !isSuccess(answer.StatusCode):
		timer.drain(answer.Body)
		return nil, statusFailure(answer)
	case isPartial(answer):
		return nil, transient(doc.Truncated, "the server sent only a part of the page")
	}
	response := &Response{
		URL: withoutCredentials(target.String()), Time: time.Now(), Status: answer.StatusCode,
		Header: answer.Header, RequestHeader: answer.Request.Header, Trail: v.request.Trail,
	}
	return response, v.readBody(timer, answer, response)
}

// send makes a request, and returns when the answer's header has come.
func (v *Visit) send(ctx context.Context, target *url.URL, encodings string) (*http.Response, *failure) {
	ctx, serverIsPublic := v.traceServer(ctx, target)
	answer, err := v.transportFor(target).RoundTrip(v.newRequest(ctx, target, encodings))
	if err != nil {
		return nil, connectionFailure(ctx, target.Host, err)
	}
	if serverIsPublic.Load() {
		v.request.Trail.Public = true
	}
	v.keepCookies(target, answer.Cookies())
	return answer, nil
}

// readBody fills in a response's body, unless its start shows an archive or a type that is not wanted.
func (v *Visit) readBody(timer *requestTimer, answer *http.Response, response *Response) *failure {
	limit := v.request.MaxSize
	var wire bytes.Buffer
	wire.Grow(int(min(max(answer.ContentLength, 0), maxPreallocate, limit)) + bytes.MinRead)
	_, err := wire.ReadFrom(io.LimitReader(answer.Body, filetype.HeadSize))
	if err == nil && unpack.IsZstd(wire.Bytes()) { // Less than a whole block unpacks to nothing.
		_, err = wire.ReadFrom(io.LimitReader(answer.Body, unpack.HeadSize))
	}
	if err != nil {
		return bodyFailure(timer.ctx, err)
	}
	if v.request.Archive != nil && warc.Sniff(wire.Bytes()) {
		response.Streamed = true
		return v.streamArchive(timer, wire.Bytes(), answer.Body)
	}
	if f := v.checkType(answer.Header, wire.Bytes()); f != nil {
		return f
	}
	if answer.ContentLength > limit {
		return tooLarge(limit)
	}
	if _, err := wire.ReadFrom(io.LimitReader(answer.Body, limit+1-int64(wire.Len()))); err != nil {
		return bodyFailure(timer.ctx, err)
	}
	response.Wire = wire.Bytes()
	response.Body, err = unpack.Decode(response.Wire, contentEncoding(answer.Header), limit)
	if errors.Is(err, unpack.ErrTooLarge) { // packed or unpacked
		return tooLarge(limit)
	}
	if err != nil {
		return transient(doc.Truncated, "the compressed body is cut or damaged: %v", err)
	}
	return nil
}
