package inspect

import (
	"slices"
	"strings"

	"textmill/internal/printable"
)

// Sizes, in bytes, of what the report shows of a record. With the numbers of
// records that it shows, they keep the page under 2 MB.
const (
	leadSize    = 420  // the start of a text, which shows at once
	openingSize = 4000 // the start that shows on request
	contextSize = 130  // on each side of a marked passage
	labelSize   = 160
	linkSize    = 400
	longWord    = 25 // a cut moves at most this far to fall between words
)

// An excerpt is what the report shows of a record. All of it is printable.
type excerpt struct {
	Title, Origin, Link, Place string
	Facts                      []string
	Before, Mark, After        string // a passage, with the part that matters in the middle
	More                       string // the text that follows, shown on request
}

// newExcerpt returns an excerpt without a passage.
func newExcerpt(r *Record) excerpt {
	e := excerpt{Origin: showLine(r.origin(), labelSize), Place: showLine(r.place(), labelSize), Facts: r.facts()}
	if !r.isReject() {
		e.Title = showLine(r.get("title"), labelSize)
	}
	if link := r.link(); len(link) <= linkSize {
		e.Link = link
	}
	return e
}

// openingOf returns the start of a text. One that is little longer than a lead is shown whole.
func openingOf(r *Record) excerpt {
	e := newExcerpt(r)
	e.After = showText(r.Text, openingSize)
	if len(e.After) > leadSize*3/2 {
		e.More = e.After
		e.After = withoutCutWord(clip(e.More, leadSize))
	}
	return e
}

// excerptAround returns the part of a text from start to end, marked, with its context.
func excerptAround(r *Record, start, end int) excerpt {
	e := newExcerpt(r)
	from := runeStart(r.Text, max(0, start-contextSize))
	e.Before = printable.Line(r.Text[from:start])
	if from > 0 {
		firstSpace := strings.IndexByte(e.Before[:min(len(e.Before), longWord)], ' ')
		e.Before = "…" + e.Before[firstSpace+1:]
	}
	marked := r.Text[start:end]
	e.Mark = showLine(marked, contextSize)
	e.After = withoutCutWord(showLine(r.Text[end:], 2*contextSize-(start-from)))
	if times := strings.Count(r.Text, marked); marked != "" && times > 1 {
		e.Facts = slices.Insert(e.Facts, 0, "occurs "+plural(times, "time"))
	}
	return e
}

// withoutCutWord moves the ellipsis of a clipped text back to the end of a word.
func withoutCutWord(text string) string {
	lastSpace := strings.LastIndexAny(text, " \n")
	if strings.HasSuffix(text, "…") && lastSpace >= max(0, len(text)-longWord) {
		return strings.TrimRight(text[:lastSpace], " \n") + " …"
	}
	return text
}
