package model

import (
	"math/bits"

	"textmill/corpus/internal/read/html/walk"
)

// groupElements works out which blocks each element holds, and which elements are alike.
func (o *Outline) groupElements(p *walk.Page) {
	const minSeries = 3
	for i := range o.Blocks {
		e := &o.Elements[o.Blocks[i].Element]
		e.blocks = e.blocks.union(single(int32(i)))
	}
	for i := len(o.Elements) - 1; i > 0; i-- {
		e := &o.Elements[i]
		parent := &o.Elements[e.Parent]
		parent.blocks = parent.blocks.union(e.blocks)
		parent.images += e.images
		parent.inputs += e.inputs
	}
	o.counter.reset(len(o.Elements))
	for i := 1; i < len(o.Elements); i++ {
		e := &o.Elements[i]
		e.similarBefore = o.counter.add(e.siblingHash()).count - 1
	}
	for i := 1; i < len(o.Elements); i++ {
		e := &o.Elements[i]
		parent := &o.Elements[e.Parent]
		e.similar = o.counter.find(e.siblingHash()).count
		e.group = e.Parent
		if parent.blocks == e.blocks {
			e.group = parent.group
		}
		e.item = parent.item
		isBareDiv := p.Nodes[e.node].Tag == walk.Div && p.Nodes[e.node].Class == 0
		if e.similar >= minSeries && e.blocks.len() > 1 && !isBareDiv {
			e.item = int32(i)
		}
	}
}

// siblingHash is the same for siblings that have the same tag and first class.
func (e *Element) siblingHash() uint32 { return mix(e.path, uint32(e.Parent)) }

// kindTotals are sums over the blocks of one kind.
type kindTotals struct{ blocks, size, linkSize int32 }

// groupBlocks finds the groups and the kind that each block is in.
func (o *Outline) groupBlocks() {
	const largeShare = 0.2 // of the page's text
	largeSize := int32(largeShare * float32(o.sizeOf(o.allBlocks())))
	o.kinds = o.kinds[:0]
	o.counter.reset(len(o.Blocks))
	for i := range o.Blocks {
		b := &o.Blocks[i]
		b.groups[0] = b.Element
		if e := &o.Elements[b.Element]; e.blocks.len() == 1 {
			b.groups[0] = e.group
		}
		b.groups[1] = o.Elements[b.groups[0]].group
		b.groups[2] = o.Elements[b.groups[1]].group
		b.groups[3] = o.largeGroup(b.groups[0], largeSize)

		shared := b.Element
		for shared > 0 && o.Elements[shared].blocks.From == int32(i) {
			shared = o.Elements[shared].Parent
		}
		b.sharedDepth = o.Elements[shared].depth

		samePath := o.counter.add(o.Elements[b.Outer].path)
		if samePath.count == 1 {
			samePath.kind = int32(len(o.kinds))
			o.kinds = append(o.kinds, kindTotals{})
		}
		b.kind = samePath.kind
		o.kinds[b.kind].blocks++
		o.kinds[b.kind].size += b.size
		o.kinds[b.kind].linkSize += b.linkSize
	}
}

// largeGroup returns the nearest group, from one outwards, that has at least minSize of text.
func (o *Outline) largeGroup(group, minSize int32) int32 {
	const maxSteps = 12
	for steps := 0; steps < maxSteps && o.sizeOf(o.Elements[group].blocks) < minSize; steps++ {
		group = o.Elements[group].group
	}
	return group
}

// Box returns the blocks of the largest element around a block that has
// no more than maxBlocks of them, and not the headline.
func (o *Outline) Box(block int, maxBlocks int32) Range {
	box := single(int32(block))
	for group := o.Blocks[block].groups[0]; group > 0; group = o.Elements[group].group {
		blocks := o.Elements[group].blocks
		if blocks.len() > maxBlocks || blocks.contains(o.headline) {
			break
		}
		box = blocks
	}
	return box
}

// A counter counts hashes, with open addressing. Unlike a map, it costs next to nothing to fill and to clear.
type counter struct {
	slots []tally
	shift int // leaves as many bits of a hash as index a slot
}

type tally struct {
	hash  uint32
	count int32
	kind  int32 // for groupBlocks
}

// reset empties the counter, and makes room for n hashes.
func (c *counter) reset(n int) {
	width := bits.Len(uint(n)) + 1
	c.slots = zeroed(c.slots, 1<<width)
	c.shift = 32 - width
}

func (c *counter) find(hash uint32) *tally {
	const maxProbes = 32 // so that a page of colliding hashes cannot make it slow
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
