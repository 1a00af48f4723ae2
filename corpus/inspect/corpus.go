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
	"strings"

	"textmill/corpus/internal/format/rows"
	"textmill/corpus/internal/output/store"
	"textmill/internal/printable"
)

const (
	maxNamedDamage = 20       // lines that Damage describes
	maxWithoutKey  = 1000     // rows after which a file is taken not to have the key at all
	reasonKey      = "reason" // every reject has it
)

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

func (r *reader) eachDocument(ctx context.Context, visit func(*Record)) error {
	files, err := rows.Files(ctx, r.files, r.Names)
	if err != nil {
		return err
	}
	return r.eachRecord(ctx, files, r.TextKey, func(document *Record, text string) {
		document.Text = text
		visit(document)
	})
}

func (r *reader) eachReject(ctx context.Context, files []string, visit func(*Record)) error {
	return r.eachRecord(ctx, files, reasonKey, func(reject *Record, reason string) {
		reject.Text = reject.get("detail")
		reject.reason = cmp.Or(reason, "unknown")
		visit(reject)
	})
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
		} else if !errors.Is(err, fs.ErrNotExist) && !store.IsRemote(name) { // S3 may deny access to what is missing.
			return nil, err
		}
	}
	return rows.Files(ctx, r.files, found)
}

// eachRecord visits the rows that have a string under key, and notes the others as damage.
// A file in which no row has the key is an error.
func (r *reader) eachRecord(ctx context.Context, files []string, key string, visit func(record *Record, value string)) error {
	for _, file := range files {
		if err := r.readFile(ctx, file, key, visit); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) readFile(ctx context.Context, file, key string, visit func(*Record, string)) error {
	var keyFound bool
	var rowsRead int
	var last *rows.Row
	for line, err := range rows.Read(ctx, r.files, file, r.Stdin) {
		if err != nil {
			return err
		}
		row, err := rows.Parse(line.JSON)
		if err != nil {
			r.skip(file, line, cmp.Or(line.Damage, err.Error()))
			continue
		}
		if value, ok := row.String(key); ok {
			visit(&Record{File: file, Line: line.Number, JSON: line.JSON, row: row, textKey: r.TextKey}, value)
		} else {
			r.skip(file, line, fmt.Sprintf("no string under the key %q", key))
		}
		keyFound = keyFound || row.Has(key)
		last = row
		rowsRead++
		if !keyFound && rowsRead == maxWithoutKey {
			break
		}
	}
	if !keyFound && last != nil {
		return missingKey(file, key, last)
	}
	return nil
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

func (r *reader) skip(file string, line rows.Line, cause string) {
	r.damage.Lines++
	if r.damage.Lines <= maxNamedDamage {
		r.damage.First = append(r.damage.First, fmt.Sprintf("%s:%d: %s", label(file), line.Number, cause))
	}
}

// label returns a file's name, safe to print.
func label(file string) string {
	if file == rows.Stdin {
		return "stdin"
	}
	return printable.Line(file)
}

// labels names the first few files, and counts the rest.
func labels(files []string) string {
	const named = 3
	var shown []string
	for _, file := range files[:min(len(files), named)] {
		shown = append(shown, label(file))
	}
	if len(files) > named {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(files)-named)
	}
	return strings.Join(shown, ", ")
}
