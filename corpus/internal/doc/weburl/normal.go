package weburl

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

const (
	maxHost     = 253 + len(".:65535")
	maxSlashes  = 256
	maxBeforeAt = 1024
)

func normalize(base, ref string) (string, bool) {
	if joined, ok := joinPlain(base, ref); ok {
		return joined, true
	}
	return normalizeFully(base, ref)
}

// normalizeFully follows the WHATWG URL standard, then escapes what net/url would refuse or respell.
func normalizeFully(base, ref string) (string, bool) {
	if !isTractable(ref) {
		return "", false
	}
	var parsed *whatwg.Url
	err := errNotURL
	if base != "" && isTractable(base) {
		parsed, err = whatwg.ParseRef(base, ref)
	}
	if err != nil {
		parsed, err = whatwg.Parse(ref)
	}
	if err != nil || parsed.Scheme() != "http" && parsed.Scheme() != "https" {
		return "", false
	}
	scheme, userinfo, host, target := Split(parsed.Href(true))
	if hostname(host) == "" || len(host) > maxHost || strings.ContainsAny(host, "!\"$&'()*+,;=`{}~") {
		return "", false
	}
	path, _, _ := strings.Cut(target, "?")
	normal := scheme + escapeStrays(userinfo) + host + escapeStrays(path) + target[len(path):]
	if _, err := url.Parse(normal); err != nil || !isTractable(normal) { // Escaping and joining can take it past a limit.
		return "", false
	}
	return normal, true
}

// isTractable spares the full parser other schemes, and the parts on which it takes quadratic time.
func isTractable(text string) bool {
	text, _, _ = strings.Cut(text, "?")
	if scheme, _, found := strings.Cut(strings.TrimSpace(text), ":"); found && isScheme(scheme) && !isWebScheme(scheme) {
		return false
	}
	return strings.Count(text, "/")+strings.Count(text, `\`) <= maxSlashes && strings.LastIndexByte(text, '@') <= maxBeforeAt
}

func escapeStrays(text string) string {
	var out strings.Builder
	for i := range len(text) {
		if c := text[i]; c == '|' || c == '^' || c == '%' && !isEscape(text[i:]) {
			fmt.Fprintf(&out, "%%%02X", c)
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}

// joinPlain resolves the common links that need no respelling, many times faster than the full parser.
func joinPlain(base, ref string) (string, bool) {
	ref, _, _ = strings.Cut(ref, "#")
	switch {
	case isPlain(ref):
		return ref, true
	case strings.HasPrefix(ref, "http://") || strings.HasPrefix(ref, "https://"):
		ref += "/"
		return ref, strings.Count(ref, "/") == 3 && isPlain(ref)
	case strings.HasPrefix(ref, "//") || !isPlain(base):
		return "", false
	case ref == "":
		return base, true
	}
	scheme, _, host, target := Split(base)
	path, _, _ := strings.Cut(target, "?")
	switch {
	case ref[0] == '/':
		path = ""
	case strings.Contains(ref, ":"):
		return "", false
	case ref[0] != '?':
		path = path[:strings.LastIndexByte(path, '/')+1]
	}
	joined := scheme + host + path + ref
	return joined, isPlain(joined)
}

// isPlain reports whether url is certain to be in normal form.
func isPlain(url string) bool {
	scheme, userinfo, host, target := Split(url)
	if scheme != "http://" && scheme != "https://" || userinfo != "" || !strings.HasPrefix(target, "/") {
		return false
	}
	name, port, hasPort := strings.Cut(host, ":")
	if hasPort {
		if n, err := strconv.ParseUint(port, 10, 16); err != nil || port[0] == '0' || n == 80 || n == 443 {
			return false
		}
	}
	path, query, _ := strings.Cut(target, "?")
	return len(host) <= maxHost && isTractable(url) && isPlainHost(name) && isPlainPath(path) && isPlainQuery(query)
}

func isPlainHost(name string) bool {
	if name == "" || name[0] == '.' || strings.Contains(name, "xn--") || strings.Contains(name, "..") {
		return false
	}
	for i := range len(name) {
		if c := name[i]; !isDigit(c) && (c < 'a' || c > 'z') && c != '-' && c != '.' {
			return false
		}
	}
	last := name[strings.LastIndexByte(name, '.')+1:]
	return last != "" && (last[0] >= 'a' || isIP(name))
}

func isPlainPath(path string) bool {
	for i := range len(path) {
		switch c := path[i]; c {
		case '"', '#', '<', '>', '\\', '^', '`', '{', '|', '}':
			return false
		case '.':
			if path[i-1] == '/' {
				return false
			}
		case '%':
			if !isEscape(path[i:]) || strings.EqualFold(path[i:i+3], "%2e") {
				return false
			}
		default:
			if c <= ' ' || c > '~' {
				return false
			}
		}
	}
	return true
}

func isPlainQuery(query string) bool {
	for i := range len(query) {
		if c := query[i]; c <= ' ' || c > '~' || c == '"' || c == '#' || c == '\'' || c == '<' || c == '>' {
			return false
		}
	}
	return true
}

func isEscape(text string) bool { return len(text) >= 3 && isHex(text[1]) && isHex(text[2]) }
func isDigit(c byte) bool       { return '0' <= c && c <= '9' }
func isHex(c byte) bool         { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' }
