// Package filter tells prose from junk, by the rules published with Gopher, C4
// and FineWeb, by a list of hosts, and by the lines that a site repeats.
package filter

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"textmill/corpus/internal/doc/segment"
)

// Sets returns the names of the sets of rules.
func Sets() []string { return []string{"gopher", "c4", "fineweb"} }

// Rules returns the names of all rules, in the order in which they run.
func Rules() []string {
	var names []string
	for _, r := range rulesBeforeTrim() {
		names = append(names, r.name)
	}
	for _, r := range lineRules() {
		names = append(names, r.name)
	}
	for _, r := range rulesAfterTrim() {
		names = append(names, r.name)
	}
	return names
}

// SetOf returns the name of the set that a rule is in.
func SetOf(rule string) string {
	set, _, _ := strings.Cut(rule, "-")
	return set
}

// A Failure is a rule that a document breaks.
type Failure struct {
	Rule   string
	Detail string // a sentence with the measure and the limit
}

// A Filter applies rules. It reuses its memory, and is for one goroutine.
type Filter struct {
	before, after []rule
	lineRules     []lineRule
	text          text
}

// New returns a filter of the rules in sets. Limits, by rule name, replace the published ones.
func New(sets []string, limits map[string]float64) *Filter {
	chosen := func(name string, limit *float64) bool {
		if given, ok := limits[name]; ok {
			*limit = given
		}
		return slices.Contains(sets, SetOf(name))
	}
	f := &Filter{}
	for _, r := range rulesBeforeTrim() {
		if chosen(r.name, &r.limit) {
			f.before = append(f.before, r)
		}
	}
	for _, r := range lineRules() {
		if chosen(r.name, &r.limit) {
			f.lineRules = append(f.lineRules, r)
		}
	}
	for _, r := range rulesAfterTrim() {
		if chosen(r.name, &r.limit) {
			f.after = append(f.after, r)
		}
	}
	return f
}

// Apply returns what Trim leaves of body, and the first rule that it breaks, or
// all of them. It scans body into words, so that the caller can use them again.
func (f *Filter) Apply(body, language string, words *segment.Words, all bool) (string, []Failure) {
	f.text.reset(body, language, words)
	failures := f.check(nil, f.before, all)
	if len(failures) > 0 && !all {
		return body, failures
	}
	if trimmed := f.Trim(body); trimmed != body {
		f.text.reset(trimmed, language, words)
	}
	return f.text.body, f.check(failures, f.after, all)
}

// Trim removes the lines that C4 does, if that set was chosen.
func (f *Filter) Trim(body string) string {
	if len(f.lineRules) == 0 {
		return body
	}
	return removeLines(body, func(line string) bool {
		return slices.ContainsFunc(f.lineRules, func(r lineRule) bool { return r.removes(line, r.limit) })
	})
}

func (f *Filter) check(failures []Failure, rules []rule, all bool) []Failure {
	for i := range rules {
		r := &rules[i]
		limit, applies := r.limitFor(&f.text)
		if !applies {
			continue
		}
		f.text.enough = limit
		// A measure of nothing is NaN, which breaks no rule.
		if value := r.measure(&f.text); r.drops == under && value < limit || r.drops == over && value > limit {
			detail := fmt.Sprintf("%s is %s, %s the limit of %s", r.what, rounded(value, limit), r.drops, strconv.FormatFloat(limit, 'f', -1, 64))
			if failures = append(failures, Failure{r.name, detail}); !all {
				break
			}
		}
	}
	return failures
}

// rounded gives value with as few decimals as tell it from limit, but at least 2 unless it is whole.
func rounded(value, limit float64) string {
	for scale := 100.0; scale < 1e9; scale *= 10 {
		if near := math.Round(value*scale) / scale; near != limit && near < limit == (value < limit) {
			value = near
			break
		}
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}
