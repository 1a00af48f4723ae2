package source

import (
	"encoding/csv"
	"regexp"
	"slices"
	"strings"
)

// The limits of a row with quotes.
const (
	maxRowLines    = 1000
	maxRowSize     = 1 << 20
	maxStrayQuotes = 100 // each costs another reading
)

// readRow consumes the next row. encoding/csv gets one row at a time, because it has no
// limits, and with LazyQuotes lets a quote that is never closed swallow the rows below.
func (l *lines) readRow(separator string) []string {
	row, used := l.joinQuotedLines()
	cells, err := l.parseRow(row, separator)
	if err != nil || slices.ContainsFunc(cells, func(cell string) bool { return len(cell) > maxLine }) {
		used = 1
		cells = l.parseSloppyRow(l.ahead[0].text, separator)
	}
	l.drop(used)
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	return cells
}

// joinQuotedLines returns the next lines up to the first that leaves no quote open, and their number.
func (l *lines) joinQuotedLines() (row string, used int) {
	var parts []string
	for quotes, size := 0, 0; len(parts) < maxRowLines && size < maxRowSize; {
		next, ok := l.at(len(parts))
		if !ok || (next.long && len(parts) > 0) {
			break
		}
		parts = append(parts, next.text)
		size += len(next.text)
		quotes += strings.Count(next.text, `"`)
		if quotes%2 == 0 {
			break
		}
	}
	return strings.Join(parts, "\n"), len(parts)
}

// These match the spaces that people put outside the quotes of a cell, which RFC 4180 forbids.
var (
	paddingBefore = regexp.MustCompile(`(^|[\t;,|]) +"`)
	paddingAfter  = regexp.MustCompile(`" +([\t;,|]|$)`)
)

// parseRow returns the cells before the fault, if there is one.
func (l *lines) parseRow(row, separator string) ([]string, error) {
	if !strings.Contains(row, `"`) {
		return strings.Split(row, separator), nil
	}
	if containsAny(row, ` "`, `" `) {
		row = paddingBefore.ReplaceAllString(row, `$1"`)
		row = paddingAfter.ReplaceAllString(row, `"$1`)
	}
	l.rowBuffer.Reset(strings.NewReader(row))
	reader := csv.NewReader(&l.rowBuffer)
	reader.Comma = rune(separator[0])
	return reader.Read()
}

// parseSloppyRow takes each cell that encoding/csv refuses, such as `5" disk`, as text up to the next separator.
func (l *lines) parseSloppyRow(row, separator string) (cells []string) {
	rest := strings.Split(row, separator)
	for strays := 0; len(rest) > 0 && strays < maxStrayQuotes; strays++ {
		sound, _ := l.parseRow(strings.Join(rest, separator), separator)
		for _, cell := range sound {
			cells = append(cells, cell)
			rest = rest[1+strings.Count(cell, separator):]
		}
		if len(rest) > 0 {
			cells = append(cells, rest[0])
			rest = rest[1:]
		}
	}
	return append(cells, rest...)
}
