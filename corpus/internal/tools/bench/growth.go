//go:build linux

package main

import (
	"fmt"
	"net/http"
	"os"
	"strings"
)

// growth runs each kind of input at two sizes, the second ten times the first.
func (b *bench) growth() {
	origins, stop := serve(5000, smallPage)
	defer stop()
	for _, kind := range []struct {
		name string
		run  func(scale int) cost
	}{
		{"pages", func(scale int) cost { return b.fetchSmall(origins[:50], 3000*scale) }},
		{"hosts", func(scale int) cost { return b.fetchSmall(origins[:500*scale], 1000*scale) }},
		{"page size", func(scale int) cost {
			var page strings.Builder
			for n := range 10_000 * scale {
				page.WriteString(paragraph(fmt.Sprint("reef ", n)))
			}
			check(os.WriteFile(b.path("page.html"), []byte("<!doctype html><article>"+page.String()), 0o666))
			defer b.expectRecords(1)
			return b.watch(b.build(b.path("page.html"))...)
		}},
		{"list length", func(scale int) cost { // Its pages are rejected without a request: robots.txt allows none.
			closed, stop := serve(10, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "User-agent: *\nDisallow: /") })
			defer stop()
			return b.watch(b.build(b.list(closed, 100_000*scale), origins[0])...)
		}},
	} {
		var rounds [][]cost
		for range 3 {
			rounds = append(rounds, []cost{kind.run(10), kind.run(1)})
		}
		// A tenth more is allowed for, as two runs of one command differ by that much.
		b.atMost("ten times the "+kind.name+", times the CPU", median(rounds, cpuRatio(1)), 11)
		b.atMost("ten times the "+kind.name+", times the memory", median(rounds, func(round []cost) float64 { return round[0].peak / round[1].peak }), 10)
	}
}
