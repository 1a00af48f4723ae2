package judge

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/doc/segment"
	"textmill/corpus/internal/step/filter"
)

const story = "The observatory on the hill opens to visitors every clear Saturday. Volunteers point its brass telescope at whichever planet is highest. " +
	"A queue often winds down the stairs and out into the garden. Nobody minds waiting, because someone always brings cocoa.\n\n" +
	"Last month a schoolgirl noticed a faint smudge that turned out to be a comet. Her drawing of it now hangs beside the door."

var training = Options{Filters: []string{"gopher", "fineweb"}, Dedup: Near, Redact: true}

func TestWithoutOptionsOnlyLanguageAndWordsAreSet(t *testing.T) {
	const text = "Write to ann@example.com about this {thing}"
	doc := doc.Document{Text: text, Language: "fr"}
	signature, reject := New(Options{}).Judge(&doc)
	if signature != nil || reject != nil || doc.Text != text || doc.Language != "en" || doc.Words != 6 || doc.Failed != nil {
		t.Errorf("got %v, %v, %+v", signature, reject, doc)
	}
}

func TestRejects(t *testing.T) {
	for want, options := range map[string]Options{
		"language: the language is en, and --lang keeps de, nb, nn":                {Languages: []string{"DE", "no"}},
		"filter-blocked-host: a.test is listed in --block-hosts":                   {BlockedHosts: []string{"a.test"}},
		"filter-min-words: the number of words is 65, under the limit of 66":       {MinWords: 66},
		"filter-gopher-max-words: the number of words is 65, over the limit of 60": {Filters: []string{"gopher"}, Thresholds: map[string]float64{"gopher-max-words": 60}},
		"": {Languages: []string{"en"}, BlockedHosts: []string{"b.test"}, MinWords: 65, Filters: filter.Sets()},
	} {
		got := ""
		if _, reject := New(options).Judge(&doc.Document{Text: story, URL: "https://www.a.test/"}); reject != nil {
			got = reject.Error()
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnnotateKeepsTheTextAndListsEveryRule(t *testing.T) {
	j := New(Options{Annotate: true, Languages: []string{"en"}, MinWords: 10, Filters: []string{"c4"}})
	for text, want := range map[string][]string{
		"A heading\n\n" + story: {},
		"Das ist {nicht} gut":   {"language", "min-words", "c4-curly-brackets", "c4-min-sentences"},
	} {
		doc := doc.Document{Text: text}
		if _, reject := j.Judge(&doc); reject != nil || doc.Text != text || doc.Failed == nil || !slices.Equal(doc.Failed, want) {
			t.Errorf("got %v, %+v", reject, doc)
		}
	}
}

func TestTextIsTrimmedAndRedacted(t *testing.T) {
	doc := doc.Document{Text: "A heading\n\n" + story + " Ring +44 20 7946 0001.", Title: "Ask ann@example.com", Author: "bo@example.com"}
	_, reject := New(Options{Filters: []string{"c4"}, Redact: true}).Judge(&doc)
	if reject != nil || doc.Text != story+" Ring [PHONE]." || doc.Words != 67 || doc.Title != "Ask [EMAIL]" || doc.Author != "[EMAIL]" {
		t.Errorf("got %v, %+v", reject, doc)
	}
}

func TestSignMatchesTheOriginalAndWhatWasWritten(t *testing.T) {
	const original = "A heading\n\n" + story + " Mail ann@example.com.\n\nRing +44 20 7946 0001."
	for i := range 16 {
		options := Options{Dedup: []string{Exact, Near}[i&1], Redact: i&2 != 0, Annotate: i&4 != 0, Filters: [][]string{nil, {"c4"}}[i>>3]}
		j, doc := New(options), doc.Document{Text: original}
		signature, _ := j.Judge(&doc)
		if len(signature) == 0 || !slices.Equal(j.Sign(original), signature) || !slices.Equal(j.Sign(doc.Text), signature) {
			t.Errorf("%+v: the signatures differ", options)
		}
	}
}

func TestValidate(t *testing.T) {
	limit := func(rule string, value float64) Options {
		return Options{Filters: []string{"gopher"}, Thresholds: map[string]float64{rule: value}}
	}
	for want, options := range map[string]Options{
		`--lang: unknown language "english"; choose from af, ar,`:          {Languages: []string{"english"}},
		`--filter: unknown filter "c5"; choose from gopher, c4, fineweb`:   {Filters: []string{"c5"}},
		`--threshold RULE=VALUE: unknown rule "x"; choose from gopher-min`: limit("x", 1),
		"--threshold c4-min-sentences has no effect without --filter c4":   limit("c4-min-sentences", 1),
		"--threshold gopher-hashes=NaN":                                    limit("gopher-hashes", math.NaN()),
		"--min-words -1":                                                   {MinWords: -1},
		`--dedup: unknown method "fuzzy"; choose exact or near`:            {Dedup: "fuzzy"},
	} {
		if err := options.Validate(); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if err := training.Validate(); err != nil {
		t.Error(err)
	}
}

// FuzzJudge checks that a verdict does not depend on the documents before.
func FuzzJudge(f *testing.F) {
	f.Add(story + "\n\n" + story)
	f.Add("")
	f.Add("• 山の道…\n\n\xff ถนน #1 {\n• 山の道…")
	options := Options{Filters: filter.Sets(), Dedup: Near, Redact: true, Annotate: true}
	used := New(options)
	f.Fuzz(func(t *testing.T, text string) {
		a, b := doc.Document{Text: text}, doc.Document{Text: text}
		first, _ := used.Judge(&a)
		second, _ := New(options).Judge(&b)
		if !slices.Equal(first, second) || !slices.Equal(a.Failed, b.Failed) || a.Words != segment.CountWords(a.Text) {
			t.Errorf("%+v differs from %+v", a, b)
		}
	})
}

// BenchmarkJudge times texts of 8 KB that pass every rule, beside strings.Fields as a baseline.
func BenchmarkJudge(b *testing.B) {
	r, vocabulary := rand.New(rand.NewPCG(1, 2)), strings.Fields(story)
	texts := make([]string, 64)
	for i := range texts {
		for len(texts[i]) < 8000 {
			for range 60 {
				texts[i] += vocabulary[r.IntN(len(vocabulary))] + " "
			}
			texts[i] += "in 1987.\n\n"
		}
	}
	b.Run("baseline", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			strings.Fields(texts[i%len(texts)])
		}
	})
	for name, options := range map[string]Options{"default": {}, "training": training} {
		b.Run(name, func(b *testing.B) {
			j := New(options)
			for i := 0; b.Loop(); i++ {
				if _, reject := j.Judge(&doc.Document{Text: texts[i%len(texts)]}); reject != nil {
					b.Fatal(reject)
				}
			}
		})
	}
}
