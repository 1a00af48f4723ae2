package fetch

import (
	"io"
	"net/url"
	"time"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/fetch/robots"
	"textmill/corpus/internal/source/unpack"
)

const (
	robotsLifetime     = 24 * time.Hour // RFC 9309 §2.4
	maxRobotsRedirects = 5              // RFC 9309 §2.3.1.2
	maxRobotsUnpacked  = 32 * robots.MaxSize
	// failureLifetime spares a name that does not exist a lookup for each of its pages.
	failureLifetime = 5 * time.Minute
)

type robotsEntry struct {
	rules   *robots.Rules // nil allows all
	failure *failure
	expires time.Time
}

// Sitemaps returns those that the robots.txt of an address names.
func (v *Visit) Sitemaps(ref doc.Ref, trail Trail) []string {
	v.request = Request{Ref: ref, Trail: trail}.withOrigin()
	defer v.releasePermit()
	target, f := v.parseTarget(ref.URL)
	if f != nil || v.acquirePermit(target.Host) != nil {
		return nil
	}
	if rules, _ := v.robotsRules(target); rules != nil {
		return rules.Sitemaps
	}
	return nil
}

// robotsRules returns an origin's robots.txt, from the cache if it can. The caller holds
// the host's unused permit, so no other visit reads or fetches the same file meanwhile.
func (v *Visit) robotsRules(target *url.URL) (*robots.Rules, *failure) {
	s, h := v.client.scheduler, v.permit.host
	cached := h.robots[target.Scheme]
	worthRetrying := cached.failure != nil && cached.failure.Retryable && !v.schemeIsGuessed()
	if time.Now().Before(cached.expires) && !worthRetrying {
		return cached.rules, cached.failure
	}
	rules, f := v.fetchRobots(&url.URL{Scheme: target.Scheme, User: target.User, Host: target.Host, Path: "/robots.txt"})
	if f != nil {
		v.noteRobotsFailure(target.Scheme, f)
		return nil, f
	}
	h.robots[target.Scheme] = robotsEntry{rules: rules, expires: time.Now().Add(robotsLifetime)}
	if rules != nil && rules.Delay > 0 && !s.options.IgnoreRobots {
		s.update(h, func() { h.delay = max(s.options.Delay, rules.Delay) })
		// A site that asks for a delay gets it after robots.txt too, unless that leaves no page at all.
		if rules.Delay <= s.options.Deadline {
			s.use(&v.permit)
		}
	}
	return rules, nil
}

// noteRobotsFailure counts a failure against the host, and caches it if the host did not answer.
func (v *Visit) noteRobotsFailure(scheme string, f *failure) {
	if !f.unanswered {
		f.Detail = "robots.txt cannot be read, which means not now: " + f.Detail
	} else if f.Reason != doc.PrivateAddress { // That depends on the trail, not on the host.
		v.permit.host.robots[scheme] = robotsEntry{failure: f, expires: time.Now().Add(failureLifetime)}
	}
	if !v.mayBeWrongScheme(f) {
		v.client.scheduler.recordOutcome(v.permit.host, f, false)
	}
	if f.Retryable && !v.schemeIsGuessed() {
		v.client.scheduler.use(&v.permit) // The next try keeps the delay.
	}
}

// fetchRobots follows RFC 9309 §2.3.1: a file that is not there allows all, and one that cannot be reached allows nothing.
func (v *Visit) fetchRobots(target *url.URL) (*robots.Rules, *failure) {
	// Where robots.txt is kept says nothing about the page.
	defer func(trail Trail) { v.request.Trail = trail }(v.request.Trail)
	for redirects := 0; redirects <= maxRobotsRedirects; redirects++ {
		rules, location, f := v.requestRobots(target)
		if redirects > 0 && f != nil && f.Reason == doc.PrivateAddress {
			break
		}
		if location == "" {
			return rules, f
		}
		target, f = v.parseTarget(location)
		if f != nil {
			break
		}
	}
	return nil, nil
}

// requestRobots makes one request. It returns nothing at all if the file is not there.
func (v *Visit) requestRobots(target *url.URL) (rules *robots.Rules, location string, f *failure) {
	timer := v.startTimer()
	defer timer.close()
	answer, f := v.send(timer.ctx, target, "identity")
	if f != nil {
		return nil, "", f
	}
	defer answer.Body.Close()
	if !isSuccess(answer.StatusCode) {
		timer.drain(answer.Body)
		if isRedirect(answer.StatusCode) {
			location, _ = redirectTarget(answer)
		} else if f := statusFailure(answer); f.Retryable {
			return nil, "", f
		}
		return nil, location, nil
	}
	body, err := io.ReadAll(io.LimitReader(answer.Body, robots.MaxSize+1))
	if err != nil {
		return nil, "", bodyFailure(timer.ctx, err)
	}
	body, err = unpack.Decode(body, contentEncoding(answer.Header), maxRobotsUnpacked)
	if err != nil {
		return nil, "", bodyFailure(timer.ctx, err)
	}
	return robots.Parse(body, v.client.options.UserAgent), "", nil
}
