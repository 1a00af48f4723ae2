// Eval measures package meta on benchmark folders, each of which holds
// pages/ID.html.gz and truth.jsonl.gz.
//
//	go run ./corpus/internal/tools/metaeval [-misses FIELD] BENCHMARKS
//
// Hosts are split in two by a hash. The rules were developed on the mistakes
// in one half, and -misses shows only those.
package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"flag"
	"fmt"
	"hash/crc32"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"textmill/corpus/internal/config"
	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/read/html"
	"textmill/corpus/internal/read/html/meta"
	"textmill/corpus/internal/read/html/walk"
	"textmill/internal/filetype"
)

type truth struct{ ID, URL, Type, Title, Author, Date string }

// isHeldOut splits the pages by host. Some sets give a file name such as "set::host-title.html" for a URL.
func (t truth) isHeldOut() bool {
	host := t.URL
	for _, prefix := range []string{"://", "::", "www."} {
		if _, rest, ok := strings.Cut(host, prefix); ok {
			host = rest
		}
	}
	if end := strings.IndexAny(host, "/-"); end > 0 {
		host = host[:end]
	}
	return crc32.ChecksumIEEE([]byte(host))%2 == 1
}

type share struct{ hits, of int }

func (s *share) count(hit bool) {
	if s.of++; hit {
		s.hits++
	}
}

func (s share) String() string {
	if s.of == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f%% of %d", 100*float64(s.hits)/float64(s.of), s.of)
}

type tally struct{ title, author, date, unsigned, undated, walls share }

type evaluation struct {
	misses           string
	walker           walk.Walker
	extractor        *html.Reader
	walking, reading []time.Duration
}

func main() {
	e := evaluation{extractor: html.New(&config.Settings{Config: config.Config{Extractor: html.Fast, IgnoreOptOut: true}})}
	flag.StringVar(&e.misses, "misses", "", "list the development pages that get `FIELD` wrong: title, author, date, unsigned, undated or wall")
	flag.Parse()
	log.SetFlags(0)
	truths, _ := filepath.Glob(filepath.Join(flag.Arg(0), "*", "truth.jsonl.gz"))
	if flag.NArg() != 1 || len(truths) == 0 {
		log.Fatal("usage: eval [-misses FIELD] BENCHMARKS, a folder that holds SET/truth.jsonl.gz")
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "set\thosts\ttitles\tauthors\tdates\tunsigned, given an author\tundated, given a date\ttaken for a wall")
	for _, name := range truths {
		tallies, err := e.run(filepath.Dir(name))
		if err != nil {
			log.Fatal(err)
		}
		for i, half := range []string{"development", "held out", "all"} {
			t := tallies[i]
			if t.author.of == 0 {
				t.unsigned = share{} // the set has no authors
			}
			if t.date.of == 0 {
				t.undated = share{} // the set has no dates
			}
			fmt.Fprintf(table, "%s\t%s\t%v\t%v\t%v\t%v\t%v\t%v\n", filepath.Base(filepath.Dir(name)), half, t.title, t.author, t.date, t.unsigned, t.undated, t.walls)
		}
	}
	table.Flush()
	fmt.Printf("%v for the median page, %.2f of the time that the walk takes\n",
		median(e.reading).Round(time.Microsecond), float64(median(e.reading))/float64(median(e.walking)))
}

// run returns the tallies of one set: for development, held out, and all.
func (e *evaluation) run(folder string) (tallies [3]tally, err error) {
	lines, err := gunzip(filepath.Join(folder, "truth.jsonl.gz"))
	if err != nil {
		return tallies, err
	}
	for line := range bytes.Lines(lines) {
		var want truth
		if err := json.Unmarshal(line, &want); err != nil {
			return tallies, fmt.Errorf("%s: %w", folder, err)
		}
		body, err := gunzip(filepath.Join(folder, "pages", want.ID+".html.gz"))
		if err != nil {
			return tallies, err
		}
		got, wall := e.read(body)
		half := &tallies[0]
		if want.isHeldOut() {
			half = &tallies[1]
		}
		score := func(field string, of func(*tally) *share, hit, wrong bool, got, wanted string) {
			of(half).count(hit)
			of(&tallies[2]).count(hit)
			if field == e.misses && wrong && !want.isHeldOut() {
				fmt.Printf("%s %s: got %q, want %q\n", want.ID, want.Type, got, wanted)
			}
		}
		if same := sameWords(got.Title, want.Title); want.Title != "" {
			score("title", func(t *tally) *share { return &t.title }, same, !same, got.Title, want.Title)
		}
		if same := sameWords(got.Author, want.Author); want.Author != "" {
			score("author", func(t *tally) *share { return &t.author }, same, !same, got.Author, want.Author)
		} else {
			score("unsigned", func(t *tally) *share { return &t.unsigned }, got.Author != "", got.Author != "", got.Author, "")
		}
		if same := got.Date != "" && strings.HasPrefix(want.Date, got.Date); want.Date != "" {
			score("date", func(t *tally) *share { return &t.date }, same, !same, got.Date, want.Date)
		} else {
			score("undated", func(t *tally) *share { return &t.undated }, got.Date != "", got.Date != "", got.Date, "")
		}
		score("wall", func(t *tally) *share { return &t.walls }, wall != "", wall != "", wall, "")
	}
	return tallies, nil
}

// read treats the page as a file, whose address is unknown.
func (e *evaluation) read(body []byte) (facts meta.Facts, wall string) {
	var d doc.Doc
	found := filetype.Of(body, filetype.Type{})
	e.extractor.Read(&d, body, found)
	text := d.Plain()
	page, _ := found.Decode(body)
	start := time.Now()
	p := e.walker.Walk(page)
	walked := time.Now()
	facts, wall = meta.Read(p, ""), meta.Wall(p, text)
	e.walking, e.reading = append(e.walking, walked.Sub(start)), append(e.reading, time.Since(walked))
	return facts, wall
}

// median is used since a mean would count the time given to other processes.
func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

// sameWords compares as the benchmarks' scorer does: word for word, in any case.
func sameWords(a, b string) bool {
	words := func(s string) []string {
		return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && r != '_' })
	}
	return slices.Equal(words(a), words(b))
}

func gunzip(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	plain, err := gzip.NewReader(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return io.ReadAll(plain)
}
