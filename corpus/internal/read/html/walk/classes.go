package walk

import (
	"slices"
	"strings"
)

// A classStyle is what a class attribute does to its element. It is worked out once for each page.
type classStyle struct {
	known bool
	flags Flags      // from names with a conventional meaning
	rule  hidingRule // from the page's style sheet
}

// selectorFlags returns the flags that an element gets from its class and id.
func (v *visibility) selectorFlags(node int32) Flags {
	n := &v.Nodes[node]
	style := &v.classStyles[n.Class]
	if !style.known {
		*style = v.styleOfClass(v.Classes[n.Class])
	}
	flags := style.flags
	if style.rule.flags != 0 && style.rule.matches(v.Page, node) {
		flags |= style.rule.flags
	}
	if v.sheet.hasIDRules && n.id.Len() > 0 {
		if rule := v.sheet.rules[v.ID(node)]; rule.byID && rule.matches(v.Page, node) {
			flags |= rule.flags
		}
	}
	if n.has(styledBlock) {
		flags &^= Hidden // the style attribute wins
	}
	return flags
}

func (v *visibility) styleOfClass(class string) classStyle {
	style := classStyle{known: true}
	responsive := false
	for name := range strings.FieldsSeq(class) {
		style.flags |= conventionalFlags(name)
		if rule, ok := v.sheet.rules[name]; ok && !rule.byID {
			style.rule = rule
		}
		responsive = responsive || showsOnWideScreens(name)
	}
	if responsive {
		style.flags &^= Hidden
		style.rule = hidingRule{}
	}
	return style
}

// conventionalFlags knows the class names whose meaning is the same in the common
// frameworks, since the style sheets that a page links to are not fetched.
func conventionalFlags(name string) Flags {
	switch name {
	case "hidden", "hide", "d-none", "is-hidden", "u-hidden":
		return Hidden
	case "a-offscreen", "sr-text", "show-for-sr", "element-invisible", "offscreen", "assistive-text", "a11y-hidden",
		"mw-editsection", "editsection", "edit-section", "section-edit", "edit-link", "secedit",
		"headerlink", "MathJax_Preview", "linenos", "lineno", "line-numbers-rows", "lnt",
		"material-icons", "material-icons-outlined", "material-symbols-outlined", "material-symbols-rounded", "tooltiptext":
		return alwaysHidden
	case "katex", "MathJax", "MathJax_SVG", "MathJax_CHTML", "mwe-math-element":
		return isFormula
	case "superscript", "sup":
		return styledSuper
	}
	if isForScreenReaders(name) {
		return alwaysHidden
	}
	return 0
}

func isForScreenReaders(name string) bool {
	srOnly := strings.HasSuffix(name, "sr-only") && !strings.HasSuffix(name, "not-sr-only") && !strings.Contains(name, ":")
	if srOnly || strings.Contains(name, "srOnly") {
		return true
	}
	// A first letter is left off where it may be a capital.
	return len(name) >= len("screenreader") &&
		containsAny(name, "isually-hidden", "isually_hidden", "isuallyhidden", "isuallyHidden", "screen-reader", "screenreader", "creenReader")
}

// showsOnWideScreens reports whether a class name is like Tailwind's "md:block" or Bootstrap's "d-lg-flex".
func showsOnWideScreens(name string) bool {
	if _, display, ok := strings.Cut(name, ":"); ok {
		return containsAny(display, "block", "flex", "grid", "inline", "table")
	}
	hasBreakpoint := strings.HasPrefix(name, "d-") && strings.Count(name, "-") > 1 && !strings.HasPrefix(name, "d-print")
	return hasBreakpoint && !strings.HasSuffix(name, "-none")
}

// hasClassName reports whether a name is one of those in a class attribute. The first test only saves time.
func hasClassName(class, name string) bool {
	return strings.Contains(class, name) && slices.Contains(strings.Fields(class), name)
}
