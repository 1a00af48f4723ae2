// Package render turns the chosen blocks of a page into its text, plain or as Markdown.
package render

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"textmill/clean"
	"textmill/corpus/internal/read/html/walk"
)

// A Renderer renders one page after another, and reuses its memory.
type Renderer struct {
	// Clean is given each line of prose, in which U+FFFC stands for inline code and formulas.
	Clean    func(string) string
	Markdown bool

	page   *walk.Page
	layout Layout
	out    []byte
	masked []byte
	parts  []string
	markdownState
}

const placeholder = "\ufffc"

// Text returns the text of the blocks for which keep is true.
func (r *Renderer) Text(p *walk.Page, keep []bool) string {
	r.page, r.out, r.markdownState = p, r.out[:0], markdownState{}
	r.layout.Reset(p)
	var last position
	for i := range p.Blocks {
		if !keep[i] {
			continue
		}
		b := &p.Blocks[i]
		at := r.layout.locate(b)
		text := r.blockText(b, at)
		if text == "" {
			continue
		}
		if r.Markdown {
			r.appendMarkdown(b, text, last, at)
		} else {
			r.out = append(append(r.out, separator(last, at)...), text...)
		}
		last = at
	}
	if r.Markdown {
		r.endRow(last)
	}
	return string(r.out)
}

// separator returns what stands between two blocks.
func separator(last, next position) string {
	switch {
	case last.node == 0:
		return ""
	case next.cell != 0 && next.cell == last.cell:
		if next.items[0] != last.items[0] {
			return "; "
		}
		return " "
	case next.row != 0 && next.row == last.row:
		return " | "
	case last.apart || next.apart:
		return "\n\n"
	case next.table != 0 && next.table == last.table:
		return "\n"
	case next.list != 0 && next.list == last.list && (next.items[0] > last.node || next.items[0] == last.items[0] && !next.paragraph):
		return "\n"
	}
	return "\n\n"
}

// blockText returns the cleaned text of a block.
func (r *Renderer) blockText(b *walk.Block, at position) string {
	if b.Code {
		return withoutControls(r.page.BlockText(b))
	}
	r.masked, r.parts = r.masked[:0], r.parts[:0]
	for part, verbatim := range r.page.Parts(b) {
		if verbatim {
			r.mask(part)
			continue
		}
		for rest := strings.ReplaceAll(part, placeholder, ""); rest != ""; {
			var prose, formula string
			prose, formula, rest = cutTeX(rest)
			if r.masked = append(r.masked, prose...); formula != "" {
				r.mask(formula)
			}
		}
	}
	text := r.cleanLines(string(r.masked), at.row != 0 || at.heading != 0)
	if r.Markdown {
		text = escapeProse(text)
	}
	if len(r.parts) == 0 {
		return text
	}
	var whole strings.Builder
	for _, part := range r.parts {
		before, after, found := strings.Cut(text, placeholder)
		if !found {
			break
		}
		if r.Markdown {
			part = inlineCode(part)
		}
		whole.WriteString(before)
		whole.WriteString(part)
		text = after
	}
	return whole.String() + text
}

// mask sets code or a formula aside, out of the cleaner's reach.
func (r *Renderer) mask(part string) {
	r.parts = append(r.parts, withoutControls(strings.ReplaceAll(part, "\n", " ")))
	r.masked = append(r.masked, placeholder...)
}

// withoutControls takes the control characters out of code. One from U+0080 up may be part
// of mojibake that is beyond repair without it, so the cleaner gets such code first, in a fence.
func withoutControls(code string) string {
	plain := strings.Map(dropControl, code)
	if len(plain) == len(code) || !strings.ContainsFunc(code, func(r rune) bool { return r >= utf8.RuneSelf && unicode.IsControl(r) }) {
		return plain
	}
	const before, after = "```\n|", "|\n```"
	lines := strings.Split(code, "\n")
	for i, line := range lines {
		if strings.Map(dropControl, line) != line {
			lines[i] = strings.TrimSuffix(strings.TrimPrefix(clean.Default.Text(before+line+after), before), after)
		}
	}
	return strings.Map(dropControl, strings.Join(lines, "\n"))
}

func dropControl(r rune) rune {
	if unicode.IsControl(r) && r != '\n' && r != '\t' {
		return -1
	}
	return r
}

// cleanLines cleans a block, and keeps those of its br elements that do not fall inside a sentence.
func (r *Renderer) cleanLines(text string, oneLine bool) string {
	if !strings.Contains(text, "\n") {
		return r.cleanLine(text)
	}
	isProse := clean.EndsSentence(text)
	var lines []string
	var line strings.Builder
	endLine := func() {
		if cleaned := r.cleanLine(line.String()); cleaned != "" {
			lines = append(lines, cleaned)
		}
		line.Reset()
	}
	last := ""
	for next := range strings.SplitSeq(text, "\n") {
		switch {
		case last == "":
		case !oneLine && breaksLine(last, next, isProse):
			endLine()
		case !walk.Unspaced(last, next):
			line.WriteByte(' ')
		}
		line.WriteString(next)
		last = next
	}
	endLine()
	return strings.Join(lines, "\n")
}

func (r *Renderer) cleanLine(line string) string { return strings.TrimSpace(r.Clean(line)) }

// breaksLine reports whether a br parts sentences, or the lines of a list or an address.
func breaksLine(before, after string, isProse bool) bool {
	first, _ := utf8.DecodeRuneInString(after)
	afterNumber := strings.TrimLeft(after, "0123456789")
	switch {
	case unicode.IsLower(first):
		return false
	case strings.ContainsRune("•·*-–▪►→✓✔", first), len(afterNumber) < len(after) && (strings.HasPrefix(afterNumber, ". ") || strings.HasPrefix(afterNumber, ") ")):
		return true
	}
	return clean.EndsSentence(before) || strings.HasSuffix(before, ":") || !isProse && !strings.HasSuffix(before, ",")
}
