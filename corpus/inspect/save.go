package inspect

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"textmill/corpus/internal/format/rows"
	"textmill/corpus/internal/output/store"
)

// SaveReport summarizes a corpus and writes the HTML report to a file or an
// s3:// name, whole or not at all. It replaces an earlier report, any other
// file only with overwrite, and never a file that it reads.
func SaveReport(ctx context.Context, c Corpus, seed uint64, name string, overwrite bool) (*Summary, error) {
	r := newReader(c)
	if err := r.checkTarget(ctx, name, overwrite); err != nil {
		return nil, err
	}
	s, err := Summarize(ctx, c, seed)
	if err != nil {
		return nil, err
	}
	return s, r.files.Put(ctx, name, s.WriteHTML)
}

// checkTarget returns an error if a report may not be written to name.
func (r *reader) checkTarget(ctx context.Context, name string, overwrite bool) error {
	entry, err := r.files.Stat(ctx, name)
	exists := err == nil
	if (exists && entry.Dir) || strings.HasSuffix(name, "/") {
		return fmt.Errorf("%s is a folder; name a file, such as %s", name, store.Join(name, "report.html"))
	}
	if !exists || entry.Size == 0 {
		return nil // writing will tell what is wrong, if anything
	}
	inputs, _ := rows.Files(ctx, r.files, r.Names)
	rejects, _ := r.rejectFiles(ctx)
	if slices.ContainsFunc(append(inputs, rejects...), func(input string) bool { return sameFile(input, name) }) {
		return fmt.Errorf("%s is also an input; choose another name for the report", name)
	}
	if overwrite {
		return nil
	}
	file, err := r.files.Open(ctx, name)
	if err != nil {
		return err
	}
	defer file.Close()
	if head, _ := io.ReadAll(io.LimitReader(file, int64(len(signature)))); string(head) != signature {
		return fmt.Errorf("%s exists and is not a textmill report; choose another name or pass --overwrite", name)
	}
	return nil
}

func sameFile(a, b string) bool {
	infoA, _ := os.Stat(a)
	infoB, _ := os.Stat(b)
	return a == b || os.SameFile(infoA, infoB) // The latter is false for what is not a local file.
}
