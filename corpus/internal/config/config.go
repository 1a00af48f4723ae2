// Package config holds the options of a run. Package corpus offers its Config to programs.
package config

import (
	"io"
	"net/http"
	"time"

	"textmill/clean"
)

// Config holds what the command line's flags do; the manual has more on each.
// The zero value of a field is its default. Where zero would be a setting of its
// own (Delay, Retries, Depth), a negative value stands for it.
//
// Fields will be added, so set them by name.
//
// A run that resumes must repeat each option, unless its field is tagged pin:"-". The journal
// knows an option by its flag, which is the field's name in lower case with hyphens, or the tag.
type Config struct {
	// Inputs are URLs, and names of lists, pages, archives and folders; "-" is Stdin.
	// For Refine they are corpora.
	Inputs       []string `pin:"-"`
	Column       string   `pin:"-"` // of a table with several URL columns
	Charset      string   // read pages in this encoding, whatever they claim
	ArchiveBase  string   `pin:"-"` // what the relative paths in a list of archives start from
	InstanceRole bool     `pin:"-"` // use the machine's role for S3

	// Output is a file, a folder of shards if it ends in "/", or "" for Stdout.
	Output    string             `pin:"-"`
	Rejects   string             `pin:"-"` // beside Output
	Overwrite bool               `pin:"-"` // start again rather than resume
	Format    string             // jsonl, text, lines, sentences or parquet
	Compress  string             // of shards: gzip or zstd
	ShardSize int64              // 256 MiB
	Split     map[string]float64 // shares of held-out splits, such as {"test": 0.01}

	Timeout      time.Duration `pin:"-"` // 60s for a request, to its last byte
	Deadline     time.Duration `pin:"-"` // 5m for a page, over all attempts
	Delay        time.Duration `pin:"-"` // 1s between requests to a host
	Retries      int           `pin:"-"` // 3
	Concurrency  int           `pin:"-"` // 64 requests in flight
	PerHost      int           `pin:"-"` // 2 of them to one host
	MaxSize      int64         `pin:"-"` // 16 MiB for a page
	UserAgent    string        `pin:"-"` // its first token chooses the robots.txt group
	Header       http.Header   `pin:"-"` // sent to the listed origins only
	IgnoreRobots bool          `pin:"-"`
	IgnoreOptOut bool          `pin:"-"`
	AllowPrivate bool          `pin:"-"` // let public pages lead to private addresses

	Discover bool      `pin:"-"` // inputs are sites: take the pages of their feeds and sitemaps
	Via      []string  `pin:"-"` // "feeds", "sitemaps"; both
	Since    time.Time `pin:"-"` // drop entries dated earlier
	Crawl    bool      // follow links within each site
	Depth    int       `pin:"-"` // 3 links from the start page
	Include  []string  `pin:"-"` // regular expressions, one of which a found URL must match
	Exclude  []string  `pin:"-"` // and none of which
	MaxPages int       `pin:"-"` // found in all

	Extractor      string        // auto, fast, readability, shiori or walker
	Favor          string        // precision or recall
	Profile        clean.Profile // clean.Default; for Refine, clean.None
	Comments       bool          // keep reader comments
	Markdown       bool
	Links          bool
	Images         bool
	SaveImages     string        // a folder
	SaveHTML       string        `pin:"-"` // a folder
	WARC           string        `pin:"-"` // a file for what is fetched
	Workers        int           `pin:"-"` // one for each CPU
	ExtractTimeout time.Duration `pin:"-"` // 10s

	Preset     string             `pin:"-"`         // "training": gopher, fineweb, near dedup and redaction
	Languages  []string           `pin:"lang"`      // ISO 639-1 codes to keep
	Filters    []string           `pin:"filter"`    // gopher, c4, fineweb
	Thresholds map[string]float64 `pin:"threshold"` // by rule
	MinWords   int
	BlockHosts string   // a file of host names
	Dedup      string   // exact or near
	Against    []string // corpora whose documents are dropped
	Redact     bool
	Annotate   bool // keep every document, and list the rules that it fails

	TextKey       string // for Refine and Against: "text"
	StripRepeated bool   // for Refine: remove the lines that a site repeats

	Stdin  io.Reader `json:"-" pin:"-"` // os.Stdin
	Stdout io.Writer `json:"-" pin:"-"` // os.Stdout

	// These are called one at a time, if set. Messages are safe to print.
	Progress func(done, total int) `json:"-" pin:"-"` // total is 0 while it is unknown
	Warn     func(message string)  `json:"-" pin:"-"`
	Trace    func(message string)  `json:"-" pin:"-"` // a line for each input
}
