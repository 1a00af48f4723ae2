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
)

// Version is this release of textmill.
const Version = run.Version

// ErrUsage is what errors.Is finds in the error of a Config that is wrong in itself.
var ErrUsage = run.ErrUsage

// Config holds what the command line's flags do. The zero value of a field is its default.
// For the fields, run: go doc textmill/corpus/internal/config.Config
type Config = config.Config

// A Summary counts what an output holds after a run, earlier runs included.
// For the fields, run: go doc textmill/corpus/internal/run.Summary
type Summary = run.Summary

// A Document is one record of a corpus, and reads a line of it with encoding/json.
// For the fields, run: go doc textmill/corpus/internal/doc.Record
type Document = doc.Record

// An Image is a picture in the main text, with the string fields URL and Alt.
// With Config.SaveImages, its Path points to the copy's name, or to "" if there is none.
type Image = doc.Image

// A Reject says why an input is not in the corpus. It is one line of a rejects file, with the
// fields Source, Reason, Detail, Attempts, Retryable and DuplicateOf. A *Reject is an error.
type Reject = doc.Reject

// Build makes a corpus, or carries on with one that the same Config began.
// When ctx ends, it saves its progress and returns ctx's error.
//
// Pages are processed in worker processes, which are the running program started
// again. This package's init takes them over, so main is never reached in them,
// but the init functions of packages that come before it do run.
func Build(ctx context.Context, c Config) (Summary, error) {
	return run.Build(ctx, c)
}

// Refine filters, deduplicates or converts corpora in JSONL or Parquet. It
// resumes like Build, and ignores the fields about fetching and extracting.
func Refine(ctx context.Context, c Config) (Summary, error) {
	return run.Refine(ctx, c)
}

// Discover writes to Stdout the page URLs that the feeds and sitemaps of the
// inputs list, one a line and each once. Summary.Kept counts them.
func Discover(ctx context.Context, c Config) (Summary, error) {
	return run.Discover(ctx, c)
}

// ListFeeds writes to Stdout a JSON line for each site, with the keys site, feeds and method.
func ListFeeds(ctx context.Context, c Config) (Summary, error) {
	return run.ListFeeds(ctx, c)
}

// Explain builds one page, and writes to Stdout, for a person to read, how its text comes about.
// Inputs holds its URL or file, or an archive and the URL of a page in it. Like Build, it starts a worker process.
func Explain(ctx context.Context, c Config) error {
	return run.Explain(ctx, c)
}

// Process extracts, cleans and judges one HTML page, which it decodes as it would a file. url is where
// it came from, or "". A page that gives no document gives a *[Reject] as the error.
//
// It runs in the calling goroutine, with no time limit, and is safe for concurrent use.
func Process(html []byte, url string, c Config) (Document, error) {
	return run.Process(html, url, c)
}
