package redact

import (
	"net/netip"
	"slices"
	"strings"
)

// findIP finds a public address. Those of IPv6 start with a digit too: they lie in 2000::/3.
func findIP(s string) (start, end int) {
	for start = nextDigit(s, 0); start < len(s); start = nextDigit(s, end) {
		end = skip(s, start, '.')
		if before := byteAt(s, start-1); isAlphanumeric(before) || before == '_' {
			continue
		}
		if isPublicV4(s[:start], s[start:end]) {
			return start, end
		}
		if end == start+4 && byteAt(s, end) == ':' && !isInsideRun(s, start) {
			if last := skip(s[:min(len(s), start+64)], start, ':'); isPublicV6(s[start:last]) {
				return start, last
			}
		}
	}
	return 0, 0
}

// skip returns the end of the letters, digits and separators from i on, but for a last single separator.
func skip(s string, i int, separator byte) int {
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
	switch {
	case b[0] == 0, b[0] >= 240, b[0] == 100 && b[1]&0xC0 == 64: // reserved (RFC 6890), as netmasks are
		return false
	case labelled(before, versionLabels):
		return false
	case mentions(before, networkLabels), strings.HasSuffix(before, "//"), strings.HasSuffix(before, "@"):
		return true
	}
	// Small numbers alone are more often a version or a section, but for the likes of 8.8.8.8.
	return b[3] != 0 && (slices.Max(b[:3]) >= 32 || b[0] == b[1] && b[2] == b[3])
}

func isPublicV6(candidate string) bool {
	address, err := netip.ParseAddr(candidate)
	return err == nil && address.As16()[0]&0xE0 == 0x20 && strings.Count(candidate, ":") > 2
}
