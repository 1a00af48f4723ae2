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
	maxSlashes  = 256  // before the query
	maxBeforeAt = 1024 // bytes before the last @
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
	if !isTractable(base) {
		base = ""
	}
	parsed, err := whatwg.ParseRef(base, ref)
	if err != nil && base != "" { // The fault may be the base's.
		parsed, err = whatwg.Parse(ref)
	}
	if err != nil || !isWebScheme(parsed.Scheme()) {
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
	if scheme, _, found := strings.Cut(strings.TrimSpace(text), ":"); found && !isWebScheme(scheme) && isScheme(scheme) {
		return false
	}
	return strings.Count(text, "/")+strings.Count(text, `\`) <= maxSlashes && strings.LastIndexByte(text, '@') <= maxBeforeAt
}

// escapeStrays escapes what browsers leave in a path, but net/url does not.
func escapeStrays(text string) string {
	var out strings.Builder
	for i := range len(text) {
		if c := text[i]; c == '|' || c == '^' || (c == '%' && !isEscape(text[i:])) {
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
		isOrigin := strings.Count(ref, "/") == len("//")
		return ref + "/", isOrigin && isPlain(ref+"/")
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
	case strings.Contains(ref, ":"): // It may have a scheme.
		return "", false
	case ref[0] != '?':
		path = path[:strings.LastIndexByte(path, '/')+1]
	}
	joined := scheme + host + path + ref
	return joined, isPlain(joined)
}

// isPlain reports whether text is certain to be in normal form.
func isPlain(text string) bool {
	scheme, userinfo, host, target := Split(text)
	name, port, hasPort := strings.Cut(host, ":")
	path, query, _ := strings.Cut(target, "?")
	plainOrigin := (scheme == "http://" || scheme == "https://") && userinfo == "" &&
		len(host) <= maxHost && isPlainHost(name) && (!hasPort || isPlainPort(port))
	return plainOrigin && isPlainPath(path) && isPlainQuery(query) && isTractable(text)
}

func isPlainHost(name string) bool {
	hasOddByte := strings.ContainsFunc(name, func(r rune) bool { return (r < 'a' || r > 'z') && !isDigit(r) && r != '-' && r != '.' })
	hasEmptyLabel := name == "" || name[0] == '.' || name[len(name)-1] == '.' || strings.Contains(name, "..")
	if hasOddByte || hasEmptyLabel || strings.Contains(name, "xn--") {
		return false
	}
	lastLabel := name[strings.LastIndexByte(name, '.')+1:]
	return lastLabel[0] >= 'a' || isIP(name) // Browsers read a last number as part of an address.
}

func isPlainPort(port string) bool {
	n, err := strconv.ParseUint(port, 10, 16)
	return err == nil && port[0] != '0' && n != 80 && n != 443
}

func isPlainPath(path string) bool {
	for i := range len(path) {
		switch c := path[i]; c {
		case '"', '#', '<', '>', '\\', '^', '`', '{', '|', '}':
			return false
		case '%':
			if !isEscape(path[i:]) || strings.EqualFold(path[i:i+3], "%2e") { // That is a dot.
				return false
			}
		default:
			if c <= ' ' || c > '~' {
				return false
			}
		}
	}
	mayHaveDotSegment := strings.Contains(path, "/.")
	return strings.HasPrefix(path, "/") && !mayHaveDotSegment
}

func isPlainQuery(query string) bool {
	return !strings.ContainsFunc(query, func(r rune) bool {
		return r <= ' ' || r > '~' || r == '"' || r == '#' || r == '\'' || r == '<' || r == '>'
	})
}

func isEscape(text string) bool { return len(text) >= 3 && isHex(text[1]) && isHex(text[2]) }
func isHex(c byte) bool         { return strings.IndexByte("0123456789abcdefABCDEF", c) >= 0 }
func isDigit(r rune) bool       { return '0' <= r && r <= '9' }
