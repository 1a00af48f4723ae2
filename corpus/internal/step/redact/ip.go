package redact

import (
	"net/netip"
	"slices"
	"strings"
)

// findIP finds a public address. Those of IPv6 start with four digits, since they lie in 2000::/3.
func findIP(s string) (start, end int) {
	const maxV6Length = 64 // with room to spare
	for start = nextDigit(s, 0); start < len(s); start = nextDigit(s, end) {
		end = tokenEnd(s, start, '.')
		if isWordByte(byteAt(s, start-1)) {
			continue
		}
		if isPublicV4(s[:start], s[start:end]) {
			return start, end
		}
		if end == start+4 && byteAt(s, end) == ':' && !isInsideRun(s, start) {
			v6End := tokenEnd(s[:min(len(s), start+maxV6Length)], start, ':')
			if isPublicV6(s[start:v6End]) {
				return start, v6End
			}
		}
	}
	return 0, 0
}

// tokenEnd returns the end of the letters, digits and separators from i on. It leaves out separators at the end, except for "::".
func tokenEnd(s string, i int, separator byte) int {
	for i < len(s) && (isAlphanumeric(s[i]) || s[i] == separator) {
		i++
	}
	if separator == ':' && strings.HasSuffix(s[:i], "::") {
		return i
	}
	return len(strings.TrimRight(s[:i], string(separator)))
}

func isPublicV4(before, candidate string) bool {
	if len(candidate) < len("1.1.1.1") || strings.Count(candidate, ".") != 3 {
		return false
	}
	address, err := netip.ParseAddr(candidate)
	if err != nil || !address.IsGlobalUnicast() || address.IsPrivate() {
		return false
	}
	b := address.As4()
	// RFC 6890: 0.0.0.0/8, 100.64.0.0/10, and 240.0.0.0/4, in which netmasks lie.
	reserved := b[0] == 0 || (b[0] == 100 && b[1]&0xC0 == 64) || b[0] >= 240
	if reserved || labelled(before, versionLabels) {
		return false
	}
	if mentions(before, networkLabels) || strings.HasSuffix(before, "//") || strings.HasSuffix(before, "@") {
		return true
	}
	// With nothing to say what they are, small numbers or a last 0 are more often a version or a section.
	small := slices.Max(b[:3]) < 32
	paired := b[0] == b[1] && b[2] == b[3] // 8.8.8.8 and 8.8.4.4
	return b[3] != 0 && (!small || paired)
}

func isPublicV6(candidate string) bool {
	address, err := netip.ParseAddr(candidate)
	return err == nil && address.As16()[0]&0xE0 == 0x20 && strings.Count(candidate, ":") > 2 // 2000::/3
}
