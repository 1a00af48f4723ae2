package clean

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A lineKind says what a line of plain text is, and so how it joins the one before.
type lineKind uint8

const (
	wrappedLine    lineKind = iota // continues the line before
	proseLine                      // prose that begins on a new line
	paragraphStart                 // prose that begins a new paragraph
	headingLine                    // ## Tides
	listItem                       // - rope
	tableRow                       // "| Cork | 4 m |", or a border such as "====="
	alignedRow                     // a table row whose cells are set apart by tabs or spaces
	codeLine                       // x = f(y)
	underscoreRule                 // ________
)

// classify tells the kind of each line in a paragraph.
func classify(lines []string) []lineKind {
	kinds := make([]lineKind, len(lines))
	markCode(lines, kinds)
	markTables(lines, kinds)
	c := newClassifier(lines)
	for i, line := range lines {
		if kinds[i] == wrappedLine {
			kinds[i] = c.kindOf(line)
		}
		if kinds[i] != wrappedLine {
			c.open = kinds[i]
		}
		c.previous = trimBlanks(line)
	}
	return kinds
}

// A classifier holds what decides the kind of a line, beside the line itself.
type classifier struct {
	markers        int  // how many of the paragraph's lines have a list marker
	isBareList     bool // all lines are entries of a list without markers
	isFootnotes    bool // the first line is a footnote
	isNeverWrapped bool // each line is a paragraph of its own

	previous string   // the line before, or ""
	open     lineKind // the kind of line that a wrapped line would continue
}

func newClassifier(lines []string) classifier {
	c := classifier{isFootnotes: isFootnote(trimBlanks(lines[0]))}
	allNames := len(lines) >= 3
	allFields := len(lines) >= 2
	for _, line := range lines {
		line = trimBlanks(line)
		if listMarker(line) != "" {
			c.markers++
		}
		c.isNeverWrapped = c.isNeverWrapped || isWholeParagraph(line)
		allNames = allNames && isName(line)
		allFields = allFields && isField(line)
	}
	c.isBareList = allNames || allFields
	return c
}

// kindOf tells the kind of a line that is neither code nor in a table.
func (c *classifier) kindOf(indented string) lineKind {
	line := trimBlanks(indented)
	switch {
	case consistsOf(line, "_ \t") && strings.Count(line, "_") > 1:
		return underscoreRule
	case isHeading(line):
		return headingLine
	case isBorder(line):
		return tableRow
	case c.isBareList, c.startsItem(line):
		return listItem
	case c.isFootnotes && isFootnote(line):
		return paragraphStart
	}
	switch c.open {
	case listItem:
		atMargin := indented[0] > ' '
		if atMargin && !continuesSentence(c.previous, line) {
			return proseLine // the text after the list
		}
		return wrappedLine
	case proseLine, paragraphStart:
		if c.isNeverWrapped && !continuesSentence(c.previous, line) {
			return paragraphStart
		}
		return wrappedLine
	}
	return proseLine
}

// startsItem tells a list's marker from a dash or a number that wrapping has put first, as in "The crew was\n12. All came home."
func (c *classifier) startsItem(line string) bool {
	marker := listMarker(line)
	if marker == "" {
		return false
	}
	isSign := isOneOf(marker, "- + – — >")
	isLaterNumber := marker != "1." && strings.ContainsAny(marker, ".)")
	if !isSign && !isLaterNumber {
		return true
	}
	return c.previous == "" || c.markers > 1 || endsOrIntroduces(c.previous)
}

// listMarker returns the bullet, number or quoting sign that begins line, if any.
func listMarker(line string) string {
	const bullets = "•◦‣⁃▪■□●○・·" // these need no space after them
	if r := firstRune(line); r > unicode.MaxASCII && strings.ContainsRune(bullets, r) {
		return string(r)
	}
	marker, rest := line, ""
	if end := strings.IndexAny(line, " \t\u00a0、"); end >= 0 {
		marker, rest = line[:end], line[end:]
	}
	if consistsOf(marker, ">") {
		return marker
	}
	if rest == "" {
		return ""
	}
	isChineseNumber := strings.HasPrefix(rest, "、") && isSmallNumber(marker) // 1、
	if isChineseNumber || isOneOf(marker, "- * + – — ✓ ✔ → ►") || isItemNumber(marker) {
		return marker
	}
	return ""
}

// isItemNumber recognizes "1.", "2.3.", "b)" and "(iv)".
func isItemNumber(word string) bool {
	if !strings.HasSuffix(word, ".") && !strings.HasSuffix(word, ")") {
		return false
	}
	label := strings.TrimPrefix(word[:len(word)-1], "(")
	section, _, _ := strings.Cut(label, ".")
	isDecimal := isSmallNumber(section) && consistsOf(label, "0123456789.")
	return isDecimal || isLowerLetter(label) || isOneOf(label, "ii iii iv vi vii viii ix")
}

// isWholeParagraph recognizes a line that ends a sentence and is longer than anybody wraps lines.
func isWholeParagraph(line string) bool {
	const maxWrapped = 160 // characters
	return len(line) > maxWrapped && endsOrIntroduces(line) && utf8.RuneCountInString(line) > maxWrapped
}

// isHeading recognizes "## Tides" (CommonMark §4.2).
func isHeading(line string) bool {
	level := countLeading(line, "#")
	return 1 <= level && level <= 6 && strings.HasPrefix(line[level:], " ")
}

// isBorder recognizes the "=====" under a title, and the "+---+" or "├───┤" of a table.
func isBorder(line string) bool {
	isStroke := func(r rune) bool { return strings.ContainsRune("-=*~+|: ", r) || inRange(r, '─', '╿') }
	return len(line) >= 3 && strings.TrimFunc(line, isStroke) == ""
}

// isFootnote recognizes "[3] Smith, page 12".
func isFootnote(line string) bool {
	number, _, found := strings.Cut(line, "] ")
	return found && line[0] == '[' && isSmallNumber(number[1:])
}

// isName recognizes "Harbour Office" or "4 Quay Street": an entry of a list without bullets, or a line of an address.
func isName(line string) bool {
	first, last := firstRune(line), lastRune(line)
	isCapitalized := unicode.IsUpper(first) || unicode.IsDigit(first)
	return isCapitalized && isWordRune(last) && !Unspaced(last) && isFewWords(line)
}

// isField recognizes "Home port: Cork".
func isField(line string) bool {
	const maxLabelWords = 3
	label, _, found := strings.Cut(line, ": ")
	return found && unicode.IsUpper(firstRune(label)) && strings.Count(label, " ") < maxLabelWords
}

// endsOrIntroduces reports whether a line ends a sentence, or leads with a colon to what follows.
func endsOrIntroduces(line string) bool {
	return EndsSentence(line) || strings.ContainsRune(":：", lastRune(line))
}

// continuesSentence recognizes "The boat\nleft" and "to Cork,\nGalway".
func continuesSentence(line, next string) bool {
	if endsOrIntroduces(line) {
		return false
	}
	return unicode.IsLower(firstRune(next)) || strings.ContainsRune(",、，", lastRune(line))
}
