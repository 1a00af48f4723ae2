package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"textmill/corpus"
)

// offline returns variables that send whatever is not on loopback to a proxy that refuses it.
func offline(t *testing.T) []string {
	proxy := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(proxy.Close)
	return []string{"HTTP_PROXY=" + proxy.URL, "HTTPS_PROXY=" + proxy.URL, "NO_PROXY=", "no_proxy=", "GORACE=atexit_sleep_ms=0"}
}

// article returns a page whose text shares no passage with that of another number.
func article(number int, links ...string) string {
	random := rand.New(rand.NewPCG(uint64(number), 1))
	words := strings.Fields("the of and to with that tide harbour lantern cargo pilot anchor rope morning crew chart " +
		"island signal weather sail deck coast")
	page := fmt.Sprintf("<!doctype html><title>Log %d</title><article><p>This is entry number %d of the log.</p>", number, number)
	for range 4 {
		page += "<p>Then"
		for range 40 {
			page += " " + words[random.IntN(len(words))]
		}
		page += ".</p>"
	}
	for _, link := range links {
		page += fmt.Sprintf(`<a href="%s">more</a> `, link)
	}
	return page + "</article>"
}

// A site serves pages on loopback, and counts the requests for them.
type site struct {
	*httptest.Server
	mu   sync.Mutex
	hits map[string]int
	all  int
}

func serve(t *testing.T, handler http.HandlerFunc) *site {
	s := &site{hits: map[string]int{}}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/robots.txt" {
			http.NotFound(w, r)
			return
		}
		s.mu.Lock()
		s.hits[r.URL.Path]++
		s.all++
		s.mu.Unlock()
		handler(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

// numbered serves article N at /N, after a pause. Every tenth is missing.
func numbered(pause time.Duration) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(pause)
		if number := numberOf(r); number%10 == 9 {
			http.NotFound(w, r)
		} else {
			fmt.Fprint(w, article(number))
		}
	}
}

func numberOf(r *http.Request) (number int) {
	_, _ = fmt.Sscanf(r.URL.Path, "/%d", &number)
	return number
}

func (s *site) requests() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.all
}

func (s *site) requestsFor(path string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.hits[path]
}

func (s *site) urls(count int) (urls []string) {
	for number := range count {
		urls = append(urls, fmt.Sprintf("%s/%d", s.URL, number))
	}
	return urls
}

// A sandbox is a folder in which a test runs textmill.
type sandbox struct {
	*testing.T
	dir string
	env []string
}

func newSandbox(t *testing.T) *sandbox {
	t.Parallel()
	return &sandbox{T: t, dir: t.TempDir(), env: offline(t)}
}

func (d *sandbox) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *sandbox) equal(what string, got, want any) {
	d.Helper()
	if !reflect.DeepEqual(got, want) {
		d.Fatalf("%s: got %.600s, want %.600s", what, fmt.Sprint(got), fmt.Sprint(want))
	}
}

func (d *sandbox) path(name string) string { return filepath.Join(d.dir, name) }

func (d *sandbox) write(name string, lines ...string) string {
	d.must(os.MkdirAll(filepath.Dir(d.path(name)), 0o777))
	d.must(os.WriteFile(d.path(name), []byte(strings.Join(lines, "\n")), 0o666))
	return name
}

// read returns a file's content, unpacked.
func (d *sandbox) read(name string) []byte {
	d.Helper()
	content, err := os.ReadFile(d.path(name))
	d.must(err)
	var unpacked io.Reader = bytes.NewReader(content)
	switch filepath.Ext(name) {
	case ".gz":
		unpacked, err = gzip.NewReader(unpacked)
	case ".zst":
		unpacked, err = zstd.NewReader(unpacked, zstd.WithDecoderConcurrency(1))
	}
	d.must(err)
	content, err = io.ReadAll(unpacked)
	d.must(err)
	return content
}

// A process is a running command.
type process struct {
	*exec.Cmd
	stdout, stderr lockedBuffer
	ended          chan struct{}
}

type lockedBuffer struct {
	mu      sync.Mutex
	content strings.Builder
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.content.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.content.String()
}

func (d *sandbox) command(program string, args ...string) *process {
	p := &process{Cmd: exec.Command(program, args...), ended: make(chan struct{})}
	p.Dir = d.dir
	p.Env = append(os.Environ(), d.env...)
	p.Stdout, p.Stderr = &p.stdout, &p.stderr
	return p
}

func (d *sandbox) launch(p *process) *process {
	d.must(p.Start())
	go func() {
		_ = p.Wait()
		close(p.ended)
	}()
	d.Cleanup(p.kill)
	return p
}

func (d *sandbox) start(args ...string) *process { return d.launch(d.command("textmill", args...)) }

func (p *process) kill() {
	_ = p.Process.Kill()
	<-p.ended
}

func (p *process) done() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// expect waits for a process, which must end with the code, and say the words.
func (d *sandbox) expect(p *process, code int, words ...string) *process {
	d.Helper()
	d.waitFor("the end of "+p.String(), p.done)
	said := p.stderr.String()
	leftUnsaid := slices.ContainsFunc(words, func(w string) bool { return !strings.Contains(said, w) })
	if p.ProcessState.ExitCode() != code || leftUnsaid {
		d.Fatalf("%s: exit code %d, want %d and %q; it said: %s", p, p.ProcessState.ExitCode(), code, words, said)
	}
	return p
}

// run runs textmill to a good end, and returns its stdout.
func (d *sandbox) run(args ...string) string {
	d.Helper()
	return d.expect(d.start(args...), exitOK).stdout.String()
}

// waitFor's limit is there to end a test that hangs, not to measure anything.
func (d *sandbox) waitFor(what string, happened func() bool) {
	d.Helper()
	for limit := time.Now().Add(4 * time.Minute); !happened(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(limit) {
			d.Fatalf("gave up waiting for %s", what)
		}
	}
}

func exitCodeOf(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	if err != nil {
		return -1
	}
	return 0
}

func decodeLines[T any](d *sandbox, content []byte) (rows []T) {
	d.Helper()
	for line := range bytes.Lines(content) {
		var row T
		d.must(json.Unmarshal(line, &row))
		rows = append(rows, row)
	}
	return rows
}

// results returns the records and the rejects of an output.
func (d *sandbox) results(output string) (records []corpus.Document, rejects []corpus.Reject) {
	d.Helper()
	files := []string{output}
	rejectsFile := output + ".rejects"
	if strings.HasSuffix(output, "/") {
		shards, err := filepath.Glob(d.path(output) + "/*-[0-9][0-9][0-9][0-9][0-9].*")
		d.must(err)
		files = nil
		rejectsFile = output + ".textmill/rejects"
		for _, shard := range shards {
			files = append(files, output+filepath.Base(shard))
		}
	}
	for _, file := range files {
		if filepath.Ext(file) == ".parquet" {
			records = append(records, decodeLines[corpus.Document](d, []byte(d.run("refine", file)))...)
		} else {
			records = append(records, decodeLines[corpus.Document](d, d.read(file))...)
		}
	}
	return records, decodeLines[corpus.Reject](d, d.read(rejectsFile))
}

// expectEachOnce checks the promise that an input is in exactly one of the corpus and the rejects.
func (d *sandbox) expectEachOnce(output string, inputs []string, kept int) {
	d.Helper()
	records, rejects := d.results(output)
	var sources []string
	for _, record := range records {
		sources = append(sources, record.Source)
	}
	for _, reject := range rejects {
		sources = append(sources, reject.Source)
	}
	d.equal("sources", slices.Sorted(slices.Values(sources)), slices.Sorted(slices.Values(inputs)))
	d.equal("records", len(records), kept)
}
