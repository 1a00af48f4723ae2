package rows

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func expectCard(t *testing.T, info CardInfo, holds, lacks []string) {
	t.Helper()
	card := string(Card(info))
	for _, want := range holds {
		if !strings.Contains(card, want) {
			t.Errorf("the card lacks %q:\n%s", want, card)
		}
	}
	for _, unwanted := range lacks {
		if strings.Contains(card, unwanted) {
			t.Errorf("the card holds %q:\n%s", unwanted, card)
		}
	}
}

func TestCard(t *testing.T) {
	info := CardInfo{
		Schema:  DocumentSchema(true, true, false, false),
		Files:   map[string][]string{"train": {"train-00000.jsonl.gz"}, "test": {"test-00000.jsonl.gz"}, "unused": nil},
		Options: map[string]string{"dedup": "near"},
		Rejects: map[string]int{"robots": 4},
	}
	info.Add("train", "no", 1000)
	info.Add("train", "", 200)
	info.Add("test", "no", 30)
	expectCard(t, info, []string{
		"language:\n- \"no\"\nconfigs:",
		"data_files:\n  - split: \"train\"\n    path:\n    - \"train-00000.jsonl.gz\"\n  - split: \"test\"",
		"  - name: \"date\"\n    dtype: json\n",
		"  - name: \"images\"\n    list:\n      struct:\n      - name: \"url\"\n        dtype: string\n",
		"Documents: 3. Words: 1230.", "| `no` | 2 | 1030 |", "| `robots` | 4 |", "| `dedup` | `near` |", "| `links` | list of string |",
	}, []string{"unused", "sample_by"})

	info.Files = map[string][]string{"train": {"train-00000.txt"}}
	expectCard(t, info, []string{"sample_by: paragraph"}, []string{"features", "## Keys"})
	info.Options["format"] = "lines"
	expectCard(t, info, nil, []string{"sample_by"})
	expectCard(t, CardInfo{}, []string{"Documents: 0."}, []string{"configs"})
	expect(t, []bool{IsCard(Card(info)), IsCard([]byte("---\ntags:\n- mine\n"))}, []bool{true, false})
}

func TestTheFrontMatterChangesWithTheCorpus(t *testing.T) {
	info := CardInfo{Files: map[string][]string{"train": {"train-00000.parquet"}}}
	before, _, _ := strings.Cut(string(Card(info)), "\n---\n")
	info.Add("train", "", 1)
	expectCard(t, info, nil, []string{before})
}

func TestForeignNamesStayTextInTheCard(t *testing.T) {
	const planted = "a\n---\n\u2028`|<script>\x1b"
	info := CardInfo{
		Schema:  schemaOf(fmt.Sprintf(`{%s:1}`, appendString(nil, planted))),
		Files:   map[string][]string{"train": {"train-00000.jsonl"}},
		Options: map[string]string{"text-key": planted},
	}
	info.Add("train", planted, 1)
	expectCard(t, info, []string{`- name: "a\n---\n\u2028`, "| `a ---  \\x60\\x7c\\x3cscript>\\x1b` | int64 |"},
		[]string{"a\n---", "\u2028", "\x1b", "language:"})
}

func TestTalliesMergeAndStayBounded(t *testing.T) {
	var one, saved Tally
	for n := range 1000 {
		one.Add("train", fmt.Sprint(n), 2)
	}
	expect(t, json.Unmarshal(must(json.Marshal(one)), &saved), nil)
	saved.Merge(one)
	expect(t, saved.Total(), Count{2000, 4000})
	expect(t, len(saved.Languages), maxLanguages+1)
	expect(t, saved.Languages[otherLanguage], Count{1000, 2000})
}
