package run

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"textmill/corpus/internal/config"
	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/format"
	"textmill/corpus/internal/output"
	"textmill/corpus/internal/output/store"
	"textmill/corpus/internal/read/html"
	"textmill/corpus/internal/run/pipeline"
)

// ErrUsage marks a Config that is wrong in itself.
var ErrUsage = errors.New("wrong usage")

type usageError struct{ error }

func (usageError) Is(target error) bool { return target == ErrUsage }

// Usagef returns an error that is ErrUsage.
func Usagef(message string, args ...any) error { return usageError{fmt.Errorf(message, args...)} }

// validate returns the first mistake in a config as it was given. Each step checks its own options.
func validate(c *config.Config) error {
	return cmp.Or(
		oneOf("extractor", c.Extractor, html.Extractors()...),
		oneOf("favor", c.Favor, html.Precision, html.Recall),
		oneOf("format", c.Format, format.Names()...),
		oneOf("compress", c.Compress, output.Gzip, output.Zstd),
		oneOf("preset", c.Preset, "training"),
		validateLimits(c),
		validateOutput(c),
		validateSplits(c.Split),
		validateFinding(c),
		validateHeader(c),
	)
}

func oneOf(flag, value string, valid ...string) error {
	if value == "" || slices.Contains(valid, value) {
		return nil
	}
	return fmt.Errorf("--%s %q is unknown; choose one of %s", flag, value, strings.Join(valid, ", "))
}

func validateLimits(c *config.Config) error {
	switch {
	case min(c.Timeout, c.Deadline, c.ExtractTimeout) < 0:
		return errors.New("--timeout, --deadline and --extract-timeout must be above 0")
	case min(c.Concurrency, c.PerHost, c.Workers, c.MaxPages) < 0, min(c.MaxSize, c.ShardSize) < 0:
		return errors.New("counts and sizes cannot be negative")
	case c.Workers > 1024:
		return errors.New("--workers is at most 1024")
	case c.MaxSize > 1<<30:
		return errors.New("--max-size is at most 1GiB")
	}
	return nil
}

func validateOutput(c *config.Config) error {
	isFile := !output.IsFolder(c.Output)
	byName := format.OfFile(c.Output)
	chosen, _ := format.Named(cmp.Or(c.Format, byName.Name))
	compresses := c.Compress != "" || output.CompressionOf(c.Output) != ""
	switch {
	case isFile && len(c.Split) > 0:
		return errors.New("--split needs a folder of shards; pass -o DIR/")
	case isFile && c.ShardSize != 0:
		return errors.New("--shard-size needs a folder of shards; pass -o DIR/")
	case isFile && c.Compress != "":
		return errors.New("--compress is for a folder of shards; for one file, end its name in .gz or .zst")
	case byName.Table != nil && chosen.Name != byName.Name:
		return fmt.Errorf("a file named %s cannot have --format %s", byName.Extension, c.Format)
	case chosen.Table != nil && compresses:
		return fmt.Errorf("--format %s is compressed inside; drop --compress, or the .gz or .zst of the name", chosen.Name)
	case store.IsRemote(c.WARC):
		return errors.New("--warc needs a local file, since it is appended to")
	}
	return nil
}

// validateColumns refuses the keys that options add, if the format has no place for them.
func validateColumns(columns []doc.Column, formatName string) error {
	added := columns[len(doc.ColumnsOf(doc.Record{})):]
	if chosen, _ := format.Named(formatName); len(added) > 0 && !chosen.HasKeys {
		return fmt.Errorf("--format %s has no place for the key %q; drop the flag that adds it, or use jsonl", formatName, added[0].Name)
	}
	return nil
}

func validateSplits(shares map[string]float64) error {
	sum := 0.0
	for _, name := range slices.Sorted(maps.Keys(shares)) {
		if name == pipeline.Train || name == "all" || !regexp.MustCompile(`^\w{1,40}$`).MatchString(name) {
			return fmt.Errorf("--split cannot name a split %q; use letters, digits and _, as in test=0.01 (train gets the rest)", name)
		}
		sum += shares[name]
		if valid := shares[name] > 0 && sum < 1; !valid { // NaN is neither.
			return errors.New("the shares of --split must be above 0 and add up to less than 1, as in test=0.01")
		}
	}
	return nil
}

func validateFinding(c *config.Config) error {
	for _, via := range c.Via {
		if err := oneOf("via", via, "feeds", "sitemaps"); err != nil {
			return err
		}
	}
	boundsFinding := len(c.Include) > 0 || len(c.Exclude) > 0 || c.MaxPages > 0
	switch {
	case !c.Discover && (len(c.Via) > 0 || !c.Since.IsZero()):
		return errors.New("--via and --since need --discover")
	case !c.Crawl && c.Depth != 0:
		return errors.New("--depth needs --crawl")
	case !c.Discover && !c.Crawl && boundsFinding:
		return errors.New("--include, --exclude and --max-pages need --discover or --crawl")
	}
	return nil
}

func validateHeader(c *config.Config) error {
	if !httpguts.ValidHeaderFieldValue(c.UserAgent) {
		return errors.New("--user-agent holds a control character")
	}
	for name, values := range c.Header {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(strings.Join(values, "")) {
			return fmt.Errorf("--header %q is not of the form \"Name: value\"", name)
		}
	}
	return nil
}

func compilePatterns(flag string, patterns []string) (compiled []*regexp.Regexp, err error) {
	for _, pattern := range patterns {
		expression, err := regexp.Compile(pattern)
		if err != nil {
			return nil, fmt.Errorf("--%s takes a regular expression: %w", flag, err)
		}
		compiled = append(compiled, expression)
	}
	return compiled, nil
}
