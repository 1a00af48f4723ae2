// Package step holds what happens to a document between reading and writing.
// A step changes its blocks, adds keys to its record, or finds that it does not belong in the corpus.
package step

import (
	"textmill/corpus/internal/config"
	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/doc/segment"
	"textmill/corpus/internal/step/dedup"
	"textmill/corpus/internal/step/filter"
)

// A Step works on one document after another, on one goroutine. What it does to one must not depend on those before.
type Step interface {
	// Run returns a reject if the document is of no use at all. A filter
	// calls d.Failf instead, so that --annotate can keep the document.
	Run(d *doc.Doc) *doc.Reject
}

// A step that calls Doc.Add also has this method, and adds each of its columns to every document.
type withColumns interface {
	Columns() []doc.Column
}

// A constructor returns its step, or nil if the options turn it off, or an error that names the flag at fault.
type constructor func(*Setup) (Step, error)

// table lists the steps in the order in which they run, which is FineWeb's.
func table() []constructor {
	return []constructor{
		newTemplate,
		newClean,
		newNoText,
		newGarbled,
		newHosts,
		newLanguage,
		newRules,
		newRedact,
		newTrim,
		newWords,
		newSignature,
	}
}

// A Setup is what steps are made from.
type Setup struct {
	*config.Settings
	Repeats *filter.Repeats // the lines that sites repeat; nil without --strip-repeated

	words    segment.Words // shared, so that a text is split into words once
	sketcher dedup.Sketcher
}

// A Chain is the steps that a run's options turn on. It is for one goroutine.
type Chain struct {
	steps []Step
	setup *Setup
}

// NewChain checks the options of every step.
func NewChain(setup Setup) (*Chain, error) { return newChain(&setup, table()) }

// NewSigner returns the steps that give a text the signature that it would have in the
// corpus, whether or not it has been through them before. They reject nothing.
func NewSigner(settings *config.Settings) (*Chain, error) {
	return newChain(&Setup{Settings: settings}, []constructor{newRedact, newTrim, newSignature})
}

func newChain(setup *Setup, constructors []constructor) (*Chain, error) {
	chain := &Chain{setup: setup}
	for _, construct := range constructors {
		step, err := construct(setup)
		if err != nil {
			return nil, err
		}
		if step != nil {
			chain.steps = append(chain.steps, step)
		}
	}
	return chain, nil
}

// Columns returns the keys that the steps add to a record.
func (c *Chain) Columns() []doc.Column {
	var columns []doc.Column
	for _, step := range c.steps {
		if adder, ok := step.(withColumns); ok {
			columns = append(columns, adder.Columns()...)
		}
	}
	return columns
}

// Run takes a document through the steps, up to the first that rejects it.
func (c *Chain) Run(d *doc.Doc) *doc.Reject {
	defer c.release()
	for _, step := range c.steps {
		if reject := step.Run(d); reject != nil {
			return reject
		}
		if len(d.Failures) > 0 && !c.setup.Annotate {
			return d.Failures[0].Reject()
		}
	}
	return nil
}

// The memory that a text of more bytes than this needed is not kept for the next one.
const maxKeptText = 1 << 20

func (c *Chain) release() {
	if c.setup.words.Chars > maxKeptText {
		c.setup.words = segment.Words{}
		c.setup.sketcher = dedup.Sketcher{}
	}
}

// An edit is a step that never rejects.
type edit func(d *doc.Doc)

func (e edit) Run(d *doc.Doc) *doc.Reject {
	e(d)
	return nil
}
