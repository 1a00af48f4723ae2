package run

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"textmill/corpus/internal/doc"
)

// pinned returns the options that decide what the corpus holds, by flag. A
// journal stores them, and a resume must repeat them. An option that is off is
// left out, so a new one does not stand in the way of an old journal.
func (p *Plan) pinned() map[string]string {
	options := map[string]string{
		"command":        "build",
		"extractor":      p.Extractor,
		"favor":          p.Favor,
		"profile":        string(p.Profile),
		"comments":       strconv.FormatBool(p.Comments),
		"markdown":       strconv.FormatBool(p.Markdown),
		"links":          strconv.FormatBool(p.Links),
		"images":         strconv.FormatBool(p.Images),
		"save-images":    strconv.FormatBool(p.SaveImages != ""),
		"crawl":          strconv.FormatBool(p.Crawl),
		"format":         p.Format,
		"compress":       p.Compress,
		"shard-size":     strconv.FormatInt(p.ShardSize, 10),
		"split":          joinShares(p.Split),
		"lang":           strings.Join(p.Languages, ","),
		"filter":         strings.Join(p.Filters, ","),
		"threshold":      joinShares(p.Thresholds),
		"min-words":      strconv.Itoa(p.MinWords),
		"block-hosts":    describeHosts(p.Process.Judge.BlockedHosts),
		"dedup":          p.Dedup,
		"against":        joinNames(p.Against),
		"redact":         strconv.FormatBool(p.Redact),
		"annotate":       strconv.FormatBool(p.Annotate),
		"strip-repeated": strconv.FormatBool(p.StripRepeated),
	}
	if p.refines {
		options["command"], options["extractor"], options["text-key"] = "refine", "", p.TextKey
	}
	maps.DeleteFunc(options, func(_, value string) bool { return value == "" || value == "false" || value == "0" })
	return options
}

func joinShares(shares map[string]float64) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(shares)) {
		pairs = append(pairs, fmt.Sprintf("%s=%g", name, shares[name]))
	}
	return strings.Join(pairs, ",")
}

// joinNames leaves out the folders, since a dataset card shows the result.
func joinNames(paths []string) string {
	var names []string
	for _, path := range paths {
		names = append(names, filepath.Base(path))
	}
	return strings.Join(sortedSet(names), ",")
}

func describeHosts(hosts []string) string {
	if hosts = sortedSet(hosts); len(hosts) == 0 {
		return ""
	}
	return fmt.Sprintf("(%d hosts, checksum %.8s)", len(hosts), doc.KeyOf(hosts...))
}
