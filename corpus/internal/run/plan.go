package run

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"textmill/clean"
	"textmill/corpus/internal/config"
	"textmill/corpus/internal/fetch"
	"textmill/corpus/internal/format"
	"textmill/corpus/internal/format/rows"
	"textmill/corpus/internal/output"
	"textmill/corpus/internal/output/store"
	"textmill/corpus/internal/read"
	"textmill/corpus/internal/read/html"
	"textmill/corpus/internal/run/pipeline"
	"textmill/corpus/internal/source/discover"
	"textmill/corpus/internal/step"
	"textmill/corpus/internal/step/filter"
	"textmill/internal/printable"
)

// Version is the release, which a user agent, a dataset card and a web archive name.
const Version = "0.1.0"

// A Plan is a valid Config with its defaults filled in, and divided among the stages.
type Plan struct {
	config.Settings
	Store   *store.Store
	Writing output.Options

	pipeline *pipeline.Pipeline // making it checks the options of the steps
	finding  discover.Options
	refines  bool
}

// NewPlan checks a config for a build.
func NewPlan(ctx context.Context, c config.Config) (*Plan, error) {
	if c.StripRepeated {
		return nil, Usagef("--strip-repeated needs the whole corpus; build it first, then use textmill refine")
	}
	return newPlan(ctx, c, false)
}

func newPlan(ctx context.Context, c config.Config, refines bool) (p *Plan, err error) {
	if err := validate(&c); err != nil {
		return nil, usageError{err}
	}
	misleads := slices.Contains([]string{".txt", ".csv", ".tsv", ".xlsx"}, filepath.Ext(c.Output))
	if misleads && c.Format == "" && c.Warn != nil {
		formats := strings.Join(format.Names(), ", ")
		c.Warn(printable.Line(c.Output) + " will hold JSON lines, whatever its name; --format chooses among " + formats)
	}
	if refines {
		c.Profile = cmp.Or(c.Profile, clean.None)
	}
	fillDefaults(&c)
	c.Stdin = interruptible(ctx, c.Stdin)

	p = &Plan{Settings: config.Settings{Config: c}, Store: store.New(store.Options{InstanceRole: c.InstanceRole}), refines: refines}
	p.finding, err = findingOptions(&c)
	if err != nil {
		return nil, usageError{err}
	}
	p.BlockedHosts, err = p.readBlockedHosts(ctx)
	if err != nil {
		return nil, err
	}
	p.pipeline, err = pipeline.New(step.Setup{Settings: &p.Settings})
	if err != nil {
		return nil, usageError{err}
	}
	if err := validateColumns(p.pipeline.Columns(), p.Format); err != nil {
		return nil, usageError{err}
	}
	p.Writing = p.writing()
	return p, nil
}

func fillDefaults(c *config.Config) {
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
	c.Extractor = cmp.Or(c.Extractor, html.Auto)
	c.Profile = cmp.Or(c.Profile, clean.Default)
	c.TextKey = cmp.Or(c.TextKey, "text")
	c.Rejects = cmp.Or(c.Rejects, output.DefaultRejects(c.Output))
	c.Images = c.Images || c.SaveImages != ""
	c.Format = cmp.Or(c.Format, format.OfFile(c.Output).Name)
	if c.Stdin == nil {
		c.Stdin = os.Stdin
	}
	if c.Stdout == nil {
		c.Stdout = os.Stdout
	}

	header := http.Header{}
	for name, values := range c.Header {
		for _, value := range values {
			header.Add(name, value)
		}
	}
	c.Header = header
	c.UserAgent = cmp.Or(c.UserAgent, header.Get("User-Agent"), "textmill/"+Version)

	if output.IsFolder(c.Output) {
		c.ShardSize = cmp.Or(c.ShardSize, 256<<20)
	}
	if len(c.Via) == 0 {
		c.Via = []string{"feeds", "sitemaps"}
	}
	if c.Preset == "training" {
		c.Filters = slices.Concat(c.Filters, []string{"gopher", "fineweb"})
		c.Dedup = cmp.Or(c.Dedup, step.Near)
		c.Redact = true
	}
	c.Filters = sortedSet(c.Filters)
	c.Languages = sortedSet(c.Languages)
}

func sortedSet(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }

func findingOptions(c *config.Config) (options discover.Options, err error) {
	options = discover.Options{Feeds: slices.Contains(c.Via, "feeds"), Sitemaps: slices.Contains(c.Via, "sitemaps"), Since: c.Since}
	options.Include, err = compilePatterns("include", c.Include)
	if err != nil {
		return options, err
	}
	options.Exclude, err = compilePatterns("exclude", c.Exclude)
	return options, err
}

func (p *Plan) readBlockedHosts(ctx context.Context) ([]string, error) {
	if p.BlockHosts == "" {
		return nil, nil
	}
	file, err := p.Store.ReadFile(ctx, p.BlockHosts)
	if err != nil {
		return nil, fmt.Errorf("--block-hosts: %w", err)
	}
	hosts, err := filter.ReadHosts(file)
	if err != nil {
		return nil, fmt.Errorf("--block-hosts %s: %w", p.BlockHosts, err)
	}
	return hosts, nil
}

func (p *Plan) newClient() *fetch.Client {
	options := fetch.Options{
		Timeout:      p.Timeout,
		Deadline:     p.Deadline,
		Delay:        p.Delay,
		Retries:      p.Retries,
		Concurrency:  p.Concurrency,
		PerHost:      p.PerHost,
		UserAgent:    p.UserAgent,
		Header:       p.Header,
		IgnoreRobots: p.IgnoreRobots,
		AllowPrivate: p.AllowPrivate,
		Takes:        read.Takes,
	}
	if p.SaveImages != "" || p.SaveHTML != "" { // A page that waits for its images gives up its slot, but not its memory.
		options.Visits = 2 * p.Concurrency
	}
	return fetch.New(options)
}

func (p *Plan) writing() output.Options {
	options := output.Options{
		Store:     p.Store,
		Name:      p.Output,
		Stdout:    p.Stdout,
		Rejects:   p.Rejects,
		WARC:      p.WARC,
		Overwrite: p.Overwrite,
		Layout:    output.Layout{Format: p.Format, Compress: output.CompressionOf(p.Output)},
		Pinned:    p.pinned(),
		Version:   Version,
		Warn:      p.Warn,
	}
	if output.IsFolder(p.Output) {
		splits := pipeline.SplitNames(p.Split)
		options.Layout = output.Layout{Folder: true, Format: p.Format, Compress: p.Compress, ShardSize: p.ShardSize, Splits: splits}
	}
	if !p.refines { // The keys of a foreign corpus are learned from its rows.
		options.Columns = p.pipeline.Columns()
		options.Schema = &rows.Schema{}
		for _, column := range options.Columns {
			options.Schema.Observe(rows.Append(nil, map[string]any{column.Name: column.Example}))
		}
	}
	return options
}

// printingTo returns the plan of a run that writes to w, and to no file.
func (p *Plan) printingTo(w io.Writer) *Plan {
	plan := *p
	plan.Writing = output.Options{Store: p.Store, Stdout: w}
	plan.WARC = ""
	plan.SaveHTML = ""
	plan.SaveImages = ""
	plan.Progress = nil
	plan.Trace = nil
	return &plan
}
