// Package inspect shows what a corpus holds: samples to read, counts, and a
// report as one HTML page. It reads any JSON lines or Parquet in one pass and in
// bounded memory. Whatever it writes is safe for a terminal or a browser, no
// matter what the records hold.
package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"slices"
	"strings"

	"textmill/corpus/internal/format/rows"
	"textmill/corpus/internal/output/store"
	"textmill/internal/printable"
)

const (
	maxNamedDamage = 20   // lines that Damage describes
	maxWithoutKey  = 1000 // rows after which a file is taken not to have the key at all
)

// reasonKey is the key that every reject has.
const reasonKey = "reason"

// A Corpus says what to read.
type Corpus struct {
	Names        []string  // files, folders of shards, s3:// names, or "-" for Stdin
	Stdin        io.Reader // nil is empty
	TextKey      string    // the key that holds the text; "text" if empty
	Rejects      string    // the file of rejects; if empty, those beside Names
	InstanceRole bool      // ask the machine's role for S3 keys when there are no others
}

// Damage tells of the lines that were skipped because they could not be read.
type Damage struct {
	Lines int      `json:"lines"`
	First []string `json:"first,omitempty"` // up to 20 of them, each as "FILE:LINE: cause"
}

// A reader makes passes over a corpus and its rejects.
type reader struct {
	Corpus
	files  *store.Store
	damage Damage
}

func newReader(c Corpus) *reader {
	c.TextKey = cmp.Or(c.TextKey, "text")
	return &reader{Corpus: c, files: store.New(store.Options{InstanceRole: c.InstanceRole})}
}

func (r *reader) documents(ctx context.Context) iter.Seq2[*Record, error] {
	names, err := rows.Files(ctx, r.files, r.Names)
	if err != nil {
		return func(yield func(*Record, error) bool) { yield(nil, err) }
	}
	return r.records(ctx, names, r.TextKey, newDocument)
}

func (r *reader) rejects(ctx context.Context, names []string) iter.Seq2[*Record, error] {
	return r.records(ctx, names, reasonKey, newReject)
}

// rejectFiles returns the files of rejects that there are.
func (r *reader) rejectFiles(ctx context.Context) ([]string, error) {
	if r.Rejects != "" {
		return rows.Files(ctx, r.files, []string{r.Rejects})
	}
	var found []string
	for _, name := range r.Names {
		if name == rows.Stdin {
			continue
		}
		beside := name + ".rejects"
		if entry, err := r.files.Stat(ctx, name); err == nil && entry.Dir {
			beside = store.Join(name, ".textmill/rejects")
		}
		if _, err := r.files.Stat(ctx, beside); err == nil {
			found = append(found, beside)
		} else if !errors.Is(err, fs.ErrNotExist) && !store.IsRemote(name) { // S3 may deny rather than say
			return nil, err
		}
	}
	return rows.Files(ctx, r.files, found)
}

// records yields the rows of the files that have a string under key, and notes
// the others as damage. A file in which no row has the key is an error.
func (r *reader) records(ctx context.Context, names []string, key string, build func(*Record, string)) iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) {
		for _, name := range names {
			var found bool
			var without int
			var other *rows.Row
			for line, err := range rows.Read(ctx, r.files, name, r.Stdin) {
				if err != nil {
					yield(nil, err)
					return
				}
				rec, value, ok := r.parse(name, line, key)
				if ok {
					found = true
					if build(rec, value); !yield(rec, nil) {
						return
					}
				} else if rec != nil && !found {
					found = rec.row.Has(key)
					if other, without = rec.row, without+1; without == maxWithoutKey && !found {
						break
					}
				}
			}
			if !found && other != nil {
				yield(nil, missingKey(name, key, other))
				return
			}
		}
	}
}

func missingKey(file, key string, row *rows.Row) error {
	advice := "name the key that holds the text with --text-key"
	if key == reasonKey {
		advice = "it is not a file of rejects"
	} else if row.Has(reasonKey) && row.Has("retryable") {
		advice = "these are rejects: name their corpus, and see them with sample --rejected"
	}
	return fmt.Errorf("%s has no key %q (it has: %s); %s", label(file), key, showLine(strings.Join(row.Keys(), ", "), 300), advice)
}

// parse returns a nil record for a line that is no row, and false for a row without the key's value.
func (r *reader) parse(file string, line rows.Line, key string) (rec *Record, value string, ok bool) {
	if line.Damage != "" {
		r.skip(file, line, line.Damage)
		return nil, "", false
	}
	row, err := rows.Parse(line.JSON)
	if err != nil {
		r.skip(file, line, err.Error())
		return nil, "", false
	}
	if value, ok = row.String(key); !ok {
		r.skip(file, line, fmt.Sprintf("no string under the key %q", key))
	}
	return &Record{File: file, Line: line.Number, JSON: line.JSON, row: row, textKey: r.TextKey}, value, ok
}

func (r *reader) skip(file string, line rows.Line, cause string) {
	if r.damage.Lines++; r.damage.Lines <= maxNamedDamage {
		r.damage.First = append(r.damage.First, fmt.Sprintf("%s:%d: %s", label(file), line.Number, cause))
	}
}

func label(file string) string {
	if file == rows.Stdin {
		return "stdin"
	}
	return printable.Line(file)
}

func labels(files []string) string {
	shown := slices.Clone(files[:min(len(files), 3)])
	for i, file := range shown {
		shown[i] = label(file)
	}
	if more := len(files) - len(shown); more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), more)
	}
	return strings.Join(shown, ", ")
}
