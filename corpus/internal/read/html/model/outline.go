package model

import (
	"strings"
	"unicode/utf8"

	"textmill/corpus/internal/read/html/walk"
)

// An Outline is a page reduced to what the model looks at, and the features made from that.
type Outline struct {
	Matrix   Matrix
	Elements []Element // those with text, parents first; the first is the body
	Blocks   []Block
	Tokens   []Token
	Names    []Range // of Tokens: the page's distinct class attributes, and its declared types

	title, blurb wordSet
	firstH1      int32 // a node, or 0
	headline     int32 // the block most likely to be the page's headline
	totals       []totals
	kinds        []kind
	reading      reading
	context      context

	hints     *hintTable
	ascii     [utf8.RuneSelf]uint8
	classes   []name
	elementOf []int32 // by node
	seen      counter
}

// An Element is an element that holds text.
type Element struct {
	Parent int32
	Class  Range // of Tokens
	Own    Range // tokens of its tag, id and role
	Hints  Hints // its own and its ancestors'

	blocks    Range
	node      int32
	group     int32  // the nearest ancestor with more blocks
	path      uint32 // a hash of the tags and first classes from the body down
	depth     int32
	twins     int32 // siblings with its tag and first class, itself included
	twinIndex int32
	item      int32 // the nearest of itself and its ancestors that has twins and several blocks
	images    int32
	inputs    int32
	nodes     int32
}

// A Block is what the model knows of a walk.Block.
type Block struct {
	Element int32 // the innermost one around all of it
	Outer   int32 // the block element around it
	Words   Range // of Tokens

	textStats
	copies  int32 // blocks with this text, itself included
	repeat  bool  // an earlier block has this text
	link    int32 // of its size
	tag     walk.Tag
	kind    int32    // index into kinds
	groups  [4]int32 // its three nearest ancestors that add blocks, and the nearest large one
	join    int32    // the depth of the element that it shares with the block before
	heading int32    // the latest heading before it, or -1
}

// Size returns the block's length in Latin letters, or what would take as many.
func (b *Block) Size() int32 { return b.size }

// Kind returns a number that the blocks with the same tags and classes around them share.
func (b *Block) Kind() int32 { return b.kind }

// Hints returns what the elements around a block say it is.
func (o *Outline) Hints(block int) Hints { return o.Elements[o.Blocks[block].Element].Hints }

// Headline returns the block most likely to be the page's headline.
func (o *Outline) Headline() int { return int(o.headline) }

// A kind is the blocks that have the same path.
type kind struct{ blocks, size, link int32 }

// totals are sums over the blocks before one.
type totals struct{ size, link, prose, stops, headings, repeats, inTitle, long int32 }

// Read reduces a page to its outline, and works out the features that need no model.
func (o *Outline) Read(p *walk.Page) {
	if o.hints == nil {
		o.hints, o.ascii = hintsByWord(), asciiKinds()
	}
	o.Tokens, o.Names = o.Tokens[:0], o.Names[:0]
	o.readHead(p)
	o.readElements(p)
	o.readBlocks(p)
	o.groupElements(p)
	o.groupBlocks()
	o.Matrix.Reset(len(o.Blocks))
	o.addShape(p)
}

const maxTypes = 16

func (o *Outline) readHead(p *walk.Page) {
	blurb := ""
	for _, meta := range p.Metas {
		switch source := p.Source(meta); {
		case blurb == "" && strings.Contains(source, `description"`):
			blurb = p.Attr(meta, "content")
		case strings.Contains(source, "og:type"), strings.Contains(source, "generator"):
			o.Names = append(o.Names, o.readName("meta-"+p.Attr(meta, "content")).tokens)
		}
	}
	for _, script := range p.JSONLD {
		for range maxTypes {
			_, script, _ = strings.Cut(script, `"@type"`)
			_, value, _ := strings.Cut(script, `"`)
			if value, _, ok := strings.Cut(value, `"`); ok {
				o.Names = append(o.Names, o.readName("type-"+value).tokens)
			}
		}
	}
	o.title, o.blurb = o.wordsOf(p.Title), o.wordsOf(blurb)
}

func (o *Outline) readElements(p *walk.Page) {
	o.classes, o.elementOf = zeroed(o.classes, len(p.Classes)), zeroed(o.elementOf, len(p.Nodes))
	o.Names = append(o.Names, o.readName(p.Class(walk.BodyNode)).tokens)
	o.Elements = append(o.Elements[:0], Element{node: walk.BodyNode, twins: 1})
	o.firstH1 = 0
	for _, b := range p.Blocks {
		if o.firstH1 == 0 && p.Nodes[b.Node].Tag == walk.H1 {
			o.firstH1 = b.Node
		}
		for node := b.Inner; node > walk.BodyNode && o.elementOf[node] == 0; node = p.Nodes[node].Parent {
			o.elementOf[node] = -1
		}
	}
	for i := walk.BodyNode + 1; int(i) < len(p.Nodes); i++ {
		n := &p.Nodes[i]
		parent := o.elementOf[n.Parent]
		if o.elementOf[i] != 0 {
			o.elementOf[i] = int32(len(o.Elements))
			o.addElement(p, i, parent)
			continue
		}
		o.elementOf[i] = parent
		e := &o.Elements[parent]
		switch e.nodes++; {
		case n.Flags&walk.Hidden != 0:
			i = n.End - 1
		case n.Tag == walk.Img:
			e.images++
		case n.Tag == walk.Input || n.Tag == walk.Textarea || n.Tag == walk.Button:
			e.inputs++
		}
	}
}

func (o *Outline) addElement(p *walk.Page, node, parent int32) {
	n, above := &p.Nodes[node], &o.Elements[parent]
	class := &o.classes[n.Class]
	if !class.read {
		*class = o.readName(p.Class(node))
		o.Names = append(o.Names, class.tokens)
	}
	tag := hashText(n.Tag.String())
	hints, from := class.hints, int32(len(o.Tokens))
	o.Tokens = append(o.Tokens, token(mix(tag, '<')))
	if id := p.ID(node); id != "" && !n.Tag.IsHeading() {
		hints |= o.readName(id).hints
	}
	if n.Flags&walk.HasRole != 0 {
		role := p.Attr(node, "role")
		if hints |= o.readName(role).hints; role == "main" {
			hints |= Main
		}
	}
	if n.Flags&walk.HasItem != 0 {
		itemType := p.Attr(node, "itemtype")
		hints |= o.readName(p.Attr(node, "itemprop")).hints | o.readName(itemType[strings.LastIndexByte(itemType, '/')+1:]).hints
	}
	if hints&^(Main|content) != 0 && wrapsPage(p, node, o.firstH1) {
		hints &= Main | content
	}
	hints |= hintsByTag[n.Tag]
	if n.Flags&walk.Folded != 0 {
		hints |= folded
	}
	if n.Flags&walk.AriaHidden != 0 {
		hints |= ariaHidden
	}
	o.Elements = append(o.Elements, Element{
		Parent: parent, Class: class.tokens, Own: Range{from, int32(len(o.Tokens))}, Hints: above.Hints | hints,
		node: node, path: mix(mix(above.path, tag), class.first), depth: above.depth + 1, nodes: 1,
	})
}

// wrapsPage reports whether an element holds the headline and much else. Its names, such
// as "has-sidebar" or "tag-cookies", then tell of the layout or the topic, not of what it is.
func wrapsPage(p *walk.Page, node, h1 int32) bool {
	n, all := &p.Nodes[node], p.Nodes[walk.BodyNode].Size
	if h1 == 0 {
		return n.Size > all-all/10 || n.Tag == walk.Article && n.Size > all/4
	}
	return p.Contains(node, h1) && (n.Size > all/3 || n.Tag == walk.Article || n.Tag == walk.Main) || n.Size > max(all/4*3, 3000)
}

func (o *Outline) readBlocks(p *walk.Page) {
	o.Blocks, o.totals = o.Blocks[:0], append(o.totals[:0], totals{})
	o.seen.reset(len(p.Blocks))
	heading, best := int32(-1), int32(0)
	o.headline = 0
	for i := range p.Blocks {
		from := &p.Blocks[i]
		b := Block{Element: o.elementOf[from.Inner], Outer: o.elementOf[from.Node], tag: p.Nodes[from.Node].Tag, heading: heading}
		b.textStats = o.readText(p.BlockText(from))
		b.Words, b.link = b.tokens, int32(int64(b.size)*int64(from.LinkSize)/int64(from.Size()))
		b.repeat = o.seen.add(b.hash).count > 1
		o.Blocks = append(o.Blocks, b)

		t := o.totals[i]
		t.size, t.link, t.stops, t.inTitle, t.long = t.size+b.size, t.link+b.link, t.stops+b.stops, t.inTitle+b.inTitle, t.long+b.long
		if b.size-b.link >= minProse {
			t.prose += b.size - b.link
		}
		if b.tag.IsHeading() {
			t.headings, heading = t.headings+1, int32(i)
		}
		t.repeats += int32(flag(b.repeat)) * b.size
		o.totals = append(o.totals, t)
		if score := b.headlineScore(); score > best {
			o.headline, best = int32(i), score
		}
	}
	for i := range o.Blocks {
		o.Blocks[i].copies = o.seen.find(o.Blocks[i].hash).count
	}
}

// A block with this much text outside links counts as prose.
const minProse = 80

func (b *Block) headlineScore() int32 {
	if b.size > 200 {
		return 0
	}
	score := 4*b.inTitle - 2*(b.long-b.inTitle) - int32(flag(b.link > 0))
	switch b.tag {
	case walk.H1:
		return max(2*score, 0) + 12
	case walk.H2, walk.H3:
		return score * 3 / 2
	}
	return score / 2
}
