package main

import (
	"strings"
	"unicode"

	"textmill/corpus/internal/read/html"
)

// A benchmark is a set of pages, with the metric of its authors.
type benchmark struct {
	name    string
	label   func(t truth, blocks []string) (labels, weights []float32)
	count   func(t truth, text string) counts
	average func([]counts) float64
	targets map[string]float64 // by extractor
}

func benchmarks() []*benchmark {
	return []*benchmark{
		{"wcxb", labelByText(1), countWords, meanF1, map[string]float64{html.Auto: .875, html.Fast: .865, html.Readability: .782}},
		{"zyte", labelByText(3), countShingles, f1OfMeans, map[string]float64{html.Auto: .965, html.Fast: .955, html.Readability: .938}},
		{"trafilatura", labelBySnippets, countSnippets, f1OfSums, map[string]float64{html.Auto: .940, html.Fast: .932, html.Readability: .894}},
	}
}

// counts are the units of a page that were extracted rightly, extracted, and expected.
type counts struct{ right, got, want float64 }

func (c counts) f1() float64 {
	if c.got+c.want == 0 {
		return 1
	}
	return 2 * c.right / (c.got + c.want)
}

func meanF1(pages []counts) (mean float64) {
	for _, c := range pages {
		mean += c.f1() / float64(len(pages))
	}
	return mean
}

func f1OfSums(pages []counts) float64 {
	var sum counts
	for _, c := range pages {
		sum = counts{sum.right + c.right, sum.got + c.got, sum.want + c.want}
	}
	return sum.f1()
}

func f1OfMeans(pages []counts) float64 {
	var precision, recall, withText, withTruth float64
	for _, c := range pages {
		if c.got > 0 {
			precision, withText = precision+c.right/c.got, withText+1
		}
		if c.want > 0 {
			recall, withTruth = recall+c.right/c.want, withTruth+1
		}
	}
	if precision+recall == 0 {
		return 0
	}
	precision, recall = precision/withText, recall/withTruth
	return 2 * precision * recall / (precision + recall)
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// words splits text as Python's \w+ does.
func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r != '_' && !isAlphanumeric(r) })
}

func overlap(got, want []string) counts {
	left := make(map[string]int, len(want))
	for _, unit := range want {
		left[unit]++
	}
	c := counts{got: float64(len(got)), want: float64(len(want))}
	for _, unit := range got {
		if left[unit]--; left[unit] >= 0 {
			c.right++
		}
	}
	return c
}

func countWords(t truth, text string) counts {
	return overlap(words(strings.ToLower(text)), words(strings.ToLower(t.Text)))
}

func countShingles(t truth, text string) counts { return overlap(shingles(text), shingles(t.Text)) }

func shingles(text string) (all []string) {
	w := words(text)
	for i := 0; i < len(w) && (i == 0 || i+4 <= len(w)); i++ {
		all = append(all, strings.Join(w[i:min(i+4, len(w))], " "))
	}
	return all
}

func squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if isAlphanumeric(r) {
			return r
		}
		return -1
	}, text)
}

func countSnippets(t truth, text string) counts {
	text = squeeze(text)
	found := func(snippets []string) (n float64) {
		for _, snippet := range snippets {
			if snippet = squeeze(snippet); snippet != "" && strings.Contains(text, snippet) {
				n++
			}
		}
		return n
	}
	hits := found(t.With)
	return counts{hits, hits + found(t.Without), float64(len(t.With))}
}
