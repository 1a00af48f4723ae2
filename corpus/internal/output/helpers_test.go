package output

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/format/rows"
	"textmill/corpus/internal/output/journal"
	"textmill/corpus/internal/output/store"
)

func expect[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// optionsFor moves the test to an empty folder. A shard holds two records.
func optionsFor(t *testing.T, name, formatName string) Options {
	t.Chdir(t.TempDir())
	options := Options{
		Store: store.New(store.Options{}), Name: name, Rejects: DefaultRejects(name),
		Layout: Layout{Format: formatName, Compress: CompressionOf(name)}, Pinned: map[string]string{"dedup": "near"},
	}
	if IsFolder(name) {
		options.Layout = Layout{Folder: true, Format: formatName, ShardSize: 2 * int64(len(kept("a").Line)), Splits: []string{"train", "test"}}
	}
	return options
}

func kept(text string) journal.Entry { return keptIn("train", text) }

func keptIn(split, text string) journal.Entry {
	line := fmt.Appendf(nil, "{\"text\":%q}\n", text)
	return journal.Entry{Kind: journal.Kept, Key: doc.KeyOf(text), Line: line, Split: split, Language: "en", Words: 1}
}

func rejected(kind journal.Kind, source string) journal.Entry {
	reject := &doc.Reject{Source: source, Reason: doc.Timeout, Retryable: kind == journal.Failed}
	return journal.Entry{Kind: kind, Key: doc.KeyOf(source), Reject: reject}
}

// start opens an output, and adds the entries that earlier runs have not finished.
func start(t *testing.T, options Options, entries ...journal.Entry) *Output {
	t.Helper()
	o, err := Open(t.Context(), options, func(*journal.Entry) {})
	must(t, err)
	for _, entry := range entries {
		if o.Progress.Claim(entry.Key) {
			must(t, o.Add([]journal.Entry{entry}, nil))
		}
	}
	return o
}

func run(t *testing.T, options Options, entries ...journal.Entry) Totals {
	t.Helper()
	o := start(t, options, entries...)
	must(t, o.Close(true))
	return o.Totals
}

// expectRefusal also checks that the refused run has left every file as it was.
func expectRefusal(t *testing.T, options Options, want string) {
	t.Helper()
	before := snapshot(t)
	_, err := Open(t.Context(), options, func(*journal.Entry) {})
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got %v, want %q", err, want)
	}
	expect(t, snapshot(t), before)
}

// snapshot returns the content of every file below the test's folder.
func snapshot(t *testing.T) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasSuffix(name, "lock") {
			files[filepath.ToSlash(name)] = read(t, name)
		}
		return err
	}))
	return files
}

func read(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	must(t, err)
	return string(content)
}

func write(t *testing.T, name, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o700))
	must(t, os.WriteFile(name, []byte(content), 0o600))
}

// values returns what the rows of a file hold under a key, joined by spaces.
func values(t *testing.T, name, key string) string {
	t.Helper()
	var found []string
	for line, err := range rows.Read(t.Context(), store.New(store.Options{}), name, nil) {
		must(t, err)
		row, err := rows.Parse(line.JSON)
		must(t, err)
		value, _ := row.String(key)
		found = append(found, value)
	}
	return strings.Join(found, " ")
}

// shardTexts returns the texts of each shard in the folder out.
func shardTexts(t *testing.T) map[string]string {
	t.Helper()
	names, err := filepath.Glob("out/t*")
	must(t, err)
	texts := map[string]string{}
	for _, name := range names {
		texts[filepath.Base(name)] = values(t, name, "text")
	}
	return texts
}
