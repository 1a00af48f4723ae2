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
	all := o.totals[len(o.Blocks)]
	var pageHints Hints
	var story, remarks, code int32
	for i := range o.Blocks {
		pageHints |= o.Hints(i)
		switch prose := o.totals[i+1].prose - o.totals[i].prose; {
		case p.Blocks[i].Code:
			code += o.Blocks[i].size
		case o.Hints(i)&Comments != 0:
			remarks += prose
		case o.Hints(i)&(Navigation|Footer|Aside|Consent|Related) == 0 && int32(i) >= o.headline:
			story += prose
		}
	}
	for i := range o.Blocks {
		b, from, r := &o.Blocks[i], &p.Blocks[i], o.Matrix.row(i, 0)
		e, size := &o.Elements[b.Element], int32(from.Size())

		// Its text.
		r.add(count(b.size), count(b.words), ratio(b.link, b.size), count(from.Links), ratio(from.BoldSize, size), ratio(from.ItalicSize, size),
			count(b.stops), count(b.commas), ratio(b.digits, b.size), ratio(b.capitals, b.words*2), ratio(4*b.symbols, b.size), count(b.lines),
			b.first, b.last, ratio(b.inTitle, b.long), ratio(b.inBlurb, b.long), count(b.copies), flag(b.repeat), ratio(b.size*4, all.size))

		// Its element.
		r.add(tagRanks[b.tag], tagRanks[p.Nodes[e.node].Tag], tagRanks[p.Nodes[o.Elements[b.groups[0]].node].Tag],
			flag(p.Nodes[from.Node].Class != 0), clamp(e.depth), count(o.Elements[b.Outer].twins), count(o.Elements[b.Outer].images))
		for hint := range hintCount {
			r.add(uint8(e.Hints >> hint & 1))
		}

		// Its place, and the page.
		before, headline := &o.totals[i], &o.totals[o.headline]
		r.add(ratio(before.size, all.size), ratio(before.prose, all.prose), offset(int32(i)-o.headline), offset(before.prose-headline.prose),
			count(int32(i)-b.heading), count(all.size/8), count(all.prose/8), ratio(all.link, all.size), flag(pageHints&Main != 0),
			count(story/8), ratio(remarks, story+remarks), ratio(code, all.size))

		// The blocks like it, and the repeated item that it is in.
		k, item := &o.kinds[b.kind], &o.Elements[e.item]
		r.add(count(k.blocks), ratio(k.size, all.size), ratio(k.link, k.size), count(k.size/k.blocks),
			count(item.twins), count(item.twinIndex), count(o.sum(item.blocks).size), count(int32(i)-item.blocks.From))

		for _, group := range b.groups {
			g := &o.Elements[group]
			t := o.sum(g.blocks)
			r.add(count(t.size), ratio(t.link, t.size), ratio(t.prose, all.prose), count(t.size/g.blocks.len()), count(g.twins),
				ratio(g.images*50, t.size), ratio(int32(i)-g.blocks.From, g.blocks.len()-1), ratio(t.inTitle*2, t.long),
				flag(g.blocks.From <= o.headline && o.headline < g.blocks.To), ratio(t.repeats, t.size))
		}
		r.add(count(o.Elements[b.groups[0]].inputs), count(o.Elements[b.groups[1]].inputs))

		for _, step := range [...]int{-1, 1} {
			near, join := o.neighbour(i, step)
			t := o.sum(o.window(i, min(5*step, 1), max(0, 6*step)))
			r.add(count(near.size), ratio(near.link, near.size), tagRanks[near.tag], clamp(e.depth-join), count(t.prose), ratio(t.link, t.size))
		}
		r.mustEndAt(shapeFeatures)
	}
}

// neighbour returns the block before or after block i, and the depth of the element that they share.
// At either end of the page, a block is its own neighbour.
func (o *Outline) neighbour(i, step int) (near *Block, join int32) {
	if i+step < 0 || i+step == len(o.Blocks) {
		return &o.Blocks[i], 0
	}
	return &o.Blocks[i+step], o.Blocks[max(i, i+step)].join
}
