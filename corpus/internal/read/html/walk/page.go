package walk

import (
	"iter"

	"textmill/corpus/internal/read/html/scan"
)

// A Page is a walked document. It, and every string taken from it, is valid until the next Walk.
type Page struct {
	// Nodes are in document order, so the descendants of node i are i+1 to End-1.
	// The first two are always Root and BodyNode; what the head holds is in the body too.
	Nodes  []Node
	Blocks []Block
	// Classes are the page's distinct class attributes. The first is "".
	Classes []string
	// Depth is the most elements that are open at once.
	Depth int
	// Truncated says that the page has more than MaxNodes nodes, and the rest was not read.
	Truncated bool

	Title  string   // of the title element, decoded and with single spaces
	Base   string   // the href of the first base element
	Metas  []int32  // the meta elements
	Links  []int32  // the link elements
	JSONLD []string // the content of each JSON-LD script

	src      string
	text     []byte      // of all blocks
	verbatim []scan.Span // inline code and formulas, in text
}

// MaxNodes keeps the tree of any page within a worker's memory. Large real pages have 1% of it.
const MaxNodes = 4_000_000

// The nodes that every page has.
const (
	Root     int32 = 0 // the html element
	BodyNode int32 = 1
)

// A Node is an element or a run of text.
type Node struct {
	Tag    Tag
	Flags  Flags
	Parent int32 // -1 for Root
	End    int32 // one past its last descendant
	Size   int32 // bytes of source text inside it, hidden or not
	Class  int32 // index into Page.Classes

	data scan.Span // the text, or the attributes
	id   scan.Span
}

// has reports whether the node has any of the flags.
func (n *Node) has(flags Flags) bool { return n.Flags&flags != 0 }

// Flags are facts about a node.
type Flags uint16

const (
	Hidden        Flags = 1 << iota // no reader sees it, so no block holds its text
	Revealed                        // hidden at first, but read: a tab, an accordion, a page that a script reveals
	InLink                          // a link, or inside one
	AriaHidden                      // has aria-hidden="true"
	HasRole                         // has a role attribute
	HasMicrodata                    // has an itemprop or itemtype attribute
	SpaceBefore                     // white space comes just before it
	spaceAtEnd                      // white space ends its content
	newlineBefore                   // the white space before it starts with a line break
	styledBlock                     // an inline element that is displayed as a block
	alwaysHidden                    // hidden in a way that no click undoes
	isFormula                       // holds one formula, perhaps in several notations
	holdsBlock                      // has a block element inside
	holdsMath                       // has a math element inside
	styledSuper                     // styled as a superscript
	zeroFontSize                    // styled with font-size: 0
)

// A Block is a paragraph, heading, list item, table cell or other run of text between block elements.
type Block struct {
	Node        int32 // the nearest block element around it
	Inner       int32 // the deepest element that holds all of it
	First, Last int32 // its first and last nodes with text
	LinkSize    int32 // bytes of its text that are in links
	BoldSize    int32 // and that are bold
	ItalicSize  int32 // and that are italic or small
	Links       int32 // links that start in it
	Code        bool  // preformatted: its white space is as written

	text     scan.Span // of Page.text
	verbatim scan.Span // of Page.verbatim
}

// Size returns the length of the block's text in bytes.
func (b *Block) Size() int { return b.text.Len() }

// BlockText returns a block's text, decoded and with single spaces. A "\n" stands for a br element.
func (p *Page) BlockText(b *Block) string { return p.textAt(b.text) }

// Parts yields a block's text in pieces, and for each whether it is inline code or a formula.
func (p *Page) Parts(b *Block) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		at := b.text.From
		for _, part := range p.verbatim[b.verbatim.From:b.verbatim.To] {
			prose := scan.Span{From: at, To: part.From}
			if !yield(p.textAt(prose), false) || !yield(p.textAt(part), true) {
				return
			}
			at = part.To
		}
		yield(p.textAt(scan.Span{From: at, To: b.text.To}), false)
	}
}

func (p *Page) textAt(s scan.Span) string { return asString(p.text[s.From:s.To]) }

// Attr returns the decoded value of an element's attribute, or "". The name is in lower case.
func (p *Page) Attr(node int32, name string) string {
	value, _ := p.rawAttr(node, name)
	return scan.Value(value)
}

// HasAttr reports whether an element has an attribute, even an empty one.
func (p *Page) HasAttr(node int32, name string) bool {
	_, ok := p.rawAttr(node, name)
	return ok
}

func (p *Page) rawAttr(node int32, name string) (string, bool) {
	if p.Nodes[node].Tag == Text {
		return "", false
	}
	return scan.Lookup(p.Nodes[node].data.In(p.src), name)
}

// Class returns an element's class attribute as it was written. It is faster than Attr.
func (p *Page) Class(node int32) string { return p.Classes[p.Nodes[node].Class] }

// ID returns an element's id as it was written. It is faster than Attr.
func (p *Page) ID(node int32) string { return p.Nodes[node].id.In(p.src) }

// Source returns a text node, or an element's attributes, as written.
func (p *Page) Source(node int32) string { return p.Nodes[node].data.In(p.src) }

// Contains reports whether inner is outer or one of its descendants.
func (p *Page) Contains(outer, inner int32) bool { return outer <= inner && inner < p.Nodes[outer].End }

// Text returns the decoded text of a node with single spaces, less what is hidden inside it.
// It costs as much as the node is large.
func (p *Page) Text(node int32) string {
	var text []byte
	for i := node; i < p.Nodes[node].End; i++ {
		n := &p.Nodes[i]
		startsWord := n.has(SpaceBefore) || n.Tag == Br || n.Tag.is(block)
		if startsWord || (i > node && p.followsEndOfWord(i)) {
			text = append(text, ' ')
		}
		switch {
		case n.Tag == Text:
			text = scan.AppendText(text, p.Source(i))
		case i > node && n.has(Hidden):
			i = n.End - 1
		}
	}
	return singleSpaced(text)
}

// followsEndOfWord reports whether a node comes right after a block element, or one that ends in white space.
func (p *Page) followsEndOfWord(node int32) bool {
	before := &p.Nodes[p.Nodes[node-1].Parent]
	return before.End == node && (before.Tag.is(block) || before.has(spaceAtEnd))
}

// sourceEndsInSpace reports whether the last byte of a node's Source is white space.
func (p *Page) sourceEndsInSpace(node int32) bool {
	source := p.Source(node)
	return source != "" && scan.IsSpace(source[len(source)-1])
}

// nodeCount returns the number of nodes that a node is made of, itself included.
func (p *Page) nodeCount(node int32) int32 { return p.Nodes[node].End - node }

// hasOneDescendant reports whether an element holds a single node, as it does if it has nothing but text.
func (p *Page) hasOneDescendant(node int32) bool { return p.nodeCount(node) == 2 }

// previousSibling returns the node before one in its parent, or 0.
func (p *Page) previousSibling(node int32) int32 {
	parent := p.Nodes[node].Parent
	before := node - 1
	if before == parent {
		return 0
	}
	for p.Nodes[before].Parent != parent {
		before = p.Nodes[before].Parent
	}
	return before
}
