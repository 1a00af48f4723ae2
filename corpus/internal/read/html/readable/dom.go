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

func origin(n *html.Node) (node int32, ok bool) {
	return int32(n.DataAtom &^ originBit), n.Type == html.TextNode && n.DataAtom&originBit != 0
}

// The libraries compare the title with every heading, and scan class names again and again.
const maxTitle, maxName = 300, 300

// A dom holds the memory of the tree that the libraries are given.
type dom struct {
	nodes   []html.Node
	attrs   []html.Attribute
	made    []*html.Node // by walker node
	atoms   [256]atom.Atom
	scratch []byte
}

func (d *dom) build(p *walk.Page) *html.Node {
	d.nodes = slices.Grow(d.nodes[:0], 2*len(p.Nodes)+4)
	d.made = slices.Grow(d.made[:0], len(p.Nodes))[:len(p.Nodes)]
	d.attrs = d.attrs[:0]

	doc := d.add(nil, html.Node{Type: html.DocumentNode})
	d.made[walk.Root] = d.element(doc, walk.HTML)
	title := d.element(d.element(d.made[walk.Root], walk.Head), walk.Title)
	d.add(title, html.Node{Type: html.TextNode, Data: p.Title[:min(len(p.Title), maxTitle)]})

	for i := walk.BodyNode; int(i) < len(p.Nodes); i++ {
		n := &p.Nodes[i]
		parent := d.made[n.Parent]
		if i > walk.BodyNode && (n.Flags&walk.Hidden != 0 || n.Size == 0 && !matters(p, i)) {
			i = n.End - 1
			continue
		}
		if last := parent.LastChild; n.Flags&walk.SpaceBefore != 0 && last != nil && !n.Tag.IsBlock() && n.Tag != walk.Br {
			d.add(parent, html.Node{Type: html.TextNode, Data: " "})
		}
		if n.Tag == walk.Text {
			d.add(parent, html.Node{Type: html.TextNode, Data: d.text(p.Source(i)), DataAtom: atom.Atom(i) | originBit})
			continue
		}
		d.made[i] = d.element(parent, n.Tag)
		d.made[i].Attr = d.attributes(p, i)
	}
	return doc
}

// matters reports whether an element without text is, or holds, one that Readability counts.
func matters(p *walk.Page, node int32) bool {
	end := min(p.Nodes[node].End, node+8)
	return slices.ContainsFunc(p.Nodes[node:end], func(n walk.Node) bool {
		return n.Tag == walk.Img || n.Tag == walk.Br || n.Tag == walk.Input || n.Tag == walk.Td || n.Tag == walk.Th
	})
}

func (d *dom) text(source string) string {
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

func (d *dom) element(parent *html.Node, tag walk.Tag) *html.Node {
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

func (d *dom) attributes(p *walk.Page, node int32) []html.Attribute {
	n, from := &p.Nodes[node], len(d.attrs)
	set := func(key, value string) {
		if value != "" {
			d.attrs = append(d.attrs, html.Attribute{Key: key, Val: value[:min(len(value), maxName)]})
		}
	}
	set("class", p.Class(node))
	set("id", p.ID(node))
	if n.Flags&walk.HasRole != 0 {
		set("role", p.Attr(node, "role"))
		set("aria-modal", p.Attr(node, "aria-modal"))
	}
	if n.Flags&walk.HasItem != 0 {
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
