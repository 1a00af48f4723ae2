package format

import (
	"strconv"
	"strings"

	"textmill/corpus/internal/doc"
)

// Markdown returns the kept blocks as CommonMark, with GitHub's tables. What was plain text stays as its author laid it out.
func Markdown(d *doc.Doc) string {
	if d.FromText {
		return d.Plain()
	}
	m := markdown{numbers: map[int]int{}, indents: map[int]int{}}
	for b := range d.Kept() {
		m.endRow(b)
		if b.Row != 0 {
			m.writeCell(b)
		} else {
			m.writeBlock(b)
		}
		m.last = b
	}
	m.endRow(&doc.Block{})
	return m.out.String()
}

type markdown struct {
	out     strings.Builder
	last    *doc.Block  // nil before the first
	header  bool        // the row being written is its table's first
	numbers map[int]int // by list, the items written so far
	indents map[int]int // by item, the width of its marker
}

func (m *markdown) write(parts ...string) {
	for _, part := range parts {
		m.out.WriteString(part)
	}
}

func (m *markdown) writeBlock(b *doc.Block) {
	quote := strings.Repeat("> ", b.Quotes)
	m.write(m.gapBefore(b), quote)
	indent := m.writeMarkers(b)
	var text string
	switch b.Kind {
	case doc.Code:
		fence := backticks(b.Text, 3)
		text = fence + b.Syntax + "\n" + b.Text + "\n" + fence
	case doc.Heading, doc.Title:
		text = strings.Repeat("#", b.Level) + " " + inline(b)
	default:
		text = strings.ReplaceAll(inline(b), "\n", "  \n")
	}
	m.write(strings.ReplaceAll(text, "\n", "\n"+quote+strings.Repeat(" ", indent)))
}

func (m *markdown) gapBefore(b *doc.Block) string {
	gap := doc.Gap(m.last, b)
	isDefinition := b.InnerItem().Marker == doc.NoMarker // Markdown has only paragraphs for those.
	if gap == "" || (gap != "\n\n" && !isDefinition) {
		return gap
	}
	sharedQuotes := strings.Repeat("> ", min(b.Quotes, m.last.Quotes))
	return "\n" + strings.TrimSpace(sharedQuotes) + "\n"
}

// writeMarkers writes the marker of each item that opens with the block, and
// as many spaces for each that opened before. It returns their width.
func (m *markdown) writeMarkers(b *doc.Block) (width int) {
	for _, item := range b.Items {
		indent, isOpen := m.indents[item.ID]
		marker := strings.Repeat(" ", indent)
		if !isOpen {
			marker = m.nextMarker(item)
			m.indents[item.ID] = len(marker)
		}
		m.write(marker)
		width += len(marker)
	}
	return width
}

func (m *markdown) nextMarker(item doc.ListItem) string {
	switch item.Marker {
	case doc.Bullet:
		return "- "
	case doc.Number:
		number := item.First + m.numbers[item.List]
		m.numbers[item.List]++
		return strconv.Itoa(number) + ". "
	}
	return ""
}

// writeCell writes a block of a table, after a bar for each cell that has ended, even an empty one.
func (m *markdown) writeCell(b *doc.Block) {
	switch {
	case m.last == nil || m.last.Row != b.Row:
		m.header = m.last == nil || m.last.Row == 0 || m.last.Table != b.Table
		m.write(doc.Gap(m.last, b), strings.Repeat("| ", 1+b.Column))
	case m.last.Column != b.Column:
		m.write(" ", strings.Repeat("| ", b.Column-m.last.Column))
	default:
		m.write(doc.Gap(m.last, b))
	}
	text := b.Text
	if b.Kind != doc.Code {
		text = inline(b)
	}
	m.write(strings.ReplaceAll(text, "|", `\|`))
}

// endRow closes the row of the last block, unless next is in it too.
func (m *markdown) endRow(next *doc.Block) {
	if m.last == nil || m.last.Row == 0 || m.last.Row == next.Row {
		return
	}
	m.write(strings.Repeat(" |", m.last.Columns-m.last.Column))
	if m.header {
		m.write("\n|", strings.Repeat(" --- |", m.last.Columns))
	}
}

// inline returns a block's prose escaped, and its verbatim parts as code.
func inline(b *doc.Block) string {
	var out strings.Builder
	at := 0
	for part, isVerbatim := range b.Parts() {
		if isVerbatim {
			out.WriteString(codeSpan(part))
			at += len(part)
			continue
		}
		for end := at + len(part); at < end; at++ {
			if needsEscape(b.Text, at) {
				out.WriteByte('\\')
			}
			out.WriteByte(b.Text[at])
		}
	}
	return out.String()
}

// needsEscape reports whether a byte of prose would start a heading, a quotation, code or HTML.
func needsEscape(text string, at int) bool {
	switch text[at] {
	case '`', '\\':
		return true
	case '<':
		return at+1 < len(text) && text[at+1] != ' '
	case '#', '>', '~':
		return at == 0 || text[at-1] == '\n'
	}
	return false
}

func codeSpan(code string) string {
	fence := backticks(code, 1)
	if len(fence) > 1 {
		return fence + " " + code + " " + fence
	}
	return fence + code + fence
}

// backticks returns a run of at least the given length that is longer than any in text.
func backticks(text string, length int) string {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		length = max(length, len(run)+1)
	}
	return strings.Repeat("`", length)
}
