//go:build linux

package main

import (
	"bytes"
	"log"
	"os"
	"path/filepath"
	"slices"
)

func (b *bench) pageFiles() []string {
	return must(filepath.Glob(filepath.Join(b.pages(), "*.html.gz")))
}

func (b *bench) speed() {
	fast := []string{b.pages(), "--extractor", "fast"}
	rounds := b.rounds(3, []string{b.baseline, "pages", b.pages()}, b.build(fast...), b.build(b.pages()))
	baseline := median(rounds, func(round []cost) float64 { return round[0].cpu })
	speeds := map[string]float64{"go-readability": 1, "textmill fast": median(rounds, cpuRatio(1)), "textmill auto": median(rounds, cpuRatio(2))}
	b.show("baseline, ms of CPU a page", 1000*baseline/float64(len(b.pageFiles())))
	b.atLeast("fast, times the baseline's speed", speeds["textmill fast"], 4)
	b.atLeast("auto, times the baseline's speed", speeds["textmill auto"], 1)
	if installed("lynx") {
		lynx := b.run("sh", "-c", `for page in "$0"/*.gz; do gunzip -c "$page" | lynx -dump -stdin -nolist -localhost -force_html; done; true`, b.pages())
		speeds["lynx -dump"] = baseline / lynx.cpu
		b.show("lynx -dump, times the baseline's speed", speeds["lynx -dump"])
	}
	b.atLeast("fast, two workers against one", median(b.rounds(11, b.build(append(fast, "--workers", "1")...), b.build(fast...)), wallRatio), 1.8)
	b.atLeast("auto, two workers against one", median(b.rounds(5, b.build(b.pages(), "--workers", "1"), b.build(b.pages())), wallRatio), 1.8)
	training := median(b.rounds(11, b.build(append(fast, "--preset", "training")...), b.build(fast...)), cpuRatio(1))
	b.atMost("--preset training on top of fast, % more CPU", 100*(training-1), 50)
	b.atMost("fast, peak MB", b.watch(b.build(fast...)...).peak, 300)
	b.atMost("auto, peak MB", b.watch(b.build(b.pages())...).peak, 300)
	if name := os.Getenv("PLOT"); name != "" {
		check(os.WriteFile(name, plot(speeds), 0o666))
	}
}

// start times one page to stdout, on each of 61 pages.
func (b *bench) start() {
	var times []float64
	for _, page := range b.pageFiles()[:61] {
		times = append(times, b.run(b.textmill, "build", "--ignore-opt-out", page, "--annotate").wall)
	}
	slices.Sort(times)
	b.atMost("one page, start to exit, median ms", 1000*times[len(times)/2], 50)
}

func (b *bench) clean() {
	text := b.path("text.txt")
	b.run(b.textmill, "build", "--ignore-opt-out", "--extractor", "walker", "--profile", "none", "--format", "text", "-o", text, b.pages())
	ours, theirs := []string{b.textmill, "clean", "--profile", "lynx", text}, []string{b.baseline, "clean", text}
	ratio := median(b.rounds(3, theirs, ours), cpuRatio(1))
	got := must(os.ReadFile(b.path("out")))
	if b.run(theirs...); !bytes.Equal(got, must(os.ReadFile(b.path("out")))) {
		log.Fatal("the lynx profile and the regular expressions give different text")
	}
	b.atLeast("clean --profile lynx, times the regexps' speed", ratio, 10)
}
