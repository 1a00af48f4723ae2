package segment

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/sentences"
)

// Sentences yields the sentences of text, trimmed. It breaks where Unicode
// (UAX #29) does, except after abbreviations, initials and ordinals. A line
// break always ends a sentence.
func Sentences(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.FieldsFuncSeq(text, IsLineBreak) {
			start := 0
			for pieces := sentences.FromString(line); pieces.Next(); {
				end, isBreak := adjustBreak(line, start, pieces.End())
				if !isBreak {
					continue
				}
				if sentence := strings.TrimSpace(line[start:end]); sentence != "" && !yield(sentence) {
					return
				}
				start = end
			}
		}
	}
}

// adjustBreak corrects the end that UAX #29 gives for the sentence from start on, and reports whether it ends there at all.
func adjustBreak(line string, start, end int) (adjusted int, isBreak bool) {
	if end == len(line) {
		return end, true
	}
	// Where no space separates sentences, UAX #29 gives an opening quote to the one before.
	sentence := strings.TrimRight(line[start:end], "「『（《〈【“‘")
	end = start + len(sentence)
	return end, !continues(sentence, line[end:])
}

// IsLineBreak reports whether a common tool, such as Python's splitlines, ends a line at r.
func IsLineBreak(r rune) bool {
	switch r {
	case '\n', '\v', '\f', '\r', '\x1c', '\x1d', '\x1e', '\u0085', '\u2028', '\u2029':
		return true
	}
	return false
}

// continues reports whether the sentence that begins with head goes on in rest, although UAX #29 breaks between them.
func continues(head, rest string) bool {
	trimmed := strings.TrimRightFunc(head, unicode.IsSpace)
	last, _ := utf8.DecodeLastRuneInString(trimmed)
	first, _ := utf8.DecodeRuneInString(rest)
	switch {
	case trimmed == head && last < utf8.RuneSelf && first < utf8.RuneSelf:
		return true // No space follows: a?b=c, x!=y
	case unicode.IsLower(first):
		return true // "Why?" she asked.
	case last == '」', last == '』':
		return first == 'と' || first == 'っ' // Japanese quotative particles
	case first == '»':
		return strings.ContainsRune(".?!", last) // French sets a space before a closing quote.
	}
	beforeStop, isStop := strings.CutSuffix(trimmed, ".")
	return isStop && endsInAbbreviation(beforeStop, rest)
}

// endsInAbbreviation reports whether the full stop between head and rest marks an abbreviation or an ordinal, and ends no sentence.
func endsInAbbreviation(head, rest string) bool {
	before, word := cutLastWord(head)
	first, _ := utf8.DecodeRuneInString(rest)
	next := firstWord(rest)
	switch {
	case listed(prefixes, word), unicode.IsDigit(first) && listed(numberPrefixes, strings.ToLower(word)):
		return true
	case isNumeral(word):
		_, previous := cutLastWord(before)
		numbersItem := before == ""
		followsArticle := len(word) <= 3 && listed(ordinalArticles, strings.ToLower(previous))
		return numbersItem || followsArticle || listed(ordinalNouns, next)
	case isInitials(word), listed(suffixes, word):
		nextIsInitial := strings.HasPrefix(rest[len(next):], ".")
		return nextIsInitial || !listed(openers, next)
	}
	return false
}

// longestWord bounds the search on either side of a full stop, in bytes.
const longestWord = 32

// cutLastWord splits off the last word of s, without any bracket or quote before it.
func cutLastWord(s string) (before, word string) {
	before = s
	for before != "" && len(s)-len(before) < longestWord {
		r, size := utf8.DecodeLastRuneInString(before)
		shorter := before[:len(before)-size]
		if r != '.' && !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) {
			// "it's" and "R&D" are one word each, so that their last letter is not taken for an initial.
			previous, _ := utf8.DecodeLastRuneInString(shorter)
			if !strings.ContainsRune("'’&", r) || !unicode.IsLetter(previous) {
				break
			}
		}
		before = shorter
	}
	return strings.TrimRightFunc(before, unicode.IsSpace), s[len(before):]
}

// firstWord returns the letters that s starts with.
func firstWord(s string) string {
	s = s[:min(len(s), longestWord)]
	return strings.TrimSuffix(s, strings.TrimLeftFunc(s, unicode.IsLetter))
}

// isNumeral accepts what numbers a list item or makes an ordinal: 3, 2.1, XIV.
func isNumeral(word string) bool {
	arabic := word != "" && strings.Trim(word, "0123456789.") == ""
	roman := len(word) > 1 && strings.Trim(word, "IVX") == ""
	return arabic || roman
}

// isInitials accepts single letters with stops between them: J, U.S, p.m.
func isInitials(word string) bool {
	for part := range strings.SplitSeq(word, ".") {
		r, size := utf8.DecodeRuneInString(part)
		if size != len(part) || !unicode.In(r, unicode.Upper, unicode.Lower) {
			return false
		}
	}
	return true
}
