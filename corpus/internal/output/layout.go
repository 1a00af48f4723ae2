package output

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"textmill/corpus/internal/output/store"
)

// The formats that need more than a line for each record.
const (
	JSONL   = "jsonl"
	Parquet = "parquet"
)

// Ways to compress a file.
const (
	Gzip = "gzip"
	Zstd = "zstd"
)

// A Layout says which files make up a corpus.
type Layout struct {
	Folder    bool     `json:"folder,omitempty"`
	Format    string   `json:"format"`
	Compress  string   `json:"compress,omitempty"`
	ShardSize int64    `json:"shard_size,omitempty"` // before compression
	Splits    []string `json:"splits,omitempty"`
}

const (
	cardName  = "README.md"
	stateDir  = ".textmill"
	wholeFile = "." // what a corpus of one file is called in its journal, so that both can be renamed
)

// IsFolder reports whether an output's name asks for a folder of shards.
func IsFolder(name string) bool {
	return strings.HasSuffix(name, "/") || strings.HasSuffix(name, string(filepath.Separator))
}

// CompressionOf returns the compression that a file's name asks for.
func CompressionOf(name string) string {
	return map[string]string{".gz": Gzip, ".zst": Zstd, ".zstd": Zstd}[strings.ToLower(filepath.Ext(name))]
}

// Beside names one of the files that go with an output, such as its "rejects".
func Beside(output, role string) string {
	if IsFolder(output) {
		return store.Join(output, stateDir+"/"+role)
	}
	return output + "." + role
}

func (l Layout) extension() string {
	packed := map[string]string{Gzip: ".gz", Zstd: ".zst"}[l.Compress]
	switch l.Format {
	case Parquet:
		return ".parquet"
	case JSONL:
		return ".jsonl" + packed
	}
	return ".txt" + packed
}

// IsShard reports whether a file at the top of the folder has the name of one of our shards.
func (l Layout) IsShard(name string) bool {
	stem, ok := strings.CutSuffix(name, l.extension())
	split, number, _ := strings.Cut(stem, "-")
	return ok && slices.Contains(l.Splits, split) && len(number) >= 5 && strings.Trim(number, "0123456789-") == ""
}

// A cutter assigns records to files. The same records always give the same files.
type cutter struct {
	layout Layout
	part   string // sets a partition's shards apart from the others'
	open   map[string]*shard
	files  map[string][]string // by split
}

type shard struct {
	name string
	size int64
}

func newCutter(layout Layout, part string) *cutter {
	return &cutter{layout: layout, part: part, open: map[string]*shard{}, files: map[string][]string{}}
}

// place returns the file for a split's next record.
func (c *cutter) place(split string, size int) string {
	if !c.layout.Folder {
		return wholeFile
	}
	current := c.open[split]
	if current == nil || current.size+int64(size) > c.layout.ShardSize {
		current = &shard{name: fmt.Sprintf("%s-%s%05d%s", split, c.part, len(c.files[split]), c.layout.extension())}
		c.open[split], c.files[split] = current, append(c.files[split], current.name)
	}
	current.size += int64(size)
	return current.name
}
