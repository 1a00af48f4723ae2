package inspect

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize"
)

// A bar is one value of a chart.
type bar struct {
	Name  string
	Count int
	Share string  // of the whole
	Size  float64 // in percent of the chart's largest
	Minor bool    // it stands for the unknown, or for all the rest
}

// share spells a percentage, and rounds none to 0% or 100%.
func share(part, whole int) string {
	switch percent := percentOf(part, whole); {
	case part == 0 || part == whole:
		return fmt.Sprintf("%.0f%%", percent)
	case percent < 0.1:
		return "<0.1%"
	case percent > 99.9:
		return ">99.9%"
	default:
		return fmt.Sprintf("%.1f%%", percent)
	}
}

func percentOf(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

// scaled fills in the shares and sizes. A minor bar does not set the scale.
func scaled(bars []bar, whole int) []bar {
	largest := 0
	for _, b := range bars {
		if !b.Minor {
			largest = max(largest, b.Count)
		}
	}
	for i, b := range bars {
		bars[i].Share = share(b.Count, whole)
		bars[i].Size = min(100, percentOf(b.Count, largest))
	}
	return bars
}

// topBars charts the most frequent names, then the rest as one bar, then the unknown.
func topBars(counts map[string]int, limit, whole int) []bar {
	const nameSize = 60
	var bars []bar
	names := slices.DeleteFunc(byCount(counts), func(name string) bool { return name == "" || name == otherNames })
	if len(names) == limit+1 { // the last one needs no more room than "1 more"
		limit++
	}
	rest := bar{Name: number(len(names)-limit) + " more", Count: counts[otherNames], Minor: true}
	if rest.Count > 0 {
		rest.Name = "all others"
	}
	for i, name := range names {
		if i < limit {
			bars = append(bars, bar{Name: showLine(name, nameSize), Count: counts[name]})
		} else {
			rest.Count += counts[name]
		}
	}
	for _, minor := range []bar{rest, {Name: "unknown", Count: counts[""], Minor: true}} {
		if minor.Count > 0 {
			bars = append(bars, minor)
		}
	}
	return scaled(bars, whole)
}

// distinct returns the number of names, with a plus if some were folded away.
func distinct(counts map[string]int) string {
	n := len(counts) - min(counts[""], 1) // The unknown is no name.
	if counts[otherNames] > 0 {
		return number(n-1) + "+"
	}
	return number(n)
}

// bars is a histogram whose bins about double. Each is named after its lower edge.
func (l lengths) bars() []bar {
	edges := []int{0, 25, 50, 100, 200, 400, 800, 1500, 3000, 6000, 12000, 25000}
	bars := make([]bar, len(edges))
	for i, edge := range edges {
		bars[i].Name = strconv.Itoa(edge)
		if edge >= 1000 {
			bars[i].Name = fmt.Sprintf("%gk", float64(edge)/1000)
		}
	}
	for words, n := range l {
		above, _ := slices.BinarySearch(edges, words+1)
		bars[above-1].Count += n
	}
	return scaled(bars, sum(l))
}

// yearBars charts the last twelve years that the corpus reaches, the first with all before it.
func yearBars(years map[int]int, thisYear int) []bar {
	const span = 12
	if len(years) == 0 {
		return nil
	}
	last := min(slices.Max(slices.Collect(maps.Keys(years))), thisYear)
	first := last - span + 1
	bars := []bar{{Name: "earlier", Minor: true}}
	for year := first + 1; year <= last; year++ {
		bars = append(bars, bar{Name: strconv.Itoa(year)})
	}
	for year, n := range years {
		if year <= last {
			bars[max(0, year-first)].Count += n
		}
	}
	return scaled(bars, sum(years))
}

// filledBars charts how many documents have each piece of metadata.
func (s *Summary) filledBars() []bar {
	bars := []bar{{Name: "language", Count: s.Documents - s.Languages[""]}}
	for _, key := range metadataKeys() {
		bars = append(bars, bar{Name: key, Count: s.filled[key]})
	}
	for i, b := range bars {
		bars[i].Share = share(b.Count, s.Documents)
		bars[i].Size = percentOf(b.Count, s.Documents)
	}
	slices.SortStableFunc(bars, func(a, b bar) int { return cmp.Compare(b.Count, a.Count) })
	return bars
}

// Brief is the count in at most four characters, to stand above a narrow column.
func (b bar) Brief() string {
	value, prefix := humanize.ComputeSI(float64(b.Count))
	if value < 10 && prefix != "" {
		return fmt.Sprintf("%.1f%s", value, prefix)
	}
	return fmt.Sprintf("%.0f%s", value, prefix)
}
