//go:build linux

package main

import (
	"fmt"
	"net/http"
	"os"
)

// growth runs each kind of input at two sizes, the second ten times the first.
func (b *bench) growth() {
	origins, stop := serve(5000, smallPage)
	defer stop()
	b.tenTimes("pages", func(scale int) cost { return b.fetchSmall(origins[:50], 3000*scale) })
	b.tenTimes("hosts", func(scale int) cost { return b.fetchSmall(origins[:500*scale], 1000*scale) })
	b.tenTimes("page size", func(scale int) cost {
		page := []byte("<!doctype html><article>")
		for n := range 10_000 * scale {
			page = append(page, paragraph(fmt.Sprint("reef ", n))...)
		}
		check(os.WriteFile(b.path("page.html"), page, 0o666))
		defer b.expectRecords(1)
		return b.watch(b.build(b.path("page.html"))...)
	})
	b.tenTimes("list length", func(scale int) cost { // Its pages are rejected without a request: robots.txt allows none.
		closed, stop := serve(10, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "User-agent: *\nDisallow: /") })
		defer stop()
		return b.watch(b.build(b.list(closed, 100_000*scale), origins[0])...)
	})
}

func (b *bench) tenTimes(what string, run func(scale int) cost) {
	var rounds [][]cost
	for range 3 {
		rounds = append(rounds, []cost{run(10), run(1)})
	}
	// A tenth more is allowed for, as two runs of one command differ by that much.
	b.atMost("ten times the "+what+", times the CPU", median(rounds, cpuRatio), 11)
	b.atMost("ten times the "+what+", times the memory", median(rounds, peakRatio), 10)
}
