package filter

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/doc/segment"
)

// prose returns one model-written paragraph in each of several languages.
func prose(t *testing.T) map[string]string {
	data, err := os.ReadFile("testdata/prose.txt")
	if err != nil {
		t.Fatal(err)
	}
	texts := map[string]string{}
	for line := range strings.Lines(string(data)) {
		language, text, _ := strings.Cut(strings.TrimSpace(line), "\t")
		texts[language] = text
	}
	return texts
}

func docOf(text, language string) *doc.Doc {
	d := &doc.Doc{Record: doc.Record{Language: language}}
	d.SetText(text)
	return d
}

func trimmed(f *Filter, text string) string {
	d := docOf(text, "")
	f.Trim(d)
	return d.Plain()
}

func failed(f *Filter, text, language string) (rules []string) {
	failures := f.Apply(docOf(text, language), new(segment.Words), true)
	for _, failure := range failures {
		rules = append(rules, failure.Rule)
	}
	return rules
}

// numbered repeats a pattern with %d counting up.
func numbered(n int, pattern string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.ReplaceAll(pattern, "%d", fmt.Sprint(i)))
	}
	return text.String()
}

func TestGoodProsePassesInAnyLanguage(t *testing.T) {
	f := New(Sets(), nil)
	for language, text := range prose(t) {
		if kept, failures := trimmed(f, text), failed(f, text, language); kept != text || failures != nil {
			t.Errorf("%s: %v, and %q is left", language, failures, kept)
		}
	}
}

func TestRepetitionFailsInAnyLanguage(t *testing.T) {
	f := New([]string{"gopher"}, nil)
	for language, text := range prose(t) {
		if rules := failed(f, text+" "+text, language); !slices.Contains(rules, "gopher-duplicate-10grams") {
			t.Errorf("%s: only %v", language, rules)
		}
	}
}

func TestEachRuleDropsItsJunk(t *testing.T) {
	good := prose(t)["en"]
	junk := map[string]string{
		"gopher-min-words":                 good[:200],
		"gopher-max-words":                 numbered(100_001, "w%d "),
		"gopher-duplicate-paragraphs":      good + strings.Repeat("\n\nRead on", 3),
		"gopher-duplicate-paragraph-chars": good + numbered(9, "\n\n%d") + "\n\n" + good,
		"gopher-duplicate-lines":           good + strings.Repeat("\nRead on", 3),
		"gopher-duplicate-line-chars":      good + numbered(9, "\n%d") + "\n" + good,
		"gopher-top-2gram":                 good + numbered(15, " cheap tickets a%d"),
		"gopher-top-3gram":                 good + numbered(8, " cheap ferry tickets a%d"),
		"gopher-top-4gram":                 good + numbered(5, " buy cheap ferry tickets a%d"),
		"gopher-min-word-length":           numbered(60, "a b "),
		"gopher-max-word-length":           numbered(60, "averyverylongword%d "),
		"gopher-hashes":                    good + numbered(12, " #tag%d"),
		"gopher-ellipses":                  good + numbered(6, " so%d... and…"),
		"gopher-bullet-lines":              "• " + strings.ReplaceAll(good, ". ", ".\n- "),
		"gopher-ellipsis-lines":            strings.Replace(good, ". ", "...\n", 2),
		"gopher-letter-words":              good + numbered(12, " %d *"),
		"gopher-stop-words":                "The, the " + numbered(60, "keyword%d "),
		"c4-lorem-ipsum":                   good + " LOREM IPSUM.",
		"c4-curly-brackets":                good + " {name}.",
		"c4-min-sentences":                 strings.Replace(good, ". ", "\n", 2),
		"fineweb-punctuated-lines":         strings.ReplaceAll(good, ".", "\n"),
		"fineweb-short-lines":              good + numbered(3, "\nItem %d"),
		"fineweb-duplicate-line-chars":     good + "\nShare this story\nShare this story",
		"fineweb-newlines":                 good + numbered(40, "\nx%d"),
	}
	for size := 5; size <= longestGram; size++ {
		junk[fmt.Sprintf("gopher-duplicate-%dgrams", size)] = good + " " + good[:200]
	}
	for _, r := range append(rulesBeforeTrim(), rulesAfterTrim()...) {
		text, sets := junk[r.name], []string{setOf(r.name)}
		if rules := failed(New(sets, nil), text, "en"); text == "" || !slices.Contains(rules, r.name) {
			t.Errorf("%s: the text failed only %v", r.name, rules)
		}
		lenient := map[side]float64{under: 0, over: 1e9}[r.drops]
		if slices.Contains(failed(New(sets, map[string]float64{r.name: lenient}), text, "en"), r.name) {
			t.Errorf("%s: a limit of %v does not switch it off", r.name, lenient)
		}
	}
}

func TestRepeatedSubheadingsAreNoJunk(t *testing.T) {
	text := strings.Replace(prose(t)["en"], ". ", ".\n\nOur verdict\n\n", 3)
	if rules := failed(New([]string{"fineweb"}, nil), text, "en"); rules != nil {
		t.Errorf("failed %v", rules)
	}
}

func TestDetailGivesMeasureAndLimit(t *testing.T) {
	f := New([]string{"fineweb"}, map[string]float64{"fineweb-short-lines": 0.666})
	failures := f.Apply(docOf("Yes.\nNo.\nThis line has more than thirty characters.", "en"), new(segment.Words), false)
	want := []doc.Failure{{
		Rule:   "fineweb-short-lines",
		Detail: "the share of lines of at most 30 characters is 0.67, over the limit of 0.666",
	}}
	if !slices.Equal(failures, want) {
		t.Errorf("got %v", failures)
	}
}

func TestTrim(t *testing.T) {
	const stays = "This line will stay."
	f := New([]string{"c4"}, nil)
	for line, kept := range map[string]bool{
		`He said "we can go."`: true, "Τι ώρα είναι τώρα;": true, "我们明天早上出发。": true, "「明日の朝に出発しよう」": true, "هل نذهب الآن معا؟": true,
		"Too short.": false, "A heading with no stop": false, "Read more about this...": false, "Please switch on JavaScript now.": false,
		"This site uses cookies.": false, "หน้าแรกของเว็บไซต์": false, "A long " + strings.Repeat("x", 1001) + ".": false,
	} {
		want := map[bool]string{true: stays + "\n\n" + line + "\n" + stays, false: stays + "\n\n" + stays}[kept]
		if got := trimmed(f, stays+"\n\n"+line+"\n"+stays); got != want {
			t.Errorf("got %.80q, want %.80q", got, want)
		}
	}
	const list = "one item with no stop\nand here is another"
	if got := trimmed(New([]string{"c4"}, map[string]float64{"c4-line-punctuation": 0}), list); got != list {
		t.Errorf("with the rule off, got %q", got)
	}
}

func TestRepeatedGramsAgreeWithAPlainCount(t *testing.T) {
	var measured text
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "bb", "a", "ccc"}), 1, 120).Draw(t, "words")
		body := strings.Join(words, " ")
		measured.reset(body, "en", new(segment.Words))
		for size := 2; size <= longestGram; size++ {
			seen, repeated := map[string]bool{}, 0
			for i := 0; i+size <= len(words); i++ {
				gram := strings.Join(words[i:i+size], " ")
				if seen[gram] {
					repeated += len(gram) - (size - 1)
					i += size - 1
				}
				seen[gram] = true
			}
			if got, want := repeatedGrams(size)(&measured), ratio(repeated, len(body)); math.Abs(got-want) > 1e-9 {
				t.Fatalf("%d-grams: got %v, want %v", size, got, want)
			}
		}
	})
}
