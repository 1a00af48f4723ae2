package inspect

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"textmill/corpus/internal/step/lang"
)

func TestSummaryCounts(t *testing.T) {
	s := must(Summarize(t.Context(), piped(
		row{"text": "a b c", "url": "http://a.test:81/", "language": "en", "extractor": "walker", "failed": []string{"c4"}},
		row{"text": "d", "words": 40, "url": "http://[::1]/", "language": "en"},
		row{"text": "e f", "words": -1},
	), 1))
	expect(t, []int{s.Documents, s.Words, s.Bytes, s.MedianWords}, []int{3, 45, 9, 3})
	expect(t, []map[string]int{s.Languages, s.Hosts, s.Extractors, s.Failed, s.Suspicious, s.Rejects}, []map[string]int{
		{"en": 2, "": 1}, {"a.test": 1, "::1": 1, "": 1}, {"walker": 1, "": 2}, {"c4": 1}, {"very-short": 2}, {},
	})
}

func TestRareNamesAreFolded(t *testing.T) {
	counts := map[string]int{}
	for n := range 5000 {
		count(counts, fmt.Sprint(n), 100)
		count(counts, "common", 100)
	}
	expect(t, []int{sum(counts), counts["common"]}, []int{10000, 5000})
	expect(t, len(counts) <= 100, true)
	expect(t, topBars(counts, 1, 10000), []bar{{"common", 5000, "50.0%", 100, false}, {"all others", 5000, "50.0%", 100, true}})
}

func TestSuspicions(t *testing.T) {
	const teaser = "Subscribe to read the rest"
	for text, want := range map[string]string{
		"so it ends.</div>":                    "markup </div>",
		`see <a href="/x">this`:                `markup <a href="/x">`,
		"salt &amp; pepper":                    "markup &amp;",
		"cafÃ© noir":                           "mojibake Ã©",
		"itâ€™s":                               "mojibake â€™",
		"Ð¼Ð¸ ":                                "mojibake Ð¼Ð¸",
		"æ°´è»Š":                               "mojibake æ°´è»Š",
		"caf\uFFFD":                            "mojibake \uFFFD",
		"bell\a":                               "control-characters \a",
		"exe\u202Etxt":                         "control-characters \u202E",
		strings.Repeat(teaser+"\nand so\n", 3): "repeated-lines " + teaser,

		"if a < b && c > d, R&D uses List<String> and the <p> tag": "",
		"SÃO PAULO, „groß“, «\u00a0été\u00a0», «É», Âge\tmûr":      "",
		"yes\nyes\nyes\nyes": "",
	} {
		var got []string
		for _, sign := range suspicions() {
			if start, end, found := sign.find(text, shortDocument); found {
				got = append(got, sign.name+" "+text[start:end])
			}
		}
		expect(t, strings.Join(got, "; "), want)
	}
}

func TestFunnelAccountsForEveryInput(t *testing.T) {
	s := &Summary{Documents: 50, Rejects: map[string]int{"http-404": 20, "dns": 2, "garbled": 3, "filter-c4": 15, "duplicate": 9, "odd": 1}}
	var got []string
	for _, stage := range s.funnel() {
		got = append(got, fmt.Sprint(stage.Name, " ", stage.Left))
	}
	expect(t, got, []string{"Inputs 100", "Fetched 78", "With text 75", "Past filters 60", "Unique 51", "Past other checks 50", "Kept 50"})
}

func TestTheReportExplainsReasons(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "c.jsonl.rejects", row{"reason": "garbled"}, row{"reason": "http-410"}, row{"reason": "filter-c4-braces"})
	var page strings.Builder
	expect(t, must(Summarize(t.Context(), write(t, "c.jsonl", row{"text": "kept"}), 1)).WriteHTML(&page), nil)
	for _, meaning := range []string{"--charset names the right one", ">Gone<", "Failed this quality rule"} {
		if !strings.Contains(page.String(), meaning) {
			t.Errorf("the report does not say %q", meaning)
		}
	}
}

func TestHistograms(t *testing.T) {
	filled := func(bars []bar) (got []string) {
		for _, b := range bars {
			if b.Count > 0 {
				got = append(got, b.Name+":"+b.Brief())
			}
		}
		return got
	}
	expect(t, filled(lengths{0: 1, 24: 1, 25: 1500, 1500: 31_000, 1e6: 1}.bars()), []string{"0:2", "25:1.5k", "1.5k:31k", "25k:1"})
	expect(t, filled(yearBars(map[int]int{1999: 1, 2020: 2, 2024: 3}, 2025)), []string{"earlier:1", "2020:2", "2024:3"})
}

func TestTheWorstCorpusGivesASmallInertPage(t *testing.T) {
	t.Chdir(t.TempDir())
	const planted = `</style></p>"'><script src=x>alert(1)</script>` + "\x1b\u202e"
	long := planted + strings.Repeat(`"`, 5000)
	record := func(n int) row {
		name := fmt.Sprint(n%150, long[:400])
		r := row{"text": long + "Ã©" + long, "detail": long, "words": n % 30, "attempts": 3, "failed": []string{name}}
		r["source"] = "javascript:alert(1)"
		for _, key := range []string{"title", "author", "date", "language", "extractor", "reason", "duplicate_of"} {
			r[key] = name
		}
		if n%10 > 0 {
			r["url"] = fmt.Sprintf("http://h%d.test/%s", n, strings.Repeat("&", linkSize-20))
		}
		return r
	}
	var rows []any
	for n := range 450 {
		rows = append(rows, record(n))
	}
	name := strings.Repeat("&", 200)
	write(t, name+".rejects", rows...)
	s := must(Summarize(t.Context(), write(t, name, rows...), 1))
	var page, text strings.Builder
	expect(t, s.WriteHTML(&page), nil)
	expect(t, s.WriteText(&text), nil)
	expect(t, s.WriteJSON(&text), nil)
	if page.Len() > 1_900_000 || strings.ContainsAny(page.String()+text.String(), "\x1b\u202e") {
		t.Errorf("the page has %d bytes, or an output holds a control character", page.Len())
	}
	isPlanted := func(a html.Attribute) bool {
		isOurLink := strings.HasPrefix(a.Val, "#") || strings.HasPrefix(a.Val, "http://h")
		return a.Key == "src" || (a.Key == "href" && !isOurLink)
	}
	shown := 0
	for node := range must(html.Parse(strings.NewReader(page.String()))).Descendants() {
		if node.Type == html.TextNode && strings.Contains(node.Data, "<script src=x>") {
			shown++
		}
		if node.Data == "script" || slices.ContainsFunc(node.Attr, isPlanted) {
			t.Fatalf("the page has <%s %v>", node.Data, node.Attr)
		}
	}
	expect(t, shown > shownSamples, true)
}

func TestSaveReportSparesOtherFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	c := write(t, "empty.jsonl", "")
	write(t, "mine.html", "<p>mine")
	save := func(name string, overwrite bool) error {
		_, err := SaveReport(t.Context(), c, 1, name, overwrite)
		return err
	}
	expectError(t, save("mine.html", false), "pass --overwrite")
	expectError(t, save("./empty.jsonl", true), "also an input")
	expectError(t, save(".", true), "is a folder")
	expect(t, string(must(os.ReadFile("mine.html"))), "<p>mine\n")
	expect(t, save("mine.html", true), nil)
	expect(t, save("mine.html", false), nil)
	expect(t, strings.HasSuffix(strings.TrimSpace(string(must(os.ReadFile("mine.html")))), "</html>"), true)
}

func TestEveryDetectedLanguageHasAName(t *testing.T) {
	expect(t, slices.DeleteFunc(slices.Clone(lang.Codes()), func(code string) bool { return withLanguageName(code) != code }), []string{})
}
