package redact

import (
	"slices"
	"strings"
)

const maxDigits = 15 // E.164

// A number is groups of digits, as a phone number might be written.
type number struct {
	start    int // in the text, with any plus or bracket
	plus     bool
	brackets bool // around a country or area code
	groups   []group
}

type group struct {
	digits    string
	separator byte // before it: a space, '-', '.' or '/'
	end       int  // in the text
}

// readNumber takes groups from the digit s[i] on, while they fit a phone number. It appends them to buffer.
func readNumber(s string, i int, buffer []group) number {
	n := number{start: i, groups: buffer}
	for _, prefix := range [...]string{"+(", "(+", "+", "("} {
		if strings.HasSuffix(s[:i], prefix) && (prefix == "+" || startsWithAreaCode(s[i:])) {
			n.start -= len(prefix)
			n.plus = prefix != "("
			n.brackets = prefix != "+"
			break
		}
	}
	inBrackets := n.brackets
	separator := byte(' ')
	digits := 0
	for isDigit(byteAt(s, i)) {
		end := digitsEnd(s, i)
		digits += end - i
		if digits > maxDigits {
			break
		}
		n.groups = append(n.groups, group{digits: s[i:end], separator: separator, end: end})
		if inBrackets && byteAt(s, end) == ')' {
			inBrackets = false
			end++
		}
		separator, i = readSeparator(s, end)
		if byteAt(s, i) == '(' && len(n.groups) == 1 && startsWithAreaCode(s[i+1:]) {
			n.brackets = true
			inBrackets = true
			i++
		}
	}
	return n
}

// startsWithAreaCode reports whether s starts with a few digits and a closing bracket.
func startsWithAreaCode(s string) bool {
	return strings.HasPrefix(strings.TrimLeft(s[:min(len(s), 8)], "0123456789 "), ")")
}

// readSeparator reads a space, a full stop, or a dash or slash with or without spaces.
func readSeparator(s string, i int) (separator byte, end int) {
	c := byteAt(s, i)
	isOneByte := (c == ' ' || c == '-' || c == '/') && isDigit(byteAt(s, i+1)) // the usual case, which this only makes fast
	if c == '.' || isOneByte {
		return c, i + 1
	}
	i += prefixLength(s[i:], " ", "\u00a0", "\u202f")
	size := prefixLength(s[i:], "/", "-", "‑", "‐", "–")
	if size == 0 {
		return ' ', i
	}
	end = i + size + prefixLength(s[i+size:], " ", "\u00a0")
	if s[i] == '/' {
		return '/', end
	}
	return '-', end
}

func (n *number) digits() (count int) {
	for _, g := range n.groups {
		count += len(g.digits)
	}
	return count
}

func (n *number) last() group { return n.groups[len(n.groups)-1] }

// hasShape reports whether the groups have exactly these lengths.
func (n *number) hasShape(lengths ...int) bool {
	return slices.EqualFunc(n.groups, lengths, func(g group, length int) bool { return len(g.digits) == length })
}

// separatedBy reports whether the number has no brackets, and no separator but the given one.
func (n *number) separatedBy(separator byte) bool {
	return !n.brackets && !slices.ContainsFunc(n.groups[1:], func(g group) bool { return g.separator != separator })
}

// isThousands accepts 1 250 000 and 1.250.000.
func (n *number) isThousands() bool {
	if len(n.groups) < 2 || len(n.groups[0].digits) > 3 {
		return false
	}
	inThrees := !slices.ContainsFunc(n.groups[1:], func(g group) bool { return len(g.digits) != 3 })
	return inThrees && (n.separatedBy(' ') || n.separatedBy('.'))
}

// isDecimal accepts a full stop that no second one follows, as in 48.858370 or 09.00-17.30.
func (n *number) isDecimal() bool {
	g := n.groups
	switch {
	case len(g) < 2 || g[1].separator != '.' || len(g[0].digits) > 3:
		return false
	case len(g) == 2:
		return !n.hasShape(1, 10) // Domain registries write phone numbers as +1.4155550132.
	}
	return g[2].separator != '.'
}

// startsWithDate accepts a range of years, and a date with any groups after it.
func (n *number) startsWithDate() bool {
	g := n.groups
	switch {
	case n.plus || n.brackets || len(g) < 2:
		return false
	case len(g) == 2 && g[0].isYear() && g[1].isYear(): // 1820-1914
		return true
	case g[0].isShort() && g[1].separator == '/' && g[1].isYear(): // 03/2024
		return true
	case len(g) < 3 || g[1].separator == ' ' || g[1].separator != g[2].separator || !g[1].isShort():
		return false
	case g[0].isYear(): // 2024-03-01
		return g[2].isShort()
	case g[2].isYear(): // 01.03.2024
		return g[0].isShort()
	}
	goesOn := len(g) > 3 && g[3].separator == g[2].separator // 01.99.00.12.34
	return g[0].isShort() && g[2].isShort() && !goesOn       // 01.03.24
}

// isShort reports whether the group could be a day, a month or a year without its century.
func (g *group) isShort() bool { return len(g.digits) <= 2 }

func (g *group) isYear() bool { return len(g.digits) == 4 && g.digits >= "1000" && g.digits < "2100" }
