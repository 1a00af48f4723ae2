package run

import (
	"io"
	"net/http"
	"time"

	"textmill/clean"
)

// Config is corpus.Config, where its fields are documented. That one converts
// to this one, so the compiler keeps the two the same.
type Config struct {
	Inputs       []string
	Column       string
	Charset      string
	ArchiveBase  string
	InstanceRole bool

	Output    string
	Rejects   string
	Overwrite bool
	Format    string
	Compress  string
	ShardSize int64
	Split     map[string]float64

	Timeout      time.Duration
	Deadline     time.Duration
	Delay        time.Duration
	Retries      int
	Concurrency  int
	PerHost      int
	MaxSize      int64
	UserAgent    string
	Header       http.Header
	IgnoreRobots bool
	IgnoreOptOut bool
	AllowPrivate bool

	Discover bool
	Via      []string
	Since    time.Time
	Crawl    bool
	Depth    int
	Include  []string
	Exclude  []string
	MaxPages int

	Extractor      string
	Favor          string
	Profile        clean.Profile
	Comments       bool
	Markdown       bool
	Links          bool
	Images         bool
	SaveImages     string
	SaveHTML       string
	WARC           string
	Workers        int
	ExtractTimeout time.Duration

	Preset     string
	Languages  []string
	Filters    []string
	Thresholds map[string]float64
	MinWords   int
	BlockHosts string
	Dedup      string
	Against    []string
	Redact     bool
	Annotate   bool

	TextKey       string
	StripRepeated bool

	Stdin  io.Reader `json:"-"`
	Stdout io.Writer `json:"-"`

	Progress func(done, total int) `json:"-"`
	Warn     func(message string)  `json:"-"`
	Trace    func(message string)  `json:"-"`
}
