package doc

import "strings"

// MayBeText reports whether a body of this Content-Type is worth reading: HTML,
// plain text, or of a type that says nothing, so that its content decides.
func MayBeText(contentType string) bool {
	mediaType, _, _ := strings.Cut(strings.ToLower(contentType), ";")
	mediaType, _, _ = strings.Cut(mediaType, ",")
	switch mediaType = strings.TrimSpace(mediaType); mediaType {
	case "text/html", "application/xhtml+xml", "text/plain",
		"unknown/unknown", "application/unknown", "*/*": // WHATWG MIME Sniffing §7
		return true
	}
	return !strings.Contains(mediaType, "/")
}
