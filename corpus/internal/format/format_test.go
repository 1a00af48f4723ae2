package format

import (
	"strings"
	"testing"

	"textmill/clean"
	"textmill/corpus/internal/doc"
)

func expectRows(t *testing.T, name string, d *doc.Doc, want string) {
	t.Helper()
	f, _ := Named(name)
	if got := string(f.Append([]byte("before\n"), d)); got != "before\n"+want {
		t.Errorf("%s:\n got %q\nwant %q", name, got, "before\n"+want)
	}
}

func TestPlainFormats(t *testing.T) {
	d := &doc.Doc{Record: doc.Record{Text: "\nMr. Holm owes €2.75. He pays\u2028on Friday.\r\n\n  Will he?\n"}}
	expectRows(t, "lines", d, "Mr. Holm owes €2.75. He pays on Friday. Will he?\n")
	expectRows(t, "sentences", d, "Mr. Holm owes €2.75.\nHe pays\non Friday.\nWill he?\n\n")
	expectRows(t, "text", d, "Mr. Holm owes €2.75. He pays\u2028on Friday.\r\n\n  Will he?\n\n")
}

func TestTheKeysThatStepsAddComeLast(t *testing.T) {
	d := &doc.Doc{Record: doc.Record{ID: "1", Words: 2, Failed: []string{}}}
	d.Add("score", 0.5)
	d.Add("tags", []string{"<a>"})
	expectRows(t, "jsonl", d, `{"id":"1","text":"","source":"","url":"","title":"","author":"","date":"","language":"",`+
		`"fetched":"","extractor":"","words":2,"failed":[],"score":0.5,"tags":["<a>"]}`+"\n")
}

func TestOfFile(t *testing.T) {
	for name, want := range map[string]string{"": "jsonl", "a.txt": "jsonl", "a.PARQUET": "parquet", "a.parquet/": "jsonl"} {
		if got := OfFile(name).Name; got != want {
			t.Errorf("%q is %s, want %s", name, got, want)
		}
	}
}

func TestAPageCannotSteerTheTerminalThroughExplain(t *testing.T) {
	const hostile = "a\x1b[2J\u202e\nb"
	d := &doc.Doc{
		Record:  doc.Record{Title: hostile},
		Blocks:  []doc.Block{{Text: hostile, Origin: &doc.Origin{Element: hostile}}},
		Changes: []clean.Change{{Rule: "controls", Before: hostile}},
	}
	var out strings.Builder
	if err := Explain(&out, d, doc.Rejectf(doc.NoText, "%s", hostile)); err != nil {
		t.Fatal(err)
	}
	if got := out.String(); strings.ContainsAny(got, "\x1b\u202e") || strings.Count(got, `a\x1b[2J\u202e`) != 5 {
		t.Errorf("got %q", got)
	}
}
