package html_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"textmill/corpus/internal/config"
	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/read/html"
)

const casesDir = "../../../../testdata/cases"

func readCase(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(casesDir, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// A testCase is a line of cases.jsonl.
type testCase struct {
	Name        string
	ContentType string `json:"content_type"`
	Must, Once  []string
	MustNot     []string `json:"must_not"`
}

func TestCases(t *testing.T) {
	for line := range bytes.Lines(readCase(t, "cases.jsonl")) {
		var c testCase
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		for _, name := range []string{html.Auto, html.Fast} {
			t.Run(c.Name+"/"+name, func(t *testing.T) { c.check(t, newExtractor(config.Config{Extractor: name})) })
		}
	}
}

func (c testCase) check(t *testing.T, extract extractor) {
	const site = "http://cases.test/"
	open := func(url string) result {
		return extract(doc.Raw{URL: url, ContentType: c.ContentType, Body: readCase(t, strings.TrimPrefix(url, site))})
	}
	got := open(site + c.Name + ".html")
	if got.Refresh != "" {
		got = open(got.Refresh)
	}
	wantReject := len(c.Must)+len(c.Once) == 0
	if wantReject != (got.Reject != nil) {
		t.Fatalf("reject = %v, with text %q", got.Reject, got.Text)
	}
	if !wantReject {
		expectParts(t, got.Text+"\n", c.Must, c.MustNot, c.Once)
	}
}

func expectParts(t *testing.T, text string, must, mustNot, once []string) {
	t.Helper()
	for _, part := range must {
		if !strings.Contains(text, part) {
			t.Errorf("lacks %q", part)
		}
	}
	for _, part := range mustNot {
		if strings.Contains(text, part) {
			t.Errorf("has %q", part)
		}
	}
	for _, part := range once {
		if n := strings.Count(text, part); n != 1 {
			t.Errorf("has %q %d times", part, n)
		}
	}
	if t.Failed() {
		t.Logf("text: %q", text)
	}
}
