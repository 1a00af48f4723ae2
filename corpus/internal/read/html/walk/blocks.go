package walk

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"textmill/clean"
	"textmill/corpus/internal/read/html/scan"
)

// A gap is what waits to be written between two pieces of text. The widest one wins.
type gap uint8

const (
	noGap      gap = iota
	seam           // two elements touch: a space only if they hold different words
	object         // a picture or a field: a space before a word, but not before punctuation
	sourceLine     // a line break in the source: a space, except in scripts that use none
	wordGap
	lineGap // a br element
)

// A blockBuilder gathers the visible text of a tree into blocks.
type blockBuilder struct {
	*Page
	stack   []frame
	block   Block // the one being written; its First is 0 until it has text
	gap     gap
	links   int32 // that opened since the last text
	code    int32 // where the open piece of inline code starts in text, or -1
	formula int32 // where the latest formula ends in text
	initial int32 // and the latest drop capital
	scratch []byte
}

// A frame is an open element, with what the text inside it inherits.
type frame struct {
	node, end, block   int32
	bold, italic, code bool
	breaks             bool // it ends a block
	apart              bool // it ends a word
	quoted             bool // it has an opening quotation mark of ours
}

func (b *blockBuilder) build(p *Page) {
	*b = blockBuilder{Page: p, stack: b.stack[:0], scratch: b.scratch, code: -1, formula: -1, initial: -1}
	b.stack = append(b.stack, frame{node: BodyNode, end: p.Nodes[BodyNode].End + 1, block: BodyNode})
	for i := BodyNode + 1; ; {
		closed := false
		for b.top().end <= i {
			b.leave()
			closed = true
		}
		if int(i) == len(p.Nodes) {
			break
		}
		n := &p.Nodes[i]
		switch {
		case n.Flags&lineBefore != 0:
			b.widen(sourceLine)
		case n.Flags&SpaceBefore != 0:
			b.widen(wordGap)
		case closed && n.Tag != Text:
			b.widen(seam)
		}
		i = b.enter(i)
	}
	b.flush()
}

func (b *blockBuilder) top() *frame { return &b.stack[len(b.stack)-1] }

func (b *blockBuilder) widen(g gap) { b.gap = max(b.gap, g) }

// enter handles a node and returns the next one to visit.
func (b *blockBuilder) enter(i int32) int32 {
	n := &b.Nodes[i]
	switch {
	case n.Tag == Text:
		b.write(i, b.decoded(i))
	case n.Flags&Hidden != 0:
	case n.Tag == Br && b.gap == lineGap:
		b.flush()
	case n.Tag == Br:
		b.gap = lineGap
	case n.Tag == Img && b.writePicture(i):
	case n.Size == 0:
		b.empty(n)
	case n.Flags&isFormula != 0:
		b.writeFormula(i)
	case n.Tag == Pre || n.Tag == Xmp || n.Tag == Code && b.isListing(i):
		b.writeListing(i)
	case (n.Tag == Sup || n.Tag == Sub || n.Tag == A || n.Flags&raised != 0) && b.writeMark(i):
	case b.isEditLink(i):
	case b.isInitial(i):
		b.writeInitial(i, b.Text(i))
	default:
		b.open(i)
		return i + 1
	}
	return n.End
}

// empty handles an element without text, which can still part words.
func (b *blockBuilder) empty(n *Node) {
	switch {
	case n.Tag.is(block) || n.Flags&holdsBlock != 0:
		b.flush()
	case b.Nodes[n.End-1].Tag == Br:
		b.widen(lineGap)
	case n.Flags&spaceAtEnd != 0 || n.Tag == Code:
		b.widen(sourceLine)
	case b.Nodes[n.End-1].Tag == Img || n.Tag == Input:
		b.widen(object)
	}
}

func (b *blockBuilder) open(i int32) {
	n, f := &b.Nodes[i], *b.top()
	f.node, f.end = i, n.End
	switch n.Tag {
	case B, Strong:
		f.bold = true
	case I, Em, Small, Cite:
		f.italic = true
	case A:
		b.links++
	}
	f.code = f.code || n.Tag.is(code)
	// A button is a word only in the middle of a sentence.
	f.breaks = n.Tag.is(block) && !b.runsIn(i) || n.Tag == Button && b.Nodes[f.block].Tag != P && !b.Nodes[f.block].Tag.IsHeading()
	f.apart = n.Flags&styledBlock != 0 || n.Flags&HasRole != 0 && isCellRole(b.Attr(i, "role"))
	if f.breaks {
		if b.initial != int32(len(b.text)) || b.block.First == 0 {
			b.flush()
		}
		f.block = i
	} else if f.apart {
		b.widen(wordGap)
	}
	if f.quoted = n.Tag == Q && b.lacksQuotes(i); f.quoted {
		b.write(i, "“")
	}
	b.stack = append(roomy(b.stack), f)
}

// runsIn reports whether a div is styled to go on with the sentence before it.
func (b *blockBuilder) runsIn(node int32) bool {
	n := &b.Nodes[node]
	return b.block.First != 0 && n.Tag == Div && n.Flags&holdsBlock == 0 && containsAny(b.Source(node), "display:inline", "display: inline")
}

func isCellRole(role string) bool {
	return role == "cell" || role == "gridcell" || role == "columnheader" || role == "rowheader" || role == "listitem"
}

// lacksQuotes reports whether a q element relies on the browser for its quotation marks.
func (b *blockBuilder) lacksQuotes(node int32) bool {
	n := &b.Nodes[node]
	if n.Flags&holdsBlock != 0 || n.End-node > maxMarkNodes || b.top().code {
		return false
	}
	isQuote := func(r rune, _ int) bool { return unicode.Is(unicode.Quotation_Mark, r) }
	text, touches := b.Text(node), b.block.First != 0 && b.gap == noGap
	return text != "" && !isQuote(utf8.DecodeRuneInString(text)) && (!touches || !isQuote(utf8.DecodeLastRune(b.text)))
}

func (b *blockBuilder) leave() {
	f := *b.top()
	b.stack = b.stack[:len(b.stack)-1]
	if f.code && !b.top().code {
		b.endCode()
	}
	if f.quoted && b.block.First != 0 {
		b.text = append(b.text, "”"...)
	}
	switch {
	case f.breaks:
		b.flush()
	case f.apart:
		b.widen(wordGap)
	case b.Nodes[f.node].Flags&spaceAtEnd != 0:
		b.widen(sourceLine)
	}
}

// decoded returns a text node's text, which is valid until the next call.
func (b *blockBuilder) decoded(node int32) string {
	text := b.Source(node)
	if strings.IndexByte(text, '&') < 0 {
		return text
	}
	b.scratch = scan.AppendText(b.scratch[:0], text)
	return view(b.scratch)
}

// write adds text to the block, with single spaces.
func (b *blockBuilder) write(node int32, text string) {
	start := -1
	for text != "" {
		var g gap
		g, text = leadingGap(text)
		if b.widen(g); text == "" {
			break
		}
		if b.writeGap(node, text); start < 0 {
			start = len(b.text)
		}
		end := runEnd(text)
		b.text, text = append(b.text, text[:end]...), text[end:]
	}
	if start < 0 {
		return
	}
	size, f := int32(len(b.text)-start), b.top()
	if f.code && b.code < 0 {
		b.code = int32(start)
	}
	if b.Nodes[node].Flags&InLink != 0 {
		b.block.LinkSize += size
	}
	if f.bold {
		b.block.BoldSize += size
	}
	if f.italic {
		b.block.ItalicSize += size
	}
	b.block.Last, b.block.Links, b.links = node, b.block.Links+b.links, 0
}

const noBreakSpace = "\u00a0"

// leadingGap cuts the white space from the start of text.
func leadingGap(text string) (gap, string) {
	g := noGap
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\n' || c == '\r':
			g = sourceLine
		case c <= ' ':
			if g == noGap {
				g = wordGap
			}
		case strings.HasPrefix(text[i:], noBreakSpace):
			g, i = wordGap, i+1
		default:
			return g, text[i:]
		}
	}
	return g, ""
}

// runEnd returns the length of the words at the start of text that single spaces join.
func runEnd(text string) int {
	for i := 1; i < len(text); i++ {
		// One test for both bytes that can start white space, with no branch on the space between words.
		if c := text[i]; c < ' ' || c == noBreakSpace[0] || max(c, text[i-1]) == ' ' {
			if c != noBreakSpace[0] || strings.HasPrefix(text[i:], noBreakSpace) {
				return len(strings.TrimSuffix(text[:i], " "))
			}
		}
	}
	return len(strings.TrimSuffix(text, " "))
}

// writeGap starts the block if need be, or writes what parts its text from next.
func (b *blockBuilder) writeGap(node int32, next string) {
	g := b.gap
	b.gap = noGap
	switch {
	case b.block.First == 0:
		b.block = Block{Node: b.top().block, First: node}
		b.block.text.From, b.block.verbatim.From = int32(len(b.text)), int32(len(b.verbatim))
	case b.initial == int32(len(b.text)) && b.continuesInitial(g, next):
	case g == lineGap:
		b.text = append(b.text, '\n')
	case g == seam && !b.partsWords(node, next), g == object && strings.IndexByte(".,;:!?)", next[0]) >= 0:
	case g == wordGap, g != noGap && (next[0] < utf8.RuneSelf || !Unspaced(view(b.text), next)):
		b.text = append(b.text, ' ')
	}
}

// Unspaced reports whether before ends and after starts in a script that puts no space between words.
func Unspaced(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(after)
	return clean.Unspaced(last) && clean.Unspaced(first)
}

// partsWords guesses whether two elements that touch are set apart by a style sheet, as in
// <b>Size</b><i>Large</i>, or style the parts of one word, as in <b>sa</b><i>me</i>.
func (b *blockBuilder) partsWords(node int32, next string) bool {
	last, _ := utf8.DecodeLastRune(b.text)
	first, _ := utf8.DecodeRuneInString(next)
	switch {
	case b.top().code || b.code >= 0 || clean.Unspaced(last) || clean.Unspaced(first):
		return false
	case b.links > 0 && b.Nodes[b.block.Last].Flags&b.Nodes[node].Flags&InLink != 0:
		return unicode.IsUpper(first) || unicode.IsDigit(first) || unicode.IsLetter(first) && len(next) > 3 && b.Nodes[b.block.Last].Size > 3
	case last == ':' && unicode.IsDigit(first):
		return !b.endsInNumber() // as in a time of day
	case unicode.IsUpper(first) && b.Nodes[b.block.Last].Size <= 2 && (len(next) == 1 || len(next) == 2 && next[1] == '.'):
		return false // an abbreviation, letter by letter
	case unicode.IsUpper(first):
		second, _ := utf8.DecodeRuneInString(next[utf8.RuneLen(first):])
		afterCapitals := unicode.IsUpper(last) && unicode.IsLower(second) && b.Nodes[b.block.Last].Size > 2
		return afterCapitals || unicode.IsLower(last) || unicode.IsDigit(last) || strings.ContainsRune(".,:;!?)%", last)
	case unicode.IsDigit(first) || unicode.Is(unicode.Sc, first):
		return unicode.IsLower(last) || last == ':' || unicode.IsDigit(last) && !unicode.IsDigit(first)
	}
	return (last == ':' || unicode.IsDigit(last) && len(next) > 3) && unicode.IsLetter(first)
}

func (b *blockBuilder) endCode() {
	if b.code >= 0 {
		b.verbatim = append(b.verbatim, scan.Span{From: b.code, To: int32(len(b.text))})
		b.code = -1
	}
}

// flush ends the block.
func (b *blockBuilder) flush() {
	b.gap = noGap
	if b.block.First == 0 {
		return
	}
	b.endCode()
	block := &b.block
	block.text.To, block.verbatim.To = int32(len(b.text)), int32(len(b.verbatim))
	block.Inner = b.Nodes[block.First].Parent
	for block.Inner > block.Node && !b.Contains(block.Inner, block.Last) {
		block.Inner = b.Nodes[block.Inner].Parent
	}
	block.Inner = max(block.Inner, block.Node)
	if bytes.ContainsFunc(b.text[block.text.From:], isVisible) {
		b.Blocks = append(roomy(b.Blocks), *block)
	}
	block.First = 0
}

func isVisible(r rune) bool {
	return r > ' ' && (r < utf8.RuneSelf || !unicode.IsSpace(r) && !unicode.In(r, unicode.Cf, unicode.Co))
}
