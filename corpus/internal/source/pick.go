package source

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"textmill/corpus/internal/doc/weburl"
)

// urlsIn returns the URLs on a line or in a cell, without what people and
// their programs put around them. Text that holds none is returned whole.
func urlsIn(text string) []string {
	text = unlist(text)
	if !strings.ContainsFunc(text, unicode.IsSpace) {
		return []string{undress(text)}
	}
	words := strings.Fields(text)
	for i, word := range words {
		if words[i] = undress(strings.TrimRight(word, ",;")); !isURL(words[i]) {
			return []string{withoutNote(undress(text))}
		}
	}
	return words
}

// unlist strips a bullet or a number before a URL, and a comment after it.
func unlist(text string) string {
	text, _, _ = strings.Cut(strings.TrimSpace(text), " #")
	if end := strings.IndexFunc(text, unicode.IsSpace); end > 0 && strings.Contains(text, "://") {
		if marker := strings.TrimLeft(text[:end], "0123456789"); slices.Contains([]string{"", ".", ")", "-", "*", "+", "•"}, marker) {
			text = text[end:]
		}
	}
	return strings.TrimSpace(text)
}

// wrappers match the notations for a link. The first group is its URL.
var wrappers = sync.OnceValue(func() (patterns []*regexp.Regexp) {
	for _, pattern := range []string{
		`^\[[^]]*\]\(((?:[^\s()]|\([^\s()]*\))+)(?: "[^"]*")?\)[^/]*$`, // Markdown
		`^=(?:hyperlink\()?"([^"]+)"`,                                  // a spreadsheet's formula
		`^'([^']+)$`,                                                   // a spreadsheet's mark for text
		`^url ?[:=] ?(.+)$`,                                            // a Windows shortcut, YAML
		`^<url:(.+)>$`,                                                 // RFC 1738
		`^\((.+)\)$`,
	} {
		patterns = append(patterns, regexp.MustCompile("(?i)"+pattern))
	}
	return patterns
})

// undress takes a URL out of its notation.
func undress(text string) string {
	if strings.HasPrefix(text, "http") || !strings.Contains(text, "://") {
		return text
	}
	for _, wrapper := range wrappers() {
		if match := wrapper.FindStringSubmatch(text); match != nil && isURL(match[1]) {
			return match[1]
		}
	}
	return text
}

// withoutNote drops the words after a URL, if they are set apart from it or it has clearly ended.
// Otherwise the space is part of the URL, as in /wiki/New York.
func withoutNote(text string) string {
	end := strings.IndexFunc(text, unicode.IsSpace)
	if end < 0 {
		return text
	}
	url, note := undress(strings.TrimRight(text[:end], ",;")), text[end:]
	if !isURL(url) || strings.Contains(note, "://") {
		return text
	}
	setApart := slices.ContainsFunc([]string{"\t", "\n", "  ", " - ", " – ", " — ", " | ", " // "}, func(mark string) bool { return strings.HasPrefix(note, mark) })
	if hasEnded(url) || setApart && !hasEnded(note) {
		return url
	}
	return text
}

// hasEnded reports whether text ends as only a whole URL does.
func hasEnded(text string) bool {
	scheme, _, _, target := weburl.Split(text)
	return scheme != "" && target == "" || strings.ContainsAny(text[len(text)-1:], `/>"`) ||
		slices.Contains([]string{".html", ".htm", ".php", ".aspx", ".xml", ".txt"}, strings.ToLower(path.Ext(text)))
}
