package meta

import (
	"html"
	"strings"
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

// key reduces text to its letters and digits in lower case, for comparison.
func key(s string) string {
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

// A wordSet is a vocabulary. Its entries are written with "|" or line breaks between them.
type wordSet map[string]bool

func newWordSet(list string) wordSet {
	set := wordSet{}
	for entry := range strings.FieldsFuncSeq(list, isEntryBreak) {
		set[entry] = true
	}
	return set
}

func isEntryBreak(r rune) bool { return r == '|' || r == '\n' || r == '\t' }

// firstOf returns the first thing found.
func firstOf(finders ...func() string) string {
	for _, find := range finders {
		if found := find(); found != "" {
			return found
		}
	}
	return ""
}

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }
