package filter

import "textmill/clean"

// A rule drops a document whose measure is on the wrong side of its limit.
// Its name starts with that of its set.
type rule struct {
	name    string
	drops   side
	limit   float64
	scope   scope
	measure func(*text) float64
	what    string // names the measure in a reject's detail
}

type side string

const (
	under side = "under"
	over  side = "over"
)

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
		{"gopher-min-words", under, 50, everywhere, (*text).wordCount, "the number of words"},
		{"gopher-max-words", over, 100_000, everywhere, (*text).wordCount, "the number of words"},
		{"gopher-duplicate-paragraphs", over, 0.30, everywhere, (*text).repeatedParagraphs, "the share of repeated paragraphs"},
		{"gopher-duplicate-paragraph-chars", over, 0.20, everywhere, (*text).repeatedParagraphChars, inRepeated + "paragraphs"},
		{"gopher-duplicate-lines", over, 0.30, everywhere, (*text).repeatedLines, "the share of repeated lines"},
		{"gopher-duplicate-line-chars", over, 0.20, everywhere, (*text).repeatedLineChars, inRepeated + "lines"},
		{"gopher-top-2gram", over, 0.20, everywhere, topGram(2), "the share of characters in the commonest run of 2 words"},
		{"gopher-top-3gram", over, 0.18, everywhere, topGram(3), "the share of characters in the commonest run of 3 words"},
		{"gopher-top-4gram", over, 0.16, everywhere, topGram(4), "the share of characters in the commonest run of 4 words"},
		{"gopher-duplicate-5grams", over, 0.15, everywhere, repeatedGrams(5), inRepeated + "runs of 5 words"},
		{"gopher-duplicate-6grams", over, 0.14, everywhere, repeatedGrams(6), inRepeated + "runs of 6 words"},
		{"gopher-duplicate-7grams", over, 0.13, everywhere, repeatedGrams(7), inRepeated + "runs of 7 words"},
		{"gopher-duplicate-8grams", over, 0.12, everywhere, repeatedGrams(8), inRepeated + "runs of 8 words"},
		{"gopher-duplicate-9grams", over, 0.11, everywhere, repeatedGrams(9), inRepeated + "runs of 9 words"},
		{"gopher-duplicate-10grams", over, 0.10, everywhere, repeatedGrams(10), inRepeated + "runs of 10 words"},
		{"gopher-min-word-length", under, 3, spaced, (*text).meanWordLength, "the mean length of a word"},
		{"gopher-max-word-length", over, 10, spaced, (*text).meanWordLength, "the mean length of a word"},
		{"gopher-hashes", over, 0.1, everywhere, (*text).hashesPerWord, "the number of # signs per word"},
		{"gopher-ellipses", over, 0.1, everywhere, (*text).ellipsesPerWord, "the number of ellipses per word"},
		{"gopher-bullet-lines", over, 0.9, everywhere, shareOfLines(startsWithBullet), "the share of lines that start with a bullet"},
		{"gopher-ellipsis-lines", over, 0.3, everywhere, shareOfLines(endsWithEllipsis), "the share of lines that end in an ellipsis"},
		{"gopher-letter-words", under, 0.8, everywhere, (*text).wordsWithLetter, "the share of words with a letter"},
		{"gopher-stop-words", under, 2, english, (*text).stopWords, "the number of different stop words"},
		{"c4-lorem-ipsum", over, 0, everywhere, (*text).loremIpsums, `the count of "lorem ipsum"`},
		{"c4-curly-brackets", over, 0, everywhere, (*text).curlyBrackets, `the count of "{"`},
	}
}

// lineRules are C4's, and remove single lines.
func lineRules() []lineRule {
	return []lineRule{
		{"c4-line-min-words", 3, hasFewerWords},
		{"c4-line-max-word-length", 1000, hasLongerWord},
		{"c4-line-punctuation", 1, unlessZero(isUnfinished)},
		{"c4-line-notices", 1, unlessZero(isNotice)},
	}
}

// rulesAfterTrim see the lines that are left. Most are FineWeb's (Penedo et al. 2024).
func rulesAfterTrim() []rule {
	return []rule{
		{"c4-min-sentences", under, 5, everywhere, (*text).sentenceCount, "the number of sentences in the lines that C4 keeps"},
		{"fineweb-punctuated-lines", under, 0.12, punctuated, shareOfLines(clean.EndsSentence), "the share of lines that end in punctuation"},
		{"fineweb-short-lines", over, 0.67, everywhere, shareOfLines(isShort), "the share of lines of at most 30 characters"},
		{"fineweb-duplicate-line-chars", over, 0.01, everywhere, (*text).repeatedPhraseChars, "the share of characters in repeated lines of 3 words or more"},
		{"fineweb-newlines", over, 0.3, everywhere, (*text).breaksPerWord, "the number of line breaks per word"},
	}
}

// limitFor returns the limit that holds for t, and false if none does.
func (r *rule) limitFor(t *text) (float64, bool) {
	switch {
	case r.scope == everywhere || t.isEnglish():
		return r.limit, true
	case r.scope == punctuated:
		return r.limit, !lacksFullStops(t.body)
	case r.scope == english || t.isDense():
		return 0, false
	case r.drops == under:
		return r.limit / 2, true
	}
	return r.limit * 2, true
}
