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
				end := pieces.End()
				if end < len(line) {
					// Where no space parts sentences, UAX #29 gives an opening quote to the one before.
					end = start + len(strings.TrimRight(line[start:end], "「『（《〈【“‘"))
					if continues(line[start:end], line[end:]) {
						continue
					}
				}
				if sentence := strings.TrimSpace(line[start:end]); sentence != "" && !yield(sentence) {
					return
				}
				start = end
			}
		}
	}
}

// IsLineBreak reports whether a common tool, such as Python's splitlines, ends a line at r.
func IsLineBreak(r rune) bool {
	switch r {
	case '\n', '\v', '\f', '\r', '\x1c', '\x1d', '\x1e', '\u0085', '\u2028', '\u2029':
		return true
	}
	return false
}

// continues reports whether the sentence that begins with head goes on in rest.
func continues(head, rest string) bool {
	trimmed := strings.TrimRightFunc(head, unicode.IsSpace)
	last, _ := utf8.DecodeLastRuneInString(trimmed)
	first, _ := utf8.DecodeRuneInString(rest)
	switch {
	case len(trimmed) == len(head) && last < utf8.RuneSelf && first < utf8.RuneSelf:
		return true // no space follows: a?b=c, x!=y
	case unicode.IsLower(first):
		return true // "Why?" she asked.
	case strings.ContainsRune("」』", last):
		return first == 'と' || first == 'っ' // Japanese quotative particles
	case last == '?' || last == '!':
		return first == '»' // French sets a space before a closing quote.
	case last != '.':
		return false
	}
	before, word := cutLastWord(trimmed[:len(trimmed)-1])
	next := firstWord(rest)
	switch {
	case first == '»' && next == "":
		return true
	case listed(prefixes, word):
		return true
	case unicode.IsDigit(first) && listed(numberPrefixes, strings.ToLower(word)):
		return true
	case isNumeral(word):
		_, previous := cutLastWord(before)
		return before == "" || listed(ordinalArticles, strings.ToLower(previous)) && len(word) <= 3 || listed(ordinalNouns, next)
	case isInitials(word), listed(suffixes, word):
		return !listed(openers, next) || strings.HasPrefix(rest[len(next):], ".")
	}
	return false
}

// longestWord bounds the look to either side of a full stop, in bytes.
const longestWord = 32

// cutLastWord splits off the last word of s, without any bracket or quote before it.
func cutLastWord(s string) (before, word string) {
	start := len(s)
	for start > 0 && len(s)-start < longestWord {
		r, size := utf8.DecodeLastRuneInString(s[:start])
		if r != '.' && !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) {
			if r == '\'' || r == '’' || r == '&' { // The last letter of "it's" or "R&D" is no initial.
				if r, _ := utf8.DecodeLastRuneInString(s[:start-size]); unicode.IsLetter(r) {
					start -= size
					continue
				}
			}
			break
		}
		start -= size
	}
	return strings.TrimRightFunc(s[:start], unicode.IsSpace), s[start:]
}

func firstWord(s string) string {
	s = s[:min(len(s), longestWord)]
	if end := strings.IndexFunc(s, func(r rune) bool { return !unicode.IsLetter(r) }); end >= 0 {
		return s[:end]
	}
	return s
}

// isNumeral accepts what numbers a list item or makes an ordinal: 3, 2.1, XIV.
func isNumeral(word string) bool {
	return word != "" && strings.Trim(word, "0123456789.") == "" || len(word) > 1 && strings.Trim(word, "IVX") == ""
}

// isInitials accepts single letters with stops between them: J, U.S, p.m.
func isInitials(word string) bool {
	for part := range strings.SplitSeq(word, ".") {
		r, size := utf8.DecodeRuneInString(part)
		if size != len(part) || !unicode.IsUpper(r) && !unicode.IsLower(r) {
			return false
		}
	}
	return true
}

func listed(list, word string) bool {
	return word != "" && strings.Contains(list, " "+word+" ")
}
