//go:build linux

// Bench times whole textmill processes beside a baseline, and prints each figure
// with its target. It exits with 1 if one is missed. See docs/performance.md.
//
//	bench TEXTMILL BENCHMARKS [GROUP...]
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
)

// A bench is one run of the benchmarks.
type bench struct {
	textmill string
	baseline string
	scratch  string
	sets     string   // the folder of benchmark sets
	pagesDir string   // that of the set with the most HTML pages, on which speed is measured
	pages    []string // its files
	missed   int      // targets
}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: bench TEXTMILL BENCHMARKS [speed|start|clean|served|memory|hosts|growth|archive|cluster]...")
	}
	b := &bench{textmill: must(filepath.Abs(os.Args[1])), sets: must(filepath.Abs(os.Args[2]))}
	b.choosePages()
	b.scratch = must(os.MkdirTemp("", "bench"))
	b.baseline = b.path("baseline")
	b.run("go", "build", "-o", b.baseline, "textmill/corpus/internal/tools/bench/baseline")
	chosen := os.Args[3:]
	for _, group := range []struct {
		name string
		run  func()
	}{
		{"speed", b.speed}, {"start", b.start}, {"clean", b.clean}, {"served", b.served}, {"memory", b.memory},
		{"hosts", b.hosts}, {"growth", b.growth}, {"archive", b.archive}, {"cluster", b.cluster},
	} {
		if len(chosen) == 0 || slices.Contains(chosen, group.name) {
			fmt.Println(group.name)
			group.run()
		}
	}
	check(os.RemoveAll(b.scratch))
	if b.missed > 0 {
		log.Fatalf("%d targets missed", b.missed)
	}
}

// htmlPages returns the HTML pages in the folders that match a pattern. Some sets hold other kinds of document.
func htmlPages(folders string) []string {
	return must(filepath.Glob(filepath.Join(folders, "*.html.gz")))
}

func (b *bench) choosePages() {
	for _, dir := range must(filepath.Glob(filepath.Join(b.sets, "*", "pages"))) {
		if pages := htmlPages(dir); len(pages) > len(b.pages) {
			b.pagesDir, b.pages = dir, pages
		}
	}
	if len(b.pages) == 0 {
		log.Fatalf("%s holds no SET/pages/*.html.gz; see docs/extraction.md", b.sets)
	}
	fmt.Printf("the largest set is %s, with %d pages\n", b.pagesDir, len(b.pages))
}

func (b *bench) path(name string) string { return filepath.Join(b.scratch, name) }

func (b *bench) show(what string, figure float64) { fmt.Printf("  %-68s %8.2f\n", what, figure) }

func (b *bench) atLeast(what string, figure, target float64) {
	b.judge(what, figure, fmt.Sprint("at least ", target), figure >= target)
}

func (b *bench) atMost(what string, figure, target float64) {
	b.judge(what, figure, fmt.Sprint("at most ", target), figure <= target)
}

func (b *bench) judge(what string, figure float64, target string, met bool) {
	if !met {
		b.missed++
		target += ": MISSED"
	}
	fmt.Printf("  %-68s %8.2f  %s\n", what, figure, target)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
