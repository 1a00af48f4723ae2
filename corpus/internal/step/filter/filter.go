// Package filter tells prose from junk, by the rules published with Gopher, C4
// and FineWeb, by a list of hosts, and by the lines that a site repeats.
package filter

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/doc/segment"
)

// Sets returns the names of the sets of rules.
func Sets() []string { return []string{"gopher", "c4", "fineweb"} }

// ruleNames returns the names of all rules, in the order in which they run.
func ruleNames() []string {
	var names []string
	for _, r := range slices.Concat(rulesBeforeTrim(), lineRules(), rulesAfterTrim()) {
		names = append(names, r.name)
	}
	return names
}

func setOf(rule string) string {
	set, _, _ := strings.Cut(rule, "-")
	return set
}

// Validate checks the values of --filter and --threshold.
func Validate(sets []string, limits map[string]float64) error {
	for _, set := range sets {
		if !slices.Contains(Sets(), set) {
			return fmt.Errorf("--filter: unknown filter %q; choose from %s", set, strings.Join(Sets(), ", "))
		}
	}
	for _, rule := range slices.Sorted(maps.Keys(limits)) {
		switch limit := limits[rule]; {
		case !slices.Contains(ruleNames(), rule):
			return fmt.Errorf("--threshold RULE=VALUE: unknown rule %q; choose from %s", rule, strings.Join(ruleNames(), ", "))
		case !slices.Contains(sets, setOf(rule)):
			return fmt.Errorf("--threshold %s has no effect without --filter %s", rule, setOf(rule))
		case limit < 0 || math.IsNaN(limit) || math.IsInf(limit, 0):
			return fmt.Errorf("--threshold %s=%v: the value must be a finite number, 0 or more", rule, limit)
		}
	}
	return nil
}

// A Filter applies rules. It reuses its memory, and is for one goroutine.
type Filter struct {
	before, lines, after []rule
	text                 text
}

// New returns a filter of the rules in sets. Limits, by rule name, replace the published ones.
func New(sets []string, limits map[string]float64) *Filter {
	choose := func(all []rule) (chosen []rule) {
		for _, r := range all {
			if limit, ok := limits[r.name]; ok {
				r.limit = limit
			}
			if slices.Contains(sets, setOf(r.name)) {
				chosen = append(chosen, r)
			}
		}
		return chosen
	}
	return &Filter{before: choose(rulesBeforeTrim()), lines: choose(lineRules()), after: choose(rulesAfterTrim())}
}

// The memory that a text of more bytes than this needed is not kept for the next one.
const maxKeptText = 1 << 20

// Apply trims a document, and returns the first rule that it breaks, or all of them.
// It scans the text into words, so that the caller can use them again.
func (f *Filter) Apply(d *doc.Doc, words *segment.Words, all bool) []doc.Failure {
	body := d.Plain()
	if len(body) > maxKeptText {
		defer func() { f.text = text{} }()
	}
	f.text.reset(body, d.Language, words)
	failures := f.check(f.before, all)
	if len(failures) > 0 && !all {
		return failures
	}
	if len(f.lines) > 0 {
		f.Trim(d)
		f.text.reset(d.Plain(), d.Language, words)
	}
	return append(failures, f.check(f.after, all)...)
}

// Trim removes the lines that C4 does, if that set was chosen.
func (f *Filter) Trim(d *doc.Doc) {
	if len(f.lines) == 0 {
		return
	}
	d.DropLines(func(line string) string {
		for _, r := range f.lines {
			if r.removes(line, r.limit) {
				return r.name
			}
		}
		return ""
	})
}

func (f *Filter) check(rules []rule, all bool) (failures []doc.Failure) {
	for _, r := range rules {
		limit, applies := r.limitFor(&f.text)
		if !applies {
			continue
		}
		f.text.enough = limit
		value := r.measure(&f.text)
		if !r.drops.holds(value, limit) {
			continue
		}
		detail := fmt.Sprintf("%s is %s, %s the limit of %s", r.what, decimal(rounded(value, limit)), r.drops, decimal(limit))
		failures = append(failures, doc.Failure{Rule: r.name, Detail: detail})
		if !all {
			break
		}
	}
	return failures
}

// rounded gives value with as few decimals as tell it from limit, but at least 2.
func rounded(value, limit float64) float64 {
	for scale := 100.0; scale < 1e9; scale *= 10 {
		near := math.Round(value*scale) / scale
		if cmp.Compare(near, limit) == cmp.Compare(value, limit) {
			return near
		}
	}
	return value
}

func decimal(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
