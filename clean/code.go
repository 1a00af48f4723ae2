package clean

import (
	"slices"
	"strings"
	"unicode"
)

// placeholder stands in for inline code while the rules run.
const placeholder = '\ufffc'

// openingFence returns the backticks or tildes with which line could open a code block (CommonMark §4.5).
func openingFence(line string) string {
	line = strings.TrimLeft(line, " \t")
	if info := strings.TrimLeft(line, "`"); len(line)-len(info) >= 3 && !strings.Contains(info, "`") {
		return line[:len(line)-len(info)]
	}
	// Longer rows of tildes are mostly ornaments, which nothing would close.
	if info, ok := strings.CutPrefix(line, "~~~"); ok && !strings.Contains(info, "~") {
		return "~~~"
	}
	return ""
}

func opensFence(lines []string) bool {
	fence := openingFence(lines[0])
	return fence != "" && (fence[0] == '`' || len(lines) > 1 && !isBlank(lines[1]))
}

func closesFence(line, fence string) bool {
	line = trimBlanks(line)
	return len(line) >= len(fence) && strings.Trim(line, fence[:1]) == ""
}

func isIndented(line string) bool {
	text := strings.TrimLeft(line, " ")
	return len(line)-len(text) >= 4 || strings.HasPrefix(text, "\t")
}

// markCode marks the lines of a paragraph that are code without a fence.
func markCode(lines []string, kinds []lineKind) {
	mark := func(from, to int) {
		for i := from; i < to; i++ {
			kinds[i] = code
		}
	}
	statements := make([]bool, len(lines))
	for i, line := range lines {
		if statements[i] = isStatement(trimBlanks(line)); statements[i] && isIndented(line) {
			kinds[i] = code
		}
	}
	introduces := func(i int) bool { return !statements[i] && strings.HasSuffix(trimBlanks(lines[i]), ":") }

	// Code can follow the sentence that introduces it without a blank line.
	from := 0
	if first := slices.Index(statements, true); first > 0 && (introduces(first-1) || endsOrIntroduces(lines[first-1])) {
		from = first
	} else if introduces(0) && !isIndented(lines[0]) {
		from = 1
	}
	if len(lines)-from > 1 && mostly(statements[from:]) {
		mark(from, len(lines))
		return
	}
	end := from
	for end < len(lines) && isIndented(lines[end]) {
		end++
	}
	// Indentation also marks quotations, and the first line of a paragraph.
	if end > from && (mostly(statements[from:end]) || end == len(lines) && !readsAsProse(lines[from:end])) {
		mark(from, end)
	}
}

// mostly reports whether at least half of the facts hold.
func mostly(facts []bool) bool {
	n := 0
	for _, fact := range facts {
		if fact {
			n++
		}
	}
	return 2*n >= len(facts)
}

func isStatement(line string) bool {
	word, rest, _ := strings.Cut(line, " ")
	last := lastRune(line)
	switch {
	case listMarker(line) != "" && word != ">>>":
		return false
	case last == '{', word == "}", word == "};", word == "});", hasWord("$ >>> #include #define //", word):
		return true
	case last == ';':
		return strings.Contains(line, "=") || hasCall(line) || word == "return"
	case last == ':' && hasWord("def class if elif for while with", word):
		return strings.ContainsAny(line, "([=<>_") || strings.Count(line, " ") < 4
	case last == '.' || last == ',':
		return false
	}
	operator, _, _ := strings.Cut(rest, " ")
	return hasWord("= := += -= <-", operator) || last == ')' && hasCall(word) || word == "import" && !strings.Contains(rest, " ")
}

// hasCall looks for a parenthesis directly after a name, but not for "page(s)".
func hasCall(line string) bool {
	name, arguments, found := strings.Cut(line, "(")
	return found && isWord(lastRune(name)) && lastRune(name) <= unicode.MaxASCII && !strings.HasPrefix(arguments, "s)")
}

// readsAsProse tells an indented quotation, verse or list from commands and data.
func readsAsProse(lines []string) bool {
	first := trimBlanks(lines[0])
	if listMarker(first) != "" && first[0] != '>' {
		return true
	}
	words := 0
	for _, line := range lines {
		if strings.ContainsAny(line, "={}<\\|") || strings.Contains(line, " --") && !strings.Contains(line, " -- ") || hasCall(line) {
			return false
		}
		words += len(strings.Fields(line))
	}
	opening := strings.TrimLeft(first, `"'([`)
	capitalized := len(opening) > 1 && unicode.IsUpper(rune(opening[0])) && !unicode.IsUpper(rune(opening[1]))
	return capitalized || firstRune(opening) > unicode.MaxASCII || strings.Trim(first, "_ ") == "" ||
		words >= 8*len(lines) || words > 2 && strings.HasSuffix(lines[len(lines)-1], ".") && !strings.HasSuffix(lines[len(lines)-1], " .")
}

// hideCode puts a placeholder for each span in backticks, and returns the
// spans, among them the placeholders that were there before.
func hideCode(line string) (masked string, spans []string) {
	if strings.IndexByte(line, '`') < 0 {
		return line, nil
	}
	var out rewriter
	for i := 0; i < len(line); {
		size := 0
		if line[i] == '`' {
			var ticks int
			if ticks, size = codeSpan(line[i:]); size == 0 {
				i += ticks
				continue
			}
		} else if strings.HasPrefix(line[i:], string(placeholder)) {
			size = len(string(placeholder))
		}
		if size > 0 {
			spans = append(spans, line[i:i+size])
			out.replace(line, i, i+size, string(placeholder))
		}
		i += max(size, 1)
	}
	return out.result(line), spans
}

// codeSpan counts the backticks that begin text, and measures the span that they open, if any (CommonMark §6.1).
func codeSpan(text string) (ticks, size int) {
	run := func(i int) int { return len(text[i:]) - len(strings.TrimLeft(text[i:], "`")) }
	ticks = run(0)
	for i := ticks; ticks <= 3; i += run(i) {
		next := strings.IndexByte(text[i:], '`')
		if next < 0 {
			break
		}
		if i += next; run(i) == ticks {
			return ticks, i + ticks
		}
	}
	return ticks, 0
}

// showCode undoes hideCode.
func showCode(masked string, spans []string) string {
	if spans == nil {
		return masked
	}
	var out strings.Builder
	for _, span := range spans {
		var before string
		before, masked, _ = strings.Cut(masked, string(placeholder))
		out.WriteString(before)
		out.WriteString(span)
	}
	out.WriteString(masked)
	return out.String()
}
