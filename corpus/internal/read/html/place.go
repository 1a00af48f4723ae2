package html

import (
	"iter"
	"slices"
	"strconv"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/read/html/walk"
)

// Structures further from a block than this do not shape its text.
const (
	maxClimb   = 16 // elements
	maxNesting = 6  // list items
)

// A row with more than this lays out a page, and holds no data.
const (
	maxRowNodes = 400
	maxCellSize = 600 // bytes; a heading element with more wraps a section
)

const maxColumnSpan = 16

// A locator finds the headings, lists, quotations and tables that the blocks of a page are in.
// The number by which a place knows each of them is its node.
type locator struct {
	page   *walk.Page
	row    int32 // the latest row that was looked at
	isData bool
}

func (l *locator) locate(b *walk.Block) doc.Place {
	nodes := l.page.Nodes
	place := doc.Place{Spaced: nodes[b.Node].Tag == walk.P}
	cell := l.dataCell(b)
	if cell != 0 {
		row := nodes[cell].Parent
		place.Row = int(row)
		place.Column = l.columns(row+1, cell)
		place.Columns = place.Column + l.columns(cell, nodes[row].End)
	}
	for node := range ancestors(l.page, b.Node, maxClimb) {
		switch tag := nodes[node].Tag; tag {
		case walk.H1, walk.H2, walk.H3, walk.H4, walk.H5, walk.H6:
			if nodes[node].Size <= maxCellSize {
				place.Level = int(tag-walk.H1) + 1
			}
		case walk.Li, walk.Dt, walk.Dd:
			place.Items = append(place.Items, l.itemAt(node))
		case walk.Blockquote:
			place.Quotes++
		case walk.Table:
			if node < cell && place.Table == 0 {
				place.Table = int(node)
			}
		}
	}
	slices.Reverse(place.Items)
	if deeper := len(place.Items) - maxNesting; deeper > 0 {
		place.Items = slices.Delete(place.Items, 1, 1+deeper) // The outermost says which list it is.
	}
	return place
}

// ancestors yields a node and those above it, below the body and no more than limit.
func ancestors(page *walk.Page, node int32, limit int) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for range limit {
			if node <= walk.BodyNode || !yield(node) {
				return
			}
			node = page.Nodes[node].Parent
		}
	}
}

func (l *locator) itemAt(node int32) doc.ListItem {
	list := l.page.Nodes[node].Parent
	item := doc.ListItem{ID: int(node), List: int(list), Marker: doc.Bullet}
	switch {
	case l.page.Nodes[node].Tag != walk.Li:
		item.Marker = doc.NoMarker
	case l.page.Nodes[list].Tag == walk.Ol:
		item.Marker = doc.Number
		item.First = 1
		if start, err := strconv.ParseUint(l.page.Attr(list, "start"), 10, 24); err == nil {
			item.First = int(start)
		}
	}
	return item
}

// columns counts the columns that the cells of a row cover, from one node up to another.
func (l *locator) columns(from, to int32) (count int) {
	for node := from; node < to; node = l.page.Nodes[node].End {
		if isCell(l.page.Nodes[node].Tag) {
			span, _ := strconv.Atoi(l.page.Attr(node, "colspan"))
			count += min(max(span, 1), maxColumnSpan)
		}
	}
	return count
}

func isCell(tag walk.Tag) bool { return tag == walk.Td || tag == walk.Th }

// dataRow returns the row of a data table that a block is in, or 0.
func (l *locator) dataRow(b *walk.Block) int32 {
	if cell := l.dataCell(b); cell != 0 {
		return l.page.Nodes[cell].Parent
	}
	return 0
}

// dataCell returns the nearest cell around a block, or 0 if there is none or its row only lays out the page.
func (l *locator) dataCell(b *walk.Block) int32 {
	for node := range ancestors(l.page, b.Node, maxClimb) {
		if !isCell(l.page.Nodes[node].Tag) {
			continue
		}
		if row := l.page.Nodes[node].Parent; row != l.row {
			l.row = row
			l.isData = holdsData(l.page.Nodes, row)
		}
		if l.isData {
			return node
		}
		break
	}
	return 0
}

func holdsData(nodes []walk.Node, row int32) bool {
	if nodes[row].End-row > maxRowNodes {
		return false
	}
	cells := 0
	paragraphs := 0 // in the latest cell
	for _, n := range nodes[row+1 : nodes[row].End] {
		switch n.Tag {
		case walk.Table, walk.Pre, walk.H1, walk.H2, walk.Blockquote:
			return false
		case walk.Td, walk.Th:
			cells++
			paragraphs = 0
		case walk.P:
			paragraphs++
		}
		isLargeCell := isCell(n.Tag) && n.Size > maxCellSize
		if isLargeCell || paragraphs > 2 {
			return false
		}
	}
	isLabel := paragraphs == 0 && nodes[row].Size < maxCellSize/6
	return cells > 1 || isLabel
}
