package redact

import (
	"slices"
	"strings"
)

const maxDigits = 15 // E.164

// A number is groups of digits, as a phone number might be written.
type number struct {
	start          int  // in the text, with any plus or bracket
	plus, brackets bool // the brackets are around a country or area code
	groups         []group
}

type group struct {
	digits    string
	separator byte // before it: a space, '-', '.' or '/'
	end       int  // in the text
}

// readNumber takes groups from the digit s[i] on, while they fit a phone number.
func readNumber(s string, i int, room []group) number {
	n := number{start: i, groups: room}
	for _, lead := range [...]string{"+(", "(+", "+", "("} {
		if strings.HasSuffix(s[:i], lead) && (lead == "+" || closesSoon(s[i:])) {
			n.start, n.plus, n.brackets = i-len(lead), lead != "(", lead != "+"
			break
		}
	}
	opened := n.brackets
	for digits, separator := 0, byte(' '); isDigit(byteAt(s, i)); {
		start := i
		for isDigit(byteAt(s, i)) {
			i++
		}
		if digits += i - start; digits > maxDigits {
			break
		}
		n.groups = append(n.groups, group{s[start:i], separator, i})
		if opened && byteAt(s, i) == ')' {
			opened = false
			i++
		}
		separator, i = readSeparator(s, i)
		if byteAt(s, i) == '(' && len(n.groups) == 1 && closesSoon(s[i+1:]) {
			n.brackets, opened = true, true
			i++
		}
	}
	return n
}

// closesSoon reports whether s starts with an area code and a closing bracket.
func closesSoon(s string) bool {
	return strings.HasPrefix(strings.TrimLeft(s[:min(len(s), 8)], "0123456789 "), ")")
}

// readSeparator reads a space, a full stop, or a dash or slash with or without spaces.
func readSeparator(s string, i int) (separator byte, end int) {
	if c := byteAt(s, i); c == '.' || (c == ' ' || c == '-' || c == '/') && isDigit(byteAt(s, i+1)) {
		return c, i + 1
	}
	i += prefixLength(s[i:], " ", "\u00a0", "\u202f")
	switch dash := prefixLength(s[i:], "-", "‑", "‐", "–"); {
	case dash > 0:
		separator, i = '-', i+dash
	case byteAt(s, i) == '/':
		separator, i = '/', i+1
	default:
		return ' ', i
	}
	return separator, i + prefixLength(s[i:], " ", "\u00a0")
}

func (n *number) digits() (count int) {
	for _, g := range n.groups {
		count += len(g.digits)
	}
	return count
}

func (n *number) hasShape(lengths ...int) bool {
	return slices.EqualFunc(n.groups, lengths, func(g group, length int) bool { return len(g.digits) == length })
}

// partedBy reports whether every separator is the given one.
func (n *number) partedBy(separator byte) bool {
	return !n.brackets && !slices.ContainsFunc(n.groups[1:], func(g group) bool { return g.separator != separator })
}

// isThousands accepts 1 250 000 and 1.250.000.
func (n *number) isThousands() bool {
	return len(n.groups) > 1 && len(n.groups[0].digits) <= 3 && (n.partedBy(' ') || n.partedBy('.')) &&
		!slices.ContainsFunc(n.groups[1:], func(g group) bool { return len(g.digits) != 3 })
}

// isDecimal accepts a full stop that no second one follows, as in 48.858370 or 09.00-17.30.
func (n *number) isDecimal() bool {
	g := n.groups
	return len(g) > 1 && g[1].separator == '.' && len(g[0].digits) <= 3 && (len(g) == 2 && !n.hasShape(1, 10) || len(g) > 2 && g[2].separator != '.')
}

// startsWithDate accepts 1820-1914, 03/2024, 2024-03-01, 01.03.2024, and 01.03.24 unless the same separator goes on.
func (n *number) startsWithDate() bool {
	g := n.groups
	if n.plus || n.brackets || len(g) < 2 {
		return false
	}
	short := func(i int) bool { return len(g[i].digits) <= 2 }
	year := func(i int) bool { return len(g[i].digits) == 4 && g[i].digits >= "1000" && g[i].digits < "2100" }
	switch {
	case year(1) && (year(0) && len(g) == 2 || short(0) && g[1].separator == '/'):
		return true
	case len(g) < 3 || g[1].separator == ' ' || g[1].separator != g[2].separator || !short(1):
		return false
	}
	return year(0) && short(2) || short(0) && (year(2) || short(2) && (len(g) == 3 || g[3].separator != g[2].separator))
}
