package clean

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A lineKind says how a line of plain text relates to the one before.
type lineKind uint8

const (
	wrapped lineKind = iota // continues it
	prose                   // begins on a new line
	opening                 // begins a new paragraph
	heading
	item    // of a list
	row     // of a table with bars, or a drawn line
	columns // a table row whose cells are set apart by tabs or spaces
	code
	ruled // made of underscores
)

// maxWrapped is the length, in characters, beyond which nobody wraps lines.
const maxWrapped = 160

// classify tells the kind of each line in a paragraph.
func classify(lines []string) []lineKind {
	kinds := make([]lineKind, len(lines))
	markCode(lines, kinds)
	markTables(lines, kinds)

	markers, unwrapped, names, fields := 0, false, len(lines) >= 3, len(lines) >= 2
	for _, line := range lines {
		line = trimBlanks(line)
		if listMarker(line) != "" {
			markers++
		}
		unwrapped = unwrapped || len(line) > maxWrapped && endsOrIntroduces(line) && utf8.RuneCountInString(line) > maxWrapped
		names, fields = names && isName(line), fields && isField(line)
	}
	footnotes := isFootnote(trimBlanks(lines[0]))

	above, previous := ruled, "" // the kind of the last line that was not wrapped, and the last line
	for i, raw := range lines {
		line := trimBlanks(raw)
		marker := listMarker(line)
		switch {
		case kinds[i] != wrapped:
		case strings.Trim(line, "_ \t") == "" && strings.Count(line, "_") > 1:
			kinds[i] = ruled
		case isHeading(line):
			kinds[i] = heading
		case isDrawn(line):
			kinds[i] = row
		case marker != "" && (i == 0 || markers > 1 || endsOrIntroduces(previous) || !canBeginWrappedLine(marker)), names, fields:
			kinds[i] = item
		case footnotes && isFootnote(line):
			kinds[i] = opening
		case above == item && raw[0] > ' ' && !continuesSentence(previous, line):
			kinds[i] = prose
		case above != prose && above != opening && above != item:
			kinds[i] = prose
		case unwrapped && above != item && !continuesSentence(previous, line):
			kinds[i] = opening
		}
		if previous = line; kinds[i] != wrapped {
			above = kinds[i]
		}
	}
	return kinds
}

// listMarker returns the bullet, number or quoting sign that begins line, if any.
func listMarker(line string) string {
	const bullets = "•◦‣⁃▪■□●○・·"
	if r := firstRune(line); r > unicode.MaxASCII && strings.ContainsRune(bullets, r) {
		return string(r)
	}
	end := strings.IndexAny(line, " \t\u00a0、")
	if end < 0 {
		end = len(line)
	}
	marker := line[:end]
	switch {
	case marker == "":
		return ""
	case strings.Trim(marker, ">") == "":
		return marker
	case end == len(line):
		return ""
	case hasWord("- * + – — ✓ ✔ → ►", marker), strings.HasPrefix(line[end:], "、") && isNumber(marker):
		return marker
	}
	label, closer := strings.TrimPrefix(marker[:end-1], "("), marker[end-1]
	letters := len(label) == 1 && unicode.IsLower(rune(label[0])) || hasWord("ii iii iv vi vii viii ix", label)
	section, _, _ := strings.Cut(label, ".")
	if (closer == '.' || closer == ')') && (letters || isNumber(section) && strings.Trim(label, "0123456789.") == "") {
		return marker
	}
	return ""
}

// canBeginWrappedLine reports whether marker could as well be a dash or a number in a sentence.
func canBeginWrappedLine(marker string) bool {
	return hasWord("- + – — >", marker) || marker != "1." && strings.ContainsAny(marker, ".)")
}

// isNumber reports whether s could number an item or a note; a year could not.
func isNumber(s string) bool {
	return s != "" && strings.TrimFunc(s, unicode.IsDigit) == "" && utf8.RuneCountInString(s) <= 3
}

func isHeading(line string) bool {
	title := strings.TrimLeft(line, "#")
	return title != line && len(line)-len(title) <= 6 && strings.HasPrefix(title, " ")
}

// isDrawn recognizes the line under a title and the borders of a table.
func isDrawn(line string) bool {
	return len(line) >= 3 && strings.TrimFunc(line, func(r rune) bool {
		return strings.ContainsRune("-=*~+|: ", r) || '─' <= r && r <= '╿'
	}) == ""
}

// isFootnote recognizes a line such as "[3] Smith, page 12".
func isFootnote(line string) bool {
	number, _, found := strings.Cut(line, "] ")
	return found && line[0] == '[' && isNumber(number[1:])
}

// isName recognizes an entry of a list without bullets, or a line of an address.
func isName(line string) bool {
	first, last := firstRune(line), lastRune(line)
	return (unicode.IsUpper(first) || unicode.IsDigit(first)) && isWord(last) && !Unspaced(last) && strings.Count(line, " ") < 4
}

// isField recognizes a line such as "Home port: Cork".
func isField(line string) bool {
	label, _, found := strings.Cut(line, ": ")
	return found && unicode.IsUpper(firstRune(label)) && strings.Count(label, " ") < 3
}

// endsOrIntroduces reports whether a line ends a sentence, or leads with a colon to what follows.
func endsOrIntroduces(line string) bool {
	return EndsSentence(line) || strings.ContainsRune(":：", lastRune(line))
}

func continuesSentence(line, next string) bool {
	return !endsOrIntroduces(line) && (unicode.IsLower(firstRune(next)) || strings.ContainsRune(",、，", lastRune(line)))
}

// markTables marks neighbouring lines that have the same columns.
func markTables(lines []string, kinds []lineKind) {
	for i, line := range lines {
		barred := func(j int) bool { return j >= 0 && j < len(lines) && strings.ContainsAny(lines[j], "|│") }
		switch {
		case kinds[i] == code:
		case barred(i) && (barred(i-1) || barred(i+1) || firstRune(trimBlanks(line)) == '|'):
			kinds[i] = row
		case i > 0 && kinds[i-1] != code && kinds[i-1] != row && sameColumns(lines[i-1], line):
			kinds[i-1], kinds[i] = columns, columns
		}
	}
}

func sameColumns(a, b string) bool {
	if !hasGap(a) || !hasGap(b) {
		return false
	}
	left, right := cells(a), cells(b)
	if len(left) != len(right) || listMarker(left[0]+" x") == left[0] {
		return false
	}
	both := func(gap string) bool {
		return strings.Contains(trimBlanks(a), gap) && strings.Contains(trimBlanks(b), gap)
	}
	if both("\t") || both("    ") {
		return true
	}
	// Narrow gaps also come from typists and from justified text, but those do not line up.
	lastColumn := func(line string, cells []string) int {
		return utf8.RuneCountInString(line[:strings.LastIndex(line, cells[len(cells)-1])])
	}
	return lastColumn(a, left) == lastColumn(b, right) && !endsOrIntroduces(left[0]) && strings.Count(left[0], " ") < 4
}

func hasGap(line string) bool {
	line = trimBlanks(line)
	return strings.Contains(line, "  ") || strings.Contains(line, "\t")
}

// cells splits a line at tabs and at runs of spaces.
func cells(line string) []string {
	parts := strings.Split(strings.ReplaceAll(line, "\t", "  "), "  ")
	for i, part := range parts {
		parts[i] = trimBlanks(part)
	}
	return slices.DeleteFunc(parts, func(cell string) bool { return cell == "" })
}
