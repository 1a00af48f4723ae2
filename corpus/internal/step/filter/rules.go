package filter

import "textmill/clean"

// A rule drops a document whose measure is on the wrong side of its limit, or else removes single lines.
// Its name starts with that of its set.
type rule struct {
	name  string
	limit float64

	drops   side
	scope   scope
	measure func(*text) float64
	what    string // names the measure in a reject's detail

	removes func(line string, limit float64) bool // gets lines that are trimmed and not empty
}

func atLeast(name string, limit float64, measure func(*text) float64, what string) rule {
	return rule{name: name, limit: limit, drops: under, measure: measure, what: what}
}

func atMost(name string, limit float64, measure func(*text) float64, what string) rule {
	return rule{name: name, limit: limit, drops: over, measure: measure, what: what}
}

func (r rule) only(where scope) rule {
	r.scope = where
	return r
}

type side string

const (
	under side = "under"
	over  side = "over"
)

// holds reports whether value is on this side of limit. A measure of nothing is NaN, which is on neither.
func (s side) holds(value, limit float64) bool {
	if s == under {
		return value < limit
	}
	return value > limit
}

// A scope keeps a rule that was made for English from harming other languages.
type scope int

const (
	everywhere scope = iota
	english          // and text in ASCII whose language is unknown
	spaced           // scripts with spaces; outside English the limit is twice as lenient
	punctuated       // scripts that mark the end of a sentence: not Thai or Lao
)

// rulesBeforeTrim see the whole text. They are Gopher's (Rae et al. 2021) and C4's (Raffel et al. 2020).
func rulesBeforeTrim() []rule {
	const inRepeated = "the share of characters in repeated "
	return []rule{
		atLeast("gopher-min-words", 50, (*text).wordCount, "the number of words"),
		atMost("gopher-max-words", 100_000, (*text).wordCount, "the number of words"),
		atMost("gopher-duplicate-paragraphs", 0.30, (*text).repeatedParagraphs, "the share of repeated paragraphs"),
		atMost("gopher-duplicate-paragraph-chars", 0.20, (*text).repeatedParagraphChars, inRepeated+"paragraphs"),
		atMost("gopher-duplicate-lines", 0.30, (*text).repeatedLines, "the share of repeated lines"),
		atMost("gopher-duplicate-line-chars", 0.20, (*text).repeatedLineChars, inRepeated+"lines"),
		atMost("gopher-top-2gram", 0.20, topGram(2), "the share of characters in the commonest run of 2 words"),
		atMost("gopher-top-3gram", 0.18, topGram(3), "the share of characters in the commonest run of 3 words"),
		atMost("gopher-top-4gram", 0.16, topGram(4), "the share of characters in the commonest run of 4 words"),
		atMost("gopher-duplicate-5grams", 0.15, repeatedGrams(5), inRepeated+"runs of 5 words"),
		atMost("gopher-duplicate-6grams", 0.14, repeatedGrams(6), inRepeated+"runs of 6 words"),
		atMost("gopher-duplicate-7grams", 0.13, repeatedGrams(7), inRepeated+"runs of 7 words"),
		atMost("gopher-duplicate-8grams", 0.12, repeatedGrams(8), inRepeated+"runs of 8 words"),
		atMost("gopher-duplicate-9grams", 0.11, repeatedGrams(9), inRepeated+"runs of 9 words"),
		atMost("gopher-duplicate-10grams", 0.10, repeatedGrams(10), inRepeated+"runs of 10 words"),
		atLeast("gopher-min-word-length", 3, (*text).meanWordLength, "the mean length of a word").only(spaced),
		atMost("gopher-max-word-length", 10, (*text).meanWordLength, "the mean length of a word").only(spaced),
		atMost("gopher-hashes", 0.1, (*text).hashesPerWord, "the number of # signs per word"),
		atMost("gopher-ellipses", 0.1, (*text).ellipsesPerWord, "the number of ellipses per word"),
		atMost("gopher-bullet-lines", 0.9, shareOfLines(startsWithBullet), "the share of lines that start with a bullet"),
		atMost("gopher-ellipsis-lines", 0.3, shareOfLines(endsWithEllipsis), "the share of lines that end in an ellipsis"),
		atLeast("gopher-letter-words", 0.8, (*text).wordsWithLetter, "the share of words with a letter"),
		atLeast("gopher-stop-words", 2, (*text).stopWords, "the number of different stop words").only(english),
		atMost("c4-lorem-ipsum", 0, (*text).loremIpsums, `the count of "lorem ipsum"`),
		atMost("c4-curly-brackets", 0, (*text).curlyBrackets, `the count of "{"`),
	}
}

// lineRules are C4's, and remove single lines.
func lineRules() []rule {
	return []rule{
		{name: "c4-line-min-words", limit: 3, removes: hasFewerWords},
		{name: "c4-line-max-word-length", limit: 1000, removes: hasLongerWord},
		{name: "c4-line-punctuation", limit: 1, removes: unlessZero(isUnfinished)},
		{name: "c4-line-notices", limit: 1, removes: unlessZero(isNotice)},
	}
}

// rulesAfterTrim see the lines that are left. Most are FineWeb's (Penedo et al. 2024).
func rulesAfterTrim() []rule {
	return []rule{
		atLeast("c4-min-sentences", 5, (*text).sentenceCount, "the number of sentences in the lines that C4 keeps"),
		atLeast("fineweb-punctuated-lines", 0.12, shareOfLines(clean.EndsSentence),
			"the share of lines that end in punctuation").only(punctuated),
		atMost("fineweb-short-lines", 0.67, shareOfLines(isShort), "the share of lines of at most 30 characters"),
		atMost("fineweb-duplicate-line-chars", 0.01, (*text).repeatedPhraseChars,
			"the share of characters in repeated lines of 3 words or more"),
		atMost("fineweb-newlines", 0.3, (*text).breaksPerWord, "the number of line breaks per word"),
	}
}

// limitFor returns the limit that holds for t, and false if none does.
func (r *rule) limitFor(t *text) (float64, bool) {
	switch {
	case r.scope == everywhere || t.isEnglish():
		return r.limit, true
	case r.scope == punctuated:
		return r.limit, !lacksFullStops(t.body)
	case r.scope == english || t.isUnspaced():
		return 0, false
	case r.drops == under:
		return r.limit / 2, true
	}
	return r.limit * 2, true
}
