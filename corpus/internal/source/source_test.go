package source

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"textmill/corpus/internal/output/store"
	"textmill/internal/filetype"
)

const (
	aPage     = "<!DOCTYPE html><title>Tides</title><p>High water at six."
	anArchive = "WARC/1.0\r\nWARC-Type: warcinfo\r\n"
)

func write(t testing.TB, files map[string]string) {
	t.Helper()
	for name, content := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(content), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
}

func collect(t testing.TB, options Options, args ...string) (*Inputs, []Input) {
	t.Helper()
	options.Store = store.New(store.Options{})
	inputs, err := Open(t.Context(), args, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(inputs.Close)
	var all []Input
	for input, err := range inputs.All(t.Context()) {
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, input)
	}
	return inputs, all
}

func TestKindsAreToldByContent(t *testing.T) {
	t.Chdir(t.TempDir())
	encoder, _ := zstd.NewWriter(nil)
	for content, want := range map[string]Kind{
		aPage: Page,
		"\ufeff<?xml version=\"1.0\"?>\n<!-- " + strings.Repeat("licence ", 700) + " --><HTML>": Page,
		"\xff\xfe<\x00p\x00>\x00a\x00":                 Page,
		"Warning: no database\n<html><p>a":             Page,
		"<div>https://a.org/</div>":                    Page,
		anArchive:                                      Archive,
		"\n<?xml version=\"1.0\"?><rss>":               Index,
		"<sm:urlset xmlns:sm=\"x\">":                   Index,
		`{"version":"https://jsonfeed.org/version/1"}`: Index,
	} {
		for _, saved := range []string{content, gzipped(content), string(encoder.EncodeAll([]byte(content), nil))} {
			write(t, map[string]string{"file": saved})
			_, got := collect(t, Options{Stdin: strings.NewReader(saved)}, "file", "-", "-")
			if len(got) != 2 || got[0].Kind != want || got[0].Path != "file" || got[1].Kind != want {
				t.Fatalf("%.40q gave %+v", saved, got)
			}
			if piped, _ := io.ReadAll(got[1].Body); string(piped) != saved {
				t.Errorf("%.40q came through the pipe as %.40q", saved, piped)
			}
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	t.Chdir(t.TempDir())
	var sheet bytes.Buffer
	w := zip.NewWriter(&sheet)
	_, _ = w.Create("xl/workbook.xml")
	_ = w.Close()
	for _, c := range []struct{ name, content, hint string }{
		{"sheet.csv", sheet.String(), "as CSV"},
		{"a.numbers", "PK\x03\x04", "as CSV"},
		{"a.zip", "PK\x03\x04", "unpack it"},
		{"a.png", "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "binary"},
		{"a.xml", `<?xml version="1.0"?><project>`, "is XML"},
		{"a.txt", `{\rtf1\ansi`, "plain text"},
		{"a.docx", "PK\x03\x04", "plain text"},
		{"a.parquet", "PAR1\x15\x04\x15\x00", "refine"},
		{"a.bz2", "BZh11AY&SY", "bzip2"},
		{"a.arc", "filedesc://a.arc", "ARC"},
		{"a.html", "From: <Saved by Blink>", "MHTML"},
		{"gone.txt", "", "gone.txt: no such file"},
		{"ftp://a.org/", "", "not an http"},
		{"http://a b/", "", "not a valid URL"},
	} {
		if c.content != "" {
			write(t, map[string]string{c.name: c.content})
		}
		_, err := Open(t.Context(), []string{"https://a.org/", c.name}, Options{Store: store.New(store.Options{})})
		if err == nil || !strings.Contains(err.Error(), c.hint) || errors.Is(err, fs.ErrNotExist) != (c.name == "gone.txt") {
			t.Errorf("%s: %v", c.name, err)
		}
	}
}

func TestATypeThatIsTakenIsAPage(t *testing.T) {
	t.Chdir(t.TempDir())
	const pdf = "%PDF-1.7\n"
	write(t, map[string]string{"d/a": gzipped(pdf), "d/b.docx": "PK\x03\x04", "d/c.zip": "PK\x03\x04", "d/list": "a.org"})
	takes := func(media string) bool { return media != filetype.ZIP }
	inputs, all := collect(t, Options{Takes: takes, Stdin: strings.NewReader(pdf)}, "d", "d/a", "-", "d/list")
	var kinds []Kind
	for _, input := range all {
		kinds = append(kinds, input.Kind)
	}
	if !slices.Equal(kinds, []Kind{Page, Page, Page, Page, URL}) || inputs.Skipped() != 2 {
		t.Errorf("took %+v and skipped %d", all, inputs.Skipped())
	}
}

func TestADamagedArchiveIsKnownByItsName(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, map[string]string{"a.warc.gz": "\x00\x01\x02 and the rest"})
	if _, got := collect(t, Options{}, "a.warc.gz"); got[0].Kind != Archive {
		t.Errorf("got %+v", got)
	}
}

func TestAFileComesBeforeAHostOfItsName(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, map[string]string{"a.org": aPage})
	if _, got := collect(t, Options{}, "a.org", "b.org"); got[0].Kind != Page || got[1].Ref.URL != "https://b.org/" || !got[1].Ref.Guess {
		t.Errorf("got %+v", got)
	}
}

func TestFolders(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, map[string]string{
		"site/a.html": aPage, "site/b/index": gzipped(aPage), "site/c.htm": "",
		"site/d.gz": gzipped(anArchive), "site/own.warc": anArchive,
		"site/urls.txt": "https://a.org/", "site/app.js": `x = "<html>"`, "site/README.md": "<p>a</p>",
		"site/._a.html": "\x00\x05\x16\x07", "site/logo": "<svg>",
	})
	want := []string{"a.html", "index", "c.htm", "d.gz"}
	if os.Symlink("nowhere", "site/e.html") == nil {
		want = append(want, "e.html")
	}
	inputs, all := collect(t, Options{Skip: func(name string) bool { return filepath.Base(name) == "own.warc" }}, "site")
	var got []string
	for _, input := range all {
		got = append(got, filepath.Base(input.Source))
		if (input.Kind == Bad) != strings.HasSuffix(input.Source, "e.html") {
			t.Errorf("got %+v", input)
		}
	}
	if !slices.Equal(got, want) || inputs.Skipped() != 5 {
		t.Errorf("took %q and skipped %d", got, inputs.Skipped())
	}
}

func TestKeys(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	write(t, map[string]string{"d/a.html": aPage, "b.html": aPage, "list": "oops"})
	absolute := filepath.Join(dir, "d", "a.html")
	_, before := collect(t, Options{Stdin: strings.NewReader(aPage)}, "d/a.html", "list", "-", "b.html", absolute, "./d/../d/a.html", "d")
	for i, input := range before[1:] {
		if (input.Key == before[0].Key) != (i >= 4) { // An absolute path has a key of its own, which is the same from any folder.
			t.Errorf("%s has the wrong key", input.Source)
		}
	}
	write(t, map[string]string{"d/a.html": aPage + "!", "list": "\n\noops"})
	_, after := collect(t, Options{Stdin: strings.NewReader(aPage + "!")}, "d/a.html", "list", "-")
	if after[0].Key == before[0].Key || after[1].Key != before[1].Key || after[2].Key == before[2].Key {
		t.Error("a changed page must get a new key, and a moved line keep its own")
	}
}

func TestCount(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, map[string]string{"d/a.html": aPage, "d/b.txt": "", "list": "a.org\n# b\noops", "a.warc": anArchive})
	for args, want := range map[string]int{"d list c.org": 4, "list -": 0, "list a.warc": 0} {
		inputs, _ := collect(t, Options{Stdin: strings.NewReader("a.org")}, strings.Fields(args)...)
		if n, known := inputs.Count(t.Context()); n != want || known != (want > 0) {
			t.Errorf("%s: %d, %t", args, n, known)
		}
	}
}

func TestAPipeIsNotWaitedFor(t *testing.T) {
	for _, first := range []string{"https://a.org/\n", `{"url":"https://a.org/"}` + "\n"} {
		pipe, writer := io.Pipe()
		go func() { _, _ = io.WriteString(writer, first) }()
		inputs, err := Open(t.Context(), []string{"-"}, Options{Stdin: pipe})
		if err != nil {
			t.Fatal(err)
		}
		for input := range inputs.All(t.Context()) {
			_ = writer.Close()
			if input.Ref.URL != "https://a.org/" {
				t.Errorf("got %+v", input)
			}
		}
	}
	pipe, writer := io.Pipe()
	defer writer.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Open(ctx, []string{"-"}, Options{Stdin: pipe}); !errors.Is(err, context.Canceled) {
		t.Errorf("a silent pipe gave %v", err)
	}
}

func BenchmarkFolder(b *testing.B) {
	var text strings.Builder
	for n := range 5000 {
		fmt.Fprintf(&text, "<p>%d</p>", n*n)
	}
	for name, content := range map[string]string{"plain": aPage + text.String(), "gzip": gzipped(aPage + text.String())} {
		dir := b.TempDir()
		for n := range 1000 {
			write(b, map[string]string{filepath.Join(dir, fmt.Sprint(n)): content})
		}
		b.Run(name+"-1000", func(b *testing.B) {
			for b.Loop() {
				collect(b, Options{}, dir)
			}
		})
	}
}
