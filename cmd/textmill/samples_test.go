package main

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
)

// A sample is what a release stored. Every later one must open it whole, and carry on.
// Pages are plain text, so that better extraction changes nothing here.
type sample struct {
	folder string // below testdata/promises; never changed once it is released
	output string
	flags  []string
}

func TestStoredSamplesOpenAndResume(t *testing.T) {
	t.Parallel()
	for _, s := range []sample{
		{"1/jsonl", "corpus.jsonl", []string{"--dedup", "near", "--warc", "saved.warc.gz"}},
		{"1/gzip", "corpus.jsonl.gz", []string{"--dedup", "exact"}},
		{"1/parquet", "corpus.parquet", []string{"--dedup", "near"}},
		{"1/shards", "out/", []string{"--dedup", "near", "--split", "test=0.4", "--compress", "zstd"}},
	} {
		t.Run(s.folder, func(t *testing.T) {
			d := newSandbox(t)
			web := serve(t, func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Content-Type", "text/plain")
				fmt.Fprint(w, note(numberOf(r)%100))
			})
			inputs := []string{
				"http://example.org/1", "http://example.org/2", "http://example.org/101", "http://busy.example.org/3", "a.warc", "page.html",
			}
			command := slices.Concat([]string{"build", "--delay", "0", "--retries", "0", "-o", s.output}, s.flags)
			d.restore(s.folder, func() {
				d.write("a.warc", capture("http://archive.test/4", "<p>"+note(4)))
				d.write("page.html", "<!doctype html><p>"+note(5))
				d.env = append(d.env, "HTTP_PROXY="+serve(t, func(w http.ResponseWriter, r *http.Request) {
					if r.Host == "example.org" {
						web.Config.Handler.ServeHTTP(w, r)
					} else {
						w.WriteHeader(http.StatusServiceUnavailable)
					}
				}).URL)
				d.run(slices.Concat(command, inputs, []string{"--per-host", "1"})...)
			})
			before, _ := d.results(s.output)
			d.equal("the report's count", strings.Contains(d.run("report", "--json", s.output), `"documents": 4`), true)

			d.env = append(d.env, "HTTP_PROXY="+web.URL)
			inputs = append(inputs, "http://example.org/6", "http://example.org/102")
			d.expect(d.start(slices.Concat(command, inputs)...), exitOK, "6 kept", "2 duplicate")
			d.equal("requests, for the retryable page and the new ones", web.requests(), 3)
			inputs[4] = "http://archive.test/4"
			d.expectEachOnce(s.output, inputs, 6)
			after, _ := d.results(s.output)
			for _, record := range before {
				d.equal(record.Source+" is as it was", strings.Contains(fmt.Sprint(after), fmt.Sprint(record)), true)
			}
		})
	}
}

func TestAStoredCrawlAndRefineResume(t *testing.T) {
	d := newSandbox(t)
	web := serve(t, tree)
	d.env = append(d.env, "HTTP_PROXY="+web.URL)
	crawl := []string{"build", "--delay", "0", "--crawl", "http://example.org/1", "-o", "crawl.jsonl", "--depth"}
	refine := []string{"refine", "crawl.jsonl", "-o", "refined.jsonl"}
	d.restore("1/crawl", func() {
		d.run(append(crawl, "1")...)
		d.run(refine...)
	})
	d.expect(d.start(append(crawl, "2")...), exitOK, "7 kept")
	d.equal("requests", web.requests(), 4)
	d.expect(d.start(refine...), exitOK, "7 kept", "3 of these")
}

func note(number int) string {
	return strings.Repeat(fmt.Sprintf("Buoy %d was painted in year %d and moved to berth %d. ", number, 1900+number, 7*number), 3)
}

// restore puts a stored sample on the sandbox. One that is new is made first.
func (d *sandbox) restore(folder string, makeIt func()) {
	stored := promises + "/" + folder
	if _, err := os.Stat(stored); err != nil {
		makeIt()
		d.must(os.CopyFS(stored, os.DirFS(d.dir)))
		d.Fatalf("%s was missing, and has been made; commit it only if its format is new", stored)
	}
	d.must(os.CopyFS(d.dir, os.DirFS(stored)))
}
