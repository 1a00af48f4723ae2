package output

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/format/rows"
	"textmill/corpus/internal/output/journal"
)

func expectCard(t *testing.T, holds, lacks []string) {
	t.Helper()
	text := read(t, "out/README.md")
	for _, want := range holds {
		if !strings.Contains(text, want) {
			t.Errorf("the card lacks %q:\n%s", want, text)
		}
	}
	for _, unwanted := range lacks {
		if strings.Contains(text, unwanted) {
			t.Errorf("the card holds %q:\n%s", unwanted, text)
		}
	}
}

func TestTheCardDescribesTheCorpus(t *testing.T) {
	options := optionsFor(t, "out/", "jsonl")
	options.Layout.Splits = append(options.Layout.Splits, "unused")
	options.Columns = []doc.Column{{Name: "date", Meaning: "Of publication | <b>"}}
	full := kept("a")
	full.Line = []byte(`{"text":"a","date":"2020-01-02","images":[{"url":"u"}],"links":["l"]}` + "\n")
	full.Language = "no"
	full.Words = 1000
	run(t, options, full, kept("b"), keptIn("test", "c"), rejected(journal.Rejected, "d"))
	expectCard(t, []string{
		"language:\n- \"en\"\n- \"no\"\nconfigs:",
		"data_files:\n  - split: \"train\"\n    path:\n    - \"train-00000.jsonl\"\n    - \"train-00001.jsonl\"\n  - split: \"test\"",
		"  - name: \"date\"\n    dtype: json\n",
		"  - name: \"images\"\n    list:\n      struct:\n      - name: \"url\"\n        dtype: string\n",
		"Documents: 3. Words: 1002.", "| `train` | 2 | 1001 | 2 |", "| `no` | 1 | 1000 |", "| `timeout` | 1 |", "| `dedup` | `near` |",
		"| Key | Type | Meaning |\n|---|---|---|\n", "| `date` | string | Of publication \\| &lt;b> |", "| `links` | list of string |  |",
	}, []string{"unused", "sample_by"})
}

func TestTheCardSaysHowEachFormatLoads(t *testing.T) {
	for formatName, c := range map[string]struct{ holds, lacks []string }{
		"text":      {[]string{"00000.txt", "sample_by: paragraph"}, []string{"features", "## Keys"}},
		"sentences": {[]string{"00000.txt", "sample_by: paragraph"}, []string{"features", "## Keys"}},
		"lines":     {[]string{"00000.txt"}, []string{"sample_by", "features", "## Keys"}},
		"parquet":   {[]string{"00000.parquet", "## Keys"}, []string{"sample_by", "features"}},
	} {
		run(t, optionsFor(t, "out/", formatName), kept("a"))
		expectCard(t, c.holds, c.lacks)
	}
	run(t, optionsFor(t, "out/", "jsonl"))
	expectCard(t, []string{"Documents: 0."}, []string{"configs"})
}

func TestTheFrontMatterChangesWithTheCorpus(t *testing.T) {
	options := optionsFor(t, "out/", "parquet")
	run(t, options, kept("a"))
	before, _, _ := strings.Cut(read(t, "out/README.md"), "\n---\n")
	run(t, options, kept("b"))
	expectCard(t, nil, []string{before})
}

func TestForeignNamesStayTextInTheCard(t *testing.T) {
	const planted = "a\n---\n\u2028`|<script>\x1b"
	options := optionsFor(t, "out/", "jsonl")
	options.Pinned["text-key"] = planted
	entry := kept("a")
	entry.Line = rows.Append(nil, map[string]int{planted: 1})
	entry.Language = planted
	run(t, options, entry)
	expectCard(t, []string{`- name: "a\n---\n\u2028`, "| `a ---  \\x60\\x7c\\x3cscript>\\x1b` | int64 |"},
		[]string{"a\n---", "\u2028", "\x1b", "language:"})
}

func TestAnEditedCardIsKeptUnderAnotherName(t *testing.T) {
	for _, overwrite := range []bool{false, true} {
		var warnings []string
		options := optionsFor(t, "out/", "jsonl")
		options.Overwrite = overwrite
		options.Warn = func(message string) { warnings = append(warnings, message) }
		run(t, options, kept("a"))
		run(t, options, kept("b"))
		expect(t, warnings, nil)

		edited := strings.Replace(read(t, "out/README.md"), "Text corpus", "My corpus", 1)
		write(t, "out/README.md", edited)
		run(t, options, kept("c"))
		_, copyName, _ := strings.Cut(strings.Join(warnings, "\n"), "is now ")
		expect(t, read(t, copyName), edited)
		expectCard(t, []string{"Text corpus"}, nil)
	}
}

func TestTotalsMergeAndStayBounded(t *testing.T) {
	var one, saved Totals
	for n := range 1000 {
		one.Count(&journal.Entry{Kind: journal.Kept, Split: "train", Language: fmt.Sprint(n), Words: 2})
	}
	encoded, err := json.Marshal(one)
	must(t, err)
	must(t, json.Unmarshal(encoded, &saved))
	saved.Merge(one)
	expect(t, saved.Kept.Total(), Count{2000, 4000})
	expect(t, len(saved.Kept.Languages), maxLanguages+1)
	expect(t, saved.Kept.Languages[otherLanguage], Count{1000, 2000})
}
