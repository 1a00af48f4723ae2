package clean

import (
	"strings"
	"unicode"
)

// maxRounds keeps the cost linear. Real text settles in two or three.
const maxRounds = 16

// settle cleans a paragraph until nothing changes. One rule can give work to
// another (a repaired entity may be a curly quote, a removed mark may uncover
// a bullet), and this is what makes the profile idempotent whatever the rules.
// fence is that of the code block which is open before, and after, the text.
func settle(text, fence string, log *changeLog) (cleaned, fenceAfter string) {
	for range maxRounds {
		if cleaned, fenceAfter = cleanOnce(text, fence, log); cleaned == text {
			break
		}
		text = cleaned
	}
	return cleaned, fenceAfter
}

func cleanOnce(text, fence string, log *changeLog) (cleaned, fenceAfter string) {
	if fence == "" && strings.IndexByte(text, '\n') < 0 && !isIndented(text) && openingFence(text) == "" {
		return cleanProse(text, log), ""
	}
	out := layout{log: log}
	for lines := strings.Split(text, "\n"); len(lines) > 0; {
		line, size := lines[0], 1
		switch {
		case isBlank(line) && fence != "":
			out.breaks++
		case isBlank(line):
			out.breaks = 2
		case fence != "":
			out.code(line)
			if closesFence(line, fence) {
				fence = ""
			}
		case opensFence(lines):
			out.code(line)
			fence = openingFence(line)
		default:
			for size < len(lines) && !isBlank(lines[size]) && !opensFence(lines[size:]) {
				size++
			}
			out.paragraph(lines[:size])
		}
		lines = lines[size:]
	}
	return out.text.String(), fence
}

// A layout puts cleaned lines together.
type layout struct {
	text   strings.Builder
	breaks int // owed before the next line
	log    *changeLog
}

func (l *layout) line(text string) {
	if text == "" {
		return
	}
	if l.text.Len() > 0 {
		l.text.WriteString(strings.Repeat("\n", l.breaks))
	}
	l.text.WriteString(text)
	l.breaks = 1
}

func (l *layout) code(line string) { l.line(cleanCode(line, l.log)) }

func (l *layout) paragraph(lines []string) {
	kinds := classify(lines)
	for i := 0; i < len(lines); {
		kind, end := kinds[i], i+1
		for end < len(lines) && kinds[end] == wrapped {
			end++
		}
		if kind == heading || kind == opening || kind == ruled {
			l.breaks = 2
		}
		switch kind {
		case code:
			l.code(lines[i])
		case ruled:
			l.log.add("underscores", lines[i], "")
		case columns:
			row := strings.Join(cells(lines[i]), " | ")
			l.log.add("tables", lines[i], row)
			l.line(cleanProse(row, l.log))
		default:
			l.line(cleanProse(unwrap(lines[i:end], l.log), l.log))
		}
		if kind == heading {
			l.breaks = 2
		}
		i = end
	}
}

// unwrap joins the lines of a paragraph or list item.
func unwrap(lines []string, log *changeLog) string {
	if len(lines) == 1 {
		return lines[0]
	}
	var joined strings.Builder
	previous := ""
	for _, line := range lines {
		line = trimBlanks(line)
		if previous != "" && needsSpace(previous, line) {
			joined.WriteByte(' ')
		}
		joined.WriteString(line)
		previous = line
	}
	if log != nil {
		log.add("lines", strings.Join(lines, "\n"), joined.String())
	}
	return joined.String()
}

// needsSpace reports whether the line break between two lines stands for a space.
func needsSpace(line, next string) bool {
	if strings.HasSuffix(line, "\u00ad") && !strings.HasSuffix(line, "Ã\u00ad") { // the latter is a garbled í
		return false
	}
	if stem, ok := strings.CutSuffix(line, "-"); ok && unicode.IsLetter(lastRune(stem)) && unicode.IsLetter(firstRune(next)) {
		word, _, _ := strings.Cut(next, " ")
		return hasWord("and or to und oder bis sowie en of og och eller ja", word) // as in "pre- and post-war"
	}
	const quotes = `"'“”‘’`
	last, first := lastRune(strings.TrimRight(line, quotes+"…")), firstRune(strings.TrimLeft(next, quotes))
	return !Unspaced(last) || !Unspaced(first)
}
