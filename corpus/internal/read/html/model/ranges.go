package model

// A Range is part of a slice.
type Range struct{ From, To int32 }

func single(i int32) Range { return Range{i, i + 1} }

func (r Range) len() int32 { return r.To - r.From }

func (r Range) contains(i int32) bool { return r.From <= i && i < r.To }

// union returns the least range that covers both. Only r may be empty.
func (r Range) union(other Range) Range {
	if r.len() == 0 {
		return other
	}
	return Range{min(r.From, other.From), max(r.To, other.To)}
}

func (o *Outline) allBlocks() Range { return Range{0, int32(len(o.Blocks))} }

// preceding returns up to n blocks before block i.
func (o *Outline) preceding(i, n int32) Range { return Range{max(i-n, 0), i} }

// following returns up to n blocks after block i.
func (o *Outline) following(i, n int32) Range { return Range{i + 1, min(i+1+n, int32(len(o.Blocks)))} }

// nearest returns block i, or the first or last block if there is no such.
func (o *Outline) nearest(i int32) int32 { return min(max(i, 0), int32(len(o.Blocks))-1) }

// totals are sums over a range of blocks.
type totals struct{ size, linkSize, proseSize, repeatSize, titleWords, longWords int32 }

// A block with this much text outside links counts as prose.
const minProseSize = 80

func (t totals) plus(b *Block) totals {
	t.size += b.size
	t.linkSize += b.linkSize
	t.titleWords += b.titleWords
	t.longWords += b.longWords
	if unlinked := b.size - b.linkSize; unlinked >= minProseSize {
		t.proseSize += unlinked
	}
	if b.isRepeat {
		t.repeatSize += b.size
	}
	return t
}

// totalsOf returns the totals of a range of blocks, in constant time.
func (o *Outline) totalsOf(blocks Range) totals {
	from, to := &o.before[blocks.From], &o.before[blocks.To]
	return totals{
		to.size - from.size, to.linkSize - from.linkSize, to.proseSize - from.proseSize,
		to.repeatSize - from.repeatSize, to.titleWords - from.titleWords, to.longWords - from.longWords,
	}
}

// sizeOf is totalsOf for the size alone.
func (o *Outline) sizeOf(blocks Range) int32 {
	return o.before[blocks.To].size - o.before[blocks.From].size
}

// weightedSums are the prefix sums of some value of each block times its size.
type weightedSums []float64

func (w *weightedSums) reset() { *w = append((*w)[:0], 0) }

// add takes the value and the size of the next block.
func (w *weightedSums) add(value float32, size int32) {
	*w = append(*w, (*w)[len(*w)-1]+float64(value*float32(size)))
}

func (w weightedSums) over(blocks Range) float32 { return float32(w[blocks.To] - w[blocks.From]) }

// mean returns the mean value over the text of a range of blocks.
func (o *Outline) mean(w weightedSums, blocks Range) float32 {
	return w.over(blocks) / float32(max(o.sizeOf(blocks), 1))
}

// meanShare is like mean, for values from 0 to 1, and returns a feature.
func (o *Outline) meanShare(w weightedSums, blocks Range) uint8 {
	return share(w.over(blocks), float32(o.sizeOf(blocks)))
}
