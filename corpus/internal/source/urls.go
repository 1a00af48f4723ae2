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

// isURL reports whether text is a URL with its scheme.
func isURL(text string) bool {
	if !strings.Contains(text, "://") {
		return false
	}
	ref, err := weburl.Parse(text)
	return err == nil && !ref.Guess
}

// mayBeURL also accepts a URL without a scheme, or with that of a feed.
func mayBeURL(text string) bool {
	_, err := weburl.Parse(weburl.FromFeedScheme(text, "http"))
	return err == nil
}

func holdsURL(text string) bool { return mayBeURL(urlsIn(text)[0]) }

// urlsIn returns the URLs on a line or in a cell, without what people and
// their programs put around them. Text that holds none is returned whole.
func urlsIn(text string) []string {
	text, _, _ = strings.Cut(strings.TrimSpace(text), " #")
	text = strings.TrimSpace(withoutBullet(text))
	if !strings.ContainsFunc(text, unicode.IsSpace) {
		return []string{linkTarget(text)}
	}
	words := strings.Fields(text)
	for i, word := range words {
		words[i] = linkTarget(strings.TrimRight(word, ",;"))
		if !isURL(words[i]) {
			return []string{withoutNote(linkTarget(text))}
		}
	}
	return words
}

// withoutBullet strips a bullet or a number before a URL.
func withoutBullet(text string) string {
	end := strings.IndexFunc(text, unicode.IsSpace)
	if end <= 0 || !strings.Contains(text, "://") {
		return text
	}
	afterDigits := strings.TrimLeft(text[:end], "0123456789")
	if slices.Contains([]string{"", ".", ")", "-", "*", "+", "•"}, afterDigits) {
		return text[end:]
	}
	return text
}

// linkNotations match the ways to write a link. The first group is its URL.
var linkNotations = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`^\[[^]]*\]\(((?:[^\s()]|\([^\s()]*\))+)(?: "[^"]*")?\)[^/]*$`), // Markdown
		regexp.MustCompile(`(?i)^=(?:hyperlink\()?"([^"]+)"`),                              // a spreadsheet's formula
		regexp.MustCompile(`^'([^']+)$`),                                                   // a spreadsheet's mark for text
		regexp.MustCompile(`(?i)^url ?[:=] ?(.+)$`),                                        // a Windows shortcut, YAML
		regexp.MustCompile(`(?i)^<url:(.+)>$`),                                             // RFC 1738
		regexp.MustCompile(`^\((.+)\)$`),
	}
})

// linkTarget returns the URL of a link, and any other text as it is.
func linkTarget(text string) string {
	if strings.HasPrefix(text, "http") || !strings.Contains(text, "://") {
		return text
	}
	for _, notation := range linkNotations() {
		if match := notation.FindStringSubmatch(text); match != nil && isURL(match[1]) {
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
	url := linkTarget(strings.TrimRight(text[:end], ",;"))
	note := text[end:]
	if !isURL(url) || strings.Contains(note, "://") {
		return text
	}
	setApart := hasAnyPrefix(note, "\t", "\n", "  ", " - ", " – ", " — ", " | ", " // ")
	if hasEnded(url) || (setApart && !hasEnded(note)) {
		return url
	}
	return text
}

// hasEnded reports whether text ends as only a whole URL does.
func hasEnded(text string) bool {
	scheme, _, _, target := weburl.Split(text)
	isSite := scheme != "" && target == ""
	isClosed := strings.ContainsAny(text[len(text)-1:], `/>"`)
	isFile := slices.Contains([]string{".html", ".htm", ".php", ".aspx", ".xml", ".txt"}, strings.ToLower(path.Ext(text)))
	return isSite || isClosed || isFile
}
