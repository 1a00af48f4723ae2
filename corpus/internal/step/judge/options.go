package judge

import (
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"textmill/corpus/internal/step/filter"
	"textmill/corpus/internal/step/lang"
)

// The values of Options.Dedup, beside "".
const (
	Exact = "exact"
	Near  = "near"
)

// Options say what to drop and change. The zero value keeps every document as it is.
type Options struct {
	Languages    []string           `json:"languages,omitempty"`  // ISO 639-1 codes to keep
	Filters      []string           `json:"filters,omitempty"`    // gopher, c4, fineweb
	Thresholds   map[string]float64 `json:"thresholds,omitempty"` // by rule name
	MinWords     int                `json:"min_words,omitempty"`
	BlockedHosts []string           `json:"blocked_hosts,omitempty"` // each with its subdomains
	Annotate     bool               `json:"annotate,omitempty"`      // record the rules that fail, and drop nothing
	Redact       bool               `json:"redact,omitempty"`
	Dedup        string             `json:"dedup,omitempty"` // "", Exact or Near
}

// Validate returns an error that names the flag at fault and its valid values.
func (o Options) Validate() error {
	for _, code := range o.Languages {
		if len(codesFor(code)) == 0 {
			return fmt.Errorf("--lang: unknown language %q; choose from %s", code, strings.Join(lang.Codes(), ", "))
		}
	}
	for _, set := range o.Filters {
		if !slices.Contains(filter.Sets(), set) {
			return fmt.Errorf("--filter: unknown filter %q; choose from %s", set, strings.Join(filter.Sets(), ", "))
		}
	}
	for _, rule := range slices.Sorted(maps.Keys(o.Thresholds)) {
		switch value := o.Thresholds[rule]; {
		case !slices.Contains(filter.Rules(), rule):
			return fmt.Errorf("--threshold RULE=VALUE: unknown rule %q; choose from %s", rule, strings.Join(filter.Rules(), ", "))
		case !slices.Contains(o.Filters, filter.SetOf(rule)):
			return fmt.Errorf("--threshold %s has no effect without --filter %s", rule, filter.SetOf(rule))
		case value < 0 || math.IsNaN(value) || math.IsInf(value, 0):
			return fmt.Errorf("--threshold %s=%v: the value must be a finite number, 0 or more", rule, value)
		}
	}
	if o.MinWords < 0 {
		return fmt.Errorf("--min-words %d: the value must be 0 or more", o.MinWords)
	}
	if o.Dedup != "" && o.Dedup != Exact && o.Dedup != Near {
		return fmt.Errorf("--dedup: unknown method %q; choose %s or %s", o.Dedup, Exact, Near)
	}
	return nil
}

// codesFor returns the codes of package lang that a user means by code, if any.
func codesFor(code string) []string {
	switch code = strings.ToLower(strings.TrimSpace(code)); {
	case code == "no":
		return []string{"nb", "nn"}
	case slices.Contains(lang.Codes(), code):
		return []string{code}
	}
	return nil
}

// ReadHosts reads the file of --block-hosts: a plain list, or a hosts file.
func ReadHosts(r io.Reader) ([]string, error) { return filter.ReadHosts(r) }
