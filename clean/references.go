package clean

import (
	"strconv"
	"strings"
	"unicode"
)

// dropReferences removes marks such as "[12]", and the punctuation between those in a row, as in "[1], [2]".
func dropReferences(line string) string {
	var out rewriter
	for i := range proseBrackets(line) {
		inner, ok := bracketed(line[i:])
		if !ok {
			continue
		}
		end := i + len(inner) + len("[]")
		if !isReference(textBefore(line, i), inner, line[end:]) {
			continue
		}
		from := i
		sinceLastMark := strings.TrimSuffix(line[out.done:i], " ")
		if out.done > 0 && isOneOf(sinceLastMark, ", - –") {
			from = out.done
		}
		out.remove(line, from, end)
	}
	return out.result(line)
}

// isReference reports whether the bracket that holds inner only points to a note.
func isReference(before, inner, after string) bool {
	switch {
	case isNoteNumber(inner), inner == "citation needed", inner == "clarification needed":
		return true
	case isLowerLetter(inner): // "why.[a]", but not "Bo said,[t]he tide"
		return strings.ContainsRune(".,;]", lastRune(before)) && !isWordRune(firstRune(after))
	case isCitationList(inner): // "Others[2,3]" and "agree [4, 6]", but not "lies in [1, 2]"
		isAttached := before != "" && !strings.HasSuffix(before, " ")
		return isAttached || !introducesValue(before)
	}
	return false
}

// isNoteNumber recognizes "12", "^12" and "note 12".
func isNoteNumber(s string) bool {
	if label, number, found := strings.Cut(s, " "); found {
		return isOneOf(label, "note Note nb n Anm. nota 注") && isSmallNumber(number)
	}
	return isSmallNumber(strings.TrimPrefix(s, "^"))
}

// isCitationList recognizes rising numbers such as "2, 5–7".
func isCitationList(s string) bool {
	last := 0
	for field := range strings.FieldsFuncSeq(s, func(r rune) bool { return strings.ContainsRune(",;-– ", r) }) {
		if !isSmallNumber(field) {
			return false
		}
		n, err := strconv.Atoi(field)
		if err != nil || n <= last {
			return false
		}
		last = n
	}
	return last > 0 && unicode.IsDigit(firstRune(s))
}

// introducesValue reports whether the last word of text announces an interval or a vector, as in "returns [1, 2]".
func introducesValue(text string) bool {
	const announcers = "is are be of in on to and or as like from interval range list array vector set shape returns gives becomes ∈"
	text = strings.TrimSuffix(text, " ")
	word := text[strings.LastIndexByte(text, ' ')+1:]
	isSign := !strings.ContainsFunc(word, isWordRune) // → [1, 2]
	isLabel := strings.HasSuffix(word, ":")           // Output: [1, 2]
	return isSign || isLabel || isOneOf(word, announcers)
}
