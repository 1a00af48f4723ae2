package doc

import (
	"slices"
	"strings"
)

// DropLines removes lines of the plain text: whole blocks, lines within a block, and rows of a table.
// rule is given each line that is not blank, trimmed, and returns the name of what removes it, or "".
func (d *Doc) DropLines(rule func(line string) string) {
	blocks := slices.Collect(d.Kept())
	for len(blocks) > 0 {
		cells := 1
		for cells < len(blocks) && sameRow(blocks[0], blocks[cells]) {
			cells++
		}
		switch {
		case cells > 1:
			dropRow(blocks[:cells], rule)
		case blocks[0].Kind != Title:
			blocks[0].dropLines(rule)
		}
		first := blocks[0]
		blocks = blocks[cells:]
		if first.DroppedBy != "" && len(blocks) > 0 && len(first.Gap) > len(blocks[0].Gap) {
			blocks[0].Gap = first.Gap // Paragraphs stay apart.
		}
	}
}

func dropRow(cells []*Block, rule func(line string) string) {
	var row Doc
	for _, cell := range cells {
		row.Blocks = append(row.Blocks, *cell)
	}
	by := rule(row.Plain())
	for _, cell := range cells {
		cell.Drop(by)
	}
}

func (b *Block) dropLines(rule func(line string) string) {
	var (
		kept      strings.Builder
		verbatim  []Span
		droppedBy string
		gap       string // owed before the next line that stays
		start     int    // of the line in b.Text
	)
	spans := b.Verbatim
	for line := range strings.SplitSeq(b.Text, "\n") {
		inLine := 0
		for inLine < len(spans) && spans[inLine].End <= start+len(line) {
			inLine++
		}
		if trimmed := strings.TrimSpace(line); trimmed == "" {
			gap = "\n\n"
		} else if by := rule(trimmed); by != "" {
			droppedBy = by
		} else {
			if kept.Len() > 0 {
				kept.WriteString(gap)
			}
			verbatim = appendShifted(verbatim, spans[:inLine], kept.Len()-start)
			kept.WriteString(line)
			gap = "\n"
		}
		spans = spans[inLine:]
		start += len(line) + len("\n")
	}
	switch {
	case droppedBy == "":
	case kept.Len() == 0:
		b.Drop(droppedBy)
	default:
		b.Text = kept.String()
		b.Verbatim = verbatim
	}
}

func appendShifted(dst, spans []Span, by int) []Span {
	for _, span := range spans {
		dst = append(dst, Span{Start: span.Start + by, End: span.End + by})
	}
	return dst
}
