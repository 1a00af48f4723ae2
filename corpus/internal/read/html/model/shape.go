package model

import "textmill/corpus/internal/read/html/walk"

// tagRanks puts tags on a scale, with like ones as neighbours.
var tagRanks = [256]uint8{
	walk.Button: 1, walk.Label: 2, walk.A: 3, walk.Time: 4, walk.Figcaption: 5, walk.Span: 6, walk.Div: 7, walk.Section: 8,
	walk.Article: 9, walk.Ul: 10, walk.Ol: 11, walk.Li: 12, walk.Dt: 13, walk.Dd: 13, walk.Tr: 14, walk.Tbody: 14, walk.Td: 15, walk.Th: 15,
	walk.P: 16, walk.Blockquote: 17, walk.Pre: 18, walk.Summary: 19,
	walk.H6: 20, walk.H5: 20, walk.H4: 21, walk.H3: 22, walk.H2: 23, walk.H1: 24,
}

// addShape writes the features that need no model.
func (o *Outline) addShape(p *walk.Page) {
	page := o.summarize(p)
	for i := range int32(len(o.Blocks)) {
		b := &o.Blocks[i]
		r := o.Matrix.row(i, 0)
		addTextFeatures(&r, b, &p.Blocks[i], &page)
		o.addElementFeatures(&r, i, p)
		o.addPositionFeatures(&r, i, &page)
		addPageFeatures(&r, &page)
		o.addSeriesFeatures(&r, i, &page)
		o.addGroupFeatures(&r, i, &page)
		o.addNeighbourFeatures(&r, i, i-1, o.preceding(i, 5))
		o.addNeighbourFeatures(&r, i, i+1, o.following(i, 5))
		r.mustEndAt(shapeFeatures)
	}
}

// A pageSummary is what the features say of the page as a whole.
type pageSummary struct {
	totals
	hints       Hints
	codeSize    int32
	commentSize int32 // prose in comments
	storySize   int32 // prose from the headline on that no hint calls boilerplate
}

func (o *Outline) summarize(p *walk.Page) pageSummary {
	const boilerplate = Navigation | Footer | Aside | Consent | Related
	page := pageSummary{totals: o.totalsOf(o.allBlocks())}
	for i := range o.Blocks {
		hints := o.Hints(i)
		page.hints |= hints
		switch own := o.totalsOf(single(int32(i))); {
		case p.Blocks[i].Code:
			page.codeSize += own.size
		case hints&Comments != 0:
			page.commentSize += own.proseSize
		case hints&boilerplate == 0 && i >= o.Headline():
			page.storySize += own.proseSize
		}
	}
	return page
}

func addTextFeatures(r *row, b *Block, walked *walk.Block, page *pageSummary) {
	r.add(count(b.size))
	r.add(count(b.words))
	r.add(ratio(b.linkSize, b.size))
	r.add(count(walked.Links))
	r.add(ratio(walked.BoldSize, int32(walked.Size())))
	r.add(ratio(walked.ItalicSize, int32(walked.Size())))
	r.add(count(b.stops))
	r.add(count(b.commas))
	r.add(ratio(b.digits, b.size))
	r.add(ratio(b.capitals, b.words*2))
	r.add(ratio(b.symbols*4, b.size))
	r.add(count(b.lineBreaks))
	r.add(uint8(b.firstChar))
	r.add(uint8(b.lastChar))
	r.add(ratio(b.titleWords, b.longWords))
	r.add(ratio(b.descriptionWords, b.longWords))
	r.add(count(b.copies))
	r.add(flag(b.isRepeat))
	r.add(ratio(b.size*4, page.size))
}

func (o *Outline) addElementFeatures(r *row, i int32, p *walk.Page) {
	b := &o.Blocks[i]
	inner, outer, group := &o.Elements[b.Element], &o.Elements[b.Outer], &o.Elements[b.groups[0]]
	r.add(tagRanks[b.tag])
	r.add(tagRanks[p.Nodes[inner.node].Tag])
	r.add(tagRanks[p.Nodes[group.node].Tag])
	r.add(flag(p.Nodes[p.Blocks[i].Node].Class != 0))
	r.add(clamp(inner.depth))
	r.add(count(outer.similar))
	r.add(count(outer.images))
	for bit := range hintCount {
		r.add(uint8(inner.Hints >> bit & 1))
	}
}

func (o *Outline) addPositionFeatures(r *row, i int32, page *pageSummary) {
	before := &o.before[i]
	r.add(ratio(before.size, page.size))
	r.add(ratio(before.proseSize, page.proseSize))
	r.add(offset(i - o.headline))
	r.add(offset(before.proseSize - o.before[o.headline].proseSize))
	r.add(count(i - o.Blocks[i].heading))
}

func addPageFeatures(r *row, page *pageSummary) {
	r.add(count(page.size / 8))
	r.add(count(page.proseSize / 8))
	r.add(ratio(page.linkSize, page.size))
	r.add(flag(page.hints&Main != 0))
	r.add(count(page.storySize / 8))
	r.add(ratio(page.commentSize, page.storySize+page.commentSize))
	r.add(ratio(page.codeSize, page.size))
}

// addSeriesFeatures describes the blocks of the same kind as block i, and the repeated item that it is in.
func (o *Outline) addSeriesFeatures(r *row, i int32, page *pageSummary) {
	b := &o.Blocks[i]
	kind := &o.kinds[b.kind]
	r.add(count(kind.blocks))
	r.add(ratio(kind.size, page.size))
	r.add(ratio(kind.linkSize, kind.size))
	r.add(count(kind.size / kind.blocks))

	item := &o.Elements[o.Elements[b.Element].item]
	r.add(count(item.similar))
	r.add(count(item.similarBefore))
	r.add(count(o.sizeOf(item.blocks)))
	r.add(count(i - item.blocks.From))
}

func (o *Outline) addGroupFeatures(r *row, i int32, page *pageSummary) {
	groups := &o.Blocks[i].groups
	for _, index := range groups {
		group := &o.Elements[index]
		t := o.totalsOf(group.blocks)
		r.add(count(t.size))
		r.add(ratio(t.linkSize, t.size))
		r.add(ratio(t.proseSize, page.proseSize))
		r.add(count(t.size / group.blocks.len()))
		r.add(count(group.similar))
		r.add(ratio(group.images*50, t.size))
		r.add(ratio(i-group.blocks.From, group.blocks.len()-1))
		r.add(ratio(t.titleWords*2, t.longWords))
		r.add(flag(group.blocks.contains(o.headline)))
		r.add(ratio(t.repeatSize, t.size))
	}
	r.add(count(o.Elements[groups[0]].inputs))
	r.add(count(o.Elements[groups[1]].inputs))
}

// addNeighbourFeatures describes one side of block i: its neighbour there, and a window of blocks.
// At either end of the page, a block is its own neighbour.
func (o *Outline) addNeighbourFeatures(r *row, i, neighbour int32, window Range) {
	sharedDepth := int32(0)
	if o.allBlocks().contains(neighbour) {
		sharedDepth = o.Blocks[max(i, neighbour)].sharedDepth
	}
	near := &o.Blocks[o.nearest(neighbour)]
	t := o.totalsOf(window)
	r.add(count(near.size))
	r.add(ratio(near.linkSize, near.size))
	r.add(tagRanks[near.tag])
	r.add(clamp(o.Elements[o.Blocks[i].Element].depth - sharedDepth))
	r.add(count(t.proseSize))
	r.add(ratio(t.linkSize, t.size))
}
