package clean

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A rewriter makes replacements in a string from left to right. It allocates only if there are any.
type rewriter struct {
	out  []byte
	done int // bytes of the string that out accounts for
}

func (w *rewriter) replace(s string, from, to int, with string) {
	if w.out == nil {
		w.out = make([]byte, 0, len(s)+len(with))
	}
	w.out = append(w.out, s[w.done:from]...)
	w.out = append(w.out, with...)
	w.done = to
}

// remove takes a mark out of a sentence. It leaves no gap before punctuation,
// as in "seems [3].", and glues no words, as in "sank.[4]Nobody".
func (w *rewriter) remove(s string, from, to int) {
	w.replace(s, from, to, "")
	if closesClause(s[to:]) {
		for len(w.out) > 0 && w.out[len(w.out)-1] == ' ' {
			w.out = w.out[:len(w.out)-1]
		}
		return
	}
	before, _ := utf8.DecodeLastRune(w.out)
	after := firstRune(s[to:])
	wordEnds := isWordRune(before) || strings.ContainsRune(".,;:!?)", before)
	if wordEnds && isWordRune(after) && !Unspaced(after) {
		w.out = append(w.out, ' ')
	}
}

func (w *rewriter) result(s string) string {
	if w.out == nil {
		return s
	}
	return string(append(w.out, s[w.done:]...))
}

// closesClause reports whether text begins with punctuation that takes no space before it.
func closesClause(text string) bool {
	r, size := utf8.DecodeRuneInString(text)
	rest := text[size:]
	switch r {
	case '.': // a full stop, but not ".NET" or "..."
		return !isWordRune(firstRune(rest)) && firstRune(rest) != '.'
	case '"', '\'': // a closing quote, but not an opening one
		return rest == "" || strings.ContainsRune(" .,", firstRune(rest))
	}
	return strings.ContainsRune(",;:!?)]。、，；：！？）」،؛؟।", r)
}

// isOneOf reports whether word is in a list that has spaces between its words.
func isOneOf(word, list string) bool {
	if !strings.Contains(list, word) {
		return false // the usual answer, without splitting the list
	}
	for listed := range strings.SplitSeq(list, " ") {
		if listed == word {
			return true
		}
	}
	return false
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// consistsOf reports whether s has no other characters than these. "" has none.
func consistsOf(s, chars string) bool { return strings.TrimLeft(s, chars) == "" }

// countLeading returns the size in bytes of the run of these characters that begins s.
func countLeading(s, chars string) int { return len(s) - len(strings.TrimLeft(s, chars)) }

// firstRune returns U+FFFD for "", which is neither a letter nor punctuation.
func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

// lastRune returns U+FFFD for "".
func lastRune(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

func trimBlanks(s string) string { return strings.Trim(s, " \t") }

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

func isLineBreak(b byte) bool { return b == '\n' || b == '\r' }

func inRange(r, first, last rune) bool { return first <= r && r <= last }

func isASCIILetter(r rune) bool { return inRange(r, 'a', 'z') || inRange(r, 'A', 'Z') }

// isLowerLetter reports whether s is a single letter from a to z.
func isLowerLetter(s string) bool { return len(s) == 1 && unicode.IsLower(rune(s[0])) }

func isWordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == placeholder
}

// isSmallNumber reports whether s could number an item or a note: "12" could, and the year "1912" could not.
func isSmallNumber(s string) bool {
	return s != "" && strings.TrimFunc(s, unicode.IsDigit) == "" && utf8.RuneCountInString(s) <= 3
}

// isFewWords reports whether s is as short as a name or a table's cell.
func isFewWords(s string) bool { return strings.Count(s, " ") < 4 }
