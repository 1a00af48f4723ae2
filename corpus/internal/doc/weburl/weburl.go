// Package weburl reads http and https URLs as browsers do, and gives each one
// normal form: lower-case punycode host, no default port, no dot segments, no
// fragment. net/url parses that form and sends it unchanged.
package weburl

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"unicode"

	"golang.org/x/net/publicsuffix"

	"textmill/corpus/internal/doc"
)

// MaxLength is the size in bytes of the longest URL.
const MaxLength = 64 << 10

var errNotURL = errors.New("not a URL")

// Parse reads a URL as a person typed or pasted it. Text without a scheme is
// one if its host is an IP address, localhost, or ends in a public suffix.
func Parse(text string) (doc.Ref, error) {
	text = unwrap(text)
	if len(text) > MaxLength {
		return doc.Ref{}, errors.New("longer than 64 KiB")
	}
	scheme, rest, found := strings.Cut(text, ":")
	if found && isWebScheme(scheme) {
		url, ok := normalize("", text)
		if !ok {
			return doc.Ref{}, errors.New("not a valid URL: check its host and port")
		}
		return doc.Ref{Source: text, URL: url}, nil
	}
	if found && strings.HasPrefix(rest, "//") && isScheme(scheme) {
		return doc.Ref{}, fmt.Errorf("not an http or https URL, but %.20s", scheme)
	}
	url, ok := guess(strings.TrimPrefix(text, "//"))
	if !ok {
		return doc.Ref{}, errNotURL
	}
	return doc.Ref{Source: text, URL: url, Guess: true}, nil
}

// Resolve returns the normal form of a link on the page at base, which may be "".
// It reports false unless the link leads to an http or https URL.
func Resolve(base, ref string) (string, bool) {
	if len(ref) > MaxLength {
		return "", false
	}
	return normalize(base, ref)
}

// FromFeedScheme turns feed://host/path and feed:https://host/path into
// the URLs that they stand for, and leaves other text alone.
func FromFeedScheme(text, scheme string) string {
	prefix, rest, found := strings.Cut(text, ":")
	switch {
	case !found || !strings.EqualFold(prefix, "feed"):
		return text
	case strings.HasPrefix(rest, "//"):
		return scheme + ":" + rest
	}
	return rest
}

// Origin returns the scheme, host and port of a URL in normal form.
func Origin(url string) string {
	scheme, userinfo, host, _ := Split(url)
	if userinfo == "" { // This saves a copy.
		return url[:len(scheme)+len(host)]
	}
	return scheme + host
}

// Domain returns the registrable domain of a URL in normal form, or its host if it has none.
func Domain(url string) string {
	_, _, host, _ := Split(url)
	host = hostname(host)
	if isIP(host) {
		return host
	}
	if domain, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return domain
	}
	return host
}

// Split cuts a URL in normal form into parts that join up to it again,
// such as "https://", "user:password@", "host:8080" and "/path?query".
func Split(url string) (scheme, userinfo, host, target string) {
	if i := strings.Index(url, "://"); i >= 0 {
		scheme = url[:i+len("://")]
		url = url[len(scheme):]
	}
	if i := strings.IndexAny(url, "/?#"); i >= 0 {
		url, target = url[:i], url[i:]
	}
	at := strings.LastIndexByte(url, '@') + 1
	return scheme, url[:at], url[at:], target
}

// guess returns the https URL that text without a scheme stands for.
func guess(text string) (string, bool) {
	_, userinfo, typed, _ := Split("https://" + text)
	// Mail addresses, sentences and Windows paths would all make valid URLs.
	if userinfo != "" || strings.Contains(typed, `\`) || strings.HasSuffix(typed, ":") || strings.ContainsFunc(text, unicode.IsSpace) {
		return "", false
	}
	typed = hostname(typed)
	if !strings.ContainsAny(typed, ".:。") && !strings.EqualFold(typed, "localhost") {
		return "", false
	}
	url, ok := normalize("", "https://"+text)
	if !ok {
		return "", false
	}
	_, _, host, _ := Split(url)
	host = hostname(host)
	if isIP(host) {
		return url, isIP(typed) // Browsers also take 2.5 for an address.
	}
	suffix, icann := publicsuffix.PublicSuffix(host)
	listed := (icann || strings.Contains(suffix, ".")) && !strings.HasPrefix(host, ".")
	return url, listed || host == "localhost" || strings.HasSuffix(host, ".localhost")
}

// hostname strips a host of its port, brackets and final dot.
func hostname(host string) string {
	if i := strings.LastIndexByte(host, ':'); i > strings.LastIndexByte(host, ']') {
		host = host[:i]
	}
	return strings.TrimSuffix(strings.Trim(host, "[]"), ".")
}

func isIP(host string) bool {
	endsInDigit := host != "" && isDigit(rune(host[len(host)-1]))
	if !endsInDigit && !strings.Contains(host, ":") { // A failure to parse would allocate.
		return false
	}
	_, err := netip.ParseAddr(host)
	return err == nil
}

func isWebScheme(text string) bool {
	return strings.EqualFold(text, "http") || strings.EqualFold(text, "https")
}

// isScheme does without the dot of RFC 3986 §3.1, so that "example.org:80" has none.
func isScheme(text string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	return strings.IndexAny(text, letters) == 0 && strings.Trim(text, letters+"0123456789+-") == ""
}

// unwrap strips space, invisible marks, and the quotes or angle brackets around text.
func unwrap(text string) string {
	pairs := [...][2]string{{`"`, `"`}, {"'", "'"}, {"<", ">"}, {"`", "`"}, {"“", "”"}, {"‘", "’"}, {"„", "“"}, {"«", "»"}}
	for {
		text = strings.TrimFunc(text, isBlank)
		before := len(text)
		for _, pair := range pairs {
			if inner, opens := strings.CutPrefix(text, pair[0]); opens && strings.HasSuffix(inner, pair[1]) {
				text = strings.TrimSuffix(inner, pair[1])
			}
		}
		if len(text) == before {
			return text
		}
	}
}

func isBlank(r rune) bool {
	return r <= ' ' || (r > unicode.MaxASCII && unicode.In(r, unicode.White_Space, unicode.Cf))
}
