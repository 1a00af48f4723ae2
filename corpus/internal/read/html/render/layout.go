package render

import "textmill/corpus/internal/read/html/walk"

// A position says which structures a block is in. Each is a node, or 0 for none.
type position struct {
	node             int32
	list             int32             // the outermost one
	items            [maxNesting]int32 // the innermost first
	table, row, cell int32             // of data; tables that only lay a page out do not count
	heading          int               // its level
	nesting, quotes  int               // the number of items and of quotations around it
	paragraph        bool
	apart            bool // a heading or a listing: blank lines surround it anywhere
}

// Structures further from a block than this do not shape its text.
const maxClimb, maxNesting = 16, 6

// A row with more than this is taken to lay out a page.
const maxRowNodes, maxCellSize = 400, 600

// A Layout finds the lists and tables that the blocks of a page are in.
type Layout struct {
	page   *walk.Page
	row    int32 // the latest row that was looked at
	isData bool
}

// Reset starts on a new page.
func (l *Layout) Reset(p *walk.Page) { *l = Layout{page: p} }

// Row returns the row of a data table that a block is in, or 0.
func (l *Layout) Row(b *walk.Block) int32 { return l.locate(b).row }

func (l *Layout) locate(b *walk.Block) position {
	nodes := l.page.Nodes
	at := position{node: b.Node, paragraph: nodes[b.Node].Tag == walk.P}
	inCell := false
	for node, steps := b.Node, 0; node > walk.BodyNode && steps < maxClimb; node, steps = nodes[node].Parent, steps+1 {
		switch tag := nodes[node].Tag; tag {
		case walk.H1, walk.H2, walk.H3, walk.H4, walk.H5, walk.H6:
			if nodes[node].Size <= maxCellSize {
				at.heading = int(tag-walk.H1) + 1
			}
		case walk.Li, walk.Dt, walk.Dd:
			if at.nesting < maxNesting {
				at.items[at.nesting], at.nesting = node, at.nesting+1
			}
			at.list = nodes[node].Parent
		case walk.Blockquote:
			at.quotes++
		case walk.Td, walk.Th:
			if row := nodes[node].Parent; !inCell && l.holdsData(row) {
				at.row, at.cell = row, node
			}
			inCell = true
		case walk.Table:
			if at.row != 0 && at.table == 0 {
				at.table = node
			}
		}
	}
	at.apart = b.Code || at.heading != 0 && at.row == 0
	return at
}

func (l *Layout) holdsData(row int32) bool {
	if row != l.row {
		l.row, l.isData = row, holdsData(l.page.Nodes, row)
	}
	return l.isData
}

func holdsData(nodes []walk.Node, row int32) bool {
	if nodes[row].End-row > maxRowNodes {
		return false
	}
	cells, paragraphs := 0, 0
	for _, n := range nodes[row+1 : nodes[row].End] {
		switch n.Tag {
		case walk.Table, walk.Pre, walk.H1, walk.H2, walk.Blockquote:
			return false
		case walk.Td, walk.Th:
			if cells, paragraphs = cells+1, 0; n.Size > maxCellSize {
				return false
			}
		case walk.P:
			if paragraphs++; paragraphs > 2 {
				return false
			}
		}
	}
	return cells > 1 || paragraphs == 0 && nodes[row].Size < maxCellSize/6
}
