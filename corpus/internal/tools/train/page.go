package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"textmill/corpus/internal/source/unpack"
)

// A page is a line of a set's truth.jsonl.gz, with the HTML that it describes.
type page struct {
	ID, Type            string
	URL                 string // or only a file name, such as "set::host-title.html"
	Title, Author, Date string
	Text                string   // the reference text, unless the page has snippets
	With, Without       []string // snippets that the main text must and must not hold
	html                []byte
}

// readPages reads a set: a folder that holds truth.jsonl.gz and pages/ID.html.gz.
func readPages(set string) (pages []page, err error) {
	truth := filepath.Join(set, "truth.jsonl.gz")
	lines, err := readUnpacked(truth)
	if err != nil {
		return nil, err
	}
	for line := range bytes.Lines(lines) {
		var p page
		if err := json.Unmarshal(line, &p); err != nil {
			return nil, fmt.Errorf("%s, line %d: %w", truth, len(pages)+1, err)
		}
		p.html, err = readUnpacked(filepath.Join(set, "pages", p.ID+".html.gz"))
		if err != nil {
			return nil, err
		}
		pages = append(pages, p)
	}
	return pages, nil
}

func readUnpacked(path string) ([]byte, error) {
	packed, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	content, err := unpack.ReadAll(nil, bytes.NewReader(packed), math.MaxInt32)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return content, nil
}
