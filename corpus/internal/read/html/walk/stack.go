package walk

import "textmill/corpus/internal/read/html/scan"

// An openElement is an entry of the stack of open elements (§13.2.4.2 of the HTML standard).
type openElement struct {
	node       int32
	outerLevel int32 // the level of the next open element with this tag, or 0

	// The levels of the nearest elements, from this one outwards, at which a search for an element to close stops.
	scopeLevel   int32 // has the scope trait
	specialLevel int32 // has the special trait
	listLevel    int32 // keeps a list item from closing an earlier one

	tag        Tag
	whiteSpace whiteSpace
	endedEarly bool // its end tag has been read, so it closes with its last child
}

func (t *treeBuilder) current() *openElement { return &t.stack[len(t.stack)-1] }

func (t *treeBuilder) isOpen(tag Tag) bool { return t.innermost[tag] > 0 }

// push opens an element.
func (t *treeBuilder) push(tag Tag, node int32) {
	level := int32(len(t.stack))
	e := *t.current() // for the levels and the white space mode, which are inherited
	e.node = node
	e.tag = tag
	e.outerLevel = t.innermost[tag]
	e.endedEarly = false
	if tag.is(scope) {
		e.scopeLevel = level
	}
	if tag.is(special) {
		e.specialLevel = level
		if tag != Div && tag != P && tag != Address {
			e.listLevel = level
		}
	}
	t.stack = append(grow(t.stack), e)
	t.innermost[tag] = level
	t.Depth = max(t.Depth, len(t.stack))
}

// closeImplied closes the elements whose end tags a start tag implies.
func (t *treeBuilder) closeImplied(tag Tag) {
	open := &t.innermost
	switch tag {
	case Li:
		t.closeIfInside(open[Li], t.current().listLevel-1)
	case Dd, Dt:
		t.closeIfInside(max(open[Dd], open[Dt]), t.current().listLevel-1)
	case Td, Th:
		t.closeFrom(max(open[Tr], open[Table]) + 1)
	case Tr:
		t.closeFrom(max(open[Tbody], open[Thead], open[Tfoot], open[Table]) + 1)
	case Tbody, Thead, Tfoot:
		t.closeFrom(open[Table] + 1)
	case A, Button, Nobr, Option, Select:
		t.endTag(tag)
	case Rb, Rt, Rp:
		if current := t.current().tag; current == Rb || current == Rt || current == Rp {
			t.endTag(current)
		}
	}
	if tag.is(closesP) {
		t.closeIfInside(open[P], max(t.current().scopeLevel, open[Button], open[Noscript]))
		if tag.IsHeading() && t.current().tag.IsHeading() {
			t.endTag(tag)
		}
	}
}

// endTag closes the element that an end tag is for, unless the tag is stray or out of its reach.
func (t *treeBuilder) endTag(tag Tag) {
	open := &t.innermost
	level := open[tag]
	current := t.current()
	inScope := level > current.scopeLevel
	switch {
	case tag == Br, tag == P && !inScope:
		t.addNode(tag, scan.Span{}) // as in a browser, these stand for an empty element
	case tag.IsHeading():
		t.closeIfInside(max(open[H1], open[H2], open[H3], open[H4], open[H5], open[H6]), current.scopeLevel)
	case !t.isOpen(tag):
		return
	case level == int32(len(t.stack)-1), tag == Table, tag == Template, tag == Noscript:
		t.closeFrom(level)
	case tag == Td, tag == Th, tag == Tr, tag == Tbody, tag == Thead, tag == Tfoot:
		t.closeIfInside(level, open[Table])
	case tag == Li:
		t.closeIfInside(level, max(current.scopeLevel, open[Ul], open[Ol]))
	case (tag.is(formatting) || tag == Form) && inScope && level < current.specialLevel:
		// Misnested, as in <a><div></a></div>. The standard would move nodes; we let the div finish first.
		t.stack[level].endedEarly = true
		open[tag] = t.stack[level].outerLevel
	case tag.is(special):
		t.closeIfInside(level, current.scopeLevel-1)
	default:
		t.closeIfInside(level, current.specialLevel)
	}
}

// closeIfInside closes the element at a level if it is inside the one at the level outer. Level 0 stands for none.
func (t *treeBuilder) closeIfInside(level, outer int32) {
	if level > max(outer, 0) {
		t.closeFrom(level)
	}
}

// closeFrom closes the element at a level, all that is open inside it, and any that was waiting for it to close.
func (t *treeBuilder) closeFrom(level int32) {
	for int32(len(t.stack)) > level || t.current().endedEarly {
		e := t.current()
		n := &t.Nodes[e.node]
		n.End = int32(len(t.Nodes))
		if t.pendingSpace != 0 {
			n.Flags |= spaceAtEnd
			t.pendingSpace = 0
		}
		parent := &t.Nodes[n.Parent]
		parent.Size += n.Size
		parent.Flags |= n.Flags & (holdsBlock | holdsMath)
		if e.tag.is(block) {
			parent.Flags |= holdsBlock
		} else if e.tag == Math {
			parent.Flags |= holdsMath
		}
		if !e.endedEarly {
			t.innermost[e.tag] = e.outerLevel
		}
		t.stack = t.stack[:len(t.stack)-1]
	}
}
