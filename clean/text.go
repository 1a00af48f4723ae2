package clean

import (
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
	w.out = append(append(w.out, s[w.done:from]...), with...)
	w.done = to
}

// remove takes a mark out of a sentence, leaving no gap before punctuation and no words glued.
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
	if (isWord(before) || strings.ContainsRune(".,;:!?)", before)) && isWord(after) && !Unspaced(after) {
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
	if r == '.' || r == '"' || r == '\'' {
		next := firstRune(text[size:])
		return !isWord(next) && (r == '.' && next != '.' || next == ' ' || r != '.' && next == '.' || next == ',' || size == len(text))
	}
	return strings.ContainsRune(",;:!?)]。、，；：！？）」،؛؟।", r)
}

// A class is a set of characters.
type class []struct{ lo, hi rune }

// parseClass reads a list of characters and ranges, such as "_a-z".
func parseClass(list string) (c class) {
	for runes := []rune(list); len(runes) > 0; runes = runes[1:] {
		lo := runes[0]
		if len(runes) > 2 && runes[1] == '-' {
			runes = runes[2:]
		}
		c = append(c, struct{ lo, hi rune }{lo, runes[0]})
	}
	return c
}

func (c class) has(r rune) bool {
	for _, span := range c {
		if span.lo <= r && r <= span.hi {
			return true
		}
	}
	return false
}

// hasWord reports whether word is in a list with spaces between its words.
func hasWord(list, word string) bool {
	for listed := range strings.SplitSeq(list, " ") {
		if listed == word {
			return true
		}
	}
	return false
}

// firstRune and lastRune return U+FFFD for "", which is neither a letter nor punctuation.
func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func lastRune(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

func trimBlanks(s string) string { return strings.Trim(s, " \t") }

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

func isASCIILetter(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' }

func isWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == placeholder
}
