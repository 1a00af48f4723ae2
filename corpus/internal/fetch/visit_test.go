package fetch

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"textmill/corpus/internal/doc"
)

// packed returns text in a Content-Encoding, or as a bare deflate stream for "raw deflate".
func packed(text, encoding string) string {
	var buffer bytes.Buffer
	var w io.WriteCloser
	switch encoding {
	case "gzip":
		w = gzip.NewWriter(&buffer)
	case "br":
		w = brotli.NewWriter(&buffer)
	case "zstd":
		w, _ = zstd.NewWriter(&buffer)
	case "deflate":
		w = zlib.NewWriter(&buffer)
	case "raw deflate":
		w, _ = flate.NewWriter(&buffer, flate.DefaultCompression)
	default:
		return text
	}
	fmt.Fprint(w, text)
	_ = w.Close()
	return buffer.String()
}

func gzipped(text string) string { return packed(text, "gzip") }

func TestTheOutcomeOfEachAnswer(t *testing.T) {
	const head = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"
	for name, c := range map[string]struct {
		route http.HandlerFunc
		want  string
	}{
		"missing":         {reply(404, ""), "http-404 1"},
		"forbidden":       {reply(403, ""), "http-403 1"},
		"not modified":    {reply(304, ""), "http-304 1"},
		"busy":            {reply(503, ""), "http-503 3 retryable"},
		"slow down":       {then(reply(429, ""), fine()), "fine"},
		"request timeout": {then(reply(408, ""), fine()), "fine"},
		"reset":           {raw(""), "connect 3 retryable"},
		"no HTTP":         {then(raw("hello\r\n\r\n"), fine()), "fine"},
		"short body":      {raw(head + "Content-Length: 99\r\n\r\n<p>"), "truncated 3 retryable"},
		"short chunk":     {raw(head + "Transfer-Encoding: chunked\r\n\r\nff\r\n<p>"), "truncated 3 retryable"},
		"short gzip":      {reply(200, gzipped(strings.Repeat("words ", 999))[:30], "Content-Encoding", "gzip"), "truncated 3 retryable"},
		"a part":          {reply(206, "fi", "Content-Range", "bytes 0-1/4"), "truncated 3 retryable"},
		"long pause":      {reply(503, "", "Retry-After", "86400"), "http-503 1 retryable"},
		"image":           {reply(200, "x", "Content-Type", "image/png"), "not-text 1"},
		"large":           {reply(200, strings.Repeat("a", 1<<20+1)), "too-large 1"},
		"large, no size":  {raw(head + "\r\n" + strings.Repeat("a", 1<<20+1)), "too-large 1"},
		"bomb":            {reply(200, gzipped(strings.Repeat("a", 1<<20+1)), "Content-Encoding", "gzip"), "too-large 1"},
		"at the limit":    {reply(200, strings.Repeat("a", 1<<20)), strings.Repeat("a", 1<<20)},
		"gzip":            {reply(200, gzipped("fine")+"junk", "Content-Encoding", "gzip"), "fine"},
		"brotli":          {reply(200, packed("fine", "br"), "Content-Encoding", "br"), "fine"},
		"zlib":            {reply(200, packed("fine", "deflate"), "Content-Encoding", "deflate"), "fine"},
		"deflate":         {reply(200, packed("fine", "raw deflate"), "Content-Encoding", "deflate"), "fine"},
		"zstd":            {reply(200, packed("fine", "zstd"), "Content-Encoding", "zstd"), "fine"},
		"untidy location": {reply(301, "", "Location", "a/../100% sure"), "fine"},
		"loop":            {reply(302, "", "Location", "/"), "redirects 1"},
		"no location":     {reply(302, ""), "redirects 1"},
		"to a file":       {reply(302, "", "Location", "file:///etc/hostname"), "redirects 1"},
		"endless": {func(w http.ResponseWriter, r *http.Request) {
			reply(307, "", "Location", "/?"+r.URL.RawQuery+"x")(w, r)
		}, "redirects 1"},
		"cookie": {func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Cookie") == "" {
				reply(302, "", "Location", "/", "Set-Cookie", "seen=1")(w, r)
			} else {
				fine()(w, r)
			}
		}, "fine"},
	} {
		s := serve(t, routes{"/": c.route, "/100% sure": fine()})
		expect(t, name, outcome(get(t, newClient(t, Options{Retries: 2}), s.URL+"/")), c.want)
	}
}

func TestNothingHangs(t *testing.T) {
	for name, route := range map[string]http.HandlerFunc{"silent": silent, "dripping": dripping} {
		s := serve(t, routes{"/": route})
		c := newClient(t, Options{Timeout: 100 * time.Millisecond, Retries: 1, IgnoreRobots: true})
		expect(t, name, outcome(get(t, c, s.URL+"/")), "timeout 2 retryable")

		c = newClient(t, Options{Deadline: 200 * time.Millisecond, Retries: 99, IgnoreRobots: true})
		_, reject := get(t, c, s.URL+"/")
		expect(t, name+" under the deadline", reject.Detail, "no whole answer within --deadline (200ms)")
	}
}

func TestTLSAndGuessedSchemes(t *testing.T) {
	secure := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { reply(200, r.Proto)(w, r) }))
	secure.EnableHTTP2 = true
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	defer secure.Close()
	expect(t, "an unknown certificate", outcome(get(t, newClient(t, Options{Retries: 2}), secure.URL+"/")), "tls 1")

	c := newClient(t, Options{})
	c.anywhere.TLSClientConfig = secure.Client().Transport.(*http.Transport).TLSClientConfig.Clone()
	expect(t, "https first", outcome(ask(t, c, Request{Ref: doc.Ref{URL: secure.URL + "/", Guess: true}})), "HTTP/2.0")
	plain := strings.Replace(serve(t, routes{"/": fine()}).URL, "http", "https", 1) + "/"
	for range 20 { // More than would suspend a failing host.
		expect(t, "then http", outcome(ask(t, c, Request{Ref: doc.Ref{URL: plain, Guess: true}})), "fine")
	}
	expect(t, "a given scheme", outcome(get(t, c, plain)), "tls 1")
}

func TestHeadersStayWithTheListedOrigin(t *testing.T) {
	echo := func(w http.ResponseWriter, r *http.Request) {
		user, _, _ := r.BasicAuth()
		reply(200, r.UserAgent()+" "+r.Header.Get("X-Token")+" "+user)(w, r)
	}
	other := serve(t, routes{"/": echo})
	s := serve(t, routes{"/": echo, "/away": reply(302, "", "Location", other.URL)})
	c := newClient(t, Options{Header: http.Header{"X-Token": {"secret"}}})
	withUser := strings.Replace(s.URL, "//", "//ada:pass@", 1)
	response, reject := get(t, c, withUser+"/")
	expect(t, "listed", outcome(response, reject), "textmill/test secret ada")
	expect(t, "the page's address", response.URL, s.URL+"/")
	expect(t, "after a redirect", outcome(get(t, c, withUser+"/away")), "textmill/test  ")
	expect(t, "after a link", outcome(ask(t, c, Request{Ref: doc.Ref{URL: other.URL + "/"}, Trail: response.Trail})), "textmill/test  ")
}

func TestRobots(t *testing.T) {
	const closed = "User-agent: textmill\nDisallow: /"
	for name, c := range map[string]struct {
		robots http.HandlerFunc
		want   string
	}{
		"missing":    {reply(404, closed), "fine"},
		"forbidden":  {reply(403, ""), "fine"},
		"closed":     {reply(200, closed), "robots 0"},
		"packed":     {reply(200, gzipped(closed), "Content-Encoding", "gzip"), "robots 0"},
		"huge":       {reply(200, closed+strings.Repeat("\n# more", 200_000)), "robots 0"},
		"moved":      {reply(301, "", "Location", "/rules"), "robots 0"},
		"in a loop":  {reply(301, "", "Location", "/robots.txt"), "fine"},
		"down":       {reply(500, ""), "http-500 2 retryable"},
		"too busy":   {reply(429, ""), "http-429 2 retryable"},
		"back again": {then(reply(503, ""), reply(200, "")), "fine"},
	} {
		s := serve(t, routes{"/": fine(), "/robots.txt": c.robots, "/rules": reply(200, closed)})
		expect(t, name, outcome(get(t, newClient(t, Options{Retries: 1}), s.URL+"/")), c.want)
		expect(t, name+" and the page is asked for", len(s.hits("/")) > 0, c.want == "fine")
	}
}

func TestRetryAfter(t *testing.T) {
	now := time.Date(2025, 1, 1, 12, 0, 0, 0, time.UTC)
	for value, want := range map[string]time.Duration{
		"": 0, "soon": 0, "-5": 0, "NaN": 0, " 7": 7 * time.Second, "1e99": time.Hour,
		"Wed, 01 Jan 2025 12:00:30 GMT": 30 * time.Second, "Wednesday, 01-Jan-25 11:00:00 GMT": 0,
	} {
		expect(t, value, retryAfter(http.Header{"Retry-After": {value}}, now), want)
	}
}
