package filter

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"textmill/clean"
	"textmill/corpus/internal/doc/segment"
)

// unlessZero makes a rule that has no measure, and is switched off by a limit of 0.
func unlessZero(is func(line string) bool) func(string, float64) bool {
	return func(line string, limit float64) bool { return limit != 0 && is(line) }
}

func hasFewerWords(line string, limit float64) bool { return float64(segment.CountWords(line)) < limit }

func hasLongerWord(line string, limit float64) bool {
	if float64(len(line)) <= limit {
		return false
	}
	length := 0.0
	for _, r := range line {
		length++
		if unicode.IsSpace(r) || segment.WordShare(r) > 0 {
			length = 0
		}
		if length > limit {
			return true
		}
	}
	return false
}

func isNotice(line string) bool {
	line = strings.ToLower(line)
	phrases := []string{"javascript", "terms of use", "privacy policy", "cookie policy", "uses cookies", "use of cookies", "use cookies"}
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(line, phrase) })
}

// isUnfinished goes by length where sentences end unmarked.
func isUnfinished(line string) bool {
	if lacksFullStops(line) {
		return isShort(line)
	}
	return !clean.EndsSentence(line) || endsWithEllipsis(line)
}

// lacksFullStops reports whether a third of s is Thai or Lao.
func lacksFullStops(s string) bool {
	size := 0
	for _, start := range [...]string{"\xe0\xb8", "\xe0\xb9", "\xe0\xba", "\xe0\xbb"} { // U+0E00 to U+0EFF
		size += 3 * strings.Count(s, start)
	}
	return 3*size > len(s)
}

func endsWithEllipsis(line string) bool {
	return strings.HasSuffix(line, "...") || strings.HasSuffix(line, "…")
}

func startsWithBullet(line string) bool {
	first, _ := utf8.DecodeRuneInString(line)
	return strings.ContainsRune("-*•‣◦●▪■・", first)
}

// isShort reports whether a line says no more than 30 characters of English,
// where a word takes 6. A syllable of Hangul stands for 2.
func isShort(line string) bool {
	const letter = segment.WholeWord / 6
	length := 0
	for _, r := range line {
		if 0xAC00 <= r && r <= 0xD7AF {
			length += letter
		}
		length += max(letter, segment.WordShare(r))
		if length > 30*letter {
			return false
		}
	}
	return true
}
