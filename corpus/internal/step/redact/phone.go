package redact

import (
	"strings"
	"unicode/utf8"
)

const (
	minDigits = 7
	units     = "$€£¥₹%"
)

func findPhone(s string) (start, end int) {
	var room [maxDigits]group
	for i := nextDigit(s, 0); i < len(s); i = nextDigit(s, skip(s, i, '.')) {
		if isInsideRun(s, i) || isAmongSmallFigures(s, i) {
			continue
		}
		n := readNumber(s, i, room[:0])
		if n.digits() < minDigits || !n.plus && n.isDecimal() {
			continue
		}
		before := s[:n.start]
		announced := labelled(before, phoneLabels) || hasUnspacedPhoneLabel(before)
		// Another number may follow a phone number: try the longest first.
		for ; n.digits() >= minDigits; n.groups = n.groups[:len(n.groups)-1] {
			if end := n.groups[len(n.groups)-1].end; n.isPhone(before, announced) && n.standsAlone(before, s[end:], announced) {
				return n.start, end
			}
		}
	}
	return 0, 0
}

// isInsideRun reports whether the digits at s[i] have the same separator and
// more digits on both sides. It makes short work of a table of figures.
func isInsideRun(s string, i int) bool {
	end := i
	for isDigit(byteAt(s, end)) {
		end++
	}
	return isDigit(byteAt(s, i-2)) && byteAt(s, i-1) == byteAt(s, end) && isDigit(byteAt(s, end+1))
}

// isAmongSmallFigures reports whether s[i] follows a figure, and so no label, and starts
// with neither the 0 nor the three digits in a row that a phone number would then need.
func isAmongSmallFigures(s string, i int) bool {
	if !isDigit(byteAt(s, i-2)) || s[i-1] == '+' || s[i-1] == '(' || s[i] == '0' {
		return false
	}
	const reach = len("11\u202f–\u00a0(555")
	for j := i; j+3 <= min(len(s), i+reach); j++ {
		if isDigit(s[j]) && isDigit(s[j+1]) && isDigit(s[j+2]) {
			return false
		}
	}
	return true
}

// isDistinctive reports whether the number is written as little but a phone number is.
func (n *number) isDistinctive() bool {
	return len(n.groups) >= 3 && (n.plus || n.brackets) || n.partedBy('-') && n.hasShape(1, 3, 3, 4)
}

// standsAlone rules out a part of a word, a path, an amount or a longer number.
func (n *number) standsAlone(before, after string, announced bool) bool {
	last, beforeLast := byteAt(before, len(before)-1), byteAt(before, len(before)-2)
	next, afterNext := byteAt(after, 0), byteAt(after, 1)
	joiners := ".,:/-"
	switch {
	case n.isDistinctive(), n.hasShape(3, 3, 4) && n.partedBy('-'):
		joiners = ".:-"
	case n.partedBy(' ') && !n.plus && !announced:
		joiners += " " // an account number, or a row of figures
	}
	if strings.IndexByte(joiners, next) >= 0 && isDigit(afterNext) {
		return false
	}
	if n.isDistinctive() && (n.plus || last != '-') && !isDigit(last) {
		return true
	}
	unitBefore, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(before, " "))
	unitAfter, _ := utf8.DecodeRuneInString(strings.TrimPrefix(after, " "))
	extension := next == 'x' && isDigit(afterNext)
	switch {
	case isAlphanumeric(last), last == '_', last == '=' && !n.plus, isAlphanumeric(next) && !extension, next == '_',
		strings.IndexByte(joiners, last) >= 0 && isDigit(beforeLast),
		(last == '-' || last == '/') && isAlphanumeric(beforeLast) && !isDigit(beforeLast):
		return false
	}
	return !strings.ContainsRune(units, unitBefore) && (unitAfter == '$' || !strings.ContainsRune(units, unitAfter))
}

// isPhone judges by shape, which may be any if a label has announced a phone number.
func (n *number) isPhone(before string, announced bool) bool {
	digits, first := n.digits(), n.groups[0].digits
	switch {
	case n.startsWithDate() || n.isDecimal():
		return false
	case n.plus:
		return first != "0" && digits >= 8 && digits <= n.mostDigits() && (digits > 10 || !n.isThousands())
	case announced:
		round := n.isThousands() && (n.partedBy('.') || n.groups[len(n.groups)-1].digits == "000")
		return first[0] == '0' || !round && digits <= 11
	}
	return (n.isNational() || n.hasKnownShape()) && (n.isDistinctive() || !labelled(before, codeLabels))
}

// hasKnownShape accepts the numbers of large countries that dial no 0 first.
func (n *number) hasKnownShape() bool {
	first := n.groups[0].digits
	return n.hasShape(3, 3, 4) && first[0] >= '2' && n.groups[2].separator != '/' || n.hasShape(1, 3, 3, 4) && first == "1" || // North America
		n.hasShape(1, 3, 3, 2, 2) && first == "8" || // Russia
		n.hasShape(3, 4, 4) && first >= "130" && first <= "199" || // China
		n.hasShape(2, 5, 4) && n.brackets // Brazil
}

// isNational accepts a number that starts with the 0 of a trunk call, or the 00 of an international one.
func (n *number) isNational() bool {
	digits, first := n.digits(), n.groups[0].digits
	switch {
	case first[0] != '0', len(n.groups) == 1, len(first) == 1, len(first) > 6, strings.HasPrefix(first, "000"):
		return false
	case strings.HasPrefix(first, "00"):
		return digits >= 12
	case n.hasShape(5, 4) && n.partedBy('-'), n.hasShape(3, 3, 3, 3) && n.partedBy(' '): // a ZIP code; a row of figures
		return false
	}
	return digits >= 9 && digits <= 13 && (len(n.groups) <= 5 || !n.partedBy(' '))
}

// mostDigits keeps a number after the phone number from being taken with it, where a country's length is fixed.
func (n *number) mostDigits() int {
	most := maxDigits
	switch n.groups[0].digits {
	case "1", "7", "31", "33", "34", "41", "48", "61":
		most = 11
	case "44", "81", "91":
		most = 12
	}
	if len(n.groups) > 1 && n.groups[1].digits[0] == '0' { // +44 (0)20
		most++
	}
	return most
}
