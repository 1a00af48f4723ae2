// Package html turns the bytes of a page into its main text and metadata.
//
//	decode -> walk -> choose blocks -> render and clean
//
// The result depends only on the bytes and the options. The page's address
// resolves links and can supply a date, but never changes the text.
package html

import (
	"cmp"
	"strings"

	"textmill/clean"
	"textmill/corpus/internal/charset"
	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/read/html/meta"
	"textmill/corpus/internal/read/html/model"
	"textmill/corpus/internal/read/html/readable"
	"textmill/corpus/internal/read/html/render"
	"textmill/corpus/internal/read/html/walk"
)

// The extractors.
const (
	Auto        = "auto"
	Fast        = "fast"
	Readability = "readability"
	Shiori      = "shiori"
	Walker      = "walker"

	// Records can also name these.
	plain      = "plain"
	structured = "json-ld"
)

// Names lists the extractors that can be asked for.
func Names() []string { return []string{Auto, Fast, Readability, Shiori, Walker} }

// The values of Options.Favor, beside "".
const (
	Precision = "precision"
	Recall    = "recall"
)

// Options say what is extracted. The zero value gives the defaults.
type Options struct {
	Extractor    string // one of Names; "" is Auto
	Favor        string
	Profile      clean.Profile
	Comments     bool // keep readers' comments
	Markdown     bool
	Links        bool
	Images       bool
	Follow       bool // list the links that a crawler may follow
	IgnoreOptOut bool
	Model        *model.Model `json:"-"` // for cross-validation; nil is the embedded one
}

// A Result is a Document, unless Reject is set.
type Result struct {
	Document doc.Document
	Reject   *doc.Reject
	Refresh  string   // where an instant meta refresh leads
	Follow   []string // under Options.Follow, even for a page without text
}

// An Extractor processes one page after another on one goroutine, and reuses its memory.
type Extractor struct {
	options    Options
	walker     walk.Walker
	inner      walk.Walker // for an article that is embedded in the page
	scorer     model.Scorer
	selection  selection
	voter      readable.Voter
	renderer   render.Renderer
	keep       []bool
	explaining bool
}

// New returns an Extractor.
func New(options Options) *Extractor {
	options.Extractor = cmp.Or(options.Extractor, Auto)
	return &Extractor{options: options, renderer: render.Renderer{Clean: options.Profile.Text, Markdown: options.Markdown}}
}

// Extract processes a page. The result does not refer to raw.Body.
func (e *Extractor) Extract(raw doc.Raw) Result { return e.extract(raw, nil) }

// extract also fills in why, unless that is nil.
func (e *Extractor) extract(raw doc.Raw, why *Explanation) Result {
	if reject := refuseBinary(raw); reject != nil {
		return Result{Reject: reject}
	}
	body, found := charset.Decode(raw.Body, raw.ContentType)
	if why != nil {
		why.Charset = found
	}
	result := Result{Document: doc.Document{URL: raw.URL}}
	record := &result.Document
	if e.options.Links {
		record.Links = []string{}
	}
	if e.options.Images {
		record.Images = []doc.Image{}
	}
	if isPlainText(raw.ContentType, body) {
		record.Text, record.Extractor = strings.TrimSpace(e.renderer.Clean(string(body))), plain
	} else {
		e.extractHTML(body, &result, why)
	}
	if record.Text == "" && result.Reject == nil {
		result.Reject = doc.Rejectf(doc.NoText, "the page has no main text")
	}
	return result
}

func (e *Extractor) extractHTML(body []byte, result *Result, why *Explanation) {
	record, p := &result.Document, e.walker.Walk(body)
	if len(p.Nodes) > maxKeptNodes {
		defer e.release()
	}
	if p.Cut {
		result.Reject = doc.Rejectf(doc.TooLarge, "the page has more than %d elements and runs of text", walk.MaxNodes)
		return
	}
	facts := meta.Read(p, record.URL)
	record.URL = cmp.Or(record.URL, facts.Canonical)
	record.Title, record.Author, record.Date = e.options.Profile.Text(facts.Title), e.options.Profile.Text(facts.Author), facts.Date
	result.Refresh = facts.Refresh
	base := baseURL(p, record.URL)
	if e.options.Follow && !facts.NoFollow {
		result.Follow = followLinks(p, base)
	}
	if facts.OptOut != "" && !e.options.IgnoreOptOut {
		result.Reject = doc.Rejectf(doc.OptOut, "the page opts out of text mining with %s", facts.OptOut)
		return
	}

	chosen := e.choose(p)
	record.Text, record.Extractor = e.renderer.Text(chosen.page, chosen.keep), chosen.extractor
	if why != nil {
		why.addBlocks(chosen)
	}
	if wall := meta.Wall(p, record.Text); wall != "" {
		result.Reject = doc.Rejectf(doc.BotCheck, "%s", wall)
	}
	if e.options.Links {
		record.Links = mainLinks(chosen.page, chosen.keep, base)
	}
	if e.options.Images {
		record.Images = mainImages(chosen.page, chosen.keep, base)
	}
}

// The memory that a page of more nodes than this needed is not kept for the next one.
const maxKeptNodes = 100_000

func (e *Extractor) release() { *e = *New(e.options) }
