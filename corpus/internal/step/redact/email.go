package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// fileExtensions end names such as logo@2x.png, and are no top-level domains.
const fileExtensions = " png jpg jpeg gif webp avif svg js mjs css json html txt pdf service socket timer "

// findEmail finds an address written with the given sign, which may be a disguise such as "(at)".
func findEmail(s, sign string) (start, end int) {
	for from := 0; ; {
		before, after, found := strings.Cut(s[from:], sign)
		if !found {
			return 0, 0
		}
		next := len(s) - len(after)
		if sign != "@" {
			before = strings.TrimSuffix(before, " ")
			after = strings.TrimPrefix(after, " ")
		}
		local, domain := localPart(before), domainLength(after)
		if local != "" && local != "git" && domain > 0 { // git@host names a repository.
			return from + len(before) - len(local), len(s) - len(after) + domain
		}
		from = next
	}
}

// isNameRune accepts Latin, Greek and Cyrillic. Other scripts set their own words next to an address with no space.
func isNameRune(r rune) bool {
	const endOfCyrillic = 0x0530
	return r == '-' || (r < endOfCyrillic && (unicode.IsLetter(r) || unicode.IsDigit(r)))
}

// localPart returns the end of s that can stand before an @.
func localPart(s string) string {
	head := strings.TrimRightFunc(s, func(r rune) bool { return isNameRune(r) || strings.ContainsRune("._%+'", r) })
	local := s[len(head):]
	if i := strings.LastIndex(local, ".."); i >= 0 {
		local = local[i:]
	}
	return strings.TrimLeft(local, ".'-")
}

// domainLength returns the length of the domain name that s starts with, or 0.
func domainLength(s string) (length int) {
	for start := 0; ; {
		label := leading(s[start:], isNameRune)
		if label == "" {
			return length
		}
		topLevel := leading(label, unicode.IsLetter)
		if strings.HasPrefix(label, "xn--") {
			topLevel = label
		}
		if start > 0 && utf8.RuneCountInString(topLevel) >= 2 {
			length = start + len(topLevel)
			if listed(fileExtensions, topLevel) {
				length = 0
			}
		}
		dot := prefixLength(s[start+len(label):], ".", "(dot)", "[dot]", " (dot) ", " [dot] ")
		if dot == 0 {
			return length
		}
		start += len(label) + dot
	}
}

// leading returns the run of accepted characters that s starts with.
func leading(s string, accept func(rune) bool) string {
	return s[:len(s)-len(strings.TrimLeftFunc(s, accept))]
}
