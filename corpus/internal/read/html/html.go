// Package html reads a page into its metadata and the blocks of its main text.
//
//	decode -> walk -> choose blocks -> give them their places
//
// The result depends only on the bytes and the options. The page's address
// resolves links and can supply a date, but never changes the text.
package html

import (
	"cmp"

	"textmill/corpus/internal/config"
	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/read/html/meta"
	"textmill/corpus/internal/read/html/model"
	"textmill/corpus/internal/read/html/readable"
	"textmill/corpus/internal/read/html/walk"
	"textmill/internal/filetype"
)

// The extractors.
const (
	Auto        = "auto"
	Fast        = "fast"
	Readability = "readability"
	Shiori      = "shiori"
	Walker      = "walker"

	structured = "json-ld" // cannot be asked for, but a record can name it
)

// Extractors lists the values of --extractor.
func Extractors() []string { return []string{Auto, Fast, Readability, Shiori, Walker} }

// The values of --favor.
const (
	Precision = "precision"
	Recall    = "recall"
)

// A Reader reads one page after another on one goroutine, and reuses its memory.
type Reader struct {
	Model *model.Model // for cross-validation; nil is the embedded one

	settings    *config.Settings
	walker      walk.Walker
	innerWalker walk.Walker // for an article that is embedded in the page
	scorer      model.Scorer
	voter       readable.Voter
}

// New returns a Reader.
func New(settings *config.Settings) *Reader { return &Reader{settings: settings} }

// The memory that a page of more nodes than this needed is not kept for the next one.
const maxKeptNodes = 100_000

// Read fills in d from a page. Nothing in d refers to body afterwards.
func (r *Reader) Read(d *doc.Doc, body []byte, found filetype.Type) *doc.Reject {
	page := r.walker.Walk(d.Decode(body, found))
	if len(page.Nodes) > maxKeptNodes {
		defer func() { *r = Reader{Model: r.Model, settings: r.settings} }()
	}
	if page.Truncated {
		return doc.Rejectf(doc.TooLarge, "the page has more than %d elements and runs of text", walk.MaxNodes)
	}

	facts := meta.Read(page, d.URL)
	d.URL = cmp.Or(d.URL, facts.Canonical)
	d.Title = facts.Title
	d.Author = facts.Author
	d.Date = facts.Date
	d.Refresh = facts.Refresh
	base := baseURL(page, d.URL)
	if r.settings.Crawl && !facts.NoFollow {
		d.Follow = followLinks(page, base)
	}
	if facts.OptOut != "" && !r.settings.IgnoreOptOut {
		return doc.Rejectf(doc.OptOut, "the page opts out of text mining with %s", facts.OptOut)
	}

	chosen := r.choose(page)
	d.Extractor = chosen.extractor
	if r.settings.Explain {
		d.Blocks = chosen.allBlocks()
	} else {
		d.Blocks = chosen.keptBlocks()
	}
	if r.settings.Markdown && chosen.title != noTitle {
		chosen.keep[chosen.title] = true // Markdown starts at the headline, so its links and pictures do too.
	}
	if r.settings.Links {
		d.Links = mainLinks(chosen.page, chosen.keep, base)
	}
	if r.settings.Images || r.settings.SaveHTML != "" {
		d.Images = mainImages(chosen.page, chosen.keep, base)
	}
	if wall := meta.Wall(page, d.Plain()); wall != "" {
		return doc.Rejectf(doc.BotCheck, "%s", wall)
	}
	return nil
}
