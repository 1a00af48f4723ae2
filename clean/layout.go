package clean

import (
	"strings"
	"unicode"
)

// maxRounds keeps the cost linear. Real text needs two or three.
const maxRounds = 16

// cleanUntilStable cleans a paragraph until nothing changes. One rule can give work to
// another (a repaired entity may be a curly quote, a removed mark may uncover
// a bullet), and this is what makes the profile idempotent whatever the rules.
// fence and fenceAfter are those of the code block that is open before and after the text, or "".
func cleanUntilStable(text, fence string, log *changeLog) (cleaned, fenceAfter string) {
	for range maxRounds {
		cleaned, fenceAfter = cleanOnce(text, fence, log)
		if cleaned == text {
			break
		}
		text = cleaned
	}
	return cleaned, fenceAfter
}

func cleanOnce(text, fence string, log *changeLog) (cleaned, fenceAfter string) {
	isOneLineOfProse := fence == "" && strings.IndexByte(text, '\n') < 0 && !isIndented(text) && openingFence(text) == ""
	if isOneLineOfProse {
		return cleanProse(text, log), ""
	}
	out := layout{log: log}
	for lines := strings.Split(text, "\n"); len(lines) > 0; {
		line := lines[0]
		used := 1
		switch {
		case isBlank(line) && fence != "":
			out.breaks++
		case isBlank(line):
			out.breaks = paragraphBreak
		case fence != "":
			out.writeCode(line)
			if closesFence(line, fence) {
				fence = ""
			}
		case opensFence(lines):
			out.writeCode(line)
			fence = openingFence(line)
		default:
			for used < len(lines) && !isBlank(lines[used]) && !opensFence(lines[used:]) {
				used++
			}
			out.writeParagraph(lines[:used])
		}
		lines = lines[used:]
	}
	return out.text.String(), fence
}

// paragraphBreak is the number of line breaks between paragraphs.
const paragraphBreak = 2

// A layout puts cleaned lines together.
type layout struct {
	text   strings.Builder
	breaks int // line breaks to write before the next line
	log    *changeLog
}

func (l *layout) writeLine(text string) {
	if text == "" {
		return
	}
	if l.text.Len() > 0 {
		l.text.WriteString(strings.Repeat("\n", l.breaks))
	}
	l.text.WriteString(text)
	l.breaks = 1
}

func (l *layout) writeCode(line string) { l.writeLine(cleanCode(line, l.log)) }

func (l *layout) writeProse(line string) { l.writeLine(cleanProse(line, l.log)) }

func (l *layout) writeParagraph(lines []string) {
	kinds := classify(lines)
	for i := 0; i < len(lines); {
		end := i + 1
		for end < len(lines) && kinds[end] == wrappedLine {
			end++
		}
		line := unwrap(lines[i:end], l.log)
		switch kinds[i] {
		case codeLine:
			l.writeCode(line)
		case underscoreRule:
			l.log.add("underscores", line, "")
			l.breaks = paragraphBreak
		case alignedRow:
			row := strings.Join(cells(line), " | ")
			l.log.add("tables", line, row)
			l.writeProse(row)
		case headingLine:
			l.breaks = paragraphBreak
			l.writeProse(line)
			l.breaks = paragraphBreak
		case paragraphStart:
			l.breaks = paragraphBreak
			l.writeProse(line)
		default:
			l.writeProse(line)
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
	endsInSoftHyphen := strings.HasSuffix(line, "\u00ad") && !strings.HasSuffix(line, "Ã\u00ad") // that is a garbled í
	if endsInSoftHyphen {
		return false
	}
	stem, endsInHyphen := strings.CutSuffix(line, "-")
	if endsInHyphen && unicode.IsLetter(lastRune(stem)) && unicode.IsLetter(firstRune(next)) {
		// "well-\nknown" is one word, and "pre-\nand post-war" is not.
		word, _, _ := strings.Cut(next, " ")
		return isOneOf(word, "and or to und oder bis sowie en of og och eller ja")
	}
	const quotes = `"'“”‘’`
	last := lastRune(strings.TrimRight(line, quotes+"…"))
	first := firstRune(strings.TrimLeft(next, quotes))
	return !Unspaced(last) || !Unspaced(first)
}
