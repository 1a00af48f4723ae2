// Package judge decides whether a document belongs in the corpus. It runs the
// steps in FineWeb's order: host, language, quality, personal data, signature.
package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/doc/segment"
	"textmill/corpus/internal/step/dedup"
	"textmill/corpus/internal/step/filter"
	"textmill/corpus/internal/step/lang"
	"textmill/corpus/internal/step/redact"
)

// A Judge reuses its memory, and is for one goroutine.
type Judge struct {
	options   Options
	languages []string
	blocked   filter.Hosts

	filter   *filter.Filter
	words    segment.Words
	sketcher dedup.Sketcher
}

// New returns a judge for options that are valid.
func New(options Options) *Judge {
	j := &Judge{options: options, blocked: filter.NewHosts(options.BlockedHosts), filter: filter.New(options.Filters, options.Thresholds)}
	for _, code := range options.Languages {
		j.languages = append(j.languages, codesFor(code)...)
	}
	return j
}

// Judge sets the document's language and number of words, and removes from it
// what the options ask to. It returns a reject, or else the signature, which is
// nil without Options.Dedup. Under Options.Annotate it rejects nothing, and sets record.Failed.
func (j *Judge) Judge(record *doc.Document) (dedup.Signature, *doc.Reject) {
	defer j.shrink(len(record.Text))
	record.Language, record.Words = lang.Detect(record.Text), segment.CountWords(record.Text)
	text, failures := j.check(record)
	switch {
	case j.options.Annotate:
		text, record.Failed = record.Text, make([]string, len(failures))
		for i, failure := range failures {
			record.Failed[i] = failure.Rule
		}
	case len(failures) > 0:
		return nil, reject(failures[0])
	}
	if j.options.Redact {
		text, record.Title, record.Author = j.redact(text), redact.Text(record.Title), redact.Text(record.Author)
	}
	if text != record.Text {
		record.Text, record.Words = text, segment.CountWords(text)
	}
	return j.signature(text), nil
}

// Sign returns the signature that Judge gives a document with this text,
// whether the text is still to be judged or has been.
func (j *Judge) Sign(text string) dedup.Signature {
	defer j.shrink(len(text))
	text = j.trim(text)
	if j.options.Redact {
		text = j.redact(text)
	}
	return j.signature(text)
}

func (j *Judge) trim(text string) string {
	if j.options.Annotate {
		return text
	}
	return j.filter.Trim(text)
}

// redact trims again, as a placeholder can leave a line too short. Otherwise
// Sign would take more from a text that has been judged.
func (j *Judge) redact(text string) string {
	if redacted := redact.Text(text); redacted != text {
		return j.trim(redacted)
	}
	return text
}

// check returns the text that the filters leave, and the rules that doc breaks:
// at least the first, and under Options.Annotate all.
func (j *Judge) check(record *doc.Document) (text string, failures []filter.Failure) {
	fail := func(rule, format string, args ...any) {
		failures = append(failures, filter.Failure{Rule: rule, Detail: fmt.Sprintf(format, args...)})
	}
	if host := cmp.Or(j.blocked.Match(record.URL), j.blocked.Match(record.Source)); host != "" {
		fail("blocked-host", "%s is listed in --block-hosts", host)
	}
	if len(j.languages) > 0 && !slices.Contains(j.languages, record.Language) {
		fail(doc.Language, "the language is %s, and --lang keeps %s", cmp.Or(record.Language, "unknown"), strings.Join(j.languages, ", "))
	}
	if len(failures) > 0 && !j.options.Annotate {
		return record.Text, failures
	}
	text, broken := j.filter.Apply(record.Text, record.Language, &j.words, j.options.Annotate)
	words := record.Words
	if text != record.Text {
		words = segment.CountWords(text)
	}
	if words < j.options.MinWords {
		fail("min-words", "the number of words is %d, under the limit of %d", words, j.options.MinWords)
	}
	return text, append(failures, broken...)
}

func reject(failure filter.Failure) *doc.Reject {
	if failure.Rule == doc.Language {
		return &doc.Reject{Reason: doc.Language, Detail: failure.Detail}
	}
	return &doc.Reject{Reason: "filter-" + failure.Rule, Detail: failure.Detail}
}

func (j *Judge) signature(text string) dedup.Signature {
	switch j.options.Dedup {
	case Exact:
		return dedup.Exact(text)
	case Near:
		return j.sketcher.Near(text, &j.words)
	}
	return nil
}

// shrink lets go of the memory that a text of unusual size needed.
func (j *Judge) shrink(size int) {
	if size > 1<<20 {
		j.filter, j.words, j.sketcher = filter.New(j.options.Filters, j.options.Thresholds), segment.Words{}, dedup.Sketcher{}
	}
}
