package clean

import "strings"

// openingFence returns the backticks or tildes with which line could open a code block (CommonMark §4.5).
func openingFence(line string) string {
	line = strings.TrimLeft(line, " \t")
	if ticks := countLeading(line, "`"); ticks >= len("```") && !strings.Contains(line[ticks:], "`") {
		return line[:ticks]
	}
	// Longer rows of tildes are mostly ornaments, which nothing would close.
	if info, ok := strings.CutPrefix(line, "~~~"); ok && !strings.Contains(info, "~") {
		return "~~~"
	}
	return ""
}

// opensFence reports whether the first of the lines opens a code block. Tildes above a blank line are an ornament.
func opensFence(lines []string) bool {
	fence := openingFence(lines[0])
	if fence == "~~~" {
		return len(lines) > 1 && !isBlank(lines[1])
	}
	return fence != ""
}

func closesFence(line, fence string) bool {
	line = trimBlanks(line)
	return len(line) >= len(fence) && consistsOf(line, fence[:1])
}

// placeholder stands in for inline code while the rules run.
const placeholder = '\ufffc'

// hideCode puts a placeholder for each span in backticks, and returns the
// spans, among them the placeholders that were there before.
func hideCode(line string) (masked string, spans []string) {
	var out rewriter
	for i := 0; i < len(line); {
		size, hide := 1, false
		if line[i] == '`' {
			size, hide = codeSpanSize(line[i:])
		} else if strings.HasPrefix(line[i:], string(placeholder)) {
			size, hide = len(string(placeholder)), true
		}
		if hide {
			spans = append(spans, line[i:i+size])
			out.replace(line, i, i+size, string(placeholder))
		}
		i += size
	}
	return out.result(line), spans
}

// codeSpanSize measures the span that the backticks at the start of text open (CommonMark §6.1).
// If nothing closes it, the size is that of the backticks alone.
func codeSpanSize(text string) (size int, closed bool) {
	const maxTicks = 3 // a limit keeps the cost linear
	ticks := countLeading(text, "`")
	if ticks > maxTicks {
		return ticks, false
	}
	for i := ticks; ; {
		gap := strings.IndexByte(text[i:], '`')
		if gap < 0 {
			return ticks, false
		}
		run := countLeading(text[i+gap:], "`")
		i += gap + run
		if run == ticks {
			return i, true
		}
	}
}

// showCode undoes hideCode.
func showCode(masked string, spans []string) string {
	if spans == nil {
		return masked
	}
	var out strings.Builder
	for _, span := range spans {
		before, after, _ := strings.Cut(masked, string(placeholder))
		out.WriteString(before)
		out.WriteString(span)
		masked = after
	}
	out.WriteString(masked)
	return out.String()
}
