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

	"textmill/corpus/internal/charset"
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
	open, seen bool
	rules      []rule
	delay      time.Duration
}

// Parse returns the rules for a User-Agent, whose first token chooses the group.
func Parse(body []byte, agent string) *Rules {
	var (
		token         = productToken(agent)
		own, everyone group
		sitemaps      []string
		inRules       bool
	)
	for line := range bytes.FieldsFuncSeq(trim(body), func(r rune) bool { return r == '\n' || r == '\r' }) {
		switch key, value := splitLine(line); key {
		case "user-agent", "useragent", "user agent":
			if inRules {
				own.open, everyone.open, inRules = false, false, false
			}
			if value == "*" || strings.HasPrefix(value, "* ") {
				everyone.open, everyone.seen = true, true
			} else if token != "" && productToken(value) == token {
				own.open, own.seen = true, true
			}
		case "allow", "disallow", "dissallow", "dissalow", "disalow", "diasllow", "disallaw":
			inRules = true
			own.addRule(value, key == "allow")
			everyone.addRule(value, key == "allow")
		case "crawl-delay": // §2.2.4: other records do not end a group.
			own.setDelay(value)
			everyone.setDelay(value)
		case "sitemap", "site-map":
			if value != "" {
				sitemaps = append(sitemaps, value)
			}
		}
	}
	if !own.seen {
		own = everyone
	}
	// §2.2.2: the longest match wins, and Allow wins a tie.
	slices.SortFunc(own.rules, func(a, b rule) int { return cmp.Compare(b.rank(), a.rank()) })
	return &Rules{Delay: own.delay, Sitemaps: sitemaps, rules: slices.Clone(own.rules)}
}

// Allows reports whether a URL with this path and query may be fetched. Nil rules allow all.
func (r *Rules) Allows(pathAndQuery string) bool {
	if r == nil || len(r.rules) == 0 || pathAndQuery == "/robots.txt" {
		return true
	}
	path := canonical(cmp.Or(pathAndQuery, "/"), "*$")
	for _, rule := range r.rules {
		if matches(rule.pattern, path) {
			return rule.allow
		}
	}
	return true
}

func (r rule) rank() int {
	if r.allow {
		return 2*len(r.pattern) + 1
	}
	return 2 * len(r.pattern)
}

func (g *group) addRule(value string, allow bool) {
	if !g.open || value == "" {
		return
	}
	value, anchored := strings.CutSuffix(value, "$")
	pattern := canonical(value, "$")
	if anchored {
		pattern += "$"
	}
	g.rules = append(g.rules, rule{pattern, allow})
}

func (g *group) setDelay(value string) {
	// The first one stands: a later one, in a group without rules of its own, is meant for another agent.
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && g.open && g.delay == 0 && seconds > 0 {
		g.delay = time.Duration(min(seconds, maxDelay.Seconds()) * float64(time.Second))
	}
}

// trim drops a byte order mark, even a partial one, and the line that MaxSize cuts.
func trim(body []byte) []byte {
	if len(body) >= MaxSize {
		body = body[:bytes.LastIndexAny(body[:MaxSize], "\r\n")+1]
	}
	body = charset.Narrow(body) // §2.3 asks for UTF-8, but rules that were saved as UTF-16 are meant all the same.
	for _, mark := range []byte("\ufeff") {
		body = bytes.TrimPrefix(body, []byte{mark})
	}
	return body
}

func splitLine(line []byte) (key, value string) {
	line, _, _ = bytes.Cut(line, []byte("#"))
	before, after, found := bytes.Cut(line, []byte(":"))
	if !found {
		words := bytes.Fields(line)
		if len(words) != 2 {
			return "", ""
		}
		before, after = words[0], words[1]
	}
	return strings.ToLower(string(bytes.TrimSpace(before))), string(bytes.TrimSpace(after))
}

// productToken returns the name at the start of a User-Agent, in lower case.
func productToken(agent string) string {
	agent = strings.ToLower(strings.TrimSpace(agent))
	end := strings.IndexFunc(agent, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '-' && r != '_'
	})
	if end < 0 {
		return agent
	}
	return agent[:end]
}

// canonical spells rules and paths alike (§2.2.2): unreserved characters bare, and
// escapes in upper case for what a URL cannot hold and for the characters in special.
func canonical(text, special string) string {
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		c, escaped := text[i], false
		if c == '%' && i+2 < len(text) {
			if n, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				c, escaped, i = byte(n), true, i+2
			}
		}
		switch {
		case 'a' <= c|0x20 && c|0x20 <= 'z', '0' <= c && c <= '9', strings.IndexByte("-._~'", c) >= 0:
			out = append(out, c)
		case escaped, c <= ' ', c > '~', strings.IndexByte("\"%<>\\^`{|}", c) >= 0, strings.IndexByte(special, c) >= 0:
			out = fmt.Appendf(out, "%%%02X", c)
		default:
			out = append(out, c)
		}
	}
	return string(out)
}

// matches applies a pattern with * and a final $ (§2.2.3). The earliest place
// for each piece is always the best one, so it never backtracks.
func matches(pattern, path string) bool {
	pattern, anchored := strings.CutSuffix(pattern, "$")
	piece, pattern, more := strings.Cut(pattern, "*")
	path, ok := strings.CutPrefix(path, piece)
	for ok && more {
		if piece, pattern, more = strings.Cut(pattern, "*"); anchored && !more {
			return strings.HasSuffix(path, piece)
		}
		_, path, ok = strings.Cut(path, piece)
	}
	return ok && (!anchored || path == "")
}
