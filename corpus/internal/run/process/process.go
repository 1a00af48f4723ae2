// Package process turns a page's bytes into a finished record: it extracts,
// judges and encodes. All of it is a pure function of bytes and options, and
// during a build it runs in worker processes.
package process

import (
	"errors"
	"io"
	"os"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/format/rows"
	"textmill/corpus/internal/read/html"
	"textmill/corpus/internal/source/discover"
	"textmill/corpus/internal/source/unpack"
	"textmill/corpus/internal/step/judge"
)

// Options are the same for every page of a run.
type Options struct {
	Extract html.Options
	Judge   judge.Options
	Format  string
	// ListImages puts the images in the record. Without it they are only wanted for a local copy.
	ListImages bool
	Splits     Splits
	MaxSize    int64
}

// A Job is one page.
type Job struct {
	ID     string
	Raw    doc.Raw
	Path   string // if set, the body is read from this file, which spares the parent the work
	Walker bool   // use the walker, whatever the options say
}

// Payload lets the body go to a worker as it is.
func (j *Job) Payload() *[]byte { return &j.Raw.Body }

// A Result is a record or a reject, and what else the page told.
type Result struct {
	Reject *doc.Reject

	ID        string
	Line      []byte // the record, as it is written
	Split     string
	Language  string
	Words     int
	Signature []uint64
	Images    []doc.Image

	Refresh     string   // where an instant meta refresh leads
	Follow      []string // links for a crawl
	Fingerprint uint64
}

// Payload lets the record come back as it is.
func (r *Result) Payload() *[]byte { return &r.Line }

// A Processor reuses its memory, and is for one goroutine. A result's Line is valid until the next call.
type Processor struct {
	options   Options
	extractor *html.Extractor
	judge     *judge.Judge
	body      []byte
	line      []byte
}

// New returns a processor for valid options.
func New(options Options) *Processor {
	return &Processor{options: options, extractor: html.New(options.Extract), judge: judge.New(options.Judge)}
}

// Process does one job.
func (p *Processor) Process(job Job) Result {
	document, result := p.Document(job)
	if result.Reject == nil {
		if p.line = p.line[:0]; isPlain(p.options.Format) {
			p.line = rows.AppendPlain(p.line, p.options.Format, document.Text)
		} else {
			p.line = rows.AppendDocument(p.line, &document)
		}
		result.Line = p.line
	}
	return result
}

// Document does a job up to the point of encoding its record.
func (p *Processor) Document(job Job) (doc.Document, Result) {
	if job.Path != "" {
		var reject *doc.Reject
		if job.Raw.Body, reject = p.read(job.Path); reject != nil {
			return doc.Document{}, Result{Reject: reject}
		}
	}
	extractor := p.extractor
	if job.Walker {
		options := p.options.Extract
		options.Extractor = "walker"
		extractor = html.New(options)
	}
	extracted := extractor.Extract(job.Raw)
	document := extracted.Document
	document.ID, document.Source, document.Fetched = job.ID, job.Raw.Source, job.Raw.Fetched
	result := Result{ID: job.ID, Reject: extracted.Reject, Refresh: extracted.Refresh, Follow: extracted.Follow, Images: document.Images}
	if !p.options.ListImages {
		document.Images = nil
	}
	if p.options.Extract.Follow {
		result.Fingerprint = discover.Fingerprint(document.Text)
	}
	if result.Reject == nil {
		result.Signature, result.Reject = p.judge.Judge(&document)
		result.Split, result.Language, result.Words = p.options.Splits.Of(job.ID), document.Language, document.Words
	}
	return document, result
}

func (p *Processor) read(path string) ([]byte, *doc.Reject) {
	file, err := os.Open(path)
	if err != nil {
		return nil, unreadable(err)
	}
	defer file.Close()
	body, reject := ReadPage(p.body[:0], file, p.options.MaxSize)
	if reject == nil {
		p.body = body
	}
	return body, reject
}

// ReadPage appends a saved page to dst, unpacking it if need be.
func ReadPage(dst []byte, r io.Reader, maxSize int64) ([]byte, *doc.Reject) {
	body, err := unpack.ReadAll(dst, r, maxSize)
	switch {
	case errors.Is(err, unpack.ErrTooLarge):
		return nil, doc.RejectSize(maxSize)
	case errors.Is(err, unpack.ErrTruncated):
		return nil, doc.Rejectf(doc.Truncated, "the compressed file is cut or damaged")
	case err != nil:
		return nil, unreadable(err)
	}
	return body, nil
}

func unreadable(err error) *doc.Reject {
	reject := doc.Rejectf(doc.BadInput, "it cannot be read: %v", err)
	reject.Retryable = true
	return reject
}

func isPlain(format string) bool {
	return format == "text" || format == "lines" || format == "sentences"
}
