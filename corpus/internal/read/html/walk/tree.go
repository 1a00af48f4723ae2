package walk

import (
	"strings"

	"textmill/corpus/internal/read/html/scan"
)

// A treeBuilder nests tokens nearly as §13.2.6 of the HTML standard does, but never moves
// or copies a node, and answers each question about the open elements in constant time.
type treeBuilder struct {
	*Page
	scanner scan.Scanner

	stack     []openElement // from the body inwards; an element's index here is its level
	innermost [256]int32    // by tag: the level of the innermost open element, or 0

	pendingSpace    Flags            // white space that waits for the next node
	classIndex      map[string]int32 // into Page.Classes
	classWhiteSpace []whiteSpace     // by class index
	styles          []string         // the content of each style element
	lacksEndTag     [256]bool        // by tag: raw text that is known to run to the end of the page
}

// A map that one page has grown past this size is not reused, since clearing it would slow down later pages.
const maxReusedClasses = 1 << 12

func (t *treeBuilder) reset(p *Page) {
	if t.classIndex == nil || len(t.classIndex) > maxReusedClasses {
		t.classIndex = make(map[string]int32, maxReusedClasses/8)
	}
	clear(t.classIndex)
	*t = treeBuilder{
		Page:            p,
		scanner:         t.scanner,
		stack:           append(t.stack[:0], openElement{node: BodyNode, tag: Body}),
		classIndex:      t.classIndex,
		classWhiteSpace: append(t.classWhiteSpace[:0], collapsed),
		styles:          t.styles[:0],
	}
	t.scanner.Reset(p.src)
	p.Classes = append(p.Classes, "")
	p.Nodes = append(p.Nodes, Node{Tag: HTML, Parent: -1}, Node{Tag: Body, Parent: Root})
}

func (t *treeBuilder) build(p *Page) {
	t.reset(p)
	for kind := t.scanner.Next(); kind != scan.EOF; kind = t.scanner.Next() {
		if len(p.Nodes) >= MaxNodes {
			p.Truncated = true
			break
		}
		switch kind {
		case scan.Text:
			t.addText(t.scanner.Data)
		case scan.StartTag:
			t.startTag(tagNamed(t.tagName()))
		case scan.EndTag:
			t.endTag(tagNamed(t.tagName()))
		}
	}
	t.closeFrom(1) // all but the body
	root, body := &p.Nodes[Root], &p.Nodes[BodyNode]
	body.End = int32(len(p.Nodes))
	root.End = body.End
	root.Size = body.Size
}

// tagName returns the name of the tag that was just scanned, as written.
func (t *treeBuilder) tagName() string { return t.scanner.Data.In(t.src) }

// addNode adds a node to the current element.
func (t *treeBuilder) addNode(tag Tag, data scan.Span) *Node {
	flags := t.pendingSpace
	t.pendingSpace = 0
	if link := t.innermost[A]; link > 0 {
		flags |= t.Nodes[t.stack[link].node].Flags & InLink
	}
	t.Nodes = append(grow(t.Nodes), Node{Tag: tag, Flags: flags, Parent: t.current().node, End: int32(len(t.Nodes) + 1), data: data})
	return &t.Nodes[len(t.Nodes)-1]
}

func (t *treeBuilder) startTag(tag Tag) {
	switch tag {
	case Head:
		return // its content goes into the body
	case HTML:
		t.readPageAttributes(Root)
		return
	case Body:
		t.closeIfInside(t.innermost[Noscript], 0)
		t.readPageAttributes(BodyNode)
		return
	case SVG:
		t.skipSVG()
		return
	case Td, Th, Tr, Tbody, Thead, Tfoot, Caption:
		if !t.isOpen(Table) {
			t.pendingSpace |= SpaceBefore
			return
		}
	}
	t.closeImplied(tag)
	node := int32(len(t.Nodes))
	mode := t.readAttributes(t.addNode(tag, t.scanner.Rest))
	isEmpty := tag.is(void) || (t.scanner.SelfClosing && !tag.is(block))
	switch {
	case tag.is(raw):
		t.readRawText(node)
	case tag == Meta:
		t.Metas = append(t.Metas, node)
	case tag == Link:
		t.Links = append(t.Links, node)
	case tag == Base && t.Base == "":
		t.Base = t.Attr(node, "href")
	case !isEmpty:
		t.push(tag, node)
		t.setWhiteSpace(mode)
	}
}

// readPageAttributes gives the html or body element the attributes of its first start tag that has any.
// Neither is ever hidden.
func (t *treeBuilder) readPageAttributes(node int32) {
	if n := &t.Nodes[node]; n.data.Len() == 0 {
		n.data = t.scanner.Rest
		t.readAttributes(n)
		n.Flags &^= Hidden | alwaysHidden
	}
}

// readAttributes notes in a node the attributes that are asked for too often to be looked up.
// It returns the white space mode that they set.
func (t *treeBuilder) readAttributes(n *Node) whiteSpace {
	mode := collapsed
	for _, attr := range t.scanner.Attrs {
		switch name := attr.Name.In(t.src); {
		case scan.Is(name, "class") && n.Class == 0:
			n.Class = t.internClass(attr.Value.In(t.src))
		case scan.Is(name, "href") && n.Tag == A:
			n.Flags |= InLink
		case scan.Is(name, "id"):
			n.id = attr.Value
		case scan.Is(name, "style"):
			style := attr.Value.In(t.src)
			n.Flags |= styleFlags(style)
			mode = whiteSpaceOfStyle(style)
		case scan.Is(name, "role"):
			n.Flags |= HasRole
		case scan.Is(name, "hidden"):
			n.Flags |= Hidden
		case scan.Is(name, "aria-hidden") && attr.Value.In(t.src) == "true":
			n.Flags |= AriaHidden
		case scan.Is(name, "itemprop"), scan.Is(name, "itemtype"):
			n.Flags |= HasMicrodata
		}
	}
	if n.Tag == Math || (n.Tag >= firstCustom && t.tagName() == "mjx-container") {
		n.Flags |= isFormula
	}
	return max(mode, t.classWhiteSpace[n.Class])
}

// internClass returns the index of a class attribute in Page.Classes, where it is added if it is new.
func (t *treeBuilder) internClass(class string) int32 {
	index, ok := t.classIndex[class]
	if !ok {
		index = int32(len(t.Classes))
		t.classIndex[class] = index
		t.Classes = append(t.Classes, class)
		t.classWhiteSpace = append(t.classWhiteSpace, whiteSpaceOfClass(class))
	}
	return index
}

// readRawText reads the content of an element that holds no markup.
func (t *treeBuilder) readRawText(node int32) {
	tag := t.Nodes[node].Tag
	isCode := tag == Script || tag == Style
	isEmpty := t.scanner.SelfClosing && (!isCode || t.HasAttr(node, "src"))
	if isEmpty || t.lacksEndTag[tag] {
		return
	}
	content := t.scanner.RawText(tag.String())
	if !isCode && int(content.To) == len(t.src) {
		// The end tag is missing. A browser would lose the rest of the page; we read it as markup.
		t.lacksEndTag[tag] = true
		t.scanner.Rewind(content)
		return
	}
	switch {
	case tag == Title && t.Title == "":
		t.Title = singleSpaced(scan.AppendText(nil, content.In(t.src)))
	case tag == Style && !t.isOpen(Noscript) && appliesToScreens(t.Attr(node, "media")):
		t.styles = append(t.styles, content.In(t.src))
	case tag == Script:
		t.readScript(node, content)
	}
}

func appliesToScreens(media string) bool { return media == "" || media == "all" || media == "screen" }

// readScript keeps the content of a script that is JSON-LD or a formula.
func (t *treeBuilder) readScript(node int32, content scan.Span) {
	switch mediaType := strings.ToLower(t.Attr(node, "type")); {
	case strings.Contains(mediaType, "ld+json"):
		t.JSONLD = append(t.JSONLD, content.In(t.src))
	case strings.HasPrefix(mediaType, "math/tex") && content.Len() > 0:
		t.Nodes[node].Flags |= isFormula
		t.push(Script, node)
		t.addTextNode(content, false)
	}
}

// skipSVG passes over a drawing, up to its end tag. If that is missing, the drawing
// ends at the first tag of a block element outside a foreignObject (§13.2.6.5).
func (t *treeBuilder) skipSVG() {
	if t.scanner.SelfClosing {
		return
	}
	inForeignObject := false
	for depth := 1; depth > 0; {
		kind := t.scanner.Next()
		if kind == scan.EOF {
			return
		}
		if kind == scan.Text {
			continue
		}
		tag := tagNamed(t.tagName())
		opens := kind == scan.StartTag && !t.scanner.SelfClosing
		endsDrawing := tag.is(block) && !inForeignObject
		switch {
		case tag == SVG && opens:
			depth++
		case tag == SVG && kind == scan.EndTag:
			depth--
		case scan.Is(t.tagName(), "foreignobject"):
			inForeignObject = opens
		case endsDrawing && kind == scan.StartTag:
			t.startTag(tag)
			return
		case endsDrawing:
			t.endTag(tag)
			return
		}
	}
}
