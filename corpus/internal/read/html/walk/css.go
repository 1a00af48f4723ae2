package walk

import (
	"strings"

	"textmill/corpus/internal/read/html/scan"
)

// styleFlags returns the flags that a list of CSS declarations gives an element.
func styleFlags(declarations string) Flags {
	var flags Flags
	var onePixel, clipped bool
	for declaration := range strings.SplitSeq(declarations, ";") {
		property, value, _ := strings.Cut(declaration, ":")
		property = scan.TrimSpace(property)
		switch {
		case scan.Is(property, "display"):
			flags &^= Hidden | styledBlock // the last one counts
			flags |= displayFlags(value)
		case property == "width" || property == "height":
			onePixel = onePixel || isKeyword(value, "1px")
		case property == "overflow":
			clipped = isKeyword(value, "hidden")
		default:
			flags |= propertyFlags(property, value)
		}
	}
	if onePixel && clipped {
		flags |= alwaysHidden
	}
	return flags
}

func displayFlags(value string) Flags {
	switch {
	case isKeyword(value, "none"):
		return Hidden
	case isKeyword(value, "block"), isKeyword(value, "flex"):
		return styledBlock
	}
	return 0
}

// propertyFlags returns the flags of a declaration whose effect depends on no other.
func propertyFlags(property, value string) Flags {
	moves := property == "left" || property == "top" || property == "text-indent" || property == "margin-left"
	switch {
	case scan.Is(property, "visibility") && isKeyword(value, "hidden"):
		return Hidden
	case moves && isOffScreen(scan.TrimSpace(value)),
		property == "clip" && strings.Contains(value, "rect("),
		property == "clip-path" && isKeyword(value, "inset(50%)"):
		return alwaysHidden
	case property == "vertical-align" && isKeyword(value, "super"):
		return styledSuper
	case property == "font-size" && (isKeyword(value, "0") || isKeyword(value, "0px")):
		return zeroFontSize
	}
	return 0
}

// isKeyword reports whether a value is a lower-case keyword, in any case and with or without "!important".
func isKeyword(value, keyword string) bool {
	value, _, _ = strings.Cut(value, "!")
	return scan.Is(scan.TrimSpace(value), keyword)
}

// isOffScreen reports whether a length, such as -9999px or -999em, puts text off any screen.
func isOffScreen(length string) bool {
	length, negative := strings.CutPrefix(length, "-")
	unit := strings.TrimLeft(length, "-"+digits)
	digitCount := len(length) - len(unit)
	return negative && (digitCount >= 4 || (digitCount == 3 && strings.HasPrefix(unit, "em")))
}

// A styleSheet holds what a page's style elements hide, by selectors of one class or id.
// A name that a later rule displays is left alone: it may be a tab, or meant for wide screens.
type styleSheet struct {
	rules      map[string]hidingRule // by class name or id
	hasIDRules bool
}

// A hidingRule stands for a selector such as ".name", "p#name" or ".ancestor .name".
type hidingRule struct {
	flags         Flags
	byID          bool
	tag           Tag    // that the element must have, unless Text
	ancestorClass string // that an ancestor must have, unless ""
}

const (
	maxRuleSize    = 2000    // a longer rule is skipped
	maxReusedRules = 1 << 10 // see maxReusedClasses
)

func (s *styleSheet) read(styles []string) {
	if s.rules == nil || len(s.rules) > maxReusedRules {
		s.rules = map[string]hidingRule{}
	}
	clear(s.rules)
	s.hasIDRules = false
	for _, css := range styles {
		s.readRules(css)
	}
}

func (s *styleSheet) readRules(css string) {
	depth := 0
	for end := strings.IndexByte(css, '}'); end >= 0; end = strings.IndexByte(css, '}') {
		// Up to a "}" there are any number of at-rules that open, then selectors, then declarations.
		selectors, rest := "", css[:end]
		for brace := strings.IndexByte(rest, '{'); brace >= 0; brace = strings.IndexByte(rest, '{') {
			selectors, rest = rest[:brace], rest[brace+1:]
			depth++
		}
		if selectors != "" && len(selectors)+len(rest) < maxRuleSize {
			s.readRule(selectors, rest, depth > 1)
		}
		depth = max(depth-1, 0)
		css = css[end+1:]
	}
}

// readRule notes what one rule hides or displays. A conditional one, as under @media, hides nothing.
func (s *styleSheet) readRule(selectors, declarations string, conditional bool) {
	setsDisplay := strings.Contains(declarations, "display") || strings.Contains(declarations, "DISPLAY")
	// Most rules are passed over here, without being parsed.
	if !setsDisplay && (conditional || !containsAny(declarations, "absolute", "visibility", "-999")) {
		return
	}
	flags := styleFlags(declarations) & (Hidden | alwaysHidden)
	hides := flags != 0 && !conditional
	displays := flags == 0 && setsDisplay
	if !hides && !displays {
		return
	}
	// A comment, or a statement such as @import, may come before the selectors.
	if at := strings.LastIndex(selectors, "*/"); at >= 0 {
		selectors = selectors[at+len("*/"):]
	}
	selectors = selectors[strings.LastIndexByte(selectors, ';')+1:]
	for selector := range strings.SplitSeq(selectors, ",") {
		ancestor, subject := splitSelector(scan.TrimSpace(selector))
		if hides {
			s.hide(ancestor, subject, flags)
		} else if !strings.Contains(selector, ":hover") && !strings.Contains(selector, ":focus") {
			s.display(subject)
		}
	}
}

// splitSelector splits a selector at its last descendant or child combinator.
func splitSelector(selector string) (ancestor, subject string) {
	const combinators = " >"
	cut := strings.LastIndexAny(selector, combinators) + 1
	return strings.TrimRight(selector[:cut], combinators), selector[cut:]
}

// hide adds a rule, if its selector is simple enough for a hidingRule.
func (s *styleSheet) hide(ancestor, subject string, flags Flags) {
	at := strings.IndexAny(subject, ".#")
	if at < 0 || !isPlainName(subject[at+1:]) {
		return
	}
	ancestorClass, isClass := strings.CutPrefix(ancestor, ".")
	if ancestor != "" && (!isClass || !isPlainName(ancestorClass)) {
		return
	}
	rule := hidingRule{flags: flags, byID: subject[at] == '#', ancestorClass: ancestorClass}
	if at > 0 {
		rule.tag = tagNamed(subject[:at])
	}
	s.rules[subject[at+1:]] = rule
	s.hasIDRules = s.hasIDRules || rule.byID
}

func isPlainName(s string) bool { return s != "" && !strings.ContainsAny(s, ".#:[]*+~> \\") }

// display takes back the rules for the names in a selector's subject, unless they hide for good.
func (s *styleSheet) display(subject string) {
	for name := range strings.FieldsFuncSeq(subject, func(r rune) bool { return r == '.' || r == '#' || r == '[' }) {
		if rule, ok := s.rules[name]; ok && rule.flags&alwaysHidden == 0 {
			delete(s.rules, name)
		}
	}
}

// matches reports whether an element that has the rule's name also has its tag and its ancestor.
func (r hidingRule) matches(p *Page, node int32) bool {
	const maxAncestors, maxClassSize = 8, 300
	if r.tag != Text && r.tag != p.Nodes[node].Tag {
		return false
	}
	if r.ancestorClass == "" {
		return true
	}
	for steps := 0; steps < maxAncestors && node != Root; steps++ {
		node = p.Nodes[node].Parent
		if class := p.Class(node); len(class) < maxClassSize && hasClassName(class, r.ancestorClass) {
			return true
		}
	}
	return false
}
