package model

import (
	"math/bits"

	"textmill/corpus/internal/read/html/walk"
)

func (r Range) len() int32 { return r.To - r.From }

// groupElements works out which blocks each element holds, and which elements are alike.
func (o *Outline) groupElements(p *walk.Page) {
	for i := range o.Blocks {
		e := &o.Elements[o.Blocks[i].Element]
		e.blocks = e.blocks.union(Range{int32(i), int32(i) + 1})
	}
	for i := len(o.Elements) - 1; i > 0; i-- {
		e := &o.Elements[i]
		parent := &o.Elements[e.Parent]
		parent.blocks = parent.blocks.union(e.blocks)
		parent.images, parent.inputs, parent.nodes = parent.images+e.images, parent.inputs+e.inputs, parent.nodes+e.nodes
	}
	o.seen.reset(len(o.Elements))
	for i := 1; i < len(o.Elements); i++ {
		e := &o.Elements[i]
		e.twinIndex = o.seen.add(mix(e.path, uint32(e.Parent))).count - 1
	}
	for i := 1; i < len(o.Elements); i++ {
		e := &o.Elements[i]
		parent := &o.Elements[e.Parent]
		e.twins, e.group, e.item = o.seen.find(mix(e.path, uint32(e.Parent))).count, e.Parent, parent.item
		if parent.blocks == e.blocks {
			e.group = parent.group
		}
		if named := p.Nodes[e.node].Class != 0 || p.Nodes[e.node].Tag != walk.Div; named && e.twins > 2 && e.blocks.len() > 1 {
			e.item = int32(i)
		}
	}
}

func (r Range) union(other Range) Range {
	if r.len() == 0 {
		return other
	}
	return Range{min(r.From, other.From), max(r.To, other.To)}
}

// A large group holds at least this share of a page's text. It is looked for among so many.
const largeShare, maxGroups = 0.2, 12

// groupBlocks finds the groups and the kind that each block is in.
func (o *Outline) groupBlocks() {
	large := int32(largeShare * float32(o.totals[len(o.Blocks)].size))
	o.kinds = o.kinds[:0]
	o.seen.reset(len(o.Blocks))
	for i := range o.Blocks {
		b := &o.Blocks[i]
		group := b.Element
		if o.Elements[group].blocks.len() == 1 {
			group = o.Elements[group].group
		}
		b.groups[0] = group
		b.groups[1] = o.Elements[group].group
		b.groups[2] = o.Elements[b.groups[1]].group
		for steps := 0; steps < maxGroups && o.sum(o.Elements[group].blocks).size < large; steps++ {
			group = o.Elements[group].group
		}
		b.groups[3] = group

		shared := b.Element
		for shared > 0 && o.Elements[shared].blocks.From == int32(i) {
			shared = o.Elements[shared].Parent
		}
		b.join = o.Elements[shared].depth

		seen := o.seen.add(o.Elements[b.Outer].path)
		if seen.count == 1 {
			seen.index, o.kinds = int32(len(o.kinds)), append(o.kinds, kind{})
		}
		k := &o.kinds[seen.index]
		b.kind, k.blocks, k.size, k.link = seen.index, k.blocks+1, k.size+b.size, k.link+b.link
	}
}

// Box returns the blocks of the largest element around a block that has
// no more than a number of them, and not the headline.
func (o *Outline) Box(block int, most int32) Range {
	box := Range{int32(block), int32(block) + 1}
	for group := o.Blocks[block].groups[0]; group > 0; group = o.Elements[group].group {
		blocks := o.Elements[group].blocks
		if blocks.len() > most || blocks.From <= o.headline && o.headline < blocks.To {
			break
		}
		box = blocks
	}
	return box
}

func (o *Outline) sum(r Range) totals {
	a, b := &o.totals[r.From], &o.totals[r.To]
	return totals{
		b.size - a.size, b.link - a.link, b.prose - a.prose, b.stops - a.stops,
		b.headings - a.headings, b.repeats - a.repeats, b.inTitle - a.inTitle, b.long - a.long,
	}
}

// window returns the blocks from one offset up to another around block i.
func (o *Outline) window(i, from, to int) Range {
	within := func(i int) int32 { return int32(min(max(i, 0), len(o.Blocks))) }
	return Range{within(i + from), within(i + to)}
}

// A counter counts hashes. It is a map that costs next to nothing to fill and to clear.
type counter struct {
	slots []tally
	shift int
}

type tally struct {
	hash         uint32
	count, index int32
}

func (c *counter) reset(most int) {
	width := bits.Len(uint(most)) + 1
	c.slots, c.shift = zeroed(c.slots, 1<<width), 32-width
}

// Probing stops here, so that a page of colliding hashes cannot make it slow.
const maxProbes = 32

func (c *counter) find(hash uint32) *tally {
	slot := int(mix(hash, hash>>16) >> c.shift)
	for probes := 0; c.slots[slot].count > 0 && c.slots[slot].hash != hash && probes < maxProbes; probes++ {
		slot = (slot + 1) & (len(c.slots) - 1)
	}
	return &c.slots[slot]
}

func (c *counter) add(hash uint32) *tally {
	t := c.find(hash)
	t.hash = hash
	t.count++
	return t
}
