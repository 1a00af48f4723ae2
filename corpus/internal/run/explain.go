package run

import (
	"context"
	"fmt"
	"io"
	"strings"

	"textmill/corpus/internal/config"
	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/format"
	"textmill/corpus/internal/output/journal"
	"textmill/corpus/internal/source"
)

// Explain builds the one page that a config's first input names, and prints
// its Doc in place of its record. A second input picks a page from an archive.
func Explain(ctx context.Context, c config.Config) error {
	wanted := ""
	if len(c.Inputs) == 2 {
		wanted = c.Inputs[1]
		c.Inputs = c.Inputs[:1]
	}
	plan, err := NewPlan(ctx, c)
	if err != nil {
		return err
	}
	plan.Explain = true
	plan.Discover = false
	plan.Crawl = false
	b := newBuild(ctx, plan.printingTo(io.Discard))
	defer b.close()
	b.onlyCapture = wanted
	inputs, err := plan.OpenInputs(ctx)
	if err != nil {
		return err
	}
	defer inputs.Close()

	var last *outcome
	b.observe = func(o outcome) {
		if o.entry().Kind != journal.Passed {
			last = &o
		}
	}
	_, err = buildEach(b, func(yield func(listing, error) bool) { yield(plan.onlyInput(ctx, inputs, wanted)) }, b.start)
	switch {
	case err != nil:
		return err
	case last == nil:
		return fmt.Errorf("%s holds no capture of %s; give the URL as the record's source has it", c.Inputs[0], wanted)
	}
	return printOutcome(plan.Stdout, *last)
}

// onlyInput returns the first input, if it is one that can be explained.
func (p *Plan) onlyInput(ctx context.Context, inputs *source.Inputs, wanted string) (listing, error) {
	for input, err := range inputs.All(ctx) {
		isPage := input.Kind == source.URL || (input.Kind == source.Page && input.Source == p.Inputs[0])
		switch {
		case err != nil:
			return listing{}, err
		case input.Kind == source.Archive && wanted == "":
			return listing{}, Usagef("%s is an archive; name the page too: textmill explain %[1]s URL", input.Source)
		case input.Kind == source.Archive, isPage && wanted == "" && len(p.Inputs) == 1:
			return listing{Input: input}, nil
		}
		break
	}
	return listing{}, Usagef("explain takes one URL, one HTML file, or a web archive and the URL of a page in it; " +
		"a corpus no longer has the HTML")
}

// printOutcome returns an error for a page that could not be read or that its server did not give, as against one that was judged.
func printOutcome(to io.Writer, o outcome) error {
	reject := o.entry().Reject
	if o.doc != nil {
		return format.Explain(to, o.doc, reject)
	}
	if err := format.Explain(to, &doc.Doc{}, reject); err != nil {
		return err
	}
	isVerdict := reject.Reason == doc.OptOut || strings.HasPrefix(reject.Reason, "filter-")
	if isVerdict && o.attempts == 0 {
		return nil
	}
	return fmt.Errorf("%s: %w", o.source, reject)
}
