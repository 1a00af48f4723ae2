package rows

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"textmill/corpus/internal/output/store"
)

func transcript(ctx context.Context, name string, stdin io.Reader) (got []string) {
	for line, err := range Read(ctx, store.New(store.Options{}), name, stdin) {
		if err != nil {
			return append(got, "error: "+errors.Unwrap(err).Error())
		}
		got = append(got, fmt.Sprintf("%d %s%s", line.Number, line.JSON, line.Damage))
	}
	return got
}

// read returns what content gives as a file, which a slow pipe must give too.
func read(t *testing.T, content string) []string {
	t.Helper()
	name := filepath.Join(t.TempDir(), "corpus")
	expect(t, os.WriteFile(name, []byte(content), 0o600), nil)
	got := transcript(t.Context(), name, nil)
	expect(t, transcript(t.Context(), Stdin, iotest.OneByteReader(strings.NewReader(content))), got)
	return got
}

func gzipped(content string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(content))
	_ = w.Close()
	return out.String()
}

func TestFilesAreReadHoweverTheyWereSaved(t *testing.T) {
	const a, b = `{"text":"é \"[{"}`, `{"text":"b\\"}`
	const lines = a + "\n" + b + "\n"
	utf16 := func(order unicode.Endianness, bom unicode.BOMPolicy) string {
		return must(unicode.UTF16(order, bom).NewEncoder().String(lines))
	}
	for name, content := range map[string]string{
		"plain":           lines,
		"no last newline": a + "\n" + b,
		"CRLF":            a + "\r\n" + b + "\r\n\r\n",
		"CR":              a + "\r" + b + "\r",
		"Ctrl-Z":          lines + "\x1a",
		"padded":          " " + a + "\t\n" + b + " \n \n",
		"BOMs":            utf8BOM + a + "\n" + utf8BOM + b,
		"UTF-16LE":        utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":        utf16(unicode.BigEndian, unicode.UseBOM),
		"gzip members":    gzipped(a+"\n") + gzipped(b),
		"zstd":            string(must(zstd.NewWriter(nil)).EncodeAll([]byte(lines), nil)),
		"list":            "[" + a + ",\n" + b + "]",
		"Parquet":         parquetOf(t, schemaOf(a), a, b),
		"gzipped Parquet": gzipped(parquetOf(t, schemaOf(a), a, b)),
	} {
		t.Run(name, func(t *testing.T) { expect(t, read(t, content), []string{"1 " + a, "2 " + b}) })
	}
}

func TestRecordsKeepTheirLineNumbers(t *testing.T) {
	expect(t, read(t, ""), nil)
	expect(t, read(t, " [ ]\n"), nil)
	expect(t, read(t, "\n\r\n{}\r\n\n{torn\n"), []string{"3 {}", "5 {torn"})
	expect(t, read(t, "torn\"}\n{\"a\":1}"), []string{`1 torn"}`, `2 {"a":1}`})
	expect(t, read(t, "[\n {\n  \"a\": [1, 2]\n },\n 7,\n {}\n]\n"), []string{`2 {"a":[1,2]}`, "5 7", "6 {}"})
	expect(t, read(t, "{\n  \"a\": 1\n}\n{\n  \"a\": 2\n}\n"), []string{`1 {"a":1}`, `4 {"a":2}`})
}

func TestDamageStaysInItsRecord(t *testing.T) {
	expect(t, read(t, "[{\"a\": \"open\n},\n{\"a\": NaN}]"), []string{"1 {\"a\":\"open\n}", `3 {"a":NaN}`})
	expect(t, read(t, utf8BOM+"{\"a\":\"caf\xe9\"}\n{}"), []string{"1 {\"a\":\"caf\xe9\"}", "2 {}"})
}

// Journals store a hash of these bytes.
func TestTheJSONOfARowKeepsItsSpelling(t *testing.T) {
	const row = `{"text": "\b\f\\b\/\u00e9\u2028\u0085", "any": ["\b", 1]}`
	expect(t, read(t, "["+row+"]"), []string{`1 {"text":"\b\f\\b\/\u00e9\u2028\u0085","any":["\b",1]}`})
	expect(t, read(t, parquetOf(t, schemaOf(row), row)), []string{`1 {"text":"\u0008\u000c\\b/é\u2028\u0085","any":["\b",1]}`})
}

func TestACutFileGivesWhatItHolds(t *testing.T) {
	expect(t, read(t, "[{\"a\":1},\n{\"a\":"), []string{`1 {"a":1}`, "2 " + cutOff})
	second := gzipped(`{"a":2}`)
	expect(t, read(t, gzipped("{\"a\":1}\n")+second[:14]), []string{`1 {"a":1}`, "2 " + cutOff})
}

func TestALineOverTheLimitIsSkipped(t *testing.T) {
	parts := []io.Reader{strings.NewReader(`{"a":"`)}
	filler := strings.Repeat("a", 1<<20)
	for range MaxLine >> 20 {
		parts = append(parts, strings.NewReader(filler))
	}
	stdin := io.MultiReader(append(parts, strings.NewReader("\"}\n{}"))...)
	expect(t, transcript(t.Context(), Stdin, stdin), []string{"1 the record is longer than 128 MiB", "2 {}"})
}

func TestOtherFilesAreNamed(t *testing.T) {
	saved := func(as encoding.Encoding) string { return must(as.NewEncoder().String(`{"text": "a"}` + "\n")) }
	for content, want := range map[string]string{
		saved(utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)):          "UTF-32 (save it as UTF-8)",
		saved(utf32.UTF32(utf32.BigEndian, utf32.UseBOM)):             "UTF-32 (save it as UTF-8)",
		saved(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)): "UTF-16 without a byte order mark",
		saved(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)):    "UTF-16 without a byte order mark",

		"WARC/1.1\r\n": "web archive",
		"BZh91AY&SY":   "bzip2; unpack it first",
		"\xFD7zXZ\x00": "xz; unpack it first",
		"ARROW1\x00\x00\xFF\xFF\xFF\xFF\x10\x00\x00\x00": "convert it to JSON lines or Parquet",
		"id,text\n1,a\n":   "CSV or plain text",
		"<!doctype html>":  "textmill build",
		"https://a.test\n": "list of URLs",
		`["a", "b"]`:       "other than objects",
		"PK\x03\x04":       "zip; convert it",
		"\x00\x01\x02\x03": "binary",
	} {
		if got := read(t, content); len(got) != 1 || !strings.HasPrefix(got[0], "error: not a corpus") || !strings.Contains(got[0], want) {
			t.Errorf("%q gave %q, want %q", content, got, want)
		}
	}
}

func TestReadingStopsWhenCanceled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	expect(t, transcript(ctx, Stdin, strings.NewReader("{}\n{}")), []string{"error: context canceled"})
}

func TestFoldersGiveTheirShards(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{
		".out/train-00000.jsonl", ".out/README.md", ".out/.textmill/part.jsonl", ".out/data/a.PARQUET", ".out/b.json.gz", ".out/meta.json",
		".out/rejects.jsonl", ".out/c.jsonl.rejects", ".out/._c.jsonl", "loose/a.json", "loose/dataset_info.json", "text/train-00000.txt",
	} {
		expect(t, os.MkdirAll(filepath.Dir(name), 0o700), nil)
		expect(t, os.WriteFile(name, nil, 0o600), nil)
	}
	files := func(names ...string) string {
		found, err := Files(t.Context(), store.New(store.Options{}), names)
		if err != nil {
			return err.Error()
		}
		return filepath.ToSlash(strings.Join(found, " "))
	}
	expect(t, files(".out/", "./.out/b.json.gz", "-", "-"), ".out/b.json.gz .out/data/a.PARQUET .out/train-00000.jsonl -")
	expect(t, files("loose", ".out/README.md"), "loose/a.json .out/README.md")
	expect(t, files("absent.jsonl"), "absent.jsonl: file does not exist")
	expect(t, strings.HasPrefix(files("text"), "text holds no corpus"), true)
	expect(t, strings.HasSuffix(files("https://a.test/c.jsonl"), "download it first"), true)
}

func FuzzRecords(f *testing.F) {
	f.Add("[{\"a\":\"]\"},\n{}]")
	f.Add("{\"a\":1}\r\n\r{}")
	f.Add("\xFF\xFE{\x00}\x00")
	f.Fuzz(func(t *testing.T, content string) {
		last := 1
		for line, err := range Read(t.Context(), nil, Stdin, strings.NewReader(content)) {
			if err == nil && (line.Number < last || (len(line.JSON) == 0) == (line.Damage == "")) {
				t.Fatalf("after line %d came %+v", last, line)
			}
			last = line.Number
		}
	})
}
