package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// These end names such as logo@2x.png, and are no top-level domains.
const fileExtensions = " png jpg jpeg gif webp avif svg js mjs css json html txt pdf service socket timer "

// findEmail finds an address written with the given sign, which may be a disguise such as "(at)".
func findEmail(s, sign string) (start, end int) {
	for from := 0; ; {
		i := strings.Index(s[from:], sign)
		if i < 0 {
			return 0, 0
		}
		before, after := s[from:from+i], s[from+i+len(sign):]
		if sign != "@" {
			before, after = strings.TrimSuffix(before, " "), strings.TrimPrefix(after, " ")
		}
		local, domain := localPart(before), domainLength(after)
		if local != "" && local != "git" && domain > 0 {
			return from + len(before) - len(local), len(s) - len(after) + domain
		}
		from += i + len(sign)
	}
}

// inName accepts Latin, Greek and Cyrillic. Other scripts set their own words next to an address with no space.
func inName(r rune) bool {
	return r < 0x0530 && (unicode.IsLetter(r) || unicode.IsDigit(r)) || r == '-'
}

// localPart returns the end of s that can stand before an @.
func localPart(s string) string {
	head := strings.TrimRightFunc(s, func(r rune) bool { return inName(r) || strings.ContainsRune("._%+'", r) })
	local := s[len(head):]
	if i := strings.LastIndex(local, ".."); i >= 0 {
		local = local[i:]
	}
	return strings.TrimLeft(local, ".'-")
}

// domainLength returns the length of the domain name that s starts with, or 0.
func domainLength(s string) (length int) {
	for i, labels := 0, 1; ; labels++ {
		label := s[i : len(s)-len(strings.TrimLeftFunc(s[i:], inName))]
		if label == "" {
			return length
		}
		top := label[:len(label)-len(strings.TrimLeftFunc(label, unicode.IsLetter))]
		if strings.HasPrefix(label, "xn--") {
			top = label
		}
		if labels > 1 && utf8.RuneCountInString(top) >= 2 {
			if length = i + len(top); listed(fileExtensions, top) {
				length = 0
			}
		}
		i += len(label)
		dot := prefixLength(s[i:], ".", "(dot)", "[dot]", " (dot) ", " [dot] ")
		if dot == 0 {
			return length
		}
		i += dot
	}
}
