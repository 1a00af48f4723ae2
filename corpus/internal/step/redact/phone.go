package redact

import (
	"strings"
	"unicode/utf8"
)

const minDigits = 7

func findPhone(s string) (start, end int) {
	var buffer [maxDigits]group
	for i := nextDigit(s, 0); i < len(s); i = nextDigit(s, tokenEnd(s, i, '.')) {
		if isInsideRun(s, i) || isAmongSmallFigures(s, i) {
			continue
		}
		n := readNumber(s, i, buffer[:0])
		if n.digits() < minDigits || (!n.plus && n.isDecimal()) {
			continue
		}
		before := s[:n.start]
		hasLabel := labelled(before, phoneLabels) || hasUnspacedPhoneLabel(before)
		// Another number may follow a phone number, so drop groups from the end until the rest is one.
		for n.digits() >= minDigits {
			end := n.last().end
			if n.isPhone(before, hasLabel) && n.standsAlone(before, s[end:], hasLabel) {
				return n.start, end
			}
			n.groups = n.groups[:len(n.groups)-1]
		}
	}
	return 0, 0
}

// isInsideRun reports whether the digits at s[i] have the same separator and
// more digits on both sides. It lets a table of figures be skipped quickly.
func isInsideRun(s string, i int) bool {
	end := digitsEnd(s, i)
	return isDigit(byteAt(s, i-2)) && byteAt(s, i-1) == byteAt(s, end) && isDigit(byteAt(s, end+1))
}

// isAmongSmallFigures reports whether s[i] follows a figure, and so no label, and starts
// with neither the 0 nor the three digits in a row that a phone number would then need.
func isAmongSmallFigures(s string, i int) bool {
	if !isDigit(byteAt(s, i-2)) || s[i-1] == '+' || s[i-1] == '(' || s[i] == '0' {
		return false
	}
	const reach = len("11\u202f–\u00a0(555") // the longest way to those three digits
	for j := i; j+3 <= min(len(s), i+reach); j++ {
		if isDigit(s[j]) && isDigit(s[j+1]) && isDigit(s[j+2]) {
			return false
		}
	}
	return true
}

// isPhone judges a number by its shape. After a label such as "Tel.", nearly any shape will do.
func (n *number) isPhone(before string, hasLabel bool) bool {
	digits, first := n.digits(), n.groups[0].digits
	switch {
	case n.startsWithDate() || n.isDecimal():
		return false
	case n.plus:
		isAmount := digits <= 10 && n.isThousands() // +12 500 000
		return first != "0" && digits >= 8 && digits <= n.maxInternationalDigits() && !isAmount
	case hasLabel:
		isAmount := n.isThousands() && (n.separatedBy('.') || n.last().digits == "000")
		return first[0] == '0' || (digits <= 11 && !isAmount)
	case n.hasDialPrefix() || n.hasKnownShape():
		return n.isUnmistakable() || !labelled(before, codeLabels)
	}
	return false
}

// maxInternationalDigits returns the length of a number in the country that it
// starts with, if that is fixed. It keeps a figure after the number from being taken with it.
func (n *number) maxInternationalDigits() int {
	limit := maxDigits
	switch n.groups[0].digits {
	case "1", "7", "31", "33", "34", "41", "48", "61":
		limit = 11
	case "44", "81", "91":
		limit = 12
	}
	if len(n.groups) > 1 && n.groups[1].digits[0] == '0' { // +44 (0)20
		limit++
	}
	return limit
}

// hasDialPrefix accepts a number that starts with the 0 of a national call, or the 00 of an international one.
func (n *number) hasDialPrefix() bool {
	digits, first := n.digits(), n.groups[0].digits
	switch {
	case first[0] != '0', len(n.groups) == 1, len(first) == 1, len(first) > 6, strings.HasPrefix(first, "000"):
		return false
	case strings.HasPrefix(first, "00"):
		return digits >= 12
	}
	isZIPCode := n.hasShape(5, 4) && n.separatedBy('-')
	isRowOfFigures := (n.hasShape(3, 3, 3, 3) || len(n.groups) > 5) && n.separatedBy(' ')
	return digits >= 9 && digits <= 13 && !isZIPCode && !isRowOfFigures
}

// hasKnownShape accepts the numbers of large countries that dial no 0 first.
func (n *number) hasKnownShape() bool {
	first := n.groups[0].digits
	switch {
	case n.hasShape(3, 3, 4): // North America
		return first[0] >= '2' && n.groups[2].separator != '/'
	case n.hasShape(1, 3, 3, 4): // the same, with its country code
		return first == "1"
	case n.hasShape(1, 3, 3, 2, 2): // Russia
		return first == "8"
	case n.hasShape(3, 4, 4): // China
		return first >= "130" && first <= "199"
	}
	return n.hasShape(2, 5, 4) && n.brackets // Brazil
}

// isUnmistakable reports whether hardly anything but a phone number is written this way.
func (n *number) isUnmistakable() bool {
	hasMarkedCode := len(n.groups) >= 3 && (n.plus || n.brackets)
	return hasMarkedCode || (n.separatedBy('-') && n.hasShape(1, 3, 3, 4))
}

// standsAlone reports whether the number is no part of a longer number, a word, a path or an amount.
func (n *number) standsAlone(before, after string, hasLabel bool) bool {
	joiners := ".,:/-" // what makes one number of this and the digits beside it
	switch {
	case n.isUnmistakable(), n.hasShape(3, 3, 4) && n.separatedBy('-'):
		joiners = ".:-"
	case n.separatedBy(' ') && !n.plus && !hasLabel:
		joiners = ".,:/- " // an account number, or a row of figures
	}
	last, beforeLast := byteAt(before, len(before)-1), byteAt(before, len(before)-2)
	next, afterNext := byteAt(after, 0), byteAt(after, 1)
	if strings.IndexByte(joiners, next) >= 0 && isDigit(afterNext) {
		return false
	}
	if n.isUnmistakable() && (n.plus || last != '-') && !isDigit(last) {
		return true
	}
	endsNumber := strings.IndexByte(joiners, last) >= 0 && isDigit(beforeLast)
	endsCodeOrPath := (last == '-' || last == '/') && isLetter(beforeLast)
	isValue := last == '=' && !n.plus
	hasExtension := next == 'x' && isDigit(afterNext)
	inWord := isWordByte(last) || (isWordByte(next) && !hasExtension)
	return !endsNumber && !endsCodeOrPath && !isValue && !inWord && !hasUnit(before, after)
}

// hasUnit reports whether a currency or a percent sign stands beside a number. A $ after it belongs to the next one.
func hasUnit(before, after string) bool {
	unitBefore, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(before, " "))
	unitAfter, _ := utf8.DecodeRuneInString(strings.TrimPrefix(after, " "))
	return strings.ContainsRune("$€£¥₹%", unitBefore) || strings.ContainsRune("€£¥₹%", unitAfter)
}
