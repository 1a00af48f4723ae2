package model

import (
	"strings"

	"textmill/corpus/internal/read/html/walk"
)

// An Outline is a page reduced to what the model looks at, and the features made from that.
type Outline struct {
	Matrix   Matrix
	Elements []Element // those with text, parents first; the first is the body
	Blocks   []Block   // one for each walk.Block
	Tokens   []Token
	Names    []Range // of Tokens: the page's distinct class attributes, and its declared types

	title, description wordSet
	firstH1            int32        // a node, or 0
	headline           int32        // the block most likely to be the page's headline
	before             []totals     // by block, and one more for the end: the sums over the blocks before it
	kinds              []kindTotals // by Block.Kind
	lexicon            lexiconScores
	context            context

	classes   []nameList // by index into walk.Page.Classes
	elementOf []int32    // by node: the nearest Element, from it outwards
	counter   counter
}

// An Element is an element that holds text.
type Element struct {
	Parent int32
	Class  Range // of Tokens
	Own    Range // tokens of its tag, id and role
	Hints  Hints // its own and its ancestors'

	node           int32
	depth          int32
	path           uint32 // a hash of the tags and first classes from the body down
	blocks         Range
	images, inputs int32 // inside it
	group          int32 // the nearest ancestor with more blocks
	similar        int32 // siblings with its tag and first class, itself included
	similarBefore  int32 // those of them that come before it
	item           int32 // the nearest element, from it outwards, that is one of a series, as a teaser or a post is
}

// A Block is what the model knows of a walk.Block.
type Block struct {
	Element int32 // the innermost one around all of it
	Outer   int32 // the block element around it
	Words   Range // of Tokens

	textStats
	linkSize    int32 // the part of its size that is in links
	copies      int32 // blocks with this text, itself included
	isRepeat    bool  // an earlier block has this text
	tag         walk.Tag
	kind        int32
	groups      [4]int32 // its three nearest ancestors that add blocks, and the nearest large one
	sharedDepth int32    // of the deepest element that holds both it and the block before
	heading     int32    // the latest heading before it, or -1
}

// Size returns the block's length in Latin letters, or what would take as many.
func (b *Block) Size() int32 { return b.size }

// Kind returns a number that the blocks with the same tags and classes around them share.
func (b *Block) Kind() int32 { return b.kind }

// Hints returns what the elements around a block say it is.
func (o *Outline) Hints(block int) Hints { return o.Elements[o.Blocks[block].Element].Hints }

// Headline returns the block most likely to be the page's headline.
func (o *Outline) Headline() int { return int(o.headline) }

// Read reduces a page to its outline, and works out the features that need no model.
func (o *Outline) Read(p *walk.Page) {
	o.Tokens = o.Tokens[:0]
	o.Names = o.Names[:0]
	o.readHead(p)
	o.readElements(p)
	o.readBlocks(p)
	o.groupElements(p)
	o.groupBlocks()
	o.Matrix.Reset(len(o.Blocks))
	o.addShape(p)
}

// readHead reads the title, the description, and the types that the page declares in meta elements and JSON-LD.
func (o *Outline) readHead(p *walk.Page) {
	const maxTypes = 16 // in one script
	description := ""
	for _, meta := range p.Metas {
		switch source := p.Source(meta); {
		case description == "" && strings.Contains(source, `description"`):
			description = p.Attr(meta, "content")
		case strings.Contains(source, "og:type"), strings.Contains(source, "generator"):
			o.Names = append(o.Names, o.readNames("meta-"+p.Attr(meta, "content")).tokens)
		}
	}
	for _, script := range p.JSONLD {
		for range maxTypes {
			_, script, _ = strings.Cut(script, `"@type"`)
			_, quoted, _ := strings.Cut(script, `"`)
			if value, _, ok := strings.Cut(quoted, `"`); ok {
				o.Names = append(o.Names, o.readNames("type-"+value).tokens)
			}
		}
	}
	o.title = o.wordsOf(p.Title)
	o.description = o.wordsOf(description)
}

// readElements makes an Element of each node that has a block inside it.
func (o *Outline) readElements(p *walk.Page) {
	o.classes = zeroed(o.classes, len(p.Classes))
	o.elementOf = zeroed(o.elementOf, len(p.Nodes))
	o.Names = append(o.Names, o.readNames(p.Class(walk.BodyNode)).tokens)
	o.Elements = append(o.Elements[:0], Element{node: walk.BodyNode, similar: 1})
	o.firstH1 = 0
	const holdsBlock = -1 // in elementOf, until the node has its Element
	for _, b := range p.Blocks {
		if o.firstH1 == 0 && p.Nodes[b.Node].Tag == walk.H1 {
			o.firstH1 = b.Node
		}
		for node := b.Inner; node > walk.BodyNode && o.elementOf[node] != holdsBlock; node = p.Nodes[node].Parent {
			o.elementOf[node] = holdsBlock
		}
	}
	for i := walk.BodyNode + 1; int(i) < len(p.Nodes); i++ {
		n := &p.Nodes[i]
		parent := o.elementOf[n.Parent]
		if o.elementOf[i] == holdsBlock {
			o.elementOf[i] = int32(len(o.Elements))
			o.addElement(p, i, parent)
			continue
		}
		o.elementOf[i] = parent
		switch {
		case n.Flags&walk.Hidden != 0:
			i = n.End - 1
		case n.Tag == walk.Img:
			o.Elements[parent].images++
		case n.Tag == walk.Input || n.Tag == walk.Textarea || n.Tag == walk.Button:
			o.Elements[parent].inputs++
		}
	}
}

func (o *Outline) addElement(p *walk.Page, node, parent int32) {
	n := &p.Nodes[node]
	class := &o.classes[n.Class]
	if !class.known {
		*class = o.readNames(p.Class(node))
		o.Names = append(o.Names, class.tokens)
	}
	ownFrom := int32(len(o.Tokens))
	tagHash := hashText(n.Tag.String())
	o.Tokens = append(o.Tokens, token(mix(tagHash, '<')))
	hints := class.hints | o.readAttributeNames(p, node)
	if hints&^(Main|content) != 0 && wrapsPage(p, node, o.firstH1) {
		hints &= Main | content
	}
	outer := &o.Elements[parent]
	o.Elements = append(o.Elements, Element{
		Parent: parent,
		Class:  class.tokens,
		Own:    Range{ownFrom, int32(len(o.Tokens))},
		Hints:  outer.Hints | hints | markupHints(n),
		node:   node,
		depth:  outer.depth + 1,
		path:   mix(mix(outer.path, tagHash), class.firstHash),
	})
}

// readAttributeNames adds the tokens of an element's id, role and microdata, and returns their hints.
func (o *Outline) readAttributeNames(p *walk.Page, node int32) (hints Hints) {
	n := &p.Nodes[node]
	if id := p.ID(node); id != "" && !n.Tag.IsHeading() { // a heading's id repeats its text
		hints |= o.readNames(id).hints
	}
	if n.Flags&walk.HasRole != 0 {
		role := p.Attr(node, "role")
		hints |= o.readNames(role).hints
		if role == "main" {
			hints |= Main
		}
	}
	if n.Flags&walk.HasMicrodata != 0 {
		typeURL := p.Attr(node, "itemtype")
		hints |= o.readNames(p.Attr(node, "itemprop")).hints
		hints |= o.readNames(typeURL[strings.LastIndexByte(typeURL, '/')+1:]).hints
	}
	return hints
}

// wrapsPage reports whether an element holds the headline and much else. Its names, such
// as "has-sidebar" or "tag-cookies", then tell of the layout or the topic, not of what it is.
func wrapsPage(p *walk.Page, node, h1 int32) bool {
	const minWrapperSize = 3000
	n := &p.Nodes[node]
	pageSize := p.Nodes[walk.BodyNode].Size
	if h1 == 0 {
		isLargeArticle := n.Tag == walk.Article && n.Size > pageSize/4
		return isLargeArticle || n.Size > pageSize-pageSize/10
	}
	isMajor := n.Size > pageSize/3 || n.Tag == walk.Article || n.Tag == walk.Main
	isMostOfPage := n.Size > max(pageSize/4*3, minWrapperSize)
	return (isMajor && p.Contains(node, h1)) || isMostOfPage
}

// readBlocks measures the text of each block, and finds the repeats and the headline.
func (o *Outline) readBlocks(p *walk.Page) {
	o.Blocks = o.Blocks[:0]
	o.before = append(o.before[:0], totals{})
	o.counter.reset(len(p.Blocks))
	o.headline = 0
	heading := int32(-1)
	bestScore := int32(0)
	for i := range p.Blocks {
		walked := &p.Blocks[i]
		b := Block{Element: o.elementOf[walked.Inner], Outer: o.elementOf[walked.Node], tag: p.Nodes[walked.Node].Tag, heading: heading}
		b.textStats, b.Words = o.readText(p.BlockText(walked))
		b.linkSize = int32(int64(b.size) * int64(walked.LinkSize) / int64(walked.Size()))
		b.isRepeat = o.counter.add(b.hash).count > 1
		o.Blocks = append(o.Blocks, b)
		o.before = append(o.before, o.before[i].plus(&b))
		if b.tag.IsHeading() {
			heading = int32(i)
		}
		if score := b.headlineScore(); score > bestScore {
			o.headline, bestScore = int32(i), score
		}
	}
	for i := range o.Blocks {
		o.Blocks[i].copies = o.counter.find(o.Blocks[i].hash).count
	}
}

// headlineScore is high for a short block with the words of the page's title, and more so for a high heading.
func (b *Block) headlineScore() int32 {
	const maxSize, h1Bonus = 200, 12
	if b.size > maxSize {
		return 0
	}
	otherWords := b.longWords - b.titleWords
	score := 4*b.titleWords - 2*otherWords - int32(flag(b.linkSize > 0))
	switch b.tag {
	case walk.H1:
		return max(2*score, 0) + h1Bonus
	case walk.H2, walk.H3:
		return score * 3 / 2
	}
	return score / 2
}
