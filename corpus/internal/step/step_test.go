package step

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"textmill/clean"
	"textmill/corpus/internal/config"
	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/doc/segment"
	"textmill/corpus/internal/step/filter"
)

const story = "The observatory on the hill opens to visitors every clear Saturday. " +
	"Volunteers point its brass telescope at whichever planet is highest. " +
	"A queue often winds down the stairs and out into the garden. Nobody minds waiting, because someone always brings cocoa.\n\n" +
	"Last month a schoolgirl noticed a faint smudge that turned out to be a comet. Her drawing of it now hangs beside the door."

func chainOf(t testing.TB, options config.Config, blocked ...string) *Chain {
	t.Helper()
	chain, err := NewChain(Setup{Settings: &config.Settings{Config: options, BlockedHosts: blocked}})
	if err != nil {
		t.Fatal(err)
	}
	return chain
}

func docOf(text string) *doc.Doc {
	d := &doc.Doc{Record: doc.Record{URL: "https://www.a.test/"}}
	d.SetText(text)
	return d
}

func failed(d *doc.Doc) (rules []string) {
	for _, failure := range d.Failures {
		rules = append(rules, failure.Rule)
	}
	return rules
}

func TestWithoutOptionsOnlyLanguageAndWordsAreSet(t *testing.T) {
	const text = "Write to ann@example.com about this {thing}"
	d := docOf(text)
	reject := chainOf(t, config.Config{}).Run(d)
	if reject != nil || d.Signature != nil || d.Plain() != text || d.Language != "en" || d.Words != 6 || d.Failures != nil {
		t.Errorf("got %v, %+v", reject, d)
	}
}

func TestRejects(t *testing.T) {
	maxWords := config.Config{Filters: []string{"gopher"}, Thresholds: map[string]float64{"gopher-max-words": 60}}
	for want, chain := range map[string]*Chain{
		"language: the language is en, and --lang keeps de, nb, nn":                chainOf(t, config.Config{Languages: []string{"DE", "no"}}),
		"filter-blocked-host: a.test is listed in --block-hosts":                   chainOf(t, config.Config{}, "a.test"),
		"filter-min-words: the number of words is 65, under the limit of 66":       chainOf(t, config.Config{MinWords: 66}),
		"filter-gopher-max-words: the number of words is 65, over the limit of 60": chainOf(t, maxWords),
		"": chainOf(t, config.Config{Languages: []string{"en"}, MinWords: 65, Filters: filter.Sets()}, "b.test"),
	} {
		got := ""
		if reject := chain.Run(docOf(story)); reject != nil {
			got = reject.Error()
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnnotateKeepsTheTextAndListsEveryRule(t *testing.T) {
	chain := chainOf(t, config.Config{Annotate: true, Languages: []string{"en"}, MinWords: 10, Filters: []string{"c4"}})
	for text, want := range map[string][]string{
		"A heading\n\n" + story: nil,
		"Das ist {nicht} gut":   {"language", "min-words", "c4-curly-brackets", "c4-min-sentences"},
	} {
		d := docOf(text)
		if reject := chain.Run(d); reject != nil || d.Plain() != text || !slices.Equal(failed(d), want) {
			t.Errorf("got %v, %+v", reject, d)
		}
	}
}

func TestTextIsTrimmedAndRedacted(t *testing.T) {
	d := docOf("A heading\n\n" + story + " Ring +44 20 7946 0001.")
	d.Title = "Ask ann@example.com"
	d.Author = "bo@example.com"
	reject := chainOf(t, config.Config{Filters: []string{"c4"}, Redact: true}).Run(d)
	if reject != nil || d.Plain() != story+" Ring [PHONE]." || d.Words != 67 || d.Title != "Ask [EMAIL]" || d.Author != "[EMAIL]" {
		t.Errorf("got %v, %+v", reject, d)
	}
}

func TestRedactionSeesAcrossBlocksAndKeepsInlineCode(t *testing.T) {
	d := &doc.Doc{Blocks: []doc.Block{
		{Kind: doc.Title, Text: "Ask ann@example.com"},
		{Kind: doc.Term, Text: "Telephone"},
		{Kind: doc.Term, Text: "number"},
		{Kind: doc.Item, Text: "7946 0001"},
		{Text: "Send ann@example.com the log", Verbatim: []doc.Span{{Start: 25, End: 28}}},
		{Text: "Or bo@example.com", Verbatim: []doc.Span{{Start: 6, End: 17}}},
	}}
	redactDoc(d)
	if want := "Telephone\n\nnumber\n\n[PHONE]\n\nSend [EMAIL] the log\n\nOr [EMAIL]"; d.Plain() != want || d.Blocks[0].Text != "Ask [EMAIL]" {
		t.Errorf("got %q under %q", d.Plain(), d.Blocks[0].Text)
	}
	if want := []doc.Span{{Start: 17, End: 20}}; !slices.Equal(d.Blocks[4].Verbatim, want) || d.Blocks[5].Verbatim != nil {
		t.Errorf("got %+v", d.Blocks[4:])
	}
}

func TestTheSignerMatchesTheOriginalAndWhatWasWritten(t *testing.T) {
	const original = "A heading\n\n" + story + " Mail ann@example.com.\n\nRing +44 20 7946 0001."
	for i := range 16 {
		options := config.Config{
			Dedup:    []string{Exact, Near}[i&1],
			Redact:   i&2 != 0,
			Annotate: i&4 != 0,
			Filters:  [][]string{nil, {"c4"}}[i>>3],
		}
		written := docOf(original)
		_ = chainOf(t, options).Run(written)
		signer, _ := NewSigner(&config.Settings{Config: options})
		for _, d := range []*doc.Doc{docOf(original), docOf(written.Plain())} {
			if signer.Run(d) != nil || len(d.Signature) == 0 || !slices.Equal(d.Signature, written.Signature) {
				t.Errorf("%+v: the signatures differ", options)
			}
		}
	}
}

func TestAWrongOptionIsNamed(t *testing.T) {
	limit := func(rule string, value float64) config.Config {
		return config.Config{Filters: []string{"gopher"}, Thresholds: map[string]float64{rule: value}}
	}
	for want, options := range map[string]config.Config{
		`--lang: unknown language "english"; choose from af, ar,`:          {Languages: []string{"english"}},
		`--filter: unknown filter "c5"; choose from gopher, c4, fineweb`:   {Filters: []string{"c5"}},
		`--threshold RULE=VALUE: unknown rule "x"; choose from gopher-min`: limit("x", 1),
		"--threshold c4-min-sentences has no effect without --filter c4":   limit("c4-min-sentences", 1),
		"--threshold gopher-hashes=NaN":                                    limit("gopher-hashes", math.NaN()),
		"--min-words -1":                                                   {MinWords: -1},
		`--dedup: unknown method "fuzzy"; choose exact or near`:            {Dedup: "fuzzy"},
		`--charset "klingon" is unknown`:                                   {Charset: "klingon"},
		`unknown profile "tidy"`:                                           {Profile: "tidy"},
	} {
		if _, err := NewChain(Setup{Settings: &config.Settings{Config: options}}); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// FuzzChain checks that a verdict does not depend on the documents before.
func FuzzChain(f *testing.F) {
	f.Add(story + "\n\n" + story)
	f.Add("")
	f.Add("• 山の道…\n\n\xff ถนน #1 {\n• 山の道…")
	options := config.Config{Filters: filter.Sets(), Dedup: Near, Redact: true, Annotate: true}
	used := chainOf(f, options)
	f.Fuzz(func(t *testing.T, text string) {
		a, b := docOf(text), docOf(text)
		if first, second := used.Run(a), chainOf(t, options).Run(b); !reflect.DeepEqual(first, second) {
			t.Errorf("%v differs from %v", first, second)
		}
		if !slices.Equal(a.Signature, b.Signature) || !slices.Equal(a.Failures, b.Failures) || a.Words != segment.CountWords(a.Plain()) {
			t.Errorf("%+v differs from %+v", a, b)
		}
	})
}

// BenchmarkChain times texts of 8 KB that pass every rule, beside strings.Fields as a baseline.
func BenchmarkChain(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	vocabulary := strings.Fields(story)
	texts := make([]string, 64)
	for i := range texts {
		for len(texts[i]) < 8000 {
			for range 60 {
				texts[i] += vocabulary[random.IntN(len(vocabulary))] + " "
			}
			texts[i] += "in 1987.\n\n"
		}
	}
	b.Run("baseline", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			strings.Fields(texts[i%len(texts)])
		}
	})
	training := config.Config{Profile: clean.None, Filters: []string{"gopher", "fineweb"}, Dedup: Near, Redact: true}
	for name, options := range map[string]config.Config{"default": {Profile: clean.None}, "training": training} {
		b.Run(name, func(b *testing.B) {
			chain := chainOf(b, options)
			for i := 0; b.Loop(); i++ {
				if reject := chain.Run(docOf(texts[i%len(texts)])); reject != nil {
					b.Fatal(reject)
				}
			}
		})
	}
}
