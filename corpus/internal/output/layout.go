package output

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"textmill/corpus/internal/format"
	"textmill/corpus/internal/output/store"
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
	// PartsRole is where, beside a folder of shards, a cluster keeps its work.
	PartsRole = "parts"

	cardName  = "README.md"
	stateDir  = ".textmill"
	wholeFile = "." // what a corpus of one file is called in its journal, so that both can be renamed
)

// IsFolder reports whether an output's name asks for a folder of shards.
func IsFolder(name string) bool {
	return strings.HasSuffix(name, "/") || strings.HasSuffix(name, string(filepath.Separator))
}

// isDevice reports whether a name is a pipe, a terminal or the like.
func isDevice(name string) bool {
	info, err := os.Stat(name)
	isDescriptor := strings.HasPrefix(name, "/dev/std") || strings.HasPrefix(name, "/dev/fd/") // even if redirected to a file
	return err == nil && !info.IsDir() && (isDescriptor || !info.Mode().IsRegular())
}

// Beside names one of the files that go with an output, such as its "rejects".
func Beside(output, role string) string {
	if IsFolder(output) {
		return store.Join(output, stateDir+"/"+role)
	}
	return output + "." + role
}

// path returns the full name of a file of the corpus.
func (o Options) path(file string) string {
	if file == wholeFile {
		return o.Name
	}
	return store.Join(o.Name, file)
}

func (l Layout) format() format.Format {
	found, _ := format.Named(l.Format) // An unknown one is written as it comes.
	return found
}

func (l Layout) extension() string {
	return l.format().Extension + map[string]string{Gzip: ".gz", Zstd: ".zst"}[l.Compress]
}

// IsShard reports whether a file at the top of the folder has the name of one of our shards.
func (l Layout) IsShard(name string) bool {
	stem, hasExtension := strings.CutSuffix(name, l.extension())
	split, number, _ := strings.Cut(stem, "-")
	isNumbered := len(number) >= len("00000") && strings.Trim(number, "0123456789-") == ""
	return hasExtension && isNumbered && slices.Contains(l.Splits, split)
}

// A sharder assigns records to files. The same records always give the same files.
type sharder struct {
	layout Layout
	part   string              // sets a partition's shards apart from the others'
	files  map[string][]string // by split
	filled map[string]int64    // by split: the size of its newest file
}

func newSharder(layout Layout, part string) *sharder {
	return &sharder{layout: layout, part: part, files: map[string][]string{}, filled: map[string]int64{}}
}

// place returns the file for a split's next record.
func (s *sharder) place(split string, size int) string {
	if !s.layout.Folder {
		return wholeFile
	}
	files := s.files[split]
	if len(files) == 0 || s.filled[split]+int64(size) > s.layout.ShardSize {
		files = append(files, fmt.Sprintf("%s-%s%05d%s", split, s.part, len(files), s.layout.extension()))
		s.files[split] = files
		s.filled[split] = 0
	}
	s.filled[split] += int64(size)
	return files[len(files)-1]
}
