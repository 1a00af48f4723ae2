// Package pipeline takes one input the whole way, from its bytes to its rows:
//
//	Raw --read--> Doc --step, step, step--> Doc --format--> rows
//
// build, refine, explain and corpus.Process all call Pipeline.Process, which
// depends on nothing but the bytes and the settings. A build calls it in worker processes.
package pipeline

import (
	"cmp"

	"textmill/corpus/internal/config"
	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/format"
	"textmill/corpus/internal/read"
	"textmill/corpus/internal/read/html"
	"textmill/corpus/internal/source/discover"
	"textmill/corpus/internal/step"
)

// A Job is one input.
type Job struct {
	ID     string // of its record, unless it is a row that has one
	Raw    doc.Raw
	Path   string // if set, the body is read from this file, which spares the parent the work
	Walker bool   // use the plain walker, whatever the settings say
}

// A Result is the rows of an input, or its reject.
type Result struct {
	Reject *doc.Reject
	Doc    *doc.Doc // as far as it came; nil if the input's bytes could not be had

	Rows        []byte // as they are written
	Split       string
	Fingerprint uint64 // of the text, by which a crawl knows a trap
	// MarkdownSignature lets the page match a corpus that holds it only as Markdown. It is the same with and without --markdown.
	MarkdownSignature []uint64
}

// A Pipeline reuses its memory, and is for one goroutine.
type Pipeline struct {
	settings *config.Settings
	readers  *read.Set
	steps    *step.Chain
	body     []byte // of the last file
}

// New returns a pipeline, or an error that names the option at fault.
func New(setup step.Setup) (*Pipeline, error) {
	steps, err := step.NewChain(setup)
	return &Pipeline{settings: setup.Settings, readers: read.NewSet(setup.Settings), steps: steps}, err
}

// Process reads an input, takes it through the steps, and writes it.
func (p *Pipeline) Process(job Job) Result {
	if job.Path != "" {
		body, reject := readFile(p.body[:0], job.Path, p.settings.MaxSize)
		if reject != nil {
			return Result{Reject: reject}
		}
		p.body = body
		job.Raw.Body = body
	}

	d, reject := p.readersFor(job).Read(job.Raw)
	d.ID = cmp.Or(d.ID, job.ID)
	result := Result{Doc: d, Reject: reject}
	if p.settings.Crawl { // Before the filters, which can leave different pages alike.
		result.Fingerprint = discover.Fingerprint(d.Plain())
	}
	if result.Reject == nil {
		result.Reject = p.steps.Run(d)
	}
	if result.Reject != nil {
		return result
	}

	mayMeetMarkdown := p.settings.Dedup == step.Exact || len(p.settings.Against) > 0
	if mayMeetMarkdown && !d.FromText {
		result.MarkdownSignature = p.steps.Sign(format.Markdown(d))
	}
	result.Split = splitOf(d, p.settings.Split)
	result.Rows = Write(d, p.settings)
	return result
}

func (p *Pipeline) readersFor(job Job) *read.Set {
	if !job.Walker {
		return p.readers
	}
	settings := *p.settings
	settings.Extractor = html.Walker
	return read.NewSet(&settings)
}

// Write returns a document's rows in the output's format.
func Write(d *doc.Doc, settings *config.Settings) []byte {
	written := *d
	written.Record = Record(d, settings)
	const roomForKeys = 1024
	size := len(written.Text) + len(written.Text)/16 + roomForKeys
	chosen, _ := format.Named(settings.Format)
	return chosen.Append(make([]byte, 0, size), &written)
}

// Record returns a document's record: with its text, and with just the lists that the settings ask for.
func Record(d *doc.Doc, settings *config.Settings) doc.Record {
	record := d.Record
	if settings.Markdown {
		record.Text = format.Markdown(d)
	} else {
		record.Text = d.Plain()
	}
	var failed []string
	for _, failure := range d.Failures {
		failed = append(failed, failure.Rule)
	}
	record.Links = listIf(settings.Links, d.Links)
	record.Images = listIf(settings.Images, d.Images)
	record.Failed = listIf(settings.Annotate, failed)
	return record
}

// listIf returns nil if a list is not wanted, and never nil if it is.
func listIf[T any](wanted bool, list []T) []T {
	if !wanted {
		return nil
	}
	return append([]T{}, list...)
}

// Columns returns the keys of the records that the pipeline makes of pages.
func (p *Pipeline) Columns() []doc.Column {
	image := doc.Image{URL: "url", Alt: "alt"}
	if p.settings.SaveImages != "" {
		image.Path = new("path")
	}
	example := &doc.Doc{
		Record:   doc.Record{Links: []string{"url"}, Images: []doc.Image{image}},
		Failures: []doc.Failure{{Rule: "rule"}},
	}
	return append(doc.ColumnsOf(Record(example, p.settings)), p.steps.Columns()...)
}
