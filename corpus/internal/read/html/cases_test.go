package html

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"textmill/corpus/internal/doc"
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

func TestCases(t *testing.T) {
	const site = "http://cases.test/"
	for line := range bytes.Lines(readCase(t, "cases.jsonl")) {
		var c struct {
			Name        string
			ContentType string `json:"content_type"`
			Must, Once  []string
			MustNot     []string `json:"must_not"`
		}
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		for _, extractor := range []string{Auto, Fast} {
			t.Run(c.Name+"/"+extractor, func(t *testing.T) {
				open := func(url string) Result {
					body := readCase(t, strings.TrimPrefix(url, site))
					return New(Options{Extractor: extractor}).Extract(doc.Raw{URL: url, ContentType: c.ContentType, Body: body})
				}
				result := open(site + c.Name + ".html")
				if result.Refresh != "" {
					result = open(result.Refresh)
				}
				if wantReject := len(c.Must)+len(c.Once) == 0; wantReject != (result.Reject != nil) {
					t.Fatalf("reject = %v, with text %q", result.Reject, result.Document.Text)
				} else if !wantReject {
					expectParts(t, result.Document.Text+"\n", c.Must, c.MustNot, c.Once)
				}
			})
		}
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
