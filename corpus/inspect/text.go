package inspect

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
)

// WriteText writes the summary as tables for a terminal.
func (s *Summary) WriteText(w io.Writer) error {
	var out strings.Builder
	fmt.Fprintf(&out, "%s: %s, %s, %s of text\n", s.name, plural(s.Documents, "document"), plural(s.Words, "word"), s.size())
	if s.Documents > 0 {
		fmt.Fprintf(&out, "Words a document: %s\n", s.spread())
	}
	inputs := s.inputs()
	if s.hasRejects {
		fmt.Fprintf(&out, "Kept: %s of %s\n", share(s.Documents, inputs), plural(inputs, "input"))
	}
	tables := []struct {
		title string
		bars  []bar
	}{
		{"Languages", s.languageBars()},
		{"Hosts", topBars(s.Hosts, shownNames, s.Documents)},
		{"Extractors", topBars(s.Extractors, shownNames, s.Documents)},
		{"Rejects", topBars(s.Rejects, shownReasons, inputs)},
		{"Failed rules", topBars(s.Failed, shownReasons, s.Documents)},
		{"Suspicious", topBars(s.Suspicious, shownNames, s.Documents)},
	}
	width := 0
	for _, table := range tables {
		for _, b := range table.bars {
			width = max(width, utf8.RuneCountInString(b.Name))
		}
	}
	for _, table := range tables {
		if !informative(table.bars) {
			continue
		}
		fmt.Fprintf(&out, "\n%s\n", table.title)
		for _, b := range table.bars {
			fmt.Fprintf(&out, "  %-*s  %*s  %6s\n", width, b.Name, len(number(inputs)), number(b.Count), b.Share)
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// informative reports whether a chart shows more than that all is unknown.
func informative(bars []bar) bool { return len(bars) > 0 && !bars[0].Minor }

func (s *Summary) size() string { return humanize.Bytes(uint64(s.Bytes)) }

func (s *Summary) spread() string {
	low, high := s.lengths.percentile(10), s.lengths.percentile(90)
	return fmt.Sprintf("median %s, 80%% between %s and %s", number(s.MedianWords), number(low), number(high))
}
