package readable

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"textmill/corpus/internal/read/html/scan"
	"textmill/corpus/internal/read/html/walk"
)

// The libraries clone nodes, so a text node carries the index of its walker node
// in DataAtom, which text does not use, with a bit that no real atom has.
const originBit = 1 << 31

// origin returns the walker node that a text node was made from.
func origin(n *html.Node) (node int32, ok bool) {
	return int32(n.DataAtom &^ originBit), n.Type == html.TextNode && n.DataAtom&originBit != 0
}

// The libraries compare the title with every heading, and scan class names again and again, so both are cut short.
const maxTitleSize, maxValueSize = 300, 300

// A dom builds the tree that the libraries are given, and reuses its memory.
type dom struct {
	nodes    []html.Node
	attrs    []html.Attribute
	elements []*html.Node   // by walker node
	atoms    [256]atom.Atom // by walker tag
	scratch  []byte
}

func (d *dom) build(p *walk.Page) *html.Node {
	// Nodes point at each other, so the slice must not move. There is room for a space before
	// each walker node, and for the document, the head, the title and its text.
	d.nodes = slices.Grow(d.nodes[:0], 2*len(p.Nodes)+4)
	d.elements = slices.Grow(d.elements[:0], len(p.Nodes))[:len(p.Nodes)]
	d.attrs = d.attrs[:0]

	document := d.add(nil, html.Node{Type: html.DocumentNode})
	d.elements[walk.Root] = d.addElement(document, walk.HTML)
	head := d.addElement(d.elements[walk.Root], walk.Head)
	title := d.addElement(head, walk.Title)
	d.add(title, html.Node{Type: html.TextNode, Data: p.Title[:min(len(p.Title), maxTitleSize)]})

	for i := walk.BodyNode; int(i) < len(p.Nodes); i++ {
		n := &p.Nodes[i]
		if i > walk.BodyNode && !isNeeded(p, i) {
			i = n.End - 1
			continue
		}
		parent := d.elements[n.Parent]
		inline := !n.Tag.IsBlock() && n.Tag != walk.Br
		if inline && n.Flags&walk.SpaceBefore != 0 && parent.LastChild != nil {
			d.add(parent, html.Node{Type: html.TextNode, Data: " "})
		}
		if n.Tag == walk.Text {
			d.add(parent, html.Node{Type: html.TextNode, Data: d.decode(p.Source(i)), DataAtom: atom.Atom(i) | originBit})
			continue
		}
		d.elements[i] = d.addElement(parent, n.Tag)
		d.elements[i].Attr = d.attributes(p, i)
	}
	return document
}

// isNeeded reports whether a node is visible and has text, or else has near its start an element that Readability counts.
func isNeeded(p *walk.Page, node int32) bool {
	const maxSearched = 8
	n := &p.Nodes[node]
	if n.Flags&walk.Hidden != 0 {
		return false
	}
	return n.Size > 0 || slices.ContainsFunc(p.Nodes[node:min(n.End, node+maxSearched)], isCounted)
}

func isCounted(n walk.Node) bool {
	return n.Tag == walk.Img || n.Tag == walk.Br || n.Tag == walk.Input || n.Tag == walk.Td || n.Tag == walk.Th
}

func (d *dom) decode(source string) string {
	if !strings.Contains(source, "&") {
		return source
	}
	d.scratch = scan.AppendText(d.scratch[:0], source)
	return string(d.scratch)
}

func (d *dom) add(parent *html.Node, n html.Node) *html.Node {
	d.nodes = append(d.nodes, n)
	child := &d.nodes[len(d.nodes)-1]
	if parent != nil {
		parent.AppendChild(child)
	}
	return child
}

func (d *dom) addElement(parent *html.Node, tag walk.Tag) *html.Node {
	name := tag.String()
	switch {
	case tag == walk.Noscript || tag == walk.Noframes || tag == walk.Template:
		name = "div" // only those that the walker has revealed come here
	case tag == walk.Script:
		name = "span" // a formula
	case name == "":
		name = "custom-element"
	}
	if d.atoms[tag] == 0 {
		d.atoms[tag] = atom.Lookup([]byte(name))
	}
	return d.add(parent, html.Node{Type: html.ElementNode, Data: name, DataAtom: d.atoms[tag]})
}

// attributes returns those of an element's attributes that Readability looks at.
func (d *dom) attributes(p *walk.Page, node int32) []html.Attribute {
	n := &p.Nodes[node]
	from := len(d.attrs)
	set := func(key, value string) {
		if value != "" {
			d.attrs = append(d.attrs, html.Attribute{Key: key, Val: value[:min(len(value), maxValueSize)]})
		}
	}
	set("class", p.Class(node))
	set("id", p.ID(node))
	if n.Flags&walk.HasRole != 0 {
		set("role", p.Attr(node, "role"))
		set("aria-modal", p.Attr(node, "aria-modal"))
	}
	if n.Flags&walk.HasMicrodata != 0 {
		set("itemprop", p.Attr(node, "itemprop"))
	}
	if n.Flags&walk.AriaHidden != 0 && n.Tag.IsBlock() {
		set("aria-hidden", "true")
	}
	if n.Tag == walk.A && strings.Contains(p.Source(node), `href="#`) {
		set("href", p.Attr(node, "href")) // links within the page weigh less
	}
	return slices.Clip(d.attrs[from:])
}
