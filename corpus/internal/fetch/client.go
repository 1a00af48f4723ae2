// Package fetch gets pages politely and within their time limits.
//
// Requests to one host wait in a queue (queue.go). A Visit then takes one page
// through the robots.txt check, the request, redirects and retries (visit.go).
package fetch

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"syscall"
	"time"

	"golang.org/x/net/http/httpproxy"
)

const (
	reservedFiles      = 100 // descriptors for outputs, workers and name lookups
	minSockets         = 8
	maxIdleConnections = 1024
)

// Options are the manners and limits of a Client.
type Options struct {
	Timeout      time.Duration // one request, to its last byte
	Deadline     time.Duration // one visit
	Delay        time.Duration // between the starts of requests to one host
	Retries      int
	Concurrency  int
	PerHost      int
	Visits       int // queued tasks under way at once, waiting ones included; 0 for as many as fill the slots
	UserAgent    string
	Header       http.Header // for the origins that the user listed
	IgnoreRobots bool
	AllowPrivate bool
	// Takes reports whether a body of a media type is worth reading. If it is nil, HTML and plain text are.
	Takes func(media string) bool
}

// A Client fetches pages. It is safe for concurrent use.
type Client struct {
	options   Options
	scheduler *scheduler
	proxy     func(*url.URL) (*url.URL, error)
	// A pooled connection was checked when it was dialled, so requests that
	// must stay public need a pool of their own.
	anywhere, publicOnly *http.Transport
	firstBackoff         time.Duration
}

// New returns a client that reads the proxy variables.
func New(options Options) *Client {
	if options.Takes == nil {
		options.Takes = isHTMLOrText
	}
	sockets := max(openFileLimit()-reservedFiles, minSockets)
	options.Concurrency = min(options.Concurrency, sockets*3/4)
	idlePerPool := max(min(sockets-options.Concurrency, maxIdleConnections)/2, 1)

	s := &scheduler{options: options, hosts: map[string]*host{}, freeSlots: options.Concurrency, emptied: make(chan struct{}, 1)}
	s.timer = time.AfterFunc(time.Hour, func() { s.update(nil, func() {}) })
	c := &Client{
		options:      options,
		scheduler:    s,
		proxy:        httpproxy.FromEnvironment().ProxyFunc(),
		anywhere:     newTransport(options, idlePerPool, nil),
		publicOnly:   newTransport(options, idlePerPool, refusePrivate),
		firstBackoff: time.Second,
	}
	c.anywhere.Proxy = func(request *http.Request) (*url.URL, error) { return c.proxy(request.URL) }
	return c
}

func newTransport(options Options, maxIdle int, beforeConnect func(network, address string, _ syscall.RawConn) error) *http.Transport {
	// A dial outlives its request's context, and so needs a limit of its own.
	connectTimeout := min(options.Timeout, max(10*time.Second, options.Timeout/6))
	return &http.Transport{
		DialContext:            (&net.Dialer{Timeout: connectTimeout, Control: beforeConnect}).DialContext,
		TLSHandshakeTimeout:    connectTimeout,
		ResponseHeaderTimeout:  max(20*time.Second, options.Timeout/3),
		MaxResponseHeaderBytes: 256 << 10,
		MaxIdleConns:           maxIdle,
		MaxIdleConnsPerHost:    options.PerHost,
		IdleConnTimeout:        30 * time.Second,
		DisableCompression:     true,
		ForceAttemptHTTP2:      true,
		// Without pings, every retry would reuse a connection that has gone silent.
		HTTP2: &http.HTTP2Config{SendPingTimeout: 10 * time.Second, PingTimeout: 10 * time.Second},
	}
}

// Concurrency returns the number of requests that may be in flight, which the
// limit on open files may have lowered.
func (c *Client) Concurrency() int { return c.options.Concurrency }

// Visit starts a visit that goes ahead of the queued tasks. The caller closes it.
func (c *Client) Visit(ctx context.Context) *Visit { return &Visit{ctx: ctx, client: c} }

// Close drops the queued tasks and waits for the handlers that are running.
func (c *Client) Close() {
	s := c.scheduler
	s.update(nil, func() { s.closed = true })
	s.running.Wait()
	s.timer.Stop()
	s.queues.Close()
	c.anywhere.CloseIdleConnections()
	c.publicOnly.CloseIdleConnections()
}
