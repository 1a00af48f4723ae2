package fetch

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"
	"testing"
	"time"

	"textmill/corpus/internal/doc"
)

func newClient(t *testing.T, options Options) *Client {
	options.Timeout = cmp.Or(options.Timeout, time.Minute)
	options.Deadline = cmp.Or(options.Deadline, time.Minute)
	options.Concurrency = cmp.Or(options.Concurrency, 8)
	options.PerHost = cmp.Or(options.PerHost, 2)
	options.UserAgent = "textmill/test"
	c := New(options)
	c.firstBackoff = time.Millisecond
	c.proxy = func(*url.URL) (*url.URL, error) { return nil, nil }
	t.Cleanup(c.Close)
	return c
}

func get(t *testing.T, c *Client, address string) (*Response, *doc.Reject) {
	return ask(t, c, Request{Ref: doc.Ref{Source: address, URL: address}})
}

func ask(t *testing.T, c *Client, request Request) (*Response, *doc.Reject) {
	visit := c.Visit(t.Context())
	defer visit.Close()
	request.MaxSize = cmp.Or(request.MaxSize, 1<<20)
	return visit.Get(request)
}

// outcome returns the body of a page, or the reason and attempts of a reject.
func outcome(response *Response, reject *doc.Reject) string {
	if reject == nil {
		return string(response.Body)
	}
	if reject.Retryable {
		return fmt.Sprintf("%s %d retryable", reject.Reason, reject.Attempts)
	}
	return fmt.Sprintf("%s %d", reject.Reason, reject.Attempts)
}

func expect(t *testing.T, what string, got, want any) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

type routes map[string]http.HandlerFunc

type site struct {
	*httptest.Server
	mu  sync.Mutex
	log map[string][]time.Time
}

func serve(t *testing.T, paths routes) *site {
	s := &site{log: map[string][]time.Time{}}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.log[r.URL.Path] = append(s.log[r.URL.Path], time.Now())
		s.mu.Unlock()
		if route := paths[r.URL.Path]; route != nil {
			route(w, r)
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *site) hits(path string) []time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.log[path]
}

// reply answers with a status, a body, and pairs of a header's name and value.
func reply(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func fine() http.HandlerFunc { return reply(http.StatusOK, "fine") }

// raw sends bytes as they are, and hangs up.
func raw(data string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
			fmt.Fprint(conn, data)
			_ = conn.Close()
		}
	}
}

func silent(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func dripping(w http.ResponseWriter, r *http.Request) {
	for r.Context().Err() == nil {
		fmt.Fprint(w, "<p>drip")
		_ = http.NewResponseController(w).Flush()
		time.Sleep(10 * time.Millisecond)
	}
}

// then answers as first once, and as later from then on.
func then(first, later http.HandlerFunc) http.HandlerFunc {
	var once sync.Once
	return func(w http.ResponseWriter, r *http.Request) {
		route := later
		once.Do(func() { route = first })
		route(w, r)
	}
}
