package walk

import (
	"strings"

	"textmill/corpus/internal/read/html/scan"
)

// styleFlags reads a list of CSS declarations for what they do to an element's visibility.
func styleFlags(declarations string) Flags {
	var flags Flags
	tiny, clipped := false, false
	for declaration := range strings.SplitSeq(declarations, ";") {
		name, value, _ := strings.Cut(declaration, ":")
		name = scan.TrimSpace(name)
		is := func(want string) bool {
			value, _, _ := strings.Cut(value, "!")
			return scan.Is(scan.TrimSpace(value), want)
		}
		switch {
		case scan.Is(name, "display"):
			flags &^= Hidden | styledBlock
			if is("none") {
				flags |= Hidden
			} else if is("block") || is("flex") {
				flags |= styledBlock
			}
		case scan.Is(name, "visibility") && is("hidden"):
			flags |= Hidden
		case name == "clip" && strings.Contains(value, "rect("), name == "clip-path" && is("inset(50%)"):
			flags |= unseen
		case name == "left" || name == "top" || name == "text-indent" || name == "margin-left":
			if farOff(scan.TrimSpace(value)) {
				flags |= unseen
			}
		case name == "width" || name == "height":
			tiny = tiny || is("1px")
		case name == "vertical-align" && is("super"):
			flags |= raised
		case name == "font-size" && (is("0") || is("0px")):
			flags |= shrunk
		case name == "overflow":
			clipped = is("hidden")
		}
	}
	if tiny && clipped {
		flags |= unseen
	}
	return flags
}

// farOff reports whether a length, such as -9999px, puts text off any screen.
func farOff(length string) bool {
	unit := strings.TrimLeft(length, "-0123456789")
	digits := len(length) - len(unit) - 1
	return strings.HasPrefix(length, "-") && (digits >= 4 || digits == 3 && strings.HasPrefix(unit, "em"))
}

// A sheet holds what a page's style elements hide, by selectors of one class or id.
// A name that any other rule displays is left alone: it may be a tab, or meant for wide screens.
type sheet struct {
	rules map[string]rule // by ".class" or "#id", less its first byte
	ids   bool            // some rule names an id
}

type rule struct {
	hides  Flags
	byID   bool
	within string // a class that an ancestor must have
	tag    Tag    // that the element must have, unless Text
}

const maxRuleSize = 2000

func (s *sheet) read(styles []string) {
	if s.rules == nil || len(s.rules) > 1<<10 {
		s.rules = map[string]rule{}
	}
	clear(s.rules)
	s.ids = false
	for _, css := range styles {
		s.readRules(css)
	}
}

func (s *sheet) readRules(css string) {
	selectors, depth := "", 0
	for css != "" {
		end := strings.IndexByte(css, '}')
		if end < 0 {
			return
		}
		part := css[:end]
		css = css[end+1:]
		for open := strings.IndexByte(part, '{'); open >= 0; open = strings.IndexByte(part, '{') {
			selectors, part = part[:open], part[open+1:]
			depth++
		}
		if len(part)+len(selectors) < maxRuleSize && selectors != "" {
			s.readRule(selectors, part, depth > 1)
		}
		selectors, depth = "", max(depth-1, 0)
	}
}

func (s *sheet) readRule(selectors, declarations string, conditional bool) {
	displays := strings.Contains(declarations, "display") || strings.Contains(declarations, "DISPLAY")
	if !displays && (conditional || !containsAny(declarations, "absolute", "visibility", "-999")) {
		return
	}
	flags := styleFlags(declarations) & (Hidden | unseen)
	if flags == 0 && !displays || flags != 0 && conditional {
		return
	}
	if at := strings.LastIndex(selectors, "*/"); at >= 0 {
		selectors = selectors[at+2:]
	}
	for selector := range strings.SplitSeq(selectors[strings.LastIndexByte(selectors, ';')+1:], ",") {
		selector = scan.TrimSpace(selector)
		cut := len(selector)
		for cut > 0 && selector[cut-1] != ' ' && selector[cut-1] != '>' {
			cut--
		}
		if flags != 0 {
			s.hide(strings.TrimRight(selector[:cut], " >"), selector[cut:], flags)
		} else if !strings.Contains(selector, ":hover") && !strings.Contains(selector, ":focus") {
			s.show(selector[cut:])
		}
	}
}

func (s *sheet) hide(ancestor, subject string, flags Flags) {
	at := strings.IndexAny(subject, ".#")
	if at < 0 || !isName(subject[at+1:]) || ancestor != "" && (ancestor[0] != '.' || !isName(ancestor[1:])) {
		return
	}
	r := rule{hides: flags, byID: subject[at] == '#', within: strings.TrimPrefix(ancestor, ".")}
	if at > 0 {
		r.tag = tagsByName().lookup(subject[:at])
	}
	s.rules[subject[at+1:]] = r
	s.ids = s.ids || r.byID
}

func (s *sheet) show(subject string) {
	for name := range strings.FieldsFuncSeq(subject, func(r rune) bool { return r == '.' || r == '#' || r == '[' }) {
		if r, ok := s.rules[name]; ok && r.hides&unseen == 0 {
			delete(s.rules, name)
		}
	}
}

func isName(s string) bool { return s != "" && !strings.ContainsAny(s, ".#:[]*+~> \\") }
