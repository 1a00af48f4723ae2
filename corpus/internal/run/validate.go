package run

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"textmill/clean"
	"textmill/corpus/internal/output"
	"textmill/corpus/internal/output/store"
	"textmill/corpus/internal/read/html"
	"textmill/corpus/internal/run/process"
)

// ErrUsage marks a Config that is wrong in itself.
var ErrUsage = errors.New("wrong usage")

type usageError struct{ error }

func (usageError) Is(target error) bool { return target == ErrUsage }

// Usagef returns an error that is ErrUsage.
func Usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func oneOf(flag, value string, valid ...string) error {
	if value == "" || slices.Contains(valid, value) {
		return nil
	}
	return fmt.Errorf("--%s %q is unknown; choose one of %s", flag, value, strings.Join(valid, ", "))
}

func unless(ok bool, message string) error {
	if ok {
		return nil
	}
	return errors.New(message)
}

// validate returns the first mistake in a config as it was given.
func validate(c *Config) error {
	_, badProfile := clean.ParseProfile(string(c.Profile))
	folder, finds := output.IsFolder(c.Output), c.Discover || c.Crawl
	records := c.Format == "" || c.Format == output.JSONL || c.Format == output.Parquet
	mistakes := []error{
		oneOf("extractor", c.Extractor, html.Names()...),
		oneOf("favor", c.Favor, "precision", "recall"),
		oneOf("format", c.Format, output.JSONL, "text", "lines", "sentences", output.Parquet),
		oneOf("compress", c.Compress, output.Gzip, output.Zstd),
		oneOf("preset", c.Preset, "training"),
		badProfile,
		unless(min(c.Timeout, c.Deadline, c.ExtractTimeout) >= 0, "--timeout, --deadline and --extract-timeout must be above 0"),
		unless(min(c.Concurrency, c.PerHost, c.Workers, c.MaxPages, c.MinWords) >= 0 && min(c.MaxSize, c.ShardSize) >= 0, "counts and sizes cannot be negative"),
		unless(c.Workers <= 1024, "--workers is at most 1024"),
		unless(c.MaxSize <= 1<<30, "--max-size is at most 1GiB"),
		unless(folder || len(c.Split) == 0, "--split needs a folder of shards; pass -o DIR/"),
		unless(folder || c.ShardSize == 0, "--shard-size needs a folder of shards; pass -o DIR/"),
		unless(folder || c.Compress == "", "--compress is for a folder of shards; for one file, end its name in .gz or .zst"),
		unless(c.Format == "" || c.Format == output.Parquet || !hasParquetName(c.Output), "a file named .parquet cannot have --format "+c.Format),
		unless(c.Format != output.Parquet && !hasParquetName(c.Output) || c.Compress == "" && output.CompressionOf(c.Output) == "",
			"Parquet is compressed inside; drop --compress, or the .gz or .zst of the name"),
		unless(records || !c.Annotate && !c.Links && !c.Images && c.SaveImages == "",
			"--annotate, --links, --images and --save-images add keys, which --format "+c.Format+" does not have"),
		unless(c.Discover || len(c.Via) == 0 && c.Since.IsZero(), "--via and --since need --discover"),
		unless(c.Crawl || c.Depth == 0, "--depth needs --crawl"),
		unless(finds || len(c.Include)+len(c.Exclude)+c.MaxPages == 0, "--include, --exclude and --max-pages need --discover or --crawl"),
		unless(!store.IsRemote(c.WARC), "--warc needs a local file, since it is appended to"),
		unless(httpguts.ValidHeaderFieldValue(c.UserAgent), "--user-agent holds a control character"),
		validSplits(c.Split),
	}
	for _, via := range c.Via {
		mistakes = append(mistakes, oneOf("via", via, "feeds", "sitemaps"))
	}
	for name, values := range c.Header {
		mistakes = append(mistakes, unless(httpguts.ValidHeaderFieldName(name) && httpguts.ValidHeaderFieldValue(strings.Join(values, "")),
			fmt.Sprintf("--header %q is not of the form \"Name: value\"", name)))
	}
	for _, mistake := range mistakes {
		if mistake != nil {
			return usageError{mistake}
		}
	}
	return nil
}

func hasParquetName(name string) bool { return strings.HasSuffix(strings.ToLower(name), ".parquet") }

func validSplits(splits map[string]float64) error {
	sum := 0.0
	for _, name := range slices.Sorted(maps.Keys(splits)) {
		if name == process.Train || name == "all" || !regexp.MustCompile(`^\w{1,40}$`).MatchString(name) {
			return fmt.Errorf("--split cannot name a split %q; use letters, digits and _, as in test=0.01 (train gets the rest)", name)
		}
		if sum += splits[name]; !(splits[name] > 0 && sum < 1) {
			return errors.New("the shares of --split must be above 0 and add up to less than 1, as in test=0.01")
		}
	}
	return nil
}

func compilePatterns(flag string, patterns []string) (compiled []*regexp.Regexp, err error) {
	for _, pattern := range patterns {
		expression, err := regexp.Compile(pattern)
		if err != nil {
			return nil, Usagef("--%s takes a regular expression: %v", flag, err)
		}
		compiled = append(compiled, expression)
	}
	return compiled, nil
}
