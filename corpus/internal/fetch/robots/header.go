package robots

import (
	"net/http"
	"slices"
	"strings"

	"textmill/corpus/internal/doc"
)

// OptOut returns a reject if a response's headers forbid text mining.
func OptOut(header http.Header, agent string) *doc.Reject {
	if hasDirective(header, agent, "noai") {
		return doc.Rejectf(doc.OptOut, "the page opts out of text mining with X-Robots-Tag: noai")
	}
	if strings.TrimSpace(header.Get("Tdm-Reservation")) == "1" {
		return doc.Rejectf(doc.OptOut, "the page opts out of text mining with TDM-Reservation: 1")
	}
	return nil
}

// NoFollow reports whether a response's headers ask that its links be left alone.
func NoFollow(header http.Header, agent string) bool {
	return hasDirective(header, agent, "nofollow", "none")
}

// hasDirective searches X-Robots-Tag, where "name:" confines the rest of a line to that agent.
func hasDirective(header http.Header, agent string, wanted ...string) bool {
	for _, line := range header.Values("X-Robots-Tag") {
		applies := true
		for item := range strings.SplitSeq(strings.ToLower(line), ",") {
			if name, rest, scoped := strings.Cut(item, ":"); scoped {
				name = strings.TrimSpace(name)
				if name == "unavailable_after" || strings.HasPrefix(name, "max-") || strings.Contains(name, " ") {
					continue // A directive with a value, or the time in one.
				}
				applies, item = name == "*" || productToken(name) == productToken(agent), rest
			}
			for word := range strings.FieldsFuncSeq(item, func(r rune) bool { return r == ' ' || r == ';' || r == '\t' }) {
				if applies && slices.Contains(wanted, word) {
					return true
				}
			}
		}
	}
	return false
}
