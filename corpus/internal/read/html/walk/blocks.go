package walk

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"textmill/corpus/internal/read/html/scan"
)

// A blockBuilder gathers the visible text of a tree into blocks.
type blockBuilder struct {
	*Page
	stack    []frame
	block    Block // the one being written
	gap      gap   // between its text and the next
	newLinks int32 // links that opened since the last text

	// Positions in Page.text, or -1.
	codeStart  int32 // of the open piece of inline code
	formulaEnd int32 // of the latest formula
	dropCapEnd int32 // of the latest drop capital

	scratch []byte
}

// A frame is an open element, with what the text inside it inherits.
type frame struct {
	node, end          int32
	blockNode          int32 // the nearest element, from this one outwards, that is a block
	bold, italic, code bool
	isBlock            bool // it starts and ends a block
	isWord             bool // it starts and ends a word
	addsQuotes         bool // we write its quotation marks
}

func (b *blockBuilder) build(p *Page) {
	*b = blockBuilder{Page: p, stack: b.stack[:0], scratch: b.scratch, codeStart: -1, formulaEnd: -1, dropCapEnd: -1}
	end := p.Nodes[BodyNode].End
	b.stack = append(b.stack, frame{node: BodyNode, end: end + 1, blockNode: BodyNode}) // never closed
	for i := BodyNode + 1; i < end; {
		followsElement := b.current().end <= i
		b.closeBefore(i)
		switch n := &p.Nodes[i]; {
		case n.has(newlineBefore):
			b.widenGap(newlineGap)
		case n.has(SpaceBefore):
			b.widenGap(spaceGap)
		case followsElement && n.Tag != Text:
			b.widenGap(elementGap)
		}
		i = b.visit(i)
	}
	b.closeBefore(end)
	b.endBlock()
}

func (b *blockBuilder) current() *frame { return &b.stack[len(b.stack)-1] }

// blockTag returns the tag of the nearest open block element.
func (b *blockBuilder) blockTag() Tag { return b.Nodes[b.current().blockNode].Tag }

// hasText reports whether the block has begun.
func (b *blockBuilder) hasText() bool { return b.block.First != 0 }

// position returns the end of the text that has been written.
func (b *blockBuilder) position() int32 { return int32(len(b.text)) }

// visit handles a node, and returns the next one to visit: its first child if it was opened, or else the node after its end.
func (b *blockBuilder) visit(node int32) int32 {
	n := &b.Nodes[node]
	switch {
	case n.Tag == Text:
		b.write(node, b.decoded(node))
	case n.has(Hidden):
		return n.End
	case n.Tag == Br && b.gap == brGap:
		b.endBlock() // two in a row end a paragraph
	case n.Tag == Br:
		b.widenGap(brGap)
	case n.Tag == Img:
		b.writeImage(node)
	case n.Size == 0:
		b.passEmpty(n)
	case n.has(isFormula):
		b.writeFormula(node)
	case n.Tag == Pre, n.Tag == Xmp, n.Tag == Code && b.isListing(node):
		b.writeListing(node)
	case n.Tag == A && b.isNoteLink(node):
		b.dropGapBeforePunctuation(node) // and the link is left out
	default:
		return b.visitElement(node)
	}
	return n.End
}

// visitElement is the rest of visit. It opens an element, unless that is a mark, an edit link or a drop capital.
func (b *blockBuilder) visitElement(node int32) int32 {
	n := &b.Nodes[node]
	if n.isSubOrSuperscript() && b.writeSubOrSuperscript(node) {
		return n.End
	}
	if b.isEditLink(node) {
		return n.End
	}
	if b.isDropCap(node) {
		b.writeDropCap(node, b.Text(node))
		return n.End
	}
	b.open(node)
	return node + 1
}

// passEmpty handles an element without text, which can still separate words.
func (b *blockBuilder) passEmpty(n *Node) {
	switch last := b.Nodes[n.End-1].Tag; {
	case n.Tag.is(block) || n.has(holdsBlock):
		b.endBlock()
	case last == Br:
		b.widenGap(brGap)
	case n.has(spaceAtEnd) || n.Tag == Code:
		b.widenGap(newlineGap)
	case last == Img || n.Tag == Input:
		b.widenGap(objectGap)
	}
}

// open starts on the content of an element.
func (b *blockBuilder) open(node int32) {
	n := &b.Nodes[node]
	outer := b.current()
	f := frame{
		node:      node,
		end:       n.End,
		blockNode: outer.blockNode,
		bold:      outer.bold || n.Tag == B || n.Tag == Strong,
		italic:    outer.italic || n.Tag == I || n.Tag == Em || n.Tag == Small || n.Tag == Cite,
		code:      outer.code || n.Tag.is(inlineCode),
		isBlock:   b.startsBlock(node),
		isWord:    n.has(styledBlock) || (n.has(HasRole) && isCellRole(b.Attr(node, "role"))),
	}
	if n.Tag == A {
		b.newLinks++
	}
	if f.isBlock {
		f.blockNode = node
		if !b.followsDropCap() {
			b.endBlock()
		}
	} else if f.isWord {
		b.widenGap(spaceGap)
	}
	if n.Tag == Q && b.lacksQuotes(node) {
		f.addsQuotes = true
		b.write(node, "“")
	}
	b.stack = append(grow(b.stack), f)
}

func (b *blockBuilder) startsBlock(node int32) bool {
	switch n := &b.Nodes[node]; {
	case n.Tag == Button:
		inSentence := b.blockTag() == P || b.blockTag().IsHeading()
		return !inSentence
	case n.Tag == Div && b.hasText() && !n.has(holdsBlock):
		return !containsAny(b.Source(node), "display:inline", "display: inline")
	default:
		return n.Tag.is(block)
	}
}

func isCellRole(role string) bool {
	return role == "cell" || role == "gridcell" || role == "columnheader" || role == "rowheader" || role == "listitem"
}

// lacksQuotes reports whether a q element relies on the browser for its quotation marks.
func (b *blockBuilder) lacksQuotes(node int32) bool {
	if b.Nodes[node].has(holdsBlock) || b.nodeCount(node) > maxMarkNodes || b.current().code {
		return false
	}
	text := b.Text(node)
	quoteInside := unicode.Is(unicode.Quotation_Mark, firstRune(text))
	quoteBefore := b.hasText() && b.gap == noGap && unicode.Is(unicode.Quotation_Mark, b.lastRune())
	return text != "" && !quoteInside && !quoteBefore
}

// closeBefore closes the open elements that end before a node.
func (b *blockBuilder) closeBefore(node int32) {
	for b.current().end <= node {
		b.closeCurrent()
	}
}

func (b *blockBuilder) closeCurrent() {
	f := *b.current()
	b.stack = b.stack[:len(b.stack)-1]
	if f.code && !b.current().code {
		b.endCode()
	}
	if f.addsQuotes && b.hasText() {
		b.text = append(b.text, "”"...)
	}
	switch {
	case f.isBlock:
		b.endBlock()
	case f.isWord:
		b.widenGap(spaceGap)
	case b.Nodes[f.node].has(spaceAtEnd):
		b.widenGap(newlineGap)
	}
}

// endCode ends the open piece of inline code, if there is one.
func (b *blockBuilder) endCode() {
	if b.codeStart >= 0 {
		b.verbatim = append(b.verbatim, scan.Span{From: b.codeStart, To: b.position()})
		b.codeStart = -1
	}
}

func (b *blockBuilder) startBlock(first int32) {
	b.block = Block{Node: b.current().blockNode, First: first}
	b.block.text.From = b.position()
	b.block.verbatim.From = int32(len(b.verbatim))
}

// endBlock adds the block to the page, if it has any visible text.
func (b *blockBuilder) endBlock() {
	b.gap = noGap
	if !b.hasText() {
		return
	}
	b.endCode()
	b.block.text.To = b.position()
	b.block.verbatim.To = int32(len(b.verbatim))
	inner := b.Nodes[b.block.First].Parent
	for inner > b.block.Node && !b.Contains(inner, b.block.Last) {
		inner = b.Nodes[inner].Parent
	}
	b.block.Inner = max(inner, b.block.Node)
	if bytes.ContainsFunc(b.text[b.block.text.From:], isVisible) {
		b.Blocks = append(grow(b.Blocks), b.block)
	}
	b.block.First = 0
}

func isVisible(r rune) bool {
	if r < utf8.RuneSelf {
		return r > ' '
	}
	return !unicode.IsSpace(r) && !unicode.In(r, unicode.Cf, unicode.Co)
}
