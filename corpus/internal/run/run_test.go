package run

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"textmill/corpus/internal/config"
	"textmill/corpus/internal/doc"
)

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func article(number int) string {
	return fmt.Sprintf(`<!doctype html><title>Buoy %d</title><nav><a href="/">Front page</a></nav><article><h1>Buoy %[1]d</h1>`+
		`<p>Buoy %[1]d was lifted out of the water on Monday, and the yard expects the work on it to last until February.</p>`+
		`<img src="/buoy.png"><ul><li>Paint it red</li><li>Run <code>ring(%[1]d)</code></li></ul>`+
		`<p>Until then a smaller one marks the channel, though it has no bell and only a weak light.</p></article>`, number)
}

// oldMill is "Старая мельница" in Windows-1251.
const oldMill = "\xd1\xf2\xe0\xf0\xe0\xff \xec\xe5\xeb\xfc\xed\xe8\xf6\xe0"

// write makes a file in the working folder, and returns its name.
func write(t *testing.T, name, content string) string {
	t.Helper()
	must(t, os.WriteFile(name, []byte(content), 0o666))
	return name
}

func capture(url, header, body string) string {
	response := "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n" + header + "\r\n" + body
	return fmt.Sprintf("WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: %s\r\nWARC-Date: 2025-01-01T00:00:00Z\r\n"+
		"Content-Type: application/http; msgtype=response\r\nContent-Length: %d\r\n\r\n%s\r\n\r\n", url, len(response), response)
}

// serve starts a site of articles, and counts its requests.
func serve(t *testing.T) (url string, requests *atomic.Int64) {
	requests = new(atomic.Int64)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		switch r.URL.Path {
		case "/buoy.png":
			fmt.Fprint(w, "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR")
		case "/moved":
			fmt.Fprint(w, `<html><meta http-equiv="refresh" content="0; url=/page">`)
		case "/mine":
			w.Header().Set("X-Robots-Tag", "noai")
			fmt.Fprint(w, article(1))
		case "/notes":
			w.Header().Set("Content-Type", "text/plain")
			fmt.Fprint(w, "Stop if a <b and c> d.")
		case "/page":
			fmt.Fprint(w, article(1))
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, requests
}

func decodeLines[T any](t *testing.T, lines []byte) (values []T) {
	t.Helper()
	for line := range bytes.Lines(lines) {
		var value T
		must(t, json.Unmarshal(line, &value))
		values = append(values, value)
	}
	return values
}

// built runs a build to standard output.
func built(t *testing.T, c config.Config) ([]doc.Record, []doc.Reject) {
	t.Helper()
	var out bytes.Buffer
	c.Stdout = &out
	c.Delay = -1
	c.Rejects = t.TempDir() + "/rejects"
	_, err := Build(t.Context(), c)
	must(t, err)
	rejects, err := os.ReadFile(c.Rejects)
	must(t, err)
	return decodeLines[doc.Record](t, out.Bytes()), decodeLines[doc.Reject](t, rejects)
}

func explained(t *testing.T, c config.Config) (string, error) {
	var out strings.Builder
	c.Stdout = &out
	c.Delay = -1
	err := Explain(t.Context(), c)
	return strings.Join(strings.Fields(out.String()), " "), err
}

func TestExplainGivesTheOutcomeOfABuild(t *testing.T) {
	t.Chdir(t.TempDir())
	site, _ := serve(t)
	page := []string{write(t, "a.html", article(1))}
	_, err := Build(t.Context(), config.Config{Inputs: page, Output: "test.jsonl"})
	must(t, err)
	archive := write(t, "a.warc", capture("http://a.test/", "X-Robots-Tag: noai\r\n", article(1)))
	for want, c := range map[string]config.Config{
		"kept, 47 words":                  {Inputs: []string{site + "/moved"}, Markdown: true},
		"rejected as opt-out: the page":   {Inputs: []string{write(t, "b.html", `<meta name="robots" content="noai">`+article(1))}},
		"rejected as opt-out":             {Inputs: []string{archive, "http://a.test/"}},
		"rejected as opt-out:":            {Inputs: []string{site + "/mine"}},
		"rejected as http-404":            {Inputs: []string{site + "/gone"}},
		"rejected as filter-min-words":    {Inputs: page, MinWords: 99},
		"rejected as duplicate":           {Inputs: page, Against: []string{"test.jsonl"}},
		"rejected as killed":              {Inputs: page, ExtractTimeout: time.Nanosecond},
		"rejected as garbled":             {Inputs: []string{write(t, "c.html", "<html><p>"+oldMill)}},
		"rejected as filter-blocked-host": {Inputs: []string{site + "/page"}, BlockHosts: write(t, "hosts", "127.0.0.1")},
	} {
		printed, err := explained(t, c)
		couldNotBeHad := strings.Contains(want, "404") || strings.Contains(want, "killed") || c.Inputs[0] == site+"/mine"
		expect(t, want+" is an error", err != nil, couldNotBeHad)
		c.Inputs = c.Inputs[:1]
		outcome := ""
		if records, rejects := built(t, c); len(records) == 1 {
			outcome = fmt.Sprintf("kept, %d words", records[0].Words)
		} else {
			outcome = "rejected as " + rejects[0].Error()
		}
		if !strings.HasPrefix(outcome, want) || !strings.HasPrefix(printed, "outcome "+outcome) {
			t.Errorf("want %q; build gives %q, and explain %.200q", want, outcome, printed)
		}
	}
}

func TestExplainRequestsNoBlockedHostAndWritesNoFile(t *testing.T) {
	t.Chdir(t.TempDir())
	site, requests := serve(t)
	_, err := explained(t, config.Config{Inputs: []string{site + "/page"}, BlockHosts: write(t, "hosts", "127.0.0.1")})
	must(t, err)
	expect(t, "requests", requests.Load(), 0)

	_, err = explained(t, config.Config{Inputs: []string{site + "/page"}, Output: "out/", WARC: "a.warc", SaveHTML: "copies", Crawl: true})
	must(t, err)
	files, _ := os.ReadDir(".")
	expect(t, "files", len(files), 1)
	expect(t, "requests, for robots.txt and the page", requests.Load(), 2)
}

func TestExplainSaysWhatDroppedABlock(t *testing.T) {
	t.Chdir(t.TempDir())
	archive := write(t, "a.warc", capture("http://a.test/1", "", article(1))+capture("http://a.test/2", "", article(2)))
	printed, err := explained(t, config.Config{Inputs: []string{archive, "http://a.test/2"}, Filters: []string{"c4"}})
	must(t, err)
	for _, part := range []string{"title Buoy 2", "nav Front page", "(c4-line-punctuation) Paint it red", "p Buoy 2 was lifted"} {
		if !strings.Contains(printed, part) {
			t.Errorf("%q lacks %q", printed, part)
		}
	}
	_, err = explained(t, config.Config{Inputs: []string{archive, "http://a.test/3"}})
	expect(t, "a missing capture is named", strings.Contains(fmt.Sprint(err), "holds no capture of http://a.test/3"), true)
}

func TestProcessGivesTheRecordOfABuild(t *testing.T) {
	t.Chdir(t.TempDir())
	c := config.Config{Inputs: []string{write(t, "a.html", article(1))}, Markdown: true, Links: true, Annotate: true, MinWords: 99}
	records, _ := built(t, c)
	record, err := Process([]byte(article(1)), "", c)
	must(t, err)
	record.ID = records[0].ID
	record.Source = records[0].Source
	expect(t, "the record", record, records[0])
}

func TestCharsetOverrulesThePage(t *testing.T) {
	t.Chdir(t.TempDir())
	page := write(t, "a.html", "<html><meta charset=utf-8><p>"+oldMill)
	records, _ := built(t, config.Config{Inputs: []string{page}, Charset: "cp1251", SaveHTML: "copies"})
	expect(t, "the text", records[0].Text, "Старая мельница")
	saved, err := os.ReadFile("copies/" + records[0].ID + ".html")
	must(t, err)
	expect(t, "the copy has it", bytes.Contains(saved, []byte("Старая мельница")), true)
}

// The parent writes such a record again, from a Doc that has come from another process.
func TestWhatTheParentAddsToARecord(t *testing.T) {
	t.Chdir(t.TempDir())
	site, _ := serve(t)
	records, _ := built(t, config.Config{
		Inputs: []string{site + "/page", site + "/page?again"},
		Dedup:  "exact", Annotate: true, Links: true, Markdown: true, SaveImages: "images",
	})
	expect(t, "failed", [][]string{records[0].Failed, records[1].Failed}, [][]string{{}, {"duplicate"}})
	expect(t, "text", records[1].Text, records[0].Text)
	for _, record := range records {
		expect(t, "links", record.Links, []string{})
		_, err := os.Stat(*record.Images[0].Path)
		must(t, err)
	}
}

func TestACorpusOfAgainstMatchesWithAndWithoutMarkdown(t *testing.T) {
	t.Chdir(t.TempDir())
	const tides = "<article><table><tr><td>Monday<td>The tide is low.<tr><td>Friday<td>The tide is high.</table><p>Boats leave at noon."
	pages := []string{write(t, "1.html", tides), write(t, "2.html", article(2))}
	for i := range 16 {
		c := config.Config{Dedup: []string{"exact", "near"}[i&1]}
		if i&2 != 0 {
			c.Filters = []string{"c4"}
			c.Thresholds = map[string]float64{"c4-min-sentences": 0}
		}
		test := c
		test.Inputs = pages[:1]
		test.Output = "test.jsonl"
		test.Overwrite = true
		test.Markdown = i&4 != 0
		_, err := Build(t.Context(), test)
		must(t, err)

		c.Inputs = pages
		c.Against = []string{"test.jsonl"}
		c.Markdown = i&8 != 0
		if records, rejects := built(t, c); len(records) != 1 || len(rejects) != 1 || rejects[0].Source != "1.html" {
			t.Errorf("case %d: %d records, and the rejects %v", i, len(records), rejects)
		}
	}
}

func TestACopyOfPlainTextStaysText(t *testing.T) {
	t.Chdir(t.TempDir())
	site, _ := serve(t)
	records, _ := built(t, config.Config{Inputs: []string{site + "/notes"}, SaveHTML: "copies"})
	saved, err := os.ReadFile("copies/" + records[0].ID + ".html")
	must(t, err)
	expect(t, "it is escaped", bytes.Contains(saved, []byte("if a &lt;b and c&gt; d")), true)
}

func TestOutcomesKeepTheOrderOfTheirPlaces(t *testing.T) {
	r := newRun(t.Context(), &Plan{Settings: config.Settings{Config: config.Config{Workers: 1}}})
	queue := r.newOrdered()
	slow, fast := queue.reserve(), queue.reserve()
	queue.emit(outcome{source: "third"})
	fast <- outcome{source: "second"}
	slow <- outcome{source: "first"}
	queue.close()
	for _, want := range []string{"first", "second", "third"} {
		expect(t, "the next outcome", (<-r.outcomes).source, want)
	}
}

func TestTheTotalIsUnknownUntilItCanBeCounted(t *testing.T) {
	var p progress
	p.claimed.Store(3)
	expect(t, "while inputs are fed", p.total(), 0)
	p.listed.Store(10)
	p.repeated.Store(2)
	expect(t, "once they are counted", p.total(), 8)
	p.allFed.Store(true)
	expect(t, "once all are fed", p.total(), 3)
}
