//go:build linux

package main

import (
	"bytes"
	"log"
	"os"
	"slices"
)

func (b *bench) speed() {
	auto := b.build(b.pagesDir)
	fast := with(auto, "--extractor", "fast")
	rounds := b.rounds(3, []string{b.baseline, "pages", b.pagesDir}, fast, auto)
	baselineCPU := median(rounds, func(round []cost) float64 { return round[0].cpu })
	speeds := map[string]float64{"go-readability": 1, "textmill fast": median(rounds, cpuRatio)}
	speeds["textmill auto"] = median(rounds, func(round []cost) float64 { return round[0].cpu / round[2].cpu })
	b.show("baseline, ms of CPU a page", 1000*baselineCPU/float64(len(b.pages)))
	b.atLeast("fast, times the baseline's speed", speeds["textmill fast"], 4)
	b.atLeast("auto, times the baseline's speed", speeds["textmill auto"], 1)
	if installed("lynx") {
		const dumpEach = `for page in "$0"/*.gz; do gunzip -c "$page" | lynx -dump -stdin -nolist -localhost -force_html; done; true`
		speeds["lynx -dump"] = baselineCPU / b.run("sh", "-c", dumpEach, b.pagesDir).cpu
		b.show("lynx -dump, times the baseline's speed", speeds["lynx -dump"])
	}
	b.atLeast("fast, two workers against one", median(b.rounds(11, with(fast, "--workers", "1"), fast), wallRatio), 1.8)
	b.atLeast("auto, two workers against one", median(b.rounds(5, with(auto, "--workers", "1"), auto), wallRatio), 1.8)
	training := median(b.rounds(11, with(fast, "--preset", "training"), fast), cpuRatio)
	b.atMost("--preset training on top of fast, % more CPU", 100*(training-1), 50)
	b.atMost("fast, peak MB", b.watch(fast...).peak, 300)
	b.atMost("auto, peak MB", b.watch(auto...).peak, 300)
	if name := os.Getenv("PLOT"); name != "" {
		check(os.WriteFile(name, plot(speeds), 0o666))
	}
}

// start times one page to stdout, on each of 61 pages.
func (b *bench) start() {
	var times []float64
	for _, page := range b.pages[:min(61, len(b.pages))] {
		times = append(times, b.run(b.textmill, "build", "--ignore-opt-out", page, "--annotate").wall)
	}
	slices.Sort(times)
	b.atMost("one page, start to exit, median ms", 1000*times[len(times)/2], 50)
}

// clean compares the lynx profile with the same rules as regular expressions.
func (b *bench) clean() {
	text := b.path("text.txt")
	b.run(b.textmill, "build", "--ignore-opt-out", "--extractor", "walker", "--profile", "none", "--format", "text", "-o", text, b.pagesDir)
	profile := []string{b.textmill, "clean", "--profile", "lynx", text}
	regexps := []string{b.baseline, "clean", text}
	if !bytes.Equal(b.output(profile...), b.output(regexps...)) {
		log.Fatal("the lynx profile and the regular expressions give different text")
	}
	b.atLeast("clean --profile lynx, times the regexps' speed", median(b.rounds(3, regexps, profile), cpuRatio), 10)
}
