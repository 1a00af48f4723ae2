package source

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"
)

const separators = "\t;,|"

var errEmptyCell = errors.New("the URL column is empty")

// A table is the form of a CSV or TSV list.
type table struct {
	separator string
	header    []string // nil if there is none
	skip      int      // lines before the first row of data
	column    int
}

// A survey is what the first lines of a list look like, if they are split at one separator.
type survey struct {
	table
	named   bool       // the header has a column for URLs
	rows    [][]string // below the header
	withURL int        // rows that hold a URL
	split   int        // those of them that have several cells
}

// findTable returns nil for a list that is no table.
func findTable(sample []line, name, column string) (*table, error) {
	expectsTable := isTableFile(name) || column != ""
	best := &survey{}
	for separator := range strings.SplitSeq(separators, "") {
		s := takeSurvey(sample, separator, column)
		if s.score() > best.score() && (expectsTable || s.isEvident()) {
			best = s
		}
	}
	found := best.urlColumns()
	switch {
	case best.score() == 0, column == "" && len(found) == 0:
		return nil, nil
	case column != "":
		best.column = best.find(column)
	case len(found) > 1:
		return nil, fmt.Errorf("has several URL columns (%s); choose one with --column", best.describe(found))
	default:
		best.column = found[0]
	}
	if best.column < 0 {
		return nil, fmt.Errorf("has no column %q; give --column one of %s", column, best.describe(found))
	}
	return &best.table, nil
}

func takeSurvey(sample []line, separator, column string) *survey {
	s := &survey{table: table{separator: separator}}
	if !slices.ContainsFunc(sample, func(l line) bool { return strings.Contains(l.text, separator) }) {
		return s
	}
	for text := (&lines{ahead: sample, err: io.EOF}); len(text.ahead) > 0; {
		remark := isRemark(text.ahead[0].text)
		cells := text.readRow(separator)
		s.add(cells, remark, len(sample)-len(text.ahead), column)
	}
	if len(s.header) == 1 && namesURLs(s.header[0], column) && len(s.rows) > 0 && mayBeURL(s.rows[0][0]) {
		return &survey{} // There is one column, and the separators belong to its URLs.
	}
	if !s.named && (len(s.rows) == 0 || len(s.header) < 2) {
		s.header = nil
	}
	return s
}

// add takes the row that ends with the given line as a header or as data.
func (s *survey) add(cells []string, remark bool, lastLine int, column string) {
	const maxTitleURLs = 2 // The titles above a header may hold URLs too.
	filled := countFilled(cells)
	mayBeHeader := !s.named && len(cells) > 1 && (s.withURL == 0 || (s.withURL <= maxTitleURLs && filled > 1))
	namesColumn := slices.ContainsFunc(cells, func(cell string) bool { return namesURLs(cell, column) })
	switch {
	case filled == 0:
		return
	case !remark && slices.ContainsFunc(cells, holdsURL):
		s.rows = append(s.rows, cells)
		s.withURL++
		onlyIndented := s.separator == "\t" && filled == 1
		if len(cells) > 1 && !onlyIndented {
			s.split++
		}
	case !remark && mayBeHeader && namesColumn:
		*s = survey{table: table{separator: s.separator, header: cells, skip: lastLine}, named: true}
	case s.withURL > 0 || s.named:
		s.rows = append(s.rows, cells)
	case !remark:
		s.header = cells
		s.skip = lastLine
	}
}

// score says how well the separator explains the lines. A row counts for two, and a header breaks a tie.
func (s *survey) score() int {
	switch {
	case s.named:
		return 2*s.withURL + 2
	case 2*s.split > s.withURL:
		return 2*s.split + min(len(s.header), 1)
	}
	return 0
}

// isEvident reports whether the lines are rows, and not just URLs that hold the separator.
func (s *survey) isEvident() bool {
	if s.header != nil || s.separator == "\t" {
		return true
	}
	cannotContinueURL := func(cell string) bool { return isURL(cell) || strings.Contains(cell, " ") }
	evident := 0
	for _, cells := range s.rows {
		startsWithPath := mayBeURL(cells[0]) && strings.Count(cells[0], "/") > len("//")
		mayBeOneURL := startsWithPath && cells[len(cells)-1] != "" && !slices.ContainsFunc(cells[1:], cannotContinueURL)
		if len(cells) > 1 && !mayBeOneURL {
			evident++
		}
	}
	return evident > 0 && 4*evident >= len(s.rows)
}

// urlColumns returns the columns that are mostly URLs. Bare host names count
// only where nothing better is there, or under the name "url".
func (s *survey) urlColumns() []int {
	var sure, bare, empty []int
	for i := range s.width() {
		filled, urls, withScheme := s.count(i)
		named := namesURLs(s.name(i), "")
		mostlyURLs := 2*urls >= filled
		wellFilled := 4*urls >= len(s.rows)
		switch {
		case withScheme > 0 && (named || (mostlyURLs && wellFilled)), urls > 0 && strings.EqualFold(s.name(i), "url"):
			sure = append(sure, i)
		case urls > 0 && (named || mostlyURLs):
			bare = append(bare, i)
		case named && empty == nil:
			empty = []int{i}
		}
	}
	switch {
	case sure != nil:
		return sure
	case bare != nil:
		return bare
	}
	return empty
}

// count returns how many cells of a column are filled, how many are URLs, and how many of these have a scheme.
func (s *survey) count(column int) (filled, urls, withScheme int) {
	for _, cells := range s.rows {
		cell := cellAt(cells, column)
		if cell == "" {
			continue
		}
		filled++
		if isURL(urlsIn(cell)[0]) {
			urls++
			withScheme++
		} else if mayBeURL(cell) {
			urls++
		}
	}
	return filled, urls, withScheme
}

func (s *survey) width() int {
	width := len(s.header)
	for _, cells := range s.rows {
		width = max(width, len(cells))
	}
	return width
}

func (s *survey) name(column int) string { return cellAt(s.header, column) }

// find returns the index of the column with this name or number, or a negative one.
func (s *survey) find(column string) int {
	i := slices.IndexFunc(s.header, func(cell string) bool { return strings.EqualFold(cell, strings.TrimSpace(column)) })
	if number, err := strconv.Atoi(column); i < 0 && err == nil && number <= s.width() {
		return number - 1
	}
	return i
}

// describe lists columns as --column takes them: by name, or by number if that is missing or ambiguous.
func (s *survey) describe(columns []int) string {
	var names []string
	for _, i := range columns[:min(len(columns), 10)] {
		if name := s.name(i); name != "" && slices.Index(s.header, name) == i {
			names = append(names, fmt.Sprintf("%.40q", name))
		} else {
			names = append(names, strconv.Itoa(i+1))
		}
	}
	return strings.Join(names, ", ")
}

func (t *table) entries(text *lines) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		text.drop(t.skip)
		for first, ok := text.at(0); ok; first, ok = text.at(0) {
			if !t.yieldRow(first, text.readRow(t.separator), yield) {
				return
			}
		}
	}
}

// yieldRow yields the entries of the row that starts on the line first.
func (t *table) yieldRow(first line, cells []string, yield func(entry) bool) bool {
	cell := cellAt(cells, t.column)
	if len(cells) == 1 {
		cell = cells[0]
	}
	commentedOut := isRemark(first.text) || (isComment(first.text) && !mayBeURL(cell))
	switch {
	case countFilled(cells) == 0, commentedOut, slices.Equal(cells, t.header):
		return true
	case cell == "" && !first.long:
		return yield(entry{first.number, first.text, errEmptyCell})
	}
	return first.yieldURLs(cell, yield)
}

func cellAt(cells []string, column int) string {
	if column < len(cells) {
		return cells[column]
	}
	return ""
}

// isRemark tells a comment from a row whose first cell starts with #.
func isRemark(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text), "# ") || isDecoration(text)
}

// namesURLs reports whether a cell is the name of the chosen column, or a usual name for a column of URLs.
func namesURLs(cell, column string) bool {
	cell = strings.ToLower(strings.Trim(cell, " :#"))
	usual := []string{"url", "urls", "uri", "link", "links", "href", "loc", "address", "website", "site", "sites", "domain"}
	isChosen := cell != "" && cell == strings.ToLower(column)
	return isChosen || slices.Contains(usual, cell) || strings.HasSuffix(cell, " url") || strings.HasSuffix(cell, "_url")
}

func isTableFile(name string) bool { return extension(name) == ".csv" || extension(name) == ".tsv" }

func countFilled(cells []string) (n int) {
	for _, cell := range cells {
		if !isBlank(cell) {
			n++
		}
	}
	return n
}
