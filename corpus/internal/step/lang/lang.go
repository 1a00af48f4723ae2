// Package lang tells the language of a text, among 75.
//
// The script decides where only one of them uses it. Otherwise a 5-gram model
// of each language's letters scores passages from all over the text.
//
// The models are cut down from those of lingua-go (see tables/NOTICE). That library
// is not called, because it needs 12 ms for a kilobyte of text and adds 130 MB to a
// program. This package needs 0.03 ms and adds 3 MB.
package lang

import (
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	maxPassages  = 32
	passageBytes = 96
	// minLetterBytes is the least text that gets a verdict: 6 Latin letters, or 2 Han.
	minLetterBytes = 6
)

// Detect returns the ISO 639-1 code of the language that most of text is in,
// or "" if text has too few letters, is gibberish or is in another script.
// It reads about 3 KB at most.
func Detect(text string) string {
	passages := appendPassages(make([]string, 0, maxPassages), text)
	var sizes scriptSizes
	for _, passage := range passages {
		sizes.add(passage)
	}
	dominant := sizes.dominant()
	if sizes[dominant] < minLetterBytes {
		return ""
	}
	if code, table := dominant.languages(); table == "" {
		return code
	}
	return likeliest(passages, dominant)
}

// Codes returns the codes that Detect can give, sorted.
func Codes() []string {
	var all []string
	for s := range scriptCount {
		codes, _ := s.languages()
		all = append(all, strings.Fields(codes)...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// appendPassages appends evenly spaced passages of text, in an order that spreads any first few over all of it.
func appendPassages(passages []string, text string) []string {
	spacing := max(passageBytes, len(text)/maxPassages)
	for i := range uint8(maxPassages) {
		position := int(bits.Reverse8(i)) * maxPassages / 256 // 0, 16, 8, 24, 4...
		if start := position * spacing; start < len(text) {
			passages = append(passages, text[wordStart(text, start):wordStart(text, start+passageBytes)])
		}
	}
	return passages
}

// wordStart moves i on to the next word if that is near, and else to the next character.
func wordStart(text string, i int) int {
	if i == 0 || i >= len(text) {
		return min(i, len(text))
	}
	for j := i; j < i+passageBytes/3; j++ {
		if j == len(text) || text[j] <= ' ' {
			return j
		}
	}
	for range utf8.UTFMax - 1 {
		if !utf8.RuneStart(text[i]) {
			i++
		}
	}
	return i
}
