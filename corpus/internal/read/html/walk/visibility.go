package walk

import (
	"slices"
	"strings"
)

// visibility works out which elements a reader sees, and flags the others as Hidden.
type visibility struct {
	*Page
	sheet       styleSheet
	classStyles []classStyle // by class index
	revealable  []int32      // the hidden elements that a script might show
}

const (
	minRevealedSize = 150 // hidden text is read after all if it has more bytes than this,
	revealFactor    = 3   // and so many times as many as are visible
	revealRounds    = 3   // each can uncover hidden elements inside those of the round before
)

// resolve flags the hidden nodes of a page, given the content of its style elements.
func (v *visibility) resolve(p *Page, styles []string) {
	v.Page = p
	v.sheet.read(styles)
	v.classStyles = append(v.classStyles[:0], make([]classStyle, len(p.Classes))...)
	v.revealable = v.revealable[:0]
	visibleSize := v.hideWithin(BodyNode)

	done := 0
	for range revealRounds {
		candidates := v.revealable[done:]
		done = len(v.revealable)
		for _, node := range candidates {
			v.revealIfLarge(node, visibleSize)
		}
	}
}

// revealIfLarge shows a hidden element that has much more text than the visible page.
// Such a page is revealed by a script, or serves its text in noscript.
func (v *visibility) revealIfLarge(node, visibleSize int32) {
	n := &v.Nodes[node]
	threshold := max(minRevealedSize, revealFactor*visibleSize)
	if n.Tag == Noscript {
		threshold = max(minRevealedSize, visibleSize)
	}
	if n.Size > threshold && v.sizeOutsideLinks(node) > threshold {
		n.unfold()
		v.classStyles[n.Class] = classStyle{known: true} // so that its class hides nothing inside it either
		v.hideWithin(node)
	}
}

func (n *Node) unfold() { n.Flags = n.Flags&^Hidden | Revealed }

func (p *Page) sizeOutsideLinks(node int32) (size int32) {
	for _, n := range p.Nodes[node:p.Nodes[node].End] {
		if n.Tag == Text && !n.has(InLink) {
			size += n.Size
		}
	}
	return size
}

// hideWithin flags the hidden elements inside root, and returns the size of the visible text outside links.
func (v *visibility) hideWithin(root int32) (visibleSize int32) {
	for i := root + 1; i < v.Nodes[root].End; i++ {
		switch n := &v.Nodes[i]; {
		case n.Tag == Text:
			if !n.has(InLink) {
				visibleSize += n.Size
			}
		case n.Size > 0 || n.Tag == Noscript || n.Tag == Template:
			v.resolveElement(i)
			if n.has(Hidden) {
				i = n.End - 1
			}
		}
	}
	return visibleSize
}

// resolveElement decides whether one element is Hidden, Revealed or neither.
func (v *visibility) resolveElement(node int32) {
	n := &v.Nodes[node]
	n.Flags |= v.selectorFlags(node)
	startsHidden := n.has(Hidden|alwaysHidden) || n.Tag == Noscript || n.Tag == Noframes
	switch {
	case n.has(isFormula) || v.wrapsMath(node):
		n.Flags &^= Hidden // MathML is often hidden beside a picture of itself
	case v.isNeverRead(node):
		n.Flags |= Hidden
	case startsHidden && v.isPanel(node):
		n.unfold()
	case startsHidden:
		n.Flags |= Hidden
		v.revealable = append(v.revealable, node)
	}
}

// isNeverRead reports whether an element stays out of the text, however little else the page has.
func (p *Page) isNeverRead(node int32) bool {
	n := &p.Nodes[node]
	switch {
	case n.Tag.is(notText),
		n.Tag == Template && !p.HasAttr(node, "shadowrootmode"),
		n.Tag == Dialog && !p.HasAttr(node, "open"),
		n.has(alwaysHidden) && !n.has(holdsBlock),
		n.has(zeroFontSize) && p.hasOneDescendant(node), // a child element may set a size again
		n.has(AriaHidden) && p.followsMath(node),
		n.has(HasRole) && p.isTooltip(node),
		n.has(InLink) && p.isNewTabNotice(node):
		return true
	}
	return false
}

// isTooltip reports whether an element pops up over the word that it touches. Some pages give the role to the word itself.
func (p *Page) isTooltip(node int32) bool {
	n := &p.Nodes[node]
	isFirstChild := n.Parent == node-1
	followsSpace := n.has(SpaceBefore) || p.sourceEndsInSpace(node-1)
	return !isFirstChild && !followsSpace && p.Attr(node, "role") == "tooltip"
}

// isNewTabNotice reports whether an element in a link only tells screen readers where the link opens.
func (p *Page) isNewTabNotice(node int32) bool {
	const maxSize = 40
	if n := &p.Nodes[node]; n.Tag != Span || n.Size > maxSize || !p.hasOneDescendant(node) {
		return false
	}
	text := strings.TrimLeft(p.Source(node+1), " \n\t,(")
	starts := func(prefix string) bool { return strings.HasPrefix(text, prefix) }
	return starts("opens in a new ") || starts("Opens in a new ") || starts("opens in new ") || starts("Opens in new ")
}

// wrapsMath reports whether an element holds a math element and nothing else.
func (p *Page) wrapsMath(node int32) bool {
	n := &p.Nodes[node]
	return n.has(holdsMath) && p.Nodes[node+1].Tag == Math && p.Nodes[node+1].End == n.End
}

// followsMath reports whether an element comes right after MathML, of which it is then a copy.
func (p *Page) followsMath(node int32) bool {
	before := p.previousSibling(node)
	return before != 0 && (p.Nodes[before].Tag == Math || p.wrapsMath(before))
}

// isPanel reports whether a hidden element is one that a click opens in place,
// or a part of the page that React sends late and a script then puts in its place.
func (p *Page) isPanel(node int32) bool {
	n := &p.Nodes[node]
	hasBlocks := n.Tag.is(block) || n.has(holdsBlock)
	switch {
	case n.Tag == Noscript || !hasBlocks:
		return false
	case p.Attr(node, "hidden") == "until-found", strings.HasPrefix(p.ID(node), reactSegmentPrefix):
		return true
	case n.has(HasRole):
		return slices.Contains([]string{"tabpanel", "region"}, p.Attr(node, "role"))
	}
	return p.isNamedLikePanel(node) || p.isNamedLikePanel(n.Parent) || p.followsToggle(node)
}

const reactSegmentPrefix = "S:"

func (p *Page) isNamedLikePanel(node int32) bool {
	const maxAttributesSize = 2000
	attributes := p.Source(node)
	if node <= BodyNode || len(attributes) >= maxAttributesSize {
		return false
	}
	return containsAny(strings.ToLower(attributes),
		"accordion", "collaps", "faq", "answer", "toggle", "expand", "spoiler", "tab-", "tabs", "tab_", "tabcontent", "tabpanel")
}

// followsToggle reports whether an element's only earlier sibling is a labelled control, as a question before its answer.
func (p *Page) followsToggle(node int32) bool {
	const maxToggleNodes, minLabelSize = 16, 12
	toggle := p.previousSibling(node)
	isFirstChild := toggle == p.Nodes[node].Parent+1
	if !isFirstChild || p.nodeCount(toggle) > maxToggleNodes || p.Nodes[toggle].Size < minLabelSize {
		return false
	}
	for i := toggle; i < node; i++ {
		if p.Nodes[i].Tag == Button || p.HasAttr(i, "aria-expanded") {
			return true
		}
	}
	return false
}
