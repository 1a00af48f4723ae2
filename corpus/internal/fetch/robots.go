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
	robotsLifetime  = 24 * time.Hour // RFC 9309 §2.4
	robotsRedirects = 5              // RFC 9309 §2.3.1.2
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
	v.prepare(Request{Ref: ref, Trail: trail})
	defer v.endTurn()
	target, f := v.target(ref.URL)
	if f != nil || v.takeTurn(target.Host) != nil {
		return nil
	}
	if rules, _ := v.rules(target); rules != nil {
		return rules.Sitemaps
	}
	return nil
}

func (v *Visit) obeyRobots(target *url.URL) *failure {
	rules, f := v.rules(target)
	if f == nil && !rules.Allows(target.RequestURI()) {
		f = permanent(doc.Robots, "robots.txt of %s disallows %.200s", target.Host, target.RequestURI())
		f.unasked = true
	}
	return f
}

// rules returns an origin's robots.txt. The caller holds the host's turn and has
// not started it, so no other visit reads or fetches the same file meanwhile.
func (v *Visit) rules(target *url.URL) (*robots.Rules, *failure) {
	h := v.turn.host
	if entry, ok := h.robots[target.Scheme]; ok && time.Now().Before(entry.expires) && (entry.failure == nil || !entry.failure.Retryable || v.guessing()) {
		return entry.rules, entry.failure
	}
	rules, f := v.fetchRobots(&url.URL{Scheme: target.Scheme, User: target.User, Host: target.Host, Path: "/robots.txt"})
	entry := robotsEntry{rules: rules, expires: time.Now().Add(robotsLifetime)}
	if f != nil {
		if !f.unanswered {
			f.Detail = "robots.txt cannot be read, which means not now: " + f.Detail
		}
		entry = robotsEntry{failure: f, expires: time.Now().Add(failureLifetime)}
		v.report(f, false)
	}
	if f == nil || f.unanswered && f.Reason != doc.PrivateAddress {
		if h.robots == nil {
			h.robots = map[string]robotsEntry{}
		}
		h.robots[target.Scheme] = entry
	}
	switch {
	case f != nil && f.Retryable && !v.guessing():
		v.client.turns.start(&v.turn) // The next try keeps the delay.
	case rules != nil && rules.Delay > 0 && !v.client.options.IgnoreRobots:
		// A site that asks for a delay gets it after robots.txt too, unless that leaves no page at all.
		if v.client.turns.setCrawlDelay(h, rules.Delay); rules.Delay <= v.client.options.Deadline {
			v.client.turns.start(&v.turn)
		}
	}
	return rules, f
}

// fetchRobots follows RFC 9309 §2.3.1: a file that is not there allows all, and one that cannot be reached allows nothing.
func (v *Visit) fetchRobots(target *url.URL) (*robots.Rules, *failure) {
	// Where robots.txt is kept says nothing about the page.
	defer func(trail Trail) { v.request.Trail = trail }(v.request.Trail)
	for hop := 0; hop <= robotsRedirects; hop++ {
		rules, location, f := v.robotsAt(target)
		if f != nil && hop > 0 && f.Reason == doc.PrivateAddress {
			break
		}
		if location == "" {
			return rules, f
		}
		if target, f = v.target(location); f != nil {
			break
		}
	}
	return nil, nil
}

func (v *Visit) robotsAt(target *url.URL) (rules *robots.Rules, location string, f *failure) {
	c, f := v.send(target, "identity")
	if f != nil {
		return nil, "", f
	}
	defer c.close()
	if c.StatusCode < 200 || c.StatusCode > 299 {
		c.drain()
		if isRedirect(c.StatusCode) {
			location, _ = c.location()
		} else if f := statusFailure(c.Response); f.Retryable {
			return nil, "", f
		}
		return nil, location, nil
	}
	body, err := io.ReadAll(io.LimitReader(c.Body, robots.MaxSize+1))
	if err == nil {
		body, err = unpack.Decode(body, contentEncoding(c.Header), 32*robots.MaxSize)
	}
	if err != nil {
		return nil, "", bodyFailure(c.ctx, err)
	}
	return robots.Parse(body, v.client.options.UserAgent), "", nil
}
