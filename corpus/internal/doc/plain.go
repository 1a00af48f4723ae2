package doc

import (
	"slices"
	"strings"
)

// Plain returns the kept blocks as plain text. Verdicts, word counts and
// signatures are taken from it, so they are the same in every output format.
func (d *Doc) Plain() string {
	// Most steps change nothing, and to compare costs less than to join.
	size := 0
	unchanged := true
	for part := range d.plainParts {
		unchanged = unchanged && strings.HasPrefix(d.plain[size:], part)
		size += len(part)
	}
	if unchanged {
		return d.plain[:size]
	}
	var text strings.Builder
	text.Grow(size)
	for part := range d.plainParts {
		text.WriteString(part)
	}
	d.plain = text.String()
	return d.plain
}

// plainParts yields the texts of the blocks, and the gaps between them.
func (d *Doc) plainParts(yield func(string) bool) {
	var last *Block
	for b := range d.Kept() {
		if b.Kind == Title {
			continue
		}
		if !yield(Gap(last, b)) || !yield(b.Text) {
			return
		}
		last = b
	}
}

const cellGap = " | "

// Gap returns what stands between two blocks in plain text. last is nil before the first block.
func Gap(last, next *Block) string {
	switch {
	case last == nil:
		return ""
	case next.Gap != "":
		return next.Gap
	case sameRow(last, next):
		return gapInRow(last, next)
	case last.standsApart() || next.standsApart():
		return "\n\n"
	case next.Table != 0 && next.Table == last.Table, continuesList(last, next):
		return "\n"
	}
	return "\n\n"
}

func sameRow(a, b *Block) bool { return a.Row != 0 && a.Row == b.Row }

func gapInRow(last, next *Block) string {
	switch {
	case next.Column != last.Column:
		return cellGap
	case next.InnerItem() != last.InnerItem():
		return "; "
	}
	return " "
}

// standsApart reports whether blank lines surround the block even in a list.
func (b *Block) standsApart() bool { return b.Kind == Code || b.Kind == Heading || b.Kind == Title }

// continuesList reports whether next is the following line of the list that last is in.
func continuesList(last, next *Block) bool {
	sameList := len(last.Items) > 0 && len(next.Items) > 0 && last.Items[0].List == next.Items[0].List
	item := next.InnerItem()
	opensItem := !slices.Contains(last.Items, item)
	continuesItem := item == last.InnerItem() && !next.Spaced
	return sameList && (opensItem || continuesItem)
}
