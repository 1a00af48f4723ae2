package rows

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"textmill/corpus/internal/output/store"
)

// Stdin is the name of standard input.
const Stdin = "-"

// Files returns the corpus files that names stand for, each once: a file or
// Stdin stands for itself, and a folder for the shards below it.
func Files(ctx context.Context, files *store.Store, names []string) ([]string, error) {
	var all []string
	seen := map[string]bool{}
	for _, name := range names {
		found, err := expand(ctx, files, name)
		if err != nil {
			return nil, err
		}
		for _, file := range found {
			if key := canonical(file); !seen[key] {
				seen[key] = true
				all = append(all, file)
			}
		}
	}
	return all, nil
}

// canonical returns a name by which two spellings of one file compare equal.
func canonical(name string) string {
	absolute, err := filepath.Abs(name)
	if err != nil || name == Stdin || store.IsRemote(name) {
		return name
	}
	return absolute
}

func expand(ctx context.Context, files *store.Store, name string) ([]string, error) {
	if name == Stdin {
		return []string{name}, nil
	}
	entry, err := files.Stat(ctx, name)
	switch {
	case err == nil && entry.Dir:
		return shardsIn(ctx, files, name)
	case err == nil:
		return []string{name}, nil
	case strings.HasPrefix(name, "http://") || strings.HasPrefix(name, "https://"):
		return nil, fmt.Errorf("%s: a corpus is read from a file, a folder or s3://; download it first", name)
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	}
	return nil, err
}

func shardsIn(ctx context.Context, files *store.Store, dir string) ([]string, error) {
	var shards, plainJSON []string
	for entry, err := range files.Walk(ctx, dir) {
		below := strings.TrimPrefix(canonical(entry.Name), canonical(dir))
		below = "/" + strings.ToLower(filepath.ToSlash(below))
		isHidden := strings.Contains(below, "/.") || strings.Contains(below, "/__")
		if isHidden {
			continue
		}
		if err != nil {
			return nil, err
		}
		if !isShard(path.Base(below)) {
			continue
		}
		if path.Ext(below) == ".json" {
			plainJSON = append(plainJSON, entry.Name)
		} else {
			shards = append(shards, entry.Name)
		}
	}
	if len(shards) == 0 { // beside other shards, a plain .json file is their metadata
		shards = plainJSON
	}
	if len(shards) == 0 {
		return nil, fmt.Errorf("%s holds no corpus: no .jsonl, .json or .parquet file, plain or compressed", dir)
	}
	return shards, nil
}

func isShard(name string) bool {
	for _, compression := range []string{".gz", ".zst", ".zstd"} {
		name = strings.TrimSuffix(name, compression)
	}
	extension := path.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	holdsRows := slices.Contains([]string{".jsonl", ".ndjson", ".json", ".parquet"}, extension)
	isMetadata := slices.Contains([]string{"dataset_info", "dataset_infos", "dataset_dict"}, stem)
	isRejects := stem == "rejects" || path.Ext(stem) == ".rejects"
	return holdsRows && !isMetadata && !isRejects
}
