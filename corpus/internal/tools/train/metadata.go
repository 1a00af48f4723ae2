package main

import (
	"fmt"
	"hash/crc32"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"textmill/corpus/internal/config"
	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/read/html"
	"textmill/corpus/internal/read/html/meta"
	"textmill/corpus/internal/read/html/walk"
	"textmill/internal/filetype"
)

// The hosts are split in two. The rules of package meta were developed on the mistakes in the first half.
const (
	developmentHalf = "development"
	heldOutHalf     = "held out"
	bothHalves      = "all"
)

// evalMetadata scores package meta on every set that holds HTML pages.
// It lists the mistakes in the field named by misses, for the development half only.
func evalMetadata(w io.Writer, dir, misses string) error {
	e := metadataEval{reader: html.New(&config.Settings{Config: config.Config{Extractor: html.Fast, IgnoreOptOut: true}})}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "set\thosts\ttitles\tauthors\tdates\tunsigned, given an author\tundated, given a date\ttaken for a wall")
	truths, _ := filepath.Glob(filepath.Join(dir, "*", "truth.jsonl.gz"))
	for _, truth := range truths {
		set := filepath.Dir(truth)
		if files, _ := filepath.Glob(filepath.Join(set, "pages", "*.html.gz")); len(files) == 0 {
			continue
		}
		pages, err := readPages(set)
		if err != nil {
			return err
		}
		tallies := map[string]tally{developmentHalf: {}, heldOutHalf: {}, bothHalves: {}}
		for _, p := range pages {
			half := halfOf(p.URL)
			results := e.compare(p)
			tallies[half].add(results)
			tallies[bothHalves].add(results)
			if r, ok := results[misses]; ok && !r.right && half == developmentHalf {
				fmt.Fprintf(w, "%s %s: got %q, want %q\n", p.ID, p.Type, r.got, r.want)
			}
		}
		for _, half := range []string{developmentHalf, heldOutHalf, bothHalves} {
			fmt.Fprintf(table, "%s\t%s\t%s\n", filepath.Base(set), half, strings.Join(tallies[half].cells(), "\t"))
		}
	}
	if len(e.readTimes) == 0 {
		return fmt.Errorf("%s holds no set of HTML pages: a folder with truth.jsonl.gz and pages/ID.html.gz", dir)
	}
	table.Flush()
	readTime := median(e.readTimes)
	ratio := float64(readTime) / float64(median(e.walkTimes))
	fmt.Fprintf(w, "%v for the median page, %.2f of the time that the walk takes\n", readTime.Round(time.Microsecond), ratio)
	return nil
}

// halfOf hashes the host of a page's URL. The figures in the docs rest on this very split.
func halfOf(url string) string {
	host := url
	for _, prefix := range []string{"://", "::", "www."} {
		if _, rest, ok := strings.Cut(host, prefix); ok {
			host = rest
		}
	}
	if end := strings.IndexAny(host, "/-"); end > 0 {
		host = host[:end]
	}
	if crc32.ChecksumIEEE([]byte(host))%2 == 1 {
		return heldOutHalf
	}
	return developmentHalf
}

type metadataEval struct {
	reader               *html.Reader
	walker               walk.Walker
	walkTimes, readTimes []time.Duration
}

// A result is what was read of one field, beside the reference.
type result struct {
	got, want string
	right     bool
}

// compare reads a page as a file, whose address is unknown, and returns the results by field.
func (e *metadataEval) compare(p page) map[string]result {
	var d doc.Doc
	found := filetype.Of(p.html, filetype.Type{})
	_ = e.reader.Read(&d, p.html, found) // A rejected page has metadata too.
	text := d.Plain()
	body, _ := found.Decode(p.html)

	start := time.Now()
	walked := e.walker.Walk(body)
	e.walkTimes = append(e.walkTimes, time.Since(start))
	start = time.Now()
	got := meta.Read(walked, "")
	wall := meta.Wall(walked, text)
	e.readTimes = append(e.readTimes, time.Since(start))

	results := map[string]result{"wall": {got: wall, right: wall == ""}}
	if p.Title != "" {
		results["title"] = result{got.Title, p.Title, sameWords(got.Title, p.Title)}
	}
	if p.Author != "" {
		results["author"] = result{got.Author, p.Author, sameWords(got.Author, p.Author)}
	} else {
		results["unsigned"] = result{got: got.Author, right: got.Author == ""}
	}
	if p.Date != "" {
		results["date"] = result{got.Date, p.Date, got.Date != "" && strings.HasPrefix(p.Date, got.Date)}
	} else {
		results["undated"] = result{got: got.Date, right: got.Date == ""}
	}
	return results
}

func sameWords(a, b string) bool { return slices.Equal(lowerWords(a), lowerWords(b)) }

// A tally holds, by field, whether it was right on each page.
type tally map[string][]bool

func (t tally) add(results map[string]result) {
	for field, r := range results {
		t[field] = append(t[field], r.right)
	}
}

// cells returns the shares of right titles, authors and dates, and of needless authors, dates and walls.
func (t tally) cells() []string {
	right := func(field string) string { return percent(countTrue(t[field]), len(t[field])) }
	wrong := func(field string) string { return percent(len(t[field])-countTrue(t[field]), len(t[field])) }
	// Where the reference never gives an author or a date, a page without one proves nothing.
	unsigned, undated := "-", "-"
	if len(t["author"]) > 0 {
		unsigned = wrong("unsigned")
	}
	if len(t["date"]) > 0 {
		undated = wrong("undated")
	}
	return []string{right("title"), right("author"), right("date"), unsigned, undated, wrong("wall")}
}

func percent(part, whole int) string {
	if whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f%% of %d", 100*float64(part)/float64(whole), whole)
}

// median is used since a mean would count the time given to other processes.
func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}
