// Package corpus turns web pages into a text corpus.
//
// [Build] does what "textmill build" does: after it has finished, every input is
// in exactly one of the corpus and the rejects, however often it was interrupted.
// [Process] makes a document of one page that is at hand.
//
// A program that works with one release of this package works with all later
// ones. Structs will gain fields, and better extraction will change texts.
package corpus

import (
	"context"

	"textmill/corpus/internal/config"
	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/run"
	"textmill/corpus/internal/run/process"
)

// Version is this release of textmill.
const Version = run.Version

// ErrUsage is what errors.Is finds in the error of a Config that is wrong in itself.
var ErrUsage = run.ErrUsage

// Config holds what the command line's flags do. The zero value of a field is its default.
// For the fields, run: go doc textmill/corpus/internal/config.Config
type Config = config.Config

// A Summary counts what an output holds after a run, earlier runs included.
type Summary struct {
	Kept      int            // records
	Words     int            // in them
	Rejects   map[string]int // by reason
	Retryable int            // of the rejects, those that a rerun tries again
	Earlier   int            // of all these, the ones that earlier runs did
	Skipped   int            // files in folders that are neither pages nor archives
	// Sites counts those searched for feeds and sitemaps, by what first found
	// something: "link", "text", "probe", "sitemap", or "" for nothing.
	Sites       map[string]int
	RejectsFile string // "" if there is none
}

// Build makes a corpus, or carries on with one that the same Config began.
// When ctx ends, it saves its progress and returns ctx's error.
//
// Pages are processed in worker processes, which are the running program started
// again. This package's init takes them over, so main is never reached in them,
// but the init functions of packages that come before it do run.
func Build(ctx context.Context, config Config) (Summary, error) {
	return summarized(run.Build(ctx, config))
}

// Refine filters, deduplicates or converts corpora in JSONL or Parquet. It
// resumes like Build, and ignores the fields about fetching and extracting.
func Refine(ctx context.Context, config Config) (Summary, error) {
	return summarized(run.Refine(ctx, config))
}

// Discover writes to Stdout the page URLs that the feeds and sitemaps of the
// inputs list, one a line and each once. Summary.Kept counts them.
func Discover(ctx context.Context, config Config) (Summary, error) {
	return summarized(run.Discover(ctx, config))
}

// ListFeeds writes to Stdout a JSON line for each site, with the keys site, feeds and method.
func ListFeeds(ctx context.Context, config Config) (Summary, error) {
	return summarized(run.ListFeeds(ctx, config))
}

func summarized(summary run.Summary, err error) (Summary, error) { return Summary(summary), err }

// Process extracts, cleans and judges one HTML page in any charset. url is where
// it came from, or "". A page that gives no document gives a *[Reject] as the error.
//
// It runs in the calling goroutine, with no time limit, and is safe for concurrent use.
func Process(html []byte, url string, config Config) (Document, error) {
	plan, err := run.NewPlan(context.Background(), config)
	if err != nil {
		return Document{}, err
	}
	document, result := process.New(plan.Process).Document(process.Job{
		ID:  doc.KeyOf("page", url, string(html)).String(),
		Raw: doc.Raw{Source: url, URL: url, Body: html},
	})
	if result.Reject != nil {
		result.Reject.Source = url
		return Document{}, (*Reject)(result.Reject)
	}
	return Document(document), nil
}
