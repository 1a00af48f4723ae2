package meta

import (
	"html"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// tidy decodes the entities that are left in a value and gives it single spaces.
func tidy(s string) string {
	if strings.Contains(s, ";") {
		s = html.UnescapeString(s)
	}
	return strings.Join(strings.Fields(s), " ")
}

// comparisonKey reduces text to its letters and digits in lower case.
func comparisonKey(s string) string {
	out := make([]byte, 0, len(s))
	for _, r := range s {
		switch {
		case 'a' <= r && r <= 'z', '0' <= r && r <= '9':
			out = append(out, byte(r))
		case r >= 'A' && unicode.IsLetter(r):
			out = utf8.AppendRune(out, unicode.ToLower(r))
		}
	}
	return string(out)
}

// words splits text at everything but letters and digits, in lower case.
func words(s string) []string {
	return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func containsAny(s string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(s, part) {
			return true
		}
	}
	return false
}

// hasToken looks for a word, in any case, in a list that has spaces, commas or semicolons between its words.
func hasToken(list, token string) bool {
	for field := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) }) {
		if strings.EqualFold(field, token) {
			return true
		}
	}
	return false
}

// splitEntries splits a list that has "|" or line breaks between its entries.
func splitEntries(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == '|' || r == '\n' || r == '\t' })
}

// newWordSet returns a function that gives the entries of a list as a set, which is built on first use.
func newWordSet(list string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for _, entry := range splitEntries(list) {
			set[entry] = true
		}
		return set
	})
}

// firstOf returns the first result that is not "", and calls no finder after that.
func firstOf(finders ...func() string) string {
	for _, find := range finders {
		if found := find(); found != "" {
			return found
		}
	}
	return ""
}

// truncate returns at most size bytes of s. It may cut a character.
func truncate(s string, size int) string { return s[:min(len(s), size)] }

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func startsLower(s string) bool { return unicode.IsLower(firstRune(s)) }

func hasLetter(s string) bool { return strings.ContainsFunc(s, unicode.IsLetter) }
