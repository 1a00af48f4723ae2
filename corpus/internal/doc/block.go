package doc

import (
	"iter"
	"strings"
)

// A Kind is what a block is to a reader.
type Kind uint8

const (
	Paragraph Kind = iota
	Heading
	Item    // of a list, or the definition of a term
	Term    // in a list of definitions
	Cell    // of a table of data
	Quote   // a paragraph in a quotation
	Code    // a listing, whose white space is as written
	Formula // one that stands alone; all of its text is verbatim
	// Title is a page's headline, where the extractor has left that out of the main text.
	// Markdown opens with it, but it is no part of Plain, and so of no verdict.
	Title
)

// A Block is a paragraph, heading, list item, table cell, listing or formula.
type Block struct {
	Kind      Kind
	Text      string // "\n" parts its lines
	Verbatim  []Span // inline code and formulas, which cleaning does not touch; in order, each within a line
	Syntax    string // the programming language of a listing, if the page names it
	DroppedBy string // "" if it is kept
	Place
	Origin *Origin // only for explain
}

// A Span is a stretch of a block's text, in bytes.
type Span struct{ Start, End int }

// A Place says which structures a block is in. A list, an item, a table or a
// row is known by a number that is unique in the document, and 0 stands for none.
type Place struct {
	Level  int        // of a heading, from 1
	Quotes int        // the number of quotations around it
	Items  []ListItem // the items around it, the outermost first
	Spaced bool       // it is a paragraph of its own within its item

	Table, Row int
	Column     int // where its cell starts, from 0
	Columns    int // how many its row has

	Gap string // in a Doc from text, the white space that stood before it
}

// A ListItem is an item of a list, a term, or a definition.
type ListItem struct {
	ID, List int
	Marker   Marker
	First    int // the number that a numbered list starts with
}

// A Marker is what stands before an item.
type Marker uint8

const (
	Bullet Marker = iota
	Number
	NoMarker // terms and definitions have none
)

// An Origin says where on a page a block came from, and what the extractor made of it.
type Origin struct {
	Element string  // its tag and first class, such as "p.lead"
	Score   float32 // from 0 to 1, or negative if it has none
	Rule    string  // the rule that overrode the score, if any
}

// The values of DroppedBy that a reader gives. A step gives its own name, or that of its rule.
const (
	NotMainText = "extractor"
	Hidden      = "hidden" // no reader of the page sees it
)

// InnerItem returns the innermost item around the block, or the zero one.
func (p *Place) InnerItem() ListItem {
	if len(p.Items) == 0 {
		return ListItem{}
	}
	return p.Items[len(p.Items)-1]
}

// Parts yields the block's text in pieces, and for each whether it is verbatim.
func (b *Block) Parts() iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		done := 0
		for _, span := range b.Verbatim {
			if !yield(b.Text[done:span.Start], false) || !yield(b.Text[span.Start:span.End], true) {
				return
			}
			done = span.End
		}
		yield(b.Text[done:], false)
	}
}

// A BlockText puts a block's text together from its parts. The zero value is empty.
type BlockText struct {
	text     strings.Builder
	verbatim []Span
}

// Write adds a part.
func (t *BlockText) Write(part string, isVerbatim bool) {
	start := t.text.Len()
	t.text.WriteString(part)
	if isVerbatim {
		t.verbatim = append(t.verbatim, Span{Start: start, End: t.text.Len()})
	}
}

// SetText replaces the block's text.
func (b *Block) SetText(t *BlockText) {
	b.Text = t.text.String()
	b.Verbatim = t.verbatim
}

// Drop takes the block out of the text, and notes what did so.
func (b *Block) Drop(by string) { b.DroppedBy = by }
