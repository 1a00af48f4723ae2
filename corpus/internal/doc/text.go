package doc

import "strings"

// maxTextBlocks bounds the memory of a text of tiny paragraphs. The last block takes all that is left.
const maxTextBlocks = 50_000

// SetText cuts plain text into blocks: a listing for what stands between fences, and a paragraph
// for each other run of lines, with what is in backticks verbatim. Plain gives the same text back.
func (d *Doc) SetText(text string) {
	d.FromText = true
	d.plain = text
	d.Blocks = make([]Block, 0, min(strings.Count(text, "\n\n")+1, maxTextBlocks))
	gap := ""
	for text != "" {
		size, kind := firstBlock(text)
		if len(d.Blocks) == maxTextBlocks-1 {
			size, kind = len(text), Paragraph
		}
		rest := strings.TrimLeft(text[size:], " \t\r\n")
		// The gap ends where the next block's line starts. The last block keeps the white space after it.
		next := strings.LastIndexByte(text[:len(text)-len(rest)], '\n') + 1
		if rest == "" {
			size = len(text)
			next = len(text)
		}
		block := Block{Kind: kind, Text: text[:size], Place: Place{Gap: gap}}
		if kind != Code {
			block.Verbatim = codeSpans(block.Text)
		}
		d.Blocks = append(d.Blocks, block)
		gap = text[size:next]
		text = text[next:]
	}
}

// firstBlock returns the size of the first block of text, up to the line break that ends it.
func firstBlock(text string) (size int, kind Kind) {
	fence := ""
	started := false
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		switch {
		case fence != "":
			if strings.HasPrefix(trimmed, fence) && strings.Trim(trimmed, fence[:1]) == "" {
				return size + len(strings.TrimSuffix(line, "\n")), Code
			}
		case started && (trimmed == "" || fenceOf(trimmed) != ""):
			return size - len("\n"), Paragraph
		case trimmed != "":
			started = true
			fence = fenceOf(trimmed)
		}
		size += len(line)
	}
	if fence != "" {
		return size, Code
	}
	return size, Paragraph
}

// fenceOf returns the backticks or tildes with which a line opens a listing (CommonMark §4.5), or "".
func fenceOf(line string) string {
	for _, mark := range []string{"`", "~"} {
		info := strings.TrimLeft(line, mark)
		if fence := line[:len(line)-len(info)]; len(fence) >= 3 && !strings.Contains(info, mark) {
			return fence
		}
	}
	return ""
}

// codeSpans finds what stands between runs of as many backticks (CommonMark §6.1), within a line.
func codeSpans(text string) []Span {
	var spans []Span
	var opener Span // empty while no span is open
	for at := 0; ; {
		skipped := strings.IndexByte(text[at:], '`')
		if skipped < 0 {
			return spans
		}
		run := Span{Start: at + skipped, End: len(text) - len(strings.TrimLeft(text[at+skipped:], "`"))}
		switch {
		case opener == Span{} || strings.Contains(text[at:run.Start], "\n"):
			opener = run
		case run.End-run.Start == opener.End-opener.Start:
			spans = append(spans, Span{Start: opener.Start, End: run.End})
			opener = Span{}
		}
		at = run.End
	}
}
