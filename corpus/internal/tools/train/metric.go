package main

import (
	"strings"
	"unicode"
)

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

// f1OfMeans is the F1 of the mean precision and the mean recall.
func f1OfMeans(pages []counts) float64 {
	var precision, recall, withText, withReference float64
	for _, c := range pages {
		if c.got > 0 {
			precision += c.right / c.got
			withText++
		}
		if c.want > 0 {
			recall += c.right / c.want
			withReference++
		}
	}
	if precision+recall == 0 {
		return 0
	}
	precision /= withText
	recall /= withReference
	return 2 * precision * recall / (precision + recall)
}

func countWords(p page, text string) counts { return overlap(lowerWords(text), lowerWords(p.Text)) }

func countShingles(p page, text string) counts { return overlap(shingles(text), shingles(p.Text)) }

func countSnippets(p page, text string) counts {
	text = alphanumerics(text)
	found := func(snippets []string) (n float64) {
		for _, snippet := range snippets {
			snippet = alphanumerics(snippet)
			if snippet != "" && strings.Contains(text, snippet) {
				n++
			}
		}
		return n
	}
	right := found(p.With)
	return counts{right: right, got: right + found(p.Without), want: float64(len(p.With))}
}

// overlap compares two bags of units. A unit is right at most as often as it is wanted.
func overlap(got, want []string) counts {
	left := make(map[string]int, len(want))
	for _, unit := range want {
		left[unit]++
	}
	c := counts{got: float64(len(got)), want: float64(len(want))}
	for _, unit := range got {
		if left[unit] > 0 {
			left[unit]--
			c.right++
		}
	}
	return c
}

// shingles returns every run of four words. A shorter text is one shingle.
func shingles(text string) (all []string) {
	w := words(text)
	size := min(4, len(w))
	for i := 0; size > 0 && i+size <= len(w); i++ {
		all = append(all, strings.Join(w[i:i+size], " "))
	}
	return all
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }

// words splits text as the benchmarks' scorers do, with Python's \w+.
func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r != '_' && isSeparator(r) })
}

func lowerWords(text string) []string { return words(strings.ToLower(text)) }

// alphanumerics returns the letters and digits of text, by which snippets are compared.
func alphanumerics(text string) string {
	return strings.Join(strings.FieldsFunc(text, isSeparator), "")
}
