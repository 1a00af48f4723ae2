package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"textmill/corpus"
)

// describe returns the lines that end a run: what was kept, what was not, and where to look.
func describe(s corpus.Summary, output string, took time.Duration) string {
	rejected := 0
	for _, count := range s.Rejects {
		rejected += count
	}
	precision := time.Second
	if took < 10*time.Second {
		precision = 10 * time.Millisecond
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s kept (%s), %s rejected, in %s -> %s\n",
		number(s.Kept), plural(s.Words, "word"), number(rejected), took.Round(precision), cmp.Or(output, "stdout"))
	if rejected > 0 {
		fmt.Fprintf(&text, "%s  %s\n", byReason(s.Rejects), whereToLook(s))
	}
	if s.Retryable > 0 && output != "" {
		fmt.Fprintf(&text, "  run again to retry %s of the rejects\n", number(s.Retryable))
	}
	if s.Earlier > 0 {
		fmt.Fprintf(&text, "  %s of these came from earlier runs\n", number(s.Earlier))
	}
	if s.Skipped > 0 {
		fmt.Fprintf(&text, "  skipped %s that held no page or archive\n", plural(s.Skipped, "file"))
	}
	return text.String() + coverage(s.Sites)
}

// byReason lists the commonest reason first, in lines that fit a terminal.
func byReason(rejects map[string]int) string {
	const width = 80
	commonestFirst := func(a, b string) int { return cmp.Or(rejects[b]-rejects[a], cmp.Compare(a, b)) }
	var lines, line string
	for _, reason := range slices.SortedFunc(maps.Keys(rejects), commonestFirst) {
		item := fmt.Sprintf("  %s %s ", number(rejects[reason]), reason)
		if len(line)+len(item) > width {
			lines += strings.TrimSuffix(line, " ") + "\n"
			line = ""
		}
		line += item
	}
	return lines + strings.TrimSuffix(line, " ") + "\n"
}

func whereToLook(s corpus.Summary) string {
	if s.RejectsFile == "" {
		return "pass --verbose or --rejects FILE to see why"
	}
	return s.RejectsFile + " says why"
}

// coverage says how many sites each way of finding pages served.
func coverage(sites map[string]int) string {
	if len(sites) == 0 {
		return ""
	}
	return fmt.Sprintf("  sites with a feed: %d by link, %d by text, %d by probe; by sitemap alone: %d; with nothing found: %d\n",
		sites["link"], sites["text"], sites["probe"], sites["sitemap"], sites[""])
}

func number(n int) string { return humanize.Comma(int64(n)) }

func plural(n int, noun string) string { return english.Plural(n, noun, "") }
