package fetch

import (
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"textmill/corpus/internal/doc"
)

// queue serves a client's tasks, each of which is a URL, and sends what came of them.
func queue(t *testing.T, c *Client) (add func(address string, times int), results <-chan string) {
	outcomes := make(chan string, 100_000)
	c.Serve(t.Context(), func(visit *Visit, task []byte) {
		outcomes <- outcome(visit.Get(Request{Ref: doc.Ref{URL: string(task)}, MaxSize: 1 << 20}))
	}, func(err error) { t.Error(err) })
	return func(address string, times int) {
		for range times {
			if err := c.Enqueue(address, []byte(address)); err != nil {
				t.Fatal(err)
			}
		}
	}, outcomes
}

func tally(results <-chan string, count int) string {
	counts := map[string]int{}
	for range count {
		counts[<-results]++
	}
	return fmt.Sprint(counts)
}

// expectSpaced allows any amount of lateness, so a busy machine cannot fail it.
func expectSpaced(t *testing.T, since time.Time, hits []time.Time, gap time.Duration) {
	t.Helper()
	for n, hit := range hits {
		if hit.Sub(since) < time.Duration(n)*gap {
			t.Errorf("request %d came after %s, with a gap of %s asked for", n, hit.Sub(since), gap)
		}
	}
}

func TestRequestsToAHostKeepTheDelay(t *testing.T) {
	const gap = 80 * time.Millisecond
	for name, c := range map[string]struct {
		delay  time.Duration
		robots string
	}{
		"--delay":     {gap, "User-agent: *\nCrawl-delay: 0.01"},
		"Crawl-delay": {0, "User-agent: *\nCrawl-delay: 0.08"},
	} {
		s := serve(t, routes{"/": fine(), "/robots.txt": reply(200, c.robots)})
		began := time.Now()
		// The last page waits longer than its deadline, which has not begun.
		add, results := queue(t, newClient(t, Options{Delay: c.delay, Deadline: 12 * gap}))
		add(s.URL+"/", 15)
		expect(t, name, tally(results, 15), "map[fine:15]")
		expect(t, "requests for robots.txt", len(s.hits("/robots.txt")), 1)
		expectSpaced(t, began, s.hits("/"), gap)
		if c.delay == 0 { // Under a Crawl-delay, the request for robots.txt counts too.
			expectSpaced(t, began, append(s.hits("/robots.txt"), s.hits("/")...), gap)
		}
	}
}

func TestRetryAfterIsWaitedFor(t *testing.T) {
	s := serve(t, routes{"/": then(reply(429, "", "Retry-After", "0.3"), fine())})
	began := time.Now()
	expect(t, "outcome", outcome(get(t, newClient(t, Options{Retries: 1}), s.URL+"/")), "fine")
	expectSpaced(t, began, s.hits("/"), 300*time.Millisecond)
}

func TestRequestsInFlightReachTheirLimitsAndNoMore(t *testing.T) {
	for _, c := range []struct{ hosts, want int }{{1, 3}, {4, 5}} {
		var (
			inFlight atomic.Int32
			full     = make(chan struct{})
			once     sync.Once
		)
		add, results := queue(t, newClient(t, Options{Concurrency: 5, PerHost: 3, IgnoreRobots: true}))
		for range c.hosts {
			add(serve(t, routes{"/": func(w http.ResponseWriter, r *http.Request) {
				if now := int(inFlight.Add(1)); now == c.want {
					once.Do(func() { close(full) })
				} else if now > c.want {
					t.Errorf("%d requests in flight, want %d", now, c.want)
				}
				<-full
				time.Sleep(5 * time.Millisecond)
				inFlight.Add(-1)
				fine()(w, r)
			}}).URL+"/", 10)
		}
		expect(t, "outcomes", tally(results, 10*c.hosts), fmt.Sprintf("map[fine:%d]", 10*c.hosts))
	}
}

func TestALongQueueSpillsAndHoldsUpNoOtherHost(t *testing.T) {
	big := serve(t, routes{"/": fine()})
	small := serve(t, routes{"/": reply(200, "small")})
	c := newClient(t, Options{Delay: time.Hour, Concurrency: 1})
	add, results := queue(t, c)
	add(big.URL+"/", 20_000)
	add(small.URL+"/", 1)
	expect(t, "outcomes", tally(results, 2), "map[fine:1 small:1]")
}

func TestAHostIsSuspended(t *testing.T) {
	longDelay := reply(200, "User-agent: *\nCrawl-delay: 999")
	for name, c := range map[string]struct {
		paths    routes
		requests int
		want     string
	}{
		"after many failures": {routes{"/": reply(500, "")}, 14, "map[http-500 0 retryable:86 http-500 1 retryable:14]"},
		"when it asks":        {routes{"/": reply(429, "", "Retry-After", "999")}, 1, "map[http-429 0 retryable:99 http-429 1 retryable:1]"},
		"by its Crawl-delay":  {routes{"/": fine(), "/robots.txt": longDelay}, 1, "map[fine:1 robots 0 retryable:99]"},
		"not for 404s":        {routes{}, 100, "map[http-404 1:100]"},
	} {
		s := serve(t, c.paths)
		add, results := queue(t, newClient(t, Options{PerHost: 1}))
		add(s.URL+"/", 100)
		expect(t, name, tally(results, 100), c.want)
		expect(t, name+", requests", len(s.hits("/")), c.requests)
	}
}

func TestAFewBrokenPagesDoNotSuspendTheirHost(t *testing.T) {
	s := serve(t, routes{"/": fine(), "/broken": reply(500, "")})
	add, results := queue(t, newClient(t, Options{Retries: 3}))
	add(s.URL+"/broken", 10)
	add(s.URL+"/", 20)
	expect(t, "outcomes", tally(results, 30), "map[fine:20 http-500 4 retryable:10]")
}

func TestIdleHostsAreForgotten(t *testing.T) {
	c := newClient(t, Options{})
	done := make(chan struct{}, 1)
	c.Serve(t.Context(), func(*Visit, []byte) { done <- struct{}{} }, func(err error) { t.Error(err) })
	for n := range 2 * maxIdleHosts {
		expect(t, "error", c.Enqueue(fmt.Sprintf("http://host%d.test/", n), nil), nil)
		<-done
	}
	c.Close()
	expect(t, "hosts in memory", len(c.scheduler.hosts), maxIdleHosts)
}
