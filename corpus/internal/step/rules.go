package step

import (
	"fmt"
	"slices"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/doc/segment"
	"textmill/corpus/internal/step/filter"
)

// rules applies --min-words and the quality rules of --filter.
type rules struct {
	setup  *Setup
	filter *filter.Filter
}

func newRules(setup *Setup) (Step, error) {
	if setup.MinWords < 0 {
		return nil, fmt.Errorf("--min-words %d: the value must be 0 or more", setup.MinWords)
	}
	if err := filter.Validate(setup.Filters, setup.Thresholds); err != nil {
		return nil, err
	}
	if len(setup.Filters) == 0 && setup.MinWords == 0 {
		return nil, nil
	}
	return rules{setup: setup, filter: filter.New(setup.Filters, setup.Thresholds)}, nil
}

func (r rules) Run(d *doc.Doc) *doc.Reject {
	judged := d
	if r.setup.Annotate { // C4 removes lines before it counts, and --annotate removes nothing.
		judged = &doc.Doc{Record: d.Record, Blocks: slices.Clone(d.Blocks)}
	}
	failures := r.filter.Apply(judged, &r.setup.words, r.setup.Annotate)
	if r.setup.MinWords > 0 {
		if words := segment.CountWords(judged.Plain()); words < r.setup.MinWords {
			d.Failf("min-words", "the number of words is %d, under the limit of %d", words, r.setup.MinWords)
		}
	}
	d.Failures = append(d.Failures, failures...)
	return nil
}

// newTrim removes C4's lines once more, since redaction can leave one too short.
func newTrim(setup *Setup) (Step, error) {
	if setup.Annotate || len(setup.Filters) == 0 {
		return nil, nil
	}
	return edit(filter.New(setup.Filters, setup.Thresholds).Trim), nil
}
