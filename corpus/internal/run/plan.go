package run

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"textmill/clean"
	"textmill/corpus/internal/fetch"
	"textmill/corpus/internal/format/rows"
	"textmill/corpus/internal/output"
	"textmill/corpus/internal/output/store"
	"textmill/corpus/internal/read/html"
	"textmill/corpus/internal/run/process"
	"textmill/corpus/internal/source/discover"
	"textmill/corpus/internal/step/judge"
	"textmill/internal/printable"
)

// Version is the release, which a user agent, a dataset card and a web archive name.
const Version = "0.1.0"

// A Plan is a valid Config with its defaults filled in, and divided among the stages.
type Plan struct {
	Config
	Store   *store.Store
	Process process.Options
	Writing output.Options

	fetching   fetch.Options
	finding    discover.Options
	refines    bool
	findCopies bool // --dedup, as against only --against
}

// NewPlan checks a config for a build.
func NewPlan(ctx context.Context, c Config) (*Plan, error) {
	if c.StripRepeated {
		return nil, Usagef("--strip-repeated needs the whole corpus; build it first, then use textmill refine")
	}
	return newPlan(ctx, c, false)
}

func newPlan(ctx context.Context, c Config, refines bool) (p *Plan, err error) {
	if err := validate(&c); err != nil {
		return nil, err
	}
	if other := []string{".txt", ".csv", ".tsv", ".xlsx"}; c.Format == "" && c.Warn != nil && slices.Contains(other, filepath.Ext(c.Output)) {
		c.Warn(printable.Line(c.Output) + " will hold JSON lines, whatever its name; --format chooses text, lines, sentences or parquet")
	}
	if refines {
		c.Profile = cmp.Or(c.Profile, clean.None)
	}
	fillDefaults(&c)
	p = &Plan{Config: c, Store: store.New(store.Options{InstanceRole: c.InstanceRole}), refines: refines, findCopies: c.Dedup != ""}
	p.Stdin = interruptible(ctx, c.Stdin)
	p.fetching = fetch.Options{
		Timeout: c.Timeout, Deadline: c.Deadline, Delay: c.Delay, Retries: c.Retries, Concurrency: c.Concurrency, PerHost: c.PerHost,
		UserAgent: c.UserAgent, Header: c.Header, IgnoreRobots: c.IgnoreRobots, AllowPrivate: c.AllowPrivate,
	}
	if c.SaveImages != "" || c.SaveHTML != "" { // A page that waits for its images gives up its slot, but not its memory.
		p.fetching.Visits = 2 * c.Concurrency
	}
	p.finding = discover.Options{Feeds: slices.Contains(c.Via, "feeds"), Sitemaps: slices.Contains(c.Via, "sitemaps"), Since: c.Since}
	if p.finding.Include, err = compilePatterns("include", c.Include); err != nil {
		return nil, err
	}
	if p.finding.Exclude, err = compilePatterns("exclude", c.Exclude); err != nil {
		return nil, err
	}
	p.Process = process.Options{Format: c.Format, Splits: c.Split, MaxSize: c.MaxSize, Extract: html.Options{
		Extractor: c.Extractor, Favor: c.Favor, Profile: c.Profile, Comments: c.Comments, Markdown: c.Markdown,
		Links: c.Links, Images: c.Images, Follow: c.Crawl, IgnoreOptOut: c.IgnoreOptOut,
	}}
	p.Process.ListImages = c.Images
	p.Process.Extract.Images = c.Images || c.SaveHTML != ""
	if p.Process.Judge, err = p.judging(ctx); err != nil {
		return nil, err
	}
	p.Writing = p.writing()
	return p, nil
}

func fillDefaults(c *Config) {
	c.Timeout = cmp.Or(c.Timeout, time.Minute)
	c.Deadline = cmp.Or(c.Deadline, 5*time.Minute)
	c.ExtractTimeout = cmp.Or(c.ExtractTimeout, 10*time.Second)
	c.Delay = max(cmp.Or(c.Delay, time.Second), 0)
	c.Retries = max(cmp.Or(c.Retries, 3), 0)
	c.Depth = max(cmp.Or(c.Depth, 3), 0)
	c.Concurrency = cmp.Or(c.Concurrency, 64)
	c.PerHost = cmp.Or(c.PerHost, 2)
	c.Workers = cmp.Or(c.Workers, runtime.GOMAXPROCS(0))
	c.MaxSize = cmp.Or(c.MaxSize, 16<<20)
	c.Extractor = cmp.Or(c.Extractor, "auto")
	c.Profile = cmp.Or(c.Profile, clean.Default)
	c.TextKey = cmp.Or(c.TextKey, "text")
	c.Rejects = cmp.Or(c.Rejects, output.DefaultRejects(c.Output))
	c.Images = c.Images || c.SaveImages != ""

	header := http.Header{}
	for name, values := range c.Header {
		name = http.CanonicalHeaderKey(name)
		header[name] = append(header[name], values...)
	}
	c.Header, c.UserAgent = header, cmp.Or(c.UserAgent, header.Get("User-Agent"), "textmill/"+Version)

	if c.Format == "" && hasParquetName(c.Output) {
		c.Format = output.Parquet
	}
	c.Format = cmp.Or(c.Format, output.JSONL)
	if output.IsFolder(c.Output) {
		c.ShardSize = cmp.Or(c.ShardSize, 256<<20)
	}
	if len(c.Via) == 0 {
		c.Via = []string{"feeds", "sitemaps"}
	}
	if c.Preset == "training" {
		c.Filters, c.Dedup, c.Redact = slices.Concat(c.Filters, []string{"gopher", "fineweb"}), cmp.Or(c.Dedup, judge.Near), true
	}
	c.Filters, c.Languages = sortedSet(c.Filters), sortedSet(c.Languages)
	if c.Stdin == nil {
		c.Stdin = os.Stdin
	}
	if c.Stdout == nil {
		c.Stdout = os.Stdout
	}
}

func sortedSet(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }

func (p *Plan) judging(ctx context.Context) (judge.Options, error) {
	options := judge.Options{
		Languages: p.Languages, Filters: p.Filters, Thresholds: p.Thresholds, MinWords: p.MinWords,
		Annotate: p.Annotate, Redact: p.Redact, Dedup: p.Dedup,
	}
	if len(p.Against) > 0 {
		options.Dedup = cmp.Or(p.Dedup, judge.Near)
	}
	if err := options.Validate(); err != nil {
		return options, usageError{err}
	}
	if p.BlockHosts == "" {
		return options, nil
	}
	list, err := p.Store.ReadFile(ctx, p.BlockHosts)
	if err != nil {
		return options, fmt.Errorf("--block-hosts: %w", err)
	}
	if options.BlockedHosts, err = judge.ReadHosts(bytes.NewReader(list)); err != nil {
		return options, fmt.Errorf("--block-hosts %s: %w", p.BlockHosts, err)
	}
	return options, nil
}

func (p *Plan) writing() output.Options {
	options := output.Options{
		Store: p.Store, Name: p.Output, Stdout: p.Stdout, Rejects: p.Rejects, WARC: p.WARC, Overwrite: p.Overwrite,
		Layout: output.Layout{Format: p.Format, Compress: output.CompressionOf(p.Output)},
		Pinned: p.pinned(), Version: Version, Warn: p.Warn,
	}
	if output.IsFolder(p.Output) {
		options.Layout = output.Layout{Folder: true, Format: p.Format, Compress: p.Compress, ShardSize: p.ShardSize, Splits: p.Process.Splits.Names()}
	}
	if !p.refines {
		schema := rows.DocumentSchema(p.Links, p.Images, p.SaveImages != "", p.Annotate)
		options.Schema = &schema
	}
	return options
}
