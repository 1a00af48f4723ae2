// Package robots reads what a site asks of crawlers: robots.txt (RFC 9309),
// and the response headers that opt out of text mining. The parser is our own
// because temoto/robotstxt passes only 353 of Google's 378 conformance checks.
package robots

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"textmill/internal/filetype"
)

const (
	// MaxSize is how much of a robots.txt is read (RFC 9309 §2.5).
	MaxSize = 500 << 10

	maxDelay = 24 * time.Hour
)

// Rules is what one robots.txt says to one crawler.
type Rules struct {
	Delay    time.Duration // Crawl-delay, or 0
	Sitemaps []string      // as written, so perhaps relative

	rules []rule // in order of precedence
}

type rule struct {
	pattern string
	allow   bool
}

// A group gathers all the records that address one agent (§2.2.1).
type group struct {
	named  bool // by a User-agent line anywhere
	active bool // the lines being read are for this agent
	rules  []rule
	delay  time.Duration
}

// Parse returns the rules for a User-Agent, whose first token chooses the group.
func Parse(body []byte, agent string) *Rules {
	var (
		token         = productToken(agent)
		own, everyone group
		sitemaps      []string
		afterRule     bool
	)
	for line := range strings.FieldsFuncSeq(toText(body), func(r rune) bool { return r == '\n' || r == '\r' }) {
		switch key, value := splitLine(line); key {
		case "user-agent", "useragent", "user agent":
			if afterRule { // A new group starts.
				own.active, everyone.active = false, false
				afterRule = false
			}
			if value == "*" || strings.HasPrefix(value, "* ") {
				everyone.named, everyone.active = true, true
			} else if token != "" && productToken(value) == token {
				own.named, own.active = true, true
			}
		case "allow", "disallow", "dissallow", "dissalow", "disalow", "diasllow", "disallaw":
			afterRule = true
			own.addRule(value, key == "allow")
			everyone.addRule(value, key == "allow")
		case "crawl-delay": // §2.2.4: other records do not end a group.
			own.setDelay(value)
			everyone.setDelay(value)
		case "sitemap", "site-map":
			if value != "" {
				sitemaps = append(sitemaps, strings.Clone(value)) // Or the cache would keep the whole file.
			}
		}
	}
	if !own.named {
		own = everyone
	}
	slices.SortFunc(own.rules, func(a, b rule) int { return cmp.Compare(b.precedence(), a.precedence()) })
	return &Rules{Delay: own.delay, Sitemaps: sitemaps, rules: slices.Clone(own.rules)}
}

// Allows reports whether a URL with this path and query may be fetched. Nil rules allow all.
func (r *Rules) Allows(pathAndQuery string) bool {
	if r == nil || len(r.rules) == 0 || pathAndQuery == "/robots.txt" {
		return true
	}
	path := canonical(cmp.Or(pathAndQuery, "/"), "*$")
	first := slices.IndexFunc(r.rules, func(candidate rule) bool { return matches(candidate.pattern, path) })
	return first < 0 || r.rules[first].allow
}

// precedence follows §2.2.2: the longest match wins, and Allow wins a tie.
func (r rule) precedence() int {
	if r.allow {
		return 2*len(r.pattern) + 1
	}
	return 2 * len(r.pattern)
}

func (g *group) addRule(value string, allow bool) {
	if !g.active || value == "" {
		return
	}
	value, anchored := strings.CutSuffix(value, "$")
	pattern := canonical(value, "$")
	if anchored {
		pattern += "$"
	}
	g.rules = append(g.rules, rule{pattern, allow})
}

// setDelay keeps the first one: a later one, in a group without rules of its own, is meant for another agent.
func (g *group) setDelay(value string) {
	seconds, err := strconv.ParseFloat(value, 64)
	if err == nil && seconds > 0 && g.active && g.delay == 0 {
		g.delay = time.Duration(min(seconds, maxDelay.Seconds()) * float64(time.Second))
	}
}

// toText drops the line that MaxSize cuts, and a byte order mark, even a partial one.
func toText(body []byte) string {
	if len(body) >= MaxSize {
		body = body[:bytes.LastIndexAny(body[:MaxSize], "\r\n")+1]
	}
	// Rules that were saved as UTF-16 are meant all the same. Any others are matched byte for byte (§2.2.2).
	if found := filetype.Sniff(body); strings.HasPrefix(found.Charset, "utf-16") {
		body, _ = found.Decode(body)
	}
	for _, mark := range []byte("\ufeff") {
		body = bytes.TrimPrefix(body, []byte{mark})
	}
	return string(body)
}

// splitLine returns a line's key in lower case, and its value. Two words may lack the colon.
func splitLine(line string) (key, value string) {
	line, _, _ = strings.Cut(line, "#")
	key, value, hasColon := strings.Cut(line, ":")
	if !hasColon {
		words := strings.Fields(line)
		if len(words) != 2 {
			return "", ""
		}
		key, value = words[0], words[1]
	}
	return strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
}

// productToken returns the name at the start of a User-Agent, in lower case.
func productToken(agent string) string {
	agent = strings.ToLower(strings.TrimSpace(agent))
	rest := strings.TrimLeft(agent, "abcdefghijklmnopqrstuvwxyz0123456789-_")
	return strings.TrimSuffix(agent, rest)
}

// canonical spells rules and paths alike (§2.2.2): unreserved characters bare, and
// escapes in upper case for what a URL cannot hold and for the characters in special.
func canonical(text, special string) string {
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		c := text[i]
		escape := c <= ' ' || c > '~' || strings.IndexByte("\"%<>\\^`{|}", c) >= 0 || strings.IndexByte(special, c) >= 0
		if c == '%' && i+2 < len(text) {
			if code, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				c = byte(code)
				escape = !isUnreserved(c)
				i += 2
			}
		}
		if escape {
			out = fmt.Appendf(out, "%%%02X", c)
		} else {
			out = append(out, c)
		}
	}
	return string(out)
}

func isUnreserved(c byte) bool {
	return strings.IndexByte("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~'", c) >= 0
}

// matches applies a pattern with * and a final $ (§2.2.3). The earliest place
// for each piece is always the best one, so it never backtracks.
func matches(pattern, path string) bool {
	pattern, anchored := strings.CutSuffix(pattern, "$")
	piece, pattern, more := strings.Cut(pattern, "*")
	path, ok := strings.CutPrefix(path, piece)
	for ok && more {
		piece, pattern, more = strings.Cut(pattern, "*")
		if anchored && !more {
			return strings.HasSuffix(path, piece)
		}
		_, path, ok = strings.Cut(path, piece)
	}
	return ok && (!anchored || path == "")
}
