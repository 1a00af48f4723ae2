package run

import (
	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/output/journal"
	"textmill/corpus/internal/run/pipeline"
)

// An outcome is what became of one input.
type outcome struct {
	source            string
	attempts          int
	doc               *doc.Doc // nil if it was never read
	markdownSignature []uint64
	// The input's own entry comes first. The others, such as the links that a
	// page adds to a crawl, are journalled with it or not at all.
	entries  []journal.Entry
	archived []byte // WARC records
}

func (o outcome) entry() *journal.Entry { return &o.entries[0] }

// with adds entries to an outcome, unless a rerun is to try the input again.
func (o outcome) with(entries ...journal.Entry) outcome {
	if o.entry().Kind.Final() {
		o.entries = append(o.entries, entries...)
	}
	return o
}

// processed returns the outcome of an input that went through the pipeline.
func processed(key doc.Key, source string, result pipeline.Result) outcome {
	d := result.Doc
	if result.Reject != nil {
		o := rejected(key, source, result.Reject)
		o.doc = d
		return o
	}
	return outcome{source: source, doc: d, markdownSignature: result.MarkdownSignature, entries: []journal.Entry{{
		Kind:      journal.Kept,
		Key:       key,
		Line:      result.Rows,
		Split:     result.Split,
		Language:  d.Language,
		Words:     d.Words,
		ID:        d.ID,
		Signature: d.Signature,
	}}}
}

// rejected returns the outcome of a reject. One that is worth retrying is not
// journalled, so the next run that meets the input reads it again.
func rejected(key doc.Key, source string, shared *doc.Reject) outcome {
	reject := *shared
	reject.Source = source
	entry := journal.Entry{Kind: journal.Rejected, Key: key, Reject: &reject}
	if reject.Retryable {
		entry.Kind = journal.Noted
	}
	return outcome{source: source, entries: []journal.Entry{entry}}
}

// noted is a reject of something that every run reads anew, such as a feed.
func noted(reject *doc.Reject) outcome {
	return outcome{source: reject.Source, entries: []journal.Entry{{Kind: journal.Noted, Reject: reject}}}
}

// noPage is the outcome of an input that is finished, and was no page itself.
func noPage(key doc.Key) outcome {
	return outcome{entries: []journal.Entry{{Kind: journal.Passed, Key: key}}}
}

// printed is a line of a run whose output is a list, and no corpus.
func printed(line []byte) outcome {
	return outcome{entries: []journal.Entry{{Kind: journal.Kept, Line: line}}}
}
