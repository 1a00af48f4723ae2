package fetch

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptrace"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/net/publicsuffix"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/doc/weburl"
)

// A call is a request whose headers have come back.
type call struct {
	*http.Response
	ctx    context.Context
	cancel context.CancelCauseFunc
	timer  *time.Timer // ends the call
}

func (c *call) close() {
	c.timer.Stop()
	_ = c.Body.Close()
	c.cancel(nil)
}

// drain reads a short unwanted body, so that the connection can be used again.
func (c *call) drain() {
	c.timer.Reset(50 * time.Millisecond)
	_, _ = io.CopyN(io.Discard, c.Body, 64<<10)
}

// target parses an address, and refuses one that is private on its face.
func (v *Visit) target(address string) (*url.URL, *failure) {
	target, err := url.Parse(address)
	if err != nil {
		return nil, permanent(doc.BadInput, "this address cannot be requested: %.200v", err)
	}
	if v.mustStayPublic(address) && namesPrivate(target.Hostname()) {
		return nil, privateFailure(target.Host)
	}
	return target, nil
}

func (v *Visit) mustStayPublic(address string) bool {
	return v.request.Trail.Public && !v.client.options.AllowPrivate && !v.listed(address)
}

func (v *Visit) listed(address string) bool {
	origin, listed := weburl.Origin(address), v.request.Trail.Origin
	return origin == listed || strings.Replace(origin, "https:", "http:", 1) == listed // An upgrade to TLS is the same site.
}

// send makes a request, under --timeout and what is left of the deadline.
func (v *Visit) send(target *url.URL, encodings string) (*call, *failure) {
	options := v.client.options
	limit, cause := options.Timeout, fmt.Sprintf("no whole answer within --timeout (%s)", options.Timeout)
	if left := v.TimeLeft(); left < limit {
		limit, cause = left, fmt.Sprintf("no whole answer within --deadline (%s)", options.Deadline)
	}
	ctx, cancel := context.WithCancelCause(v.ctx)
	timer := time.AfterFunc(limit, func() { cancel(expired(cause)) })

	// Behind a proxy the server's address is not known, and its name has to do.
	proxy, _ := v.client.proxy(target)
	var public atomic.Bool
	public.Store(!namesPrivate(target.Hostname()))
	transport, traced := v.client.anywhere, ctx
	if proxy == nil {
		traced = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) {
			remote, err := netip.ParseAddrPort(got.Conn.RemoteAddr().String())
			public.Store(err != nil || !isPrivate(remote.Addr()))
		}})
		if v.mustStayPublic(target.String()) {
			transport = v.client.publicOnly
		}
	}

	response, err := transport.RoundTrip(v.newRequest(traced, target, encodings)) //nolint:bodyclose // call.close does
	if err != nil {
		timer.Stop()
		defer cancel(nil)
		return nil, connectionFailure(ctx, target.Host, err)
	}
	v.request.Trail.Public = v.request.Trail.Public || public.Load()
	v.keepCookies(target, response)
	return &call{Response: response, ctx: ctx, cancel: cancel, timer: timer}, nil
}

func (v *Visit) newRequest(ctx context.Context, target *url.URL, encodings string) *http.Request {
	request := (&http.Request{Method: http.MethodGet, URL: target, Header: http.Header{
		"User-Agent":      {v.client.options.UserAgent},
		"Accept":          {"text/html,application/xhtml+xml,text/plain;q=0.9,*/*;q=0.8"},
		"Accept-Encoding": {encodings},
	}}).WithContext(ctx)
	if target.User != nil {
		password, _ := target.User.Password()
		request.SetBasicAuth(target.User.Username(), password)
	}
	if header := v.client.options.Header; len(header) > 0 && v.listed(target.String()) {
		maps.Copy(request.Header, header.Clone())
		request.Host = header.Get("Host")
	}
	if v.cookies != nil {
		for _, cookie := range v.cookies.Cookies(target) {
			request.AddCookie(cookie)
		}
	}
	return request
}

// keepCookies holds them for this visit only: some sites need one within a chain of redirects.
func (v *Visit) keepCookies(target *url.URL, response *http.Response) {
	if cookies := response.Cookies(); len(cookies) > 0 {
		if v.cookies == nil {
			v.cookies, _ = cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List})
		}
		v.cookies.SetCookies(target, cookies)
	}
}

func isRedirect(status int) bool {
	switch status {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return true
	}
	return false
}

func (c *call) location() (string, *failure) {
	location := c.Header.Get("Location")
	if location == "" {
		return "", permanent(doc.Redirects, "the server answered %d without saying where to go", c.StatusCode)
	}
	address, ok := weburl.Resolve(c.Request.URL.String(), location)
	if !ok {
		return "", permanent(doc.Redirects, "it redirects to %.200q, which is not an http(s) URL", location)
	}
	return address, nil
}

func withoutCredentials(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	authority, _, _ := strings.Cut(rest, "/")
	if at := strings.LastIndexByte(authority, '@'); at >= 0 {
		return scheme + "://" + rest[at+1:]
	}
	return address
}
