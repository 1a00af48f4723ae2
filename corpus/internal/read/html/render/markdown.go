package render

import (
	"strconv"
	"strings"

	"textmill/corpus/internal/read/html/walk"
)

// markdownState is what Markdown must remember between blocks.
type markdownState struct {
	header  bool            // the row being written is its table's first
	indents [maxNesting]int // the width of the marker of each open list item
	counts  [maxNesting]struct {
		list   int32
		number int
	}
}

func (r *Renderer) write(parts ...string) {
	for _, part := range parts {
		r.out = append(r.out, part...)
	}
}

func (r *Renderer) appendMarkdown(b *walk.Block, text string, last, at position) {
	if at.row != last.row {
		r.endRow(last)
	}
	if at.row != 0 {
		r.appendCell(text, last, at)
		return
	}
	quote := strings.Repeat("> ", at.quotes)
	gap := separator(last, at)
	if gap == "\n\n" || gap != "" && r.isDefinition(at.items[0]) {
		gap = "\n" + strings.TrimSpace(strings.Repeat("> ", min(at.quotes, last.quotes))) + "\n"
	}
	r.write(gap, quote)
	// Each item around the block gives its marker if it opens here, and as many spaces if not.
	indent := 0
	for level := range at.nesting {
		if item := at.items[at.nesting-1-level]; r.page.Contains(item, last.node) {
			r.write(strings.Repeat(" ", r.indents[level]))
		} else {
			marker := r.marker(item, level)
			r.write(marker)
			r.indents[level] = len(marker)
		}
		indent += r.indents[level]
	}
	switch {
	case b.Code:
		fence := backticks(text, 3)
		text = fence + r.language(b.Node) + "\n" + text + "\n" + fence
	case at.heading != 0:
		text = strings.Repeat("#", at.heading) + " " + text
	default:
		text = strings.ReplaceAll(text, "\n", "  \n")
	}
	r.write(strings.ReplaceAll(text, "\n", "\n"+quote+strings.Repeat(" ", indent)))
}

// isDefinition reports whether an item is a term or its definition. Markdown has only paragraphs for those.
func (r *Renderer) isDefinition(item int32) bool {
	return r.page.Nodes[item].Tag == walk.Dt || r.page.Nodes[item].Tag == walk.Dd
}

func (r *Renderer) marker(item int32, level int) string {
	if r.isDefinition(item) {
		return ""
	}
	list := r.page.Nodes[item].Parent
	if r.page.Nodes[list].Tag != walk.Ol {
		return "- "
	}
	count := &r.counts[level]
	if count.number++; count.list != list {
		count.list, count.number = list, 1
		if start, err := strconv.ParseUint(r.page.Attr(list, "start"), 10, 24); err == nil {
			count.number = int(start)
		}
	}
	return strconv.Itoa(count.number) + ". "
}

// appendCell writes a block of a table, after a bar for each cell that has ended, even an empty one.
func (r *Renderer) appendCell(text string, last, at position) {
	text = strings.ReplaceAll(text, "|", `\|`)
	switch {
	case at.cell == last.cell:
		r.write(separator(last, at), text)
	case at.row == last.row:
		r.write(" ", strings.Repeat("| ", r.columns(last.cell, at.cell)), text)
	default:
		r.header = last.row == 0 || at.table != last.table
		r.write(separator(last, at), strings.Repeat("| ", 1+r.columns(at.row+1, at.cell)), text)
	}
}

func (r *Renderer) endRow(last position) {
	if last.row == 0 {
		return
	}
	end := r.page.Nodes[last.row].End
	r.write(strings.Repeat(" |", r.columns(last.cell, end)))
	if r.header {
		r.write("\n|", strings.Repeat(" --- |", r.columns(last.row+1, end)))
	}
}

const maxColumnSpan = 16

// columns counts the columns that the cells of a row cover, from one node up to another.
func (r *Renderer) columns(from, to int32) (count int) {
	for node := from; node < to; node = r.page.Nodes[node].End {
		if tag := r.page.Nodes[node].Tag; tag == walk.Td || tag == walk.Th {
			span, _ := strconv.Atoi(r.page.Attr(node, "colspan"))
			count += min(max(span, 1), maxColumnSpan)
		}
	}
	return count
}

// language returns the language that a listing's class names, as the HTML standard suggests in §4.5.15.
func (r *Renderer) language(pre int32) string {
	for _, node := range []int32{pre + 1, pre} {
		for class := range strings.FieldsSeq(r.page.Class(node)) {
			prefix, name, _ := strings.Cut(class, "-")
			if (prefix == "language" || prefix == "lang") && !strings.Contains(name, "`") {
				return strings.Map(dropControl, name)
			}
		}
	}
	return ""
}

// escapeProse keeps text from being read as a heading, a quotation, code or HTML.
func escapeProse(text string) string {
	var escaped strings.Builder
	for i := range len(text) {
		c, startsLine := text[i], i == 0 || text[i-1] == '\n'
		opensTag := c == '<' && i+1 < len(text) && text[i+1] != ' '
		if c == '`' || opensTag || c == '\\' || startsLine && (c == '#' || c == '>' || c == '~') {
			escaped.WriteByte('\\')
		}
		escaped.WriteByte(c)
	}
	return escaped.String()
}

func inlineCode(code string) string {
	if fence := backticks(code, 1); len(fence) > 1 {
		return fence + " " + code + " " + fence
	}
	return "`" + code + "`"
}

// backticks returns a run of at least a given length that is longer than any in text.
func backticks(text string, length int) string {
	run := 0
	for i := range len(text) {
		if run++; text[i] != '`' {
			run = 0
		}
		length = max(length, run+1)
	}
	return strings.Repeat("`", length)
}
