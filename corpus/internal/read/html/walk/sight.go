package walk

import (
	"slices"
	"strings"

	"textmill/corpus/internal/read/html/scan"
)

// sight settles which elements a reader sees.
type sight struct {
	sheet   sheet
	classes []classLook
	hidden  []int32
}

// A classLook is what a class attribute does to its element.
type classLook struct {
	known bool
	flags Flags
	rule  rule
}

// Hidden text is read after all when there is this much of it, and so many times as much as is visible.
const minRevealed, revealFactor = 150, 3

func (s *sight) settle(p *Page, styles []string) {
	s.sheet.read(styles)
	s.classes = slices.Grow(s.classes[:0], len(p.Classes))[:len(p.Classes)]
	clear(s.classes)
	s.hidden = s.hidden[:0]
	visible := s.mark(p, BodyNode)

	// A page that a script reveals, or that serves its text in noscript, shows next to nothing.
	// Each round can uncover hidden elements within those of the round before.
	for round, done := 0, 0; round < 3; round++ {
		candidates := s.hidden[done:]
		done = len(s.hidden)
		for _, node := range candidates {
			n, least := &p.Nodes[node], max(minRevealed, revealFactor*visible)
			if n.Tag == Noscript {
				least = max(minRevealed, visible)
			}
			if n.Size > least && proseSize(p, node) > least {
				n.Flags = n.Flags&^Hidden | Folded
				s.classes[n.Class] = classLook{known: true} // what hid it hides its like inside it no more
				s.mark(p, node)
			}
		}
	}
}

// mark flags the hidden elements inside root, and returns the size of the visible text outside links.
func (s *sight) mark(p *Page, root int32) (visible int32) {
	for i := root + 1; i < p.Nodes[root].End; i++ {
		n := &p.Nodes[i]
		if n.Tag == Text {
			if n.Flags&InLink == 0 {
				visible += n.Size
			}
			continue
		}
		if n.Size == 0 && n.Tag != Noscript && n.Tag != Template {
			continue
		}
		n.Flags |= s.look(p, i)
		switch {
		case n.Flags&isFormula != 0, wrapsMath(p, i):
			// MathML is often hidden beside a picture of itself.
			n.Flags &^= Hidden
			continue
		case n.Flags&unseen != 0 && n.Flags&holdsBlock == 0, n.Tag.is(unread), n.Tag == Template && !p.HasAttr(i, "shadowrootmode"):
		case n.Flags&AriaHidden != 0 && followsMath(p, i), n.Flags&shrunk != 0 && n.End == i+2, n.Tag == Dialog && !p.HasAttr(i, "open"):
		case n.Flags&HasRole != 0 && isTooltip(p, i), n.Flags&InLink != 0 && n.End == i+2 && isLinkHint(p, i):
		case n.Flags&(Hidden|unseen) == 0 && n.Tag != Noscript && n.Tag != Noframes:
			continue
		case n.Tag != Noscript && (n.Tag.is(block) || n.Flags&holdsBlock != 0) && unfolds(p, i):
			n.Flags = n.Flags&^Hidden | Folded
			continue
		default:
			s.hidden = append(s.hidden, i)
		}
		n.Flags |= Hidden
		i = n.End - 1
	}
	return visible
}

// isTooltip reports whether an element pops up over the word that it touches. Some pages give the role to the word itself.
func isTooltip(p *Page, node int32) bool {
	n := &p.Nodes[node]
	return n.Parent != node-1 && n.Flags&SpaceBefore == 0 && !scan.IsSpace(lastByte(p.Source(node-1))) && p.Attr(node, "role") == "tooltip"
}

// isLinkHint reports whether an element in a link only tells screen readers where the link opens.
func isLinkHint(p *Page, node int32) bool {
	const longest = 40
	if n := &p.Nodes[node]; n.Tag != Span || n.Size > longest {
		return false
	}
	text := strings.TrimLeft(p.Source(node+1), " \n\t,(")
	return text != "" && text[0]|0x20 == 'o' && (strings.HasPrefix(text[1:], "pens in a new ") || strings.HasPrefix(text[1:], "pens in new "))
}

// wrapsMath reports whether an element holds a math element and nothing else.
func wrapsMath(p *Page, node int32) bool {
	n := &p.Nodes[node]
	return n.Flags&holdsMath != 0 && p.Nodes[node+1].Tag == Math && p.Nodes[node+1].End == n.End
}

// followsMath reports whether an element comes right after MathML, of which it is then a copy.
func followsMath(p *Page, node int32) bool {
	before := previousSibling(p, node)
	return before != 0 && (p.Nodes[before].Tag == Math || wrapsMath(p, before))
}

// previousSibling returns the node before one in its parent, or 0.
func previousSibling(p *Page, node int32) int32 {
	parent, before := p.Nodes[node].Parent, node-1
	if before == parent {
		return 0
	}
	for p.Nodes[before].Parent != parent {
		before = p.Nodes[before].Parent
	}
	return before
}

// look returns the flags that an element gets from its class and id.
func (s *sight) look(p *Page, node int32) Flags {
	n := &p.Nodes[node]
	look := &s.classes[n.Class]
	if !look.known {
		*look = s.classLook(p.Classes[n.Class])
	}
	flags := look.flags
	if look.rule.hides != 0 && look.rule.matches(p, node) {
		flags |= look.rule.hides
	}
	if s.sheet.ids && n.id.Len() > 0 {
		if r := s.sheet.rules[p.ID(node)]; r.byID && r.matches(p, node) {
			flags |= r.hides
		}
	}
	if n.Flags&styledBlock != 0 {
		flags &^= Hidden
	}
	return flags
}

func (s *sight) classLook(class string) classLook {
	look, responsive := classLook{known: true}, false
	for name := range strings.FieldsSeq(class) {
		look.flags |= conventionalFlags(name)
		if r, ok := s.sheet.rules[name]; ok && !r.byID {
			look.rule = r
		}
		responsive = responsive || showsOnWideScreens(name)
	}
	if responsive {
		look.flags, look.rule = look.flags&^Hidden, rule{}
	}
	return look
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
		return unseen
	case "katex", "MathJax", "MathJax_SVG", "MathJax_CHTML", "mwe-math-element":
		return isFormula
	case "superscript", "sup":
		return raised
	}
	if strings.HasSuffix(name, "sr-only") && !strings.HasSuffix(name, "not-sr-only") && !strings.Contains(name, ":") || strings.Contains(name, "srOnly") {
		return unseen
	}
	if len(name) >= len("screenreader") && containsAny(name, "isually-hidden", "isually_hidden", "isuallyhidden", "isuallyHidden", "screen-reader", "screenreader", "creenReader") {
		return unseen
	}
	return 0
}

func showsOnWideScreens(name string) bool {
	if _, display, ok := strings.Cut(name, ":"); ok {
		return containsAny(display, "block", "flex", "grid", "inline", "table")
	}
	return strings.HasPrefix(name, "d-") && strings.Count(name, "-") > 1 && !strings.HasSuffix(name, "-none") && !strings.HasPrefix(name, "d-print")
}

func (r rule) matches(p *Page, node int32) bool {
	if r.tag != Text && r.tag != p.Nodes[node].Tag {
		return false
	}
	if r.within == "" {
		return true
	}
	for range 8 {
		if node = p.Nodes[node].Parent; node < 0 {
			break
		}
		if class := p.Class(node); len(class) < maxClassSize && hasName(class, r.within) {
			return true
		}
	}
	return false
}

const maxClassSize = 300

func hasName(class, name string) bool {
	if !strings.Contains(class, name) {
		return false
	}
	for field := range strings.FieldsSeq(class) {
		if field == name {
			return true
		}
	}
	return false
}

// unfolds reports whether a hidden element is a panel that a click opens in place,
// or a part of the page that React sends late and a script then puts in its place.
func unfolds(p *Page, node int32) bool {
	if p.Attr(node, "hidden") == "until-found" || strings.HasPrefix(p.ID(node), "S:") {
		return true
	}
	if p.Nodes[node].Flags&HasRole != 0 {
		role := p.Attr(node, "role")
		return role == "tabpanel" || role == "region"
	}
	for _, element := range []int32{node, p.Nodes[node].Parent} {
		if attrs := p.Source(element); len(attrs) < maxRuleSize && element > BodyNode && containsAny(strings.ToLower(attrs),
			"accordion", "collaps", "faq", "answer", "toggle", "expand", "spoiler", "tab-", "tabs", "tab_", "tabcontent", "tabpanel") {
			return true
		}
	}
	return followsToggle(p, node)
}

const maxToggleNodes = 16

// followsToggle reports whether an element comes right after a labelled control, as an answer after its question.
func followsToggle(p *Page, node int32) bool {
	first := previousSibling(p, node)
	if first != p.Nodes[node].Parent+1 || node-first > maxToggleNodes || p.Nodes[first].Size < 12 {
		return false
	}
	for i := first; i < node; i++ {
		if tag := p.Nodes[i].Tag; tag == Button || tag != Text && p.HasAttr(i, "aria-expanded") {
			return true
		}
	}
	return false
}

func proseSize(p *Page, node int32) (size int32) {
	for _, n := range p.Nodes[node:p.Nodes[node].End] {
		if n.Tag == Text && n.Flags&InLink == 0 {
			size += n.Size
		}
	}
	return size
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}
