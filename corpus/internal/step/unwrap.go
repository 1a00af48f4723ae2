package step

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"textmill/clean"
)

// unwrap joins the lines of a block that break inside a sentence, or all of them if oneLine is set.
func unwrap(text string, oneLine bool) (lines []string) {
	isProse := clean.EndsSentence(text)
	var line strings.Builder
	last := ""
	for next := range strings.SplitSeq(text, "\n") {
		end, _ := utf8.DecodeLastRuneInString(last)
		start, _ := utf8.DecodeRuneInString(next)
		switch {
		case last == "":
		case !oneLine && breaksLine(last, next, isProse):
			lines = append(lines, line.String())
			line.Reset()
		case !clean.Unspaced(end) || !clean.Unspaced(start):
			line.WriteByte(' ')
		}
		line.WriteString(next)
		last = next
	}
	return append(lines, line.String())
}

// breaksLine reports whether a line break parts sentences, or the lines of a list or an address.
func breaksLine(before, after string, isProse bool) bool {
	first, _ := utf8.DecodeRuneInString(after)
	switch {
	case unicode.IsLower(first):
		return false
	case strings.ContainsRune("•·*-–▪►→✓✔", first), startsNumbered(after):
		return true
	case clean.EndsSentence(before), strings.HasSuffix(before, ":"):
		return true
	}
	return !isProse && !strings.HasSuffix(before, ",")
}

// startsNumbered recognizes "1. " and "1) ".
func startsNumbered(line string) bool {
	rest := strings.TrimLeft(line, "0123456789")
	return rest != line && (strings.HasPrefix(rest, ". ") || strings.HasPrefix(rest, ") "))
}
