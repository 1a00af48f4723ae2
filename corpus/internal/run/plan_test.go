package run

import (
	"errors"
	"math"
	"net/http"
	"strings"
	"testing"
	"time"

	"textmill/corpus/internal/config"
)

// Journals store these names and values, so none may change.
func TestPinnedOptions(t *testing.T) {
	t.Chdir(t.TempDir())
	plan, err := NewPlan(t.Context(), config.Config{
		Output: "out/", Compress: "zstd", Split: map[string]float64{"test": 0.1, "dev": 0.05},
		Favor: "recall", Comments: true, Markdown: true, Links: true, SaveImages: "/a/images", Crawl: true, Charset: "gbk",
		Preset: "training", Languages: []string{"en", "de"}, Thresholds: map[string]float64{"gopher-hashes": 1}, MinWords: 5,
		BlockHosts: write(t, "hosts", "b.test\na.test"), Against: []string{"/b/test.jsonl", "/a/dev.jsonl"}, Annotate: true,

		Timeout: time.Second, Workers: 3, Depth: 2, IgnoreRobots: true, WARC: "a.warc", Header: http.Header{"Token": {"secret"}},
	})
	must(t, err)
	expect(t, "the options of a build", plan.pinned(), map[string]string{
		"command": "build", "format": "jsonl", "compress": "zstd", "shard-size": "268435456", "split": "dev=0.05,test=0.1",
		"extractor": "auto", "profile": "default", "favor": "recall", "comments": "true", "markdown": "true", "links": "true",
		"images": "true", "save-images": "true", "crawl": "true", "charset": "gbk",
		"filter": "fineweb,gopher", "dedup": "near", "redact": "true", "lang": "de,en", "threshold": "gopher-hashes=1", "min-words": "5",
		"block-hosts": "(2 hosts, checksum 656602bb)", "against": "dev.jsonl,test.jsonl", "annotate": "true",
	})

	plan, err = newPlan(t.Context(), config.Config{Output: "a.parquet", StripRepeated: true, Split: map[string]float64{}}, true)
	must(t, err)
	expect(t, "the options of a refine", plan.pinned(), map[string]string{
		"command": "refine", "format": "parquet", "profile": "none", "text-key": "text", "strip-repeated": "true",
	})
}

func TestAMistakeIsWrongUsageAndNamesItsFlag(t *testing.T) {
	t.Chdir(t.TempDir())
	page := []string{write(t, "a.html", article(1))}
	for want, c := range map[string]config.Config{
		"there are no inputs":                 {},
		`--format "csv" is unknown`:           {Format: "csv"},
		"--split needs a folder":              {Split: map[string]float64{"test": 0.1}},
		"the shares of --split":               {Output: "out/", Split: map[string]float64{"test": math.NaN()}},
		"named .parquet cannot have --format": {Output: "a.parquet", Format: "jsonl"},
		"parquet is compressed inside":        {Output: "a.gz", Format: "parquet"},
		`has no place for the key "links"`:    {Format: "lines", Links: true},
		"--depth needs --crawl":               {Depth: 2},
		"--include takes a regular":           {Crawl: true, Include: []string{"("}},
		"--lang: unknown language":            {Languages: []string{"english"}},
		"is both an input and an output":      {Inputs: page, Output: "./a.html"},
		"is both an input, in ., and":         {Inputs: []string{"."}, Output: "a.html"},
		"is named for two outputs":            {Inputs: page, Output: "b", WARC: "b"},
		"is the journal":                      {Inputs: page, Output: "b", Rejects: "b.journal"},
	} {
		if _, err := Build(t.Context(), c); !errors.Is(err, ErrUsage) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want wrong usage with %q", err, want)
		}
	}
}
