package main

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// writeBenchmarks makes a folder of gzipped files.
func writeBenchmarks(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, _ = io.WriteString(w, content) // A buffer takes everything.
		w.Close()
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, packed.Bytes(), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestMetadataScoresTheSetsThatHoldHTML(t *testing.T) {
	const article = `<title>Tides</title><meta name="author" content="Ann Lee"><h1>Tides</h1><p>The tide turns at six today.`
	// The names mislead on purpose. The two hosts fall in different halves.
	dir := writeBenchmarks(t, map[string]string{
		"pdf/truth.jsonl.gz": `{"id": "1", "url": "https://example.net/", "type": "article", "title": "TIDES!", "author": "Bo Ek"}
			{"id": "2", "url": "https://example.com/", "type": "article", "title": "Gulls", "author": "Bo Ek"}`,
		"pdf/pages/1.html.gz":   article,
		"pdf/pages/2.html.gz":   article,
		"papers/truth.jsonl.gz": `{"id": "1"}`,
		"papers/pages/1.pdf":    "%PDF-1.7",
	})
	var out strings.Builder
	if err := run(&out, []string{"metadata", "--misses", "author", dir}); err != nil {
		t.Fatal(err)
	}
	got := strings.Join(strings.Fields(out.String()), " ")
	want := `1 article: got "Ann Lee", want "Bo Ek" ` +
		"set hosts titles authors dates unsigned, given an author undated, given a date taken for a wall " +
		"pdf development 100.0% of 1 0.0% of 1 - - - 0.0% of 1 " +
		"pdf held out 0.0% of 1 0.0% of 1 - - - 0.0% of 1 " +
		"pdf all 50.0% of 2 0.0% of 2 - - - 0.0% of 2 "
	if !strings.HasPrefix(got, want) || strings.Contains(got, "papers") {
		t.Errorf("got\n%s\nwant it to start with\n%s", got, want)
	}
}

func TestABadBenchmarkFolderIsNamed(t *testing.T) {
	for cause, files := range map[string]map[string]string{
		"holds no set of HTML pages": {"a/truth.jsonl.gz": `{"id": "1"}`, "a/pages/1.pdf": ""},
		"2.html.gz":                  {"a/truth.jsonl.gz": `{"id": "2"}`, "a/pages/1.html.gz": ""},
		"truth.jsonl.gz, line 2":     {"a/truth.jsonl.gz": `{"id": "1"}` + "\n{", "a/pages/1.html.gz": ""},
	} {
		err := run(io.Discard, []string{"metadata", writeBenchmarks(t, files)})
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("error = %v, want one with %q", err, cause)
		}
	}
}
