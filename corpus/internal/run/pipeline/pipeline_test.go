package pipeline

import (
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"textmill/clean"
	"textmill/corpus/internal/config"
	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/step"
)

func pipelineOf(t testing.TB, options config.Config) *Pipeline {
	t.Helper()
	options.Format = "jsonl"
	options.TextKey = "text"
	options.MaxSize = 16 << 20
	p, err := New(step.Setup{Settings: &config.Settings{Config: options}})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

func TestRejects(t *testing.T) {
	const page = "<!doctype html><article><p>The ferry was lifted out of the water on Monday."
	for _, c := range []struct{ contentType, body, reason string }{
		{"application/pdf", "%PDF-1.7", doc.NotText},
		{"application/json", `{"a":1}`, doc.NotText},
		{"text/html", "%PDF-1.7\n1 0 obj", doc.NotText},
		{"text/html", "\x89PNG\r\n\x1a\n\x00\x00", doc.NotText},
		{"text/plain", "\x7fELF\x02\x01\x01\x00\x00\x03\x00\x04", doc.NotText},
		{"text/plain", "BMW sales fell in March.", ""},
		{"application/octet-stream", page, ""},
		{"text/html", page + "\x00", ""},
		{"text/html", "", doc.NoText},
		{"text/plain", " \n", doc.NoText},
		{"text/html", `<nav><a href="/">Home</a></nav><div id="app"></div>`, doc.NoText},
		{"text/html", `<meta name="robots" content="noai">` + page, doc.OptOut},
	} {
		reason := ""
		job := Job{Raw: doc.Raw{ContentType: c.contentType, Body: []byte(c.body)}}
		if reject := pipelineOf(t, config.Config{}).Process(job).Reject; reject != nil {
			reason = reject.Reason
		}
		expect(t, strconv.Quote(c.body)+" as "+c.contentType, reason, c.reason)
	}
}

func TestPlainText(t *testing.T) {
	raw := doc.Raw{Source: "a", ContentType: "text/plain; charset=latin1", Body: []byte("Use <b> in\nthe caf\xe9[1].\n\nThat is all.\n")}
	result := pipelineOf(t, config.Config{Links: true, Markdown: true}).Process(Job{ID: "1", Raw: raw})
	expect(t, "the row", string(result.Rows), `{"id":"1","text":"Use <b> in the café.\n\nThat is all.","source":"a","url":"","title":"",`+
		`"author":"","date":"","language":"en","fetched":"","extractor":"plain","words":8,"links":[]}`+"\n")
}

func TestARowChangesOnlyWhereAStepChangedIt(t *testing.T) {
	const row = `{"n": 1.50, "text": "Mail\n\n\nann@example.com \u201cnow\u201d\n",  "words": "many"}`
	for want, options := range map[string]config.Config{
		row: {Profile: clean.None, MinWords: 1, Dedup: step.Exact},
		`{"n": 1.50, "text": "Mail\n\n\n[EMAIL] “now”\n",  "words": "many"}`: {Profile: clean.None, Redact: true},
		strings.TrimSuffix(row, "}") + `,"failed":["min-words"]}`:            {Profile: clean.None, MinWords: 9, Annotate: true},
	} {
		result := pipelineOf(t, options).Process(Job{Raw: doc.Raw{Line: 1, Body: []byte(row)}})
		expect(t, "the row", string(result.Rows), want+"\n")
	}
}

func TestMarkdownChangesNoVerdict(t *testing.T) {
	pages, _ := filepath.Glob("../../../../testdata/*/*.html")
	if len(pages) < 40 {
		t.Fatalf("only %d pages", len(pages))
	}
	all := []string{"gopher", "c4", "fineweb"}
	for _, options := range []config.Config{
		{Filters: all, Annotate: true, Dedup: step.Near},
		{Filters: []string{"c4"}, Redact: true, Dedup: step.Exact},
	} {
		plain := pipelineOf(t, options)
		options.Markdown = true
		markdown := pipelineOf(t, options)
		for _, page := range pages {
			got, want := markdown.Process(Job{Path: page}), plain.Process(Job{Path: page})
			expect(t, page, got.Doc, want.Doc)
			expect(t, page, got.Reject, want.Reject)
		}
	}
}

func TestACrawlTellsPagesApartThatFiltersLeaveEmpty(t *testing.T) {
	p := pipelineOf(t, config.Config{Crawl: true, Filters: []string{"c4"}})
	fingerprint := func(page string) uint64 { return p.Process(Job{Raw: doc.Raw{Body: []byte(page)}}).Fingerprint }
	if fingerprint("<p>Rope, tar and oars") == fingerprint("<p>Nets, floats and hooks") {
		t.Error("they have one fingerprint")
	}
}

func TestSplitsGetTheirShares(t *testing.T) {
	const documents = 20_000
	shares := map[string]float64{}
	for n := range documents {
		d := &doc.Doc{Record: doc.Record{ID: strconv.Itoa(n)}}
		shares[splitOf(d, map[string]float64{"test": 0.1, "validation": 0.3})] += 1.0 / documents
	}
	for name, want := range map[string]float64{"test": 0.1, "validation": 0.3, Train: 0.6} {
		if math.Abs(shares[name]-want) > 0.01 {
			t.Errorf("%s has %.3f of the documents, want %.1f", name, shares[name], want)
		}
	}
}

// BenchmarkProcess does what a worker does, to the pages in the folder $PAGES. It is what to profile.
func BenchmarkProcess(b *testing.B) {
	pages, _ := filepath.Glob(filepath.Join(os.Getenv("PAGES"), "*.html*"))
	if len(pages) == 0 {
		b.Skip("PAGES names no folder of pages")
	}
	for _, extractor := range []string{"fast", "auto"} {
		b.Run(extractor, func(b *testing.B) {
			p := pipelineOf(b, config.Config{Extractor: extractor, Filters: []string{"gopher", "fineweb"}, Dedup: step.Near, Redact: true})
			for n := 0; b.Loop(); n++ {
				p.Process(Job{Path: pages[n%len(pages)]})
			}
		})
	}
}
