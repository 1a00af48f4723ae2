package walk

import (
	"strings"

	"textmill/corpus/internal/read/html/scan"
)

// A treeBuilder nests tokens nearly as §13.2.6 of the HTML standard does, but never moves
// or copies a node, and answers each question about the open elements in constant time.
type treeBuilder struct {
	*Page
	scanner  scan.Scanner
	tags     *tagTable
	stack    []openElement
	open     [256]int32 // for each tag, the place on the stack of the innermost one, or 0
	space    Flags      // white space that waits for the next node
	classes  map[string]int32
	spacings []spacing // of each class
	styles   []string
	unended  [256]bool // raw-text elements whose end tag is known to be missing
}

type openElement struct {
	node    int32
	shadows int32 // what open held for its tag before
	// The places on the stack of the innermost scope and special elements, and of the
	// innermost one that keeps a list item from closing an earlier one. Each may be its own.
	scope, special, list int32
	tag                  Tag
	spacing              spacing
	ended                bool // its end tag came early, so it closes with its last child
}

func (t *treeBuilder) build(p *Page) {
	t.Page, t.tags, t.space, t.styles = p, tagsByName(), 0, t.styles[:0]
	t.open, t.unended = [256]int32{}, [256]bool{}
	if t.classes == nil || len(t.classes) > 1<<12 {
		t.classes = make(map[string]int32, 1<<9)
	}
	clear(t.classes)
	p.Classes, t.spacings = append(p.Classes, ""), append(t.spacings[:0], collapsed)
	p.Nodes = append(p.Nodes, Node{Tag: HTML, Parent: -1}, Node{Tag: Body, Parent: Root})
	t.stack = append(t.stack[:0], openElement{node: BodyNode, tag: Body})

	t.scanner.Reset(p.src)
	for kind := t.scanner.Next(); kind != scan.EOF; kind = t.scanner.Next() {
		if p.Cut = len(p.Nodes) >= MaxNodes; p.Cut {
			break
		}
		switch kind {
		case scan.Text:
			t.addText(t.scanner.Data)
		case scan.StartTag:
			t.start(t.tag())
		default:
			t.end(t.tag())
		}
	}
	t.closeFrom(1)
	p.Nodes[BodyNode].End = int32(len(p.Nodes))
	p.Nodes[Root].End, p.Nodes[Root].Size = int32(len(p.Nodes)), p.Nodes[BodyNode].Size
}

func (t *treeBuilder) tag() Tag { return t.tags.lookup(t.scanner.Data.In(t.src)) }

func (t *treeBuilder) top() *openElement { return &t.stack[len(t.stack)-1] }

func (t *treeBuilder) addText(data scan.Span) {
	switch spacing := t.top().spacing; {
	case t.open[Pre]|t.open[Code] != 0, spacing == preformatted:
		t.addRun(data, true)
	case spacing == keptLines:
		t.addLines(data)
	default:
		t.addRun(data, spacing == keptIndents && !strings.Contains(data.In(t.src), "\n"))
	}
}

func (t *treeBuilder) addRun(data scan.Span, evenBlank bool) {
	text := data.In(t.src)
	size := int32(len(scan.TrimSpace(text)))
	if size == 0 && !evenBlank {
		t.space |= SpaceBefore
		if text[0] == '\n' || text[0] == '\r' {
			t.space |= lineBefore
		}
		return
	}
	n := t.add(Text, data)
	n.Size = size
	t.Nodes[n.Parent].Size += size
}

func (t *treeBuilder) add(tag Tag, data scan.Span) *Node {
	flags := t.space
	if t.space = 0; t.open[A] > 0 {
		flags |= t.Nodes[t.stack[t.open[A]].node].Flags & InLink
	}
	t.Nodes = append(roomy(t.Nodes), Node{Tag: tag, Flags: flags, Parent: t.top().node, End: int32(len(t.Nodes) + 1), data: data})
	return &t.Nodes[len(t.Nodes)-1]
}

func (t *treeBuilder) start(tag Tag) {
	switch tag {
	case Head:
		return
	case HTML:
		t.describeOnce(Root)
		return
	case Body:
		t.closeNamed(Noscript)
		t.describeOnce(BodyNode)
		return
	case SVG:
		t.skipSVG()
		return
	case Td, Th, Tr, Tbody, Thead, Tfoot, Caption:
		if t.open[Table] == 0 {
			t.space |= SpaceBefore
			return
		}
	}
	t.closeImplied(tag)
	node := int32(len(t.Nodes))
	spacing := t.describe(t.add(tag, t.scanner.Rest))
	switch {
	case tag.is(raw):
		t.rawText(node)
	case tag == Meta:
		t.Metas = append(t.Metas, node)
	case tag == Link:
		t.Links = append(t.Links, node)
	case tag == Base && t.Base == "":
		t.Base = t.Attr(node, "href")
	case tag.is(void), t.scanner.SelfClosing && !tag.is(block):
	default:
		if t.push(tag, node); spacing != collapsed {
			t.setSpacing(spacing)
		}
	}
}

// closeImplied closes the elements whose end tags a start tag implies.
func (t *treeBuilder) closeImplied(tag Tag) {
	switch tag {
	case Li:
		t.closeAbove(t.open[Li], t.top().list-1)
	case Dd, Dt:
		t.closeAbove(max(t.open[Dd], t.open[Dt]), t.top().list-1)
	case Td, Th:
		t.closeFrom(max(t.open[Tr], t.open[Table]) + 1)
	case Tr:
		t.closeFrom(max(t.open[Tbody], t.open[Thead], t.open[Tfoot], t.open[Table]) + 1)
	case Tbody, Thead, Tfoot:
		t.closeFrom(t.open[Table] + 1)
	case A, Button, Nobr, Option, Select:
		t.end(tag)
	case Rb, Rt, Rp:
		if top := t.top().tag; top == Rb || top == Rt || top == Rp {
			t.end(top)
		}
	}
	if tag.is(closesP) {
		t.closeAbove(t.open[P], max(t.top().scope, t.open[Button], t.open[Noscript]))
		if tag.IsHeading() && t.top().tag.IsHeading() {
			t.end(tag)
		}
	}
}

func (t *treeBuilder) end(tag Tag) {
	at, top := t.open[tag], t.top()
	switch {
	case tag == Br:
		t.add(Br, scan.Span{})
	case tag.IsHeading():
		t.closeAbove(max(t.open[H1], t.open[H2], t.open[H3], t.open[H4], t.open[H5], t.open[H6]), top.scope)
	case tag == P && at <= top.scope:
		t.add(P, scan.Span{})
	case at == 0:
	case at == int32(len(t.stack)-1), tag == Table, tag == Template, tag == Noscript:
		t.closeFrom(at)
	case tag == Td, tag == Th, tag == Tr, tag == Tbody, tag == Thead, tag == Tfoot:
		t.closeAbove(at, t.open[Table])
	case tag == Li:
		t.closeAbove(at, max(top.scope, t.open[Ul], t.open[Ol]))
	case (tag.is(formatting) || tag == Form) && top.special > at && at > top.scope:
		t.stack[at].ended, t.open[tag] = true, t.stack[at].shadows
	case tag.is(special):
		t.closeAbove(at, top.scope-1)
	default:
		t.closeAbove(at, top.special)
	}
}

func (t *treeBuilder) push(tag Tag, node int32) {
	at, e := int32(len(t.stack)), *t.top()
	e.node, e.tag, e.shadows, e.ended = node, tag, t.open[tag], false
	if tag.is(scope) {
		e.scope = at
	}
	if tag.is(special) {
		e.special = at
		if tag != Div && tag != P && tag != Address {
			e.list = at
		}
	}
	t.stack, t.open[tag] = append(roomy(t.stack), e), at
	t.Depth = max(t.Depth, len(t.stack))
}

func (t *treeBuilder) closeNamed(tag Tag) { t.closeAbove(t.open[tag], 0) }

// closeAbove closes the element at a place on the stack, if there is one and it lies above limit.
func (t *treeBuilder) closeAbove(at, limit int32) {
	if at > max(limit, 0) {
		t.closeFrom(at)
	}
}

// closeFrom closes the element at a place on the stack and all inside it.
func (t *treeBuilder) closeFrom(at int32) {
	for int32(len(t.stack)) > at || t.top().ended {
		e := t.top()
		n := &t.Nodes[e.node]
		parent := &t.Nodes[n.Parent]
		n.End = int32(len(t.Nodes))
		if t.space != 0 {
			n.Flags, t.space = n.Flags|spaceAtEnd, 0
		}
		parent.Size += n.Size
		parent.Flags |= n.Flags & (holdsBlock | holdsMath)
		if e.tag.is(block) {
			parent.Flags |= holdsBlock
		} else if e.tag == Math {
			parent.Flags |= holdsMath
		}
		if !e.ended {
			t.open[e.tag] = e.shadows
		}
		t.stack = t.stack[:len(t.stack)-1]
	}
}

// rawText reads the content of an element that holds no markup.
func (t *treeBuilder) rawText(node int32) {
	tag := t.Nodes[node].Tag
	forgiving := tag != Script && tag != Style
	if t.unended[tag] || t.scanner.SelfClosing && (forgiving || t.HasAttr(node, "src")) {
		return
	}
	content := t.scanner.RawText(tag.String())
	if forgiving && int(content.To) == len(t.src) {
		// A browser would lose the rest of the page.
		t.unended[tag] = true
		t.scanner.Rewind(content)
		return
	}
	text := content.In(t.src)
	switch tag {
	case Title:
		if t.Title == "" {
			t.Title = singleSpaced(scan.AppendText(nil, text))
		}
	case Style:
		if media := t.Attr(node, "media"); t.open[Noscript] == 0 && (media == "" || media == "all" || media == "screen") {
			t.styles = append(t.styles, text)
		}
	case Script:
		switch kind := strings.ToLower(t.Attr(node, "type")); {
		case strings.Contains(kind, "ld+json"):
			t.JSONLD = append(t.JSONLD, text)
		case strings.HasPrefix(kind, "math/tex") && text != "":
			t.Nodes[node].Flags |= isFormula
			t.push(Script, node)
			t.addRun(content, false)
		}
	}
}

// skipSVG passes over a drawing, up to its end tag or to the HTML that shows it to be missing (§13.2.6.5).
func (t *treeBuilder) skipSVG() {
	if t.scanner.SelfClosing {
		return
	}
	for depth, foreign := 1, false; ; {
		kind := t.scanner.Next()
		if kind == scan.EOF {
			return
		}
		if kind == scan.Text {
			continue
		}
		switch tag := t.tag(); {
		case tag == SVG && kind == scan.EndTag:
			if depth--; depth == 0 {
				return
			}
		case tag == SVG && !t.scanner.SelfClosing:
			depth++
		case scan.Is(t.scanner.Data.In(t.src), "foreignobject"):
			foreign = kind == scan.StartTag && !t.scanner.SelfClosing
		case foreign || !tag.is(block):
		case kind == scan.StartTag:
			t.start(tag)
			return
		default:
			t.end(tag)
			return
		}
	}
}

// describeOnce gives the html or body element the attributes of its first start tag that has any.
func (t *treeBuilder) describeOnce(node int32) {
	if n := &t.Nodes[node]; n.data.Len() == 0 {
		n.data = t.scanner.Rest
		t.describe(n)
		n.Flags &^= Hidden | unseen
	}
}

// describe notes the attributes that are asked for too often to be looked up, and returns the spacing that they set.
func (t *treeBuilder) describe(n *Node) (own spacing) {
	for _, attr := range t.scanner.Attrs {
		name, value := attr.Name.In(t.src), attr.Value.In(t.src)
		switch name[0] | 0x20 {
		case 'a':
			if scan.Is(name, "aria-hidden") && value == "true" {
				n.Flags |= AriaHidden
			}
		case 'c':
			if scan.Is(name, "class") && n.Class == 0 {
				n.Class = t.intern(value)
			}
		case 'h':
			if n.Tag == A && scan.Is(name, "href") {
				n.Flags |= InLink
			} else if scan.Is(name, "hidden") {
				n.Flags |= Hidden
			}
		case 'i':
			if scan.Is(name, "id") {
				n.id = attr.Value
			} else if scan.Is(name, "itemprop") || scan.Is(name, "itemtype") {
				n.Flags |= HasItem
			}
		case 'r':
			if scan.Is(name, "role") {
				n.Flags |= HasRole
			}
		case 's':
			if scan.Is(name, "style") {
				n.Flags |= styleFlags(value)
				own = styleSpacing(value)
			}
		}
	}
	if n.Tag == Math || n.Tag >= firstCustom && t.scanner.Data.In(t.src) == "mjx-container" {
		n.Flags |= isFormula
	}
	return max(own, t.spacings[n.Class])
}

func (t *treeBuilder) intern(class string) int32 {
	index, ok := t.classes[class]
	if !ok {
		index = int32(len(t.Classes))
		t.Classes, t.classes[class] = append(t.Classes, class), index
		t.spacings = append(t.spacings, classSpacing(class))
	}
	return index
}
