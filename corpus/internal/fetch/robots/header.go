package robots

import (
	"net/http"
	"slices"
	"strings"

	"textmill/corpus/internal/doc"
)

// OptOut returns a reject if a response's headers forbid text mining.
func OptOut(header http.Header, agent string) *doc.Reject {
	if slices.Contains(directives(header, agent), "noai") {
		return doc.Rejectf(doc.OptOut, "the page opts out of text mining with X-Robots-Tag: noai")
	}
	if strings.TrimSpace(header.Get("Tdm-Reservation")) == "1" {
		return doc.Rejectf(doc.OptOut, "the page opts out of text mining with TDM-Reservation: 1")
	}
	return nil
}

// NoFollow reports whether a response's headers ask that its links be left alone.
func NoFollow(header http.Header, agent string) bool {
	found := directives(header, agent)
	return slices.Contains(found, "nofollow") || slices.Contains(found, "none")
}

// directives returns those in X-Robots-Tag that apply to an agent. "name:" confines the rest of a line to that agent.
func directives(header http.Header, agent string) (found []string) {
	for _, line := range header.Values("X-Robots-Tag") {
		applies := true
		for item := range strings.SplitSeq(strings.ToLower(line), ",") {
			if name, rest, hasColon := strings.Cut(item, ":"); hasColon {
				name = strings.TrimSpace(name)
				if name == "unavailable_after" || strings.HasPrefix(name, "max-") || strings.Contains(name, " ") {
					continue // It is a directive with a value, or the time of day in one.
				}
				applies = name == "*" || productToken(name) == productToken(agent)
				item = rest
			}
			if applies {
				found = append(found, strings.FieldsFunc(item, func(r rune) bool { return r == ' ' || r == ';' || r == '\t' })...)
			}
		}
	}
	return found
}
