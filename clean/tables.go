package clean

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// markTables marks the rows of tables, in lines that are not code.
func markTables(lines []string, kinds []lineKind) {
	for i, line := range lines {
		if kinds[i] == codeLine {
			continue
		}
		mayJoinPrevious := i > 0 && kinds[i-1] != codeLine && kinds[i-1] != tableRow
		if isRowWithBars(lines, i) {
			kinds[i] = tableRow
		} else if mayJoinPrevious && haveSameColumns(lines[i-1], line) {
			kinds[i-1], kinds[i] = alignedRow, alignedRow
		}
	}
}

// isRowWithBars recognizes "| Cork | 4 m |", and "Cork | 4 m" if a neighbouring line has a bar too.
func isRowWithBars(lines []string, i int) bool {
	hasBar := func(j int) bool { return 0 <= j && j < len(lines) && containsAny(lines[j], "|", "│") }
	if !hasBar(i) {
		return false
	}
	return hasBar(i-1) || hasBar(i+1) || strings.HasPrefix(trimBlanks(lines[i]), "|")
}

// haveSameColumns recognizes two rows such as "Galway  5 m" and "Cork    4 m".
func haveSameColumns(upper, lower string) bool {
	a, b := trimBlanks(upper), trimBlanks(lower)
	if !containsAny(a, "  ", "\t") || !containsAny(b, "  ", "\t") {
		return false
	}
	upperCells, lowerCells := cells(a), cells(b)
	first := upperCells[0]
	isList := listMarker(first+" text") == first // "1.\tCast off"
	if isList || len(upperCells) != len(lowerCells) {
		return false
	}
	bothHave := func(gap string) bool { return strings.Contains(a, gap) && strings.Contains(b, gap) }
	if bothHave("\t") || bothHave("    ") {
		return true
	}
	// Narrow gaps also come from typists, as in "It rained.  We sat", and from justified text, but those do not line up.
	linedUp := lastCellColumn(upper, upperCells) == lastCellColumn(lower, lowerCells)
	return linedUp && !endsOrIntroduces(first) && isFewWords(first)
}

// lastCellColumn counts the characters before the last cell of a line.
func lastCellColumn(line string, cells []string) int {
	start := strings.LastIndex(line, cells[len(cells)-1])
	return utf8.RuneCountInString(line[:start])
}

// cells splits a line at tabs and at runs of spaces.
func cells(line string) []string {
	parts := strings.Split(strings.ReplaceAll(line, "\t", "  "), "  ")
	for i, part := range parts {
		parts[i] = trimBlanks(part)
	}
	return slices.DeleteFunc(parts, func(cell string) bool { return cell == "" })
}
