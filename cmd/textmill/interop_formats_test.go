//go:build interop

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"
)

type jsonRow = map[string]any

// A toolbench is a folder in which textmill and the NLP tools work on the same files.
type toolbench struct {
	*testing.T
	dir, binary string
}

func TestInteropFormats(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "textmill.exe")
	if out, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for name, test := range map[string]func(toolbench){
		"datasets loads shards":           toolbench.datasetsLoadsShards,
		"datasets loads one file":         toolbench.datasetsLoadsOneFile,
		"datasets loads foreign shards":   toolbench.datasetsLoadsForeignShards,
		"datasets loads text shards":      toolbench.datasetsLoadsTextShards,
		"datasets sees a folder change":   toolbench.datasetsSeesAFolderChange,
		"pyarrow reads our Parquet":       toolbench.pyarrowReadsOurParquet,
		"refine reads pyarrow's Parquet":  toolbench.refineReadsTheirParquet,
		"spaCy reads JSONL and sentences": toolbench.spacyReadsOurText,
		"Chromium shows markup as text":   toolbench.chromiumShowsMarkupAsText,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(toolbench{t, t.TempDir(), binary})
		})
	}
}

func (b toolbench) datasetsLoadsShards() {
	want := b.rows(b.textmill("build", "--links", "--images", "--annotate", b.pages()))
	b.same([]any{want[0]["date"], want[0]["links"], want[59]["date"]}, []any{"2021-03-01", []any{}, ""})
	for _, format := range []string{"jsonl", "parquet"} {
		b.textmill("build", "--links", "--images", "--annotate", "--format", format,
			"--shard-size", "8KiB", "--split", "test=0.2", "-o", format+"/", "pages")
		got := b.python("folder", "./"+format)
		splits := map[any]int{}
		for _, row := range got {
			splits[row["split"]]++
			delete(row, "split")
		}
		slices.SortFunc(got, func(x, y jsonRow) int { return strings.Compare(x["source"].(string), y["source"].(string)) })
		b.same(got, want)
		b.same(splits["test"] > 0 && splits["train"] > splits["test"], true)
		b.same(len(b.python("streamed_folder", "./"+format)), splits["train"])
	}
}

func (b toolbench) datasetsLoadsOneFile() {
	want := b.rows(b.textmill("build", b.pages()))
	b.textmill("build", "-o", "corpus.jsonl.gz", "pages")
	b.textmill("build", "-o", "corpus.parquet", "pages")
	b.same(b.python("typed_jsonl_file", "corpus.jsonl.gz"), want)
	b.same(b.python("parquet_file", "corpus.parquet"), want)

	// The trap that the types and the card avoid. If this ever loads, the docs can drop their advice.
	if _, err := b.try("python", b.script(), "jsonl_file", "corpus.jsonl.gz"); err == nil || !strings.Contains(err.Error(), "timestamp") {
		b.Errorf("without types, datasets should fail on the first empty date, but gave: %v", err)
	}
}

func (b toolbench) datasetsLoadsForeignShards() {
	const early = `{"text":"early","no":null,"a: b\n#":[],"meta":{"day":"2020-01-02","tags":[]},"mixed":1,"n":1.5}` + "\n"
	const late = `{"text":"late","no":"x","a: b\n#":[[2]],"meta":{"day":"","tags":["t"]},"mixed":{"k":"v"},"n":2.5}` + "\n"
	given := strings.Repeat(early, 200) + late
	b.write("foreign.jsonl", given)
	for _, format := range []string{"jsonl", "parquet"} {
		b.textmill("refine", "--format", format, "--shard-size", "8KiB", "-o", format+"/", "foreign.jsonl")
		got := b.python("folder", "./"+format)
		for key := range b.rows(late)[0] {
			b.same(column(got, key), column(b.rows(given), key))
		}
	}
}

func (b toolbench) datasetsLoadsTextShards() {
	b.write("c.jsonl", `{"text":"Mr. Holm came. He left.\n\nWhy?"}`+"\n"+`{"text":"Nobody knows."}`)
	for format, want := range map[string][]any{
		"lines":     {"Mr. Holm came. He left. Why?", "Nobody knows."},
		"sentences": {"Mr. Holm came.\nHe left.\nWhy?", "Nobody knows."},
		"text":      {"Mr. Holm came. He left.", "Why?", "Nobody knows."},
	} {
		b.textmill("refine", "--format", format, "-o", format+"/", "c.jsonl")
		b.same(column(b.python("folder", "./"+format), "text"), want)
	}
}

func (b toolbench) datasetsSeesAFolderChange() {
	for _, text := range []string{"Cached.", "Written later."} {
		b.write("c.jsonl", fmt.Sprintf(`{"text":%q}`, text))
		b.textmill("refine", "--overwrite", "-o", "shards/", "c.jsonl")
		b.same(column(b.python("folder", "shards"), "text"), []any{text})
	}
}

func (b toolbench) pyarrowReadsOurParquet() {
	b.textmill("build", "--links", "--images", "-o", "corpus.parquet", b.pages())
	b.same(b.python("arrow_rows", "corpus.parquet"), b.rows(b.textmill("build", "--links", "--images", "pages")))
	var columns []string
	for _, c := range b.python("arrow_columns", "corpus.parquet") {
		columns = append(columns, fmt.Sprint(c["name"], " ", c["type"]))
		b.same(c["compression"], "ZSTD")
	}
	b.same(strings.Join(columns, "; "), "id string; text string; source string; url string; title string; author string; date string; "+
		"language string; fetched string; extractor string; words int64; links list<element: string>; "+
		"images list<element: struct<url: string, alt: string>>")
}

func (b toolbench) refineReadsTheirParquet() {
	const rows = `{"content":"First row.","rank":9223372036854775807,"unsigned":18446744073709551615,"score":0.25,"half":-1.5,"price":-12.50,
		"seen":"2024-02-29T12:30:01.5Z","day":"2024-02-29","kind":"a","meta":{"tags":["x",null],"ok":true},
		"grid":[[1],[],null],"counts":{"k":1},"nothing":null}
		{"content":"Zweite Zeile, 水.","rank":null,"unsigned":0,"score":2.0,"half":0.0,"price":null,
		"seen":null,"day":null,"kind":"a","meta":null,"grid":[],"counts":{},"nothing":null}`
	files := column(b.python("arrow_write", "theirs"), "file")
	b.same(len(files), 4)
	for _, file := range files {
		got, want := b.rows(b.textmill("refine", "--text-key", "content", file.(string))), b.rows(rows)
		if file == "theirs-spark.parquet" { // INT96 has no time zone
			want[0]["seen"] = "2024-02-29T12:30:01.5"
		}
		for key := range want[0] {
			b.same(column(got, key), column(want, key))
		}
	}
}

func (b toolbench) spacyReadsOurText() {
	b.textmill("build", "-o", "corpus.jsonl", b.pages())
	b.same(column(b.python("spacy_documents", "corpus.jsonl"), "text"), column(b.rows(b.textmill("build", "pages")), "text"))
	b.write("c.jsonl", `{"text":"Prof. Ames owes $2.75. She pays today."}`+"\n"+`{"text":"Will she?"}`)
	b.textmill("refine", "--format", "sentences", "-o", "sentences.txt", "c.jsonl")
	b.same(column(b.python("spacy_documents", "sentences.txt"), "text"), []any{"Prof. Ames owes $2.75.", "She pays today.", "Will she?"})
}

func (b toolbench) chromiumShowsMarkupAsText() {
	const planted = `</p></style>"'><b id=planted><script>document.title='ran'</script>`
	row := jsonRow{"url": "javascript:document.title='ran'"}
	for _, key := range []string{"text", "title", "author", "language", "extractor", "source", "reason", "detail"} {
		row[key] = planted
	}
	line, _ := json.Marshal(row)
	b.write("c.jsonl", string(line))
	b.write("c.jsonl.rejects", string(line))
	b.textmill("report", "-o", "report.html", "c.jsonl")

	args := strings.Fields("--headless --disable-gpu --disable-quic --no-first-run " +
		"--disable-background-networking --disable-component-update --disable-sync")
	if os.Geteuid() == 0 { // its sandbox does not start as root
		args = append(args, "--no-sandbox")
	}
	args = append(args, "--user-data-dir=profile", "--dump-dom", filepath.Join(b.dir, "report.html"))
	dom, err := html.Parse(strings.NewReader(b.run("chromium", args...)))
	b.same(err, nil)
	var text strings.Builder
	for node := range dom.Descendants() {
		if node.Type == html.TextNode {
			text.WriteString(node.Data)
		} else if node.Data == "script" || slices.ContainsFunc(node.Attr, func(a html.Attribute) bool {
			return a.Val == "planted" || strings.HasPrefix(a.Val, "javascript:")
		}) {
			b.Errorf("the page has <%s %v>", node.Data, node.Attr)
		}
	}
	b.same(strings.Contains(text.String(), "c.jsonl · corpus report"), true)
	b.same(strings.Count(text.String(), planted) >= 5, true)
}

// pages writes a folder whose first pages all have a date and neither links
// nor images, and whose last are the other way round.
func (b toolbench) pages() string {
	for n := range 60 {
		var head, extra string
		if n < 45 {
			head = fmt.Sprintf(`<meta property="article:published_time" content="2021-03-%02d">`, n%28+1)
		} else {
			extra = `<img src="https://mill.example/wheel.png" alt="The wheel" width="600">See <a href="https://mill.example/">the mill</a> too.`
		}
		prose := strings.Repeat(fmt.Sprintf("On day %d the miller opened the sluice, and the café by the weir (水車) heard the wheel turn. ", n), 4)
		b.write(fmt.Sprintf("pages/%02d.html", n), fmt.Sprintf("<title>Day %d</title>%s<article><p>%s%s</p></article>", n, head, prose, extra))
	}
	return "pages"
}

func (b toolbench) write(name, content string) {
	name = filepath.Join(b.dir, name)
	b.same(os.MkdirAll(filepath.Dir(name), 0o700), nil)
	b.same(os.WriteFile(name, []byte(content), 0o600), nil)
}

func (b toolbench) try(program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(b.Context(), 5*time.Minute)
	defer cancel()
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, program, args...)
	command.Dir = b.dir
	command.Stderr = &stderr
	command.WaitDelay = 10 * time.Second
	command.Env = append(os.Environ(), "HF_HOME="+filepath.Join(b.dir, "cache"), "HF_HUB_OFFLINE=1", "HF_DATASETS_OFFLINE=1")
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s %q: %w\n%s", program, args, err, stderr.String())
	}
	return string(out), nil
}

func (b toolbench) run(program string, args ...string) string {
	b.Helper()
	out, err := b.try(program, args...)
	if err != nil {
		b.Fatal(err)
	}
	return out
}

func (b toolbench) textmill(args ...string) string {
	b.Helper()
	return b.run(b.binary, args...)
}

func (b toolbench) script() string {
	script, err := filepath.Abs("testdata/interop/tools.py")
	b.same(err, nil)
	return script
}

func (b toolbench) python(action, path string) []jsonRow {
	b.Helper()
	return b.rows(b.run("python", b.script(), action, path))
}

// rows decodes JSON objects, with their numbers as written.
func (b toolbench) rows(text string) (rows []jsonRow) {
	b.Helper()
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	for decoder.More() {
		var row jsonRow
		b.same(decoder.Decode(&row), nil)
		rows = append(rows, row)
	}
	return rows
}

func column(rows []jsonRow, key string) (values []any) {
	for _, row := range rows {
		values = append(values, row[key])
	}
	return values
}

func (b toolbench) same(got, want any) {
	b.Helper()
	if !reflect.DeepEqual(got, want) {
		b.Fatalf("got  %.1500s\nwant %.1500s", fmt.Sprint(got), fmt.Sprint(want))
	}
}
