package corpus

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
type Config struct {
	// Inputs are URLs, and names of lists, pages, archives and folders; "-" is Stdin.
	// For Refine they are corpora.
	Inputs       []string
	Column       string // of a table with several URL columns
	Charset      string // read pages in this encoding, whatever they claim
	ArchiveBase  string // what the relative paths in a list of archives start from
	InstanceRole bool   // use the machine's role for S3

	// Output is a file, a folder of shards if it ends in "/", or "" for Stdout.
	Output    string
	Rejects   string             // beside Output
	Overwrite bool               // start again rather than resume
	Format    string             // jsonl, text, lines, sentences or parquet
	Compress  string             // of shards: gzip or zstd
	ShardSize int64              // 256 MiB
	Split     map[string]float64 // shares of held-out splits, such as {"test": 0.01}

	Timeout      time.Duration // 60s for a request, to its last byte
	Deadline     time.Duration // 5m for a page, over all attempts
	Delay        time.Duration // 1s between requests to a host
	Retries      int           // 3
	Concurrency  int           // 64 requests in flight
	PerHost      int           // 2 of them to one host
	MaxSize      int64         // 16 MiB for a page
	UserAgent    string        // its first token chooses the robots.txt group
	Header       http.Header   // sent to the listed origins only
	IgnoreRobots bool
	IgnoreOptOut bool
	AllowPrivate bool // let public pages lead to private addresses

	Discover bool      // inputs are sites: take the pages of their feeds and sitemaps
	Via      []string  // "feeds", "sitemaps"; both
	Since    time.Time // drop entries dated earlier
	Crawl    bool      // follow links within each site
	Depth    int       // 3 links from the start page
	Include  []string  // regular expressions, one of which a found URL must match
	Exclude  []string  // and none of which
	MaxPages int       // found in all

	Extractor      string        // auto, fast, readability, shiori or walker
	Favor          string        // precision or recall
	Profile        clean.Profile // clean.Default; for Refine, clean.None
	Comments       bool          // keep reader comments
	Markdown       bool
	Links          bool
	Images         bool
	SaveImages     string        // a folder
	SaveHTML       string        // a folder
	WARC           string        // a file for what is fetched
	Workers        int           // one for each CPU
	ExtractTimeout time.Duration // 10s

	Preset     string             // "training": gopher, fineweb, near dedup and redaction
	Languages  []string           // ISO 639-1 codes to keep
	Filters    []string           // gopher, c4, fineweb
	Thresholds map[string]float64 // by rule
	MinWords   int
	BlockHosts string   // a file of host names
	Dedup      string   // exact or near
	Against    []string // corpora whose documents are dropped
	Redact     bool
	Annotate   bool // keep every document, and list the rules that it fails

	TextKey       string // for Refine and Against: "text"
	StripRepeated bool   // for Refine: remove the lines that a site repeats

	Stdin  io.Reader `json:"-"` // os.Stdin
	Stdout io.Writer `json:"-"` // os.Stdout

	// These are called one at a time, if set. Messages are safe to print.
	Progress func(done, total int) `json:"-"` // total is 0 while it is unknown
	Warn     func(message string)  `json:"-"`
	Trace    func(message string)  `json:"-"` // a line for each input
}
