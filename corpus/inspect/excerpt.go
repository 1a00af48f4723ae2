package inspect

import (
	"slices"
	"strings"

	"textmill/internal/printable"
)

// Sizes, in bytes, of what the report shows of a record. With the numbers of
// records that it shows, they keep the page under 2 MB.
const (
	leadSize    = 420
	openingSize = 4000
	contextSize = 130
	labelSize   = 160
	linkSize    = 400
	longWord    = 25
)

// An excerpt is what the report shows of a record. All of it is printable.
type excerpt struct {
	Title, Origin, Link, Place string
	Facts                      []string
	Before, Mark, After        string // a passage, with the part that matters in the middle
	More                       string // the text that follows, shown on request
}

func heading(r *Record) excerpt {
	e := excerpt{
		Title: showLine(r.get("title"), labelSize), Origin: showLine(r.origin(), labelSize),
		Place: showLine(r.place(), labelSize), Facts: r.facts(),
	}
	if r.reason != "" {
		e.Title = ""
	}
	if link := r.link(); len(link) <= linkSize {
		e.Link = clip(link, linkSize)
	}
	return e
}

func openingOf(r *Record) excerpt {
	e, text := heading(r), showText(r.Text, openingSize)
	if e.After = text; len(text) > leadSize*3/2 {
		e.After, e.More = withoutCutWord(clip(text, leadSize)), text
	}
	return e
}

func excerptAround(r *Record, start, end int) excerpt {
	e, from := heading(r), runeStart(r.Text, max(0, start-contextSize))
	if e.Before = printable.Line(r.Text[from:start]); from > 0 {
		e.Before = "…" + e.Before[strings.IndexByte(e.Before[:min(len(e.Before), longWord)], ' ')+1:]
	}
	e.Mark, e.After = showLine(r.Text[start:end], contextSize), withoutCutWord(showLine(r.Text[end:], 2*contextSize-(start-from)))
	if times := strings.Count(r.Text, r.Text[start:end]); start < end && times > 1 {
		e.Facts = slices.Insert(e.Facts, 0, "occurs "+plural(times, "time"))
	}
	return e
}

// withoutCutWord moves the ellipsis of a clipped text back to the end of a word.
func withoutCutWord(text string) string {
	if space := strings.LastIndexAny(text, " \n"); strings.HasSuffix(text, "…") && space >= max(0, len(text)-longWord) {
		return strings.TrimRight(text[:space], " \n") + " …"
	}
	return text
}
