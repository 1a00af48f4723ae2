package model

import "math"

// A context is what the first forest makes of a page. A block's likely text is its size times its probability.
type context struct {
	logits       []float32    // by block
	likely       weightedSums // of probabilities
	likelyByKind []float32
	likelyTotal  float32
	confidence   float32  // the mean log-odds of the likely text
	container    *Element // the best match for the likely text
	nextProse    []int32  // by block: the next one that is likely prose
	nextHeading  []int32  // by block
	wordCounts   []uint8  // by token, modulo wordSlots: how often the blocks that are more likely than not have it

	voted weightedSums // of Readability's votes
}

// AddContext writes the features that come from the first forest's verdict on the whole page.
// The sums are those that its Predict returned.
func (o *Outline) AddContext(sums []int32) {
	o.readVerdict(sums)
	o.findContainer()
	o.lookAhead()
	o.countLikelyWords()
	previousProse := int32(-1)
	for i := range int32(len(o.Blocks)) {
		r := o.Matrix.row(i, FirstFeatures)
		o.addNearbyContext(&r, i)
		o.addPageContext(&r, i, previousProse)
		o.addContainerContext(&r, i)
		o.addBlockContext(&r, i)
		r.mustEndAt(FastFeatures)
		if o.isLikelyProse(i) {
			previousProse = i
		}
	}
}

func (o *Outline) readVerdict(sums []int32) {
	c := &o.context
	c.logits = zeroed(c.logits, len(o.Blocks))
	c.likelyByKind = zeroed(c.likelyByKind, len(o.kinds))
	c.likely.reset()
	var logitSum float32
	for i := range o.Blocks {
		b := &o.Blocks[i]
		c.logits[i] = float32(sums[i]) / LeafScale
		probability := Sigmoid(c.logits[i])
		c.likely.add(probability, b.size)
		logitSum += c.logits[i] * probability * float32(b.size)
		c.likelyByKind[b.kind] += probability * float32(b.size)
	}
	c.likelyTotal = c.likely.over(o.allBlocks())
	c.confidence = logitSum / max(c.likelyTotal, 1e-6)
}

// findContainer finds the element whose text has the best F1 against the likely text.
func (o *Outline) findContainer() {
	c := &o.context
	c.container = &o.Elements[0]
	best := float32(0)
	for i := range o.Elements {
		e := &o.Elements[i]
		if match := c.likely.over(e.blocks) / (c.likelyTotal + float32(o.sizeOf(e.blocks))); match >= best {
			c.container, best = e, match
		}
	}
}

// isLikelyProse reports whether a block is likely, and long enough to tell about its neighbours.
func (o *Outline) isLikelyProse(i int32) bool {
	const minLogit, minSize = 0.5, minProseSize / 2
	return o.context.logits[i] > minLogit && o.Blocks[i].size >= minSize
}

// lookAhead fills in nextProse and nextHeading. Where there is none, they point past the last block.
func (o *Outline) lookAhead() {
	c := &o.context
	c.nextProse = zeroed(c.nextProse, len(o.Blocks))
	c.nextHeading = zeroed(c.nextHeading, len(o.Blocks))
	end := int32(len(o.Blocks))
	prose, heading := end, end
	for i := end - 1; i >= 0; i-- {
		c.nextProse[i] = prose
		c.nextHeading[i] = heading
		if o.isLikelyProse(i) {
			prose = i
		}
		if o.Blocks[i].tag.IsHeading() {
			heading = i
		}
	}
}

const wordSlots = 1 << 14

func (o *Outline) countLikelyWords() {
	c := &o.context
	c.wordCounts = zeroed(c.wordCounts, wordSlots)
	for i := range o.Blocks {
		if c.logits[i] <= 0 {
			continue
		}
		for _, t := range o.tokensIn(o.Blocks[i].Words) {
			c.wordCounts[t%wordSlots] = min(c.wordCounts[t%wordSlots], math.MaxUint8-1) + 1
		}
	}
}

// onTopic returns the share of a block's words that the likely blocks have, not counting one use in the block itself.
func (o *Outline) onTopic(i int32) uint8 {
	words := o.Blocks[i].Words
	ownUse := flag(o.context.logits[i] > 0)
	var found int32
	for _, t := range o.tokensIn(words) {
		found += int32(flag(o.context.wordCounts[t%wordSlots] > ownUse))
	}
	return ratio(found, words.len())
}

// addNearbyContext tells how likely block i is, and the blocks around it and in its section.
func (o *Outline) addNearbyContext(r *row, i int32) {
	c := &o.context
	heading := o.nearest(o.Blocks[i].heading)
	for _, block := range [...]int32{i, i - 1, i + 1, i - 2, i + 2, heading} {
		r.add(odds(c.logits[o.nearest(block)]))
	}
	r.add(o.meanShare(c.likely, o.preceding(i, 3)))
	r.add(o.meanShare(c.likely, o.following(i, 3)))
	r.add(o.meanShare(c.likely, o.preceding(i, 12)))
	r.add(o.meanShare(c.likely, o.following(i, 12)))
	r.add(o.meanShare(c.likely, Range{i + 1, c.nextHeading[i]}))
	r.add(o.meanShare(c.likely, Range{heading, i}))
}

// addPageContext tells where the likely text is: before block i, after it, in blocks of its kind, and how far away.
func (o *Outline) addPageContext(r *row, i, previousProse int32) {
	c, b := &o.context, &o.Blocks[i]
	r.add(share(c.likely.over(Range{0, i}), c.likelyTotal))
	r.add(share(c.likely.over(Range{i + 1, int32(len(o.Blocks))}), c.likelyTotal))
	r.add(count(int32(c.likelyTotal) / 2))
	r.add(share(c.likelyByKind[b.kind]-c.likely.over(single(i)), float32(o.kinds[b.kind].size-b.size)))
	r.add(share(c.likelyByKind[b.kind], c.likelyTotal))
	r.add(count(i - previousProse))
	r.add(count(c.nextProse[i] - i))
	r.add(count(o.sizeOf(Range{previousProse + 1, i})))
	r.add(count(o.sizeOf(Range{i + 1, c.nextProse[i]})))
}

// addContainerContext tells where block i stands to the container, and how likely that, the block's item and the page are.
func (o *Outline) addContainerContext(r *row, i int32) {
	c, b := &o.context, &o.Blocks[i]
	blocks := c.container.blocks
	item := &o.Elements[o.Elements[b.Element].item]
	r.add(flag(blocks.contains(i)))
	r.add(offset(i - blocks.From))
	r.add(offset(i - blocks.To + 1))
	r.add(offset(o.Elements[b.Outer].depth - c.container.depth))
	r.add(share(c.likely.over(blocks), c.likelyTotal))
	r.add(o.meanShare(c.likely, blocks))
	r.add(o.meanShare(c.likely, item.blocks))
	r.add(o.meanShare(c.likely, o.allBlocks()))
}

// addBlockContext sets block i against the rest of the likely text, and against the rest of each of its groups.
func (o *Outline) addBlockContext(r *row, i int32) {
	c, b := &o.context, &o.Blocks[i]
	own := c.likely.over(single(i))
	r.add(o.onTopic(i))
	r.add(share(own*4, c.likelyTotal))
	r.add(odds(c.confidence))
	r.add(odds(c.logits[i] - c.confidence))
	r.add(odds(c.logits[i] - min(c.confidence, 1)))
	for _, group := range b.groups {
		blocks := o.Elements[group].blocks
		r.add(share(c.likely.over(blocks)-own, float32(o.sizeOf(blocks))-float32(b.size)))
		r.add(share(c.likely.over(blocks), c.likelyTotal))
	}
}

// AddVotes writes the features that come from the share of each block that Readability keeps. It follows AddContext.
func (o *Outline) AddVotes(votes []float32) {
	c := &o.context
	c.voted.reset()
	var agreed float32
	for i, vote := range votes {
		c.voted.add(vote, o.Blocks[i].size)
		agreed += vote * c.likely.over(single(int32(i)))
	}
	votedTotal := c.voted.over(o.allBlocks())
	recall := share(agreed, c.likelyTotal)
	precision := share(agreed, votedTotal)
	for i := range int32(len(votes)) {
		b := &o.Blocks[i]
		// From -1 to 1, and the nearer to 0, the less Readability and the first forest agree on the page.
		weightedVote := (2*votes[i] - 1) * float32(min(recall, precision)) / Bins
		r := o.Matrix.row(i, FastFeatures)
		r.add(share(votes[i], 1))
		r.add(recall)
		r.add(precision)
		r.add(odds(8 * weightedVote))
		r.add(odds(c.logits[i] + 2*weightedVote))
		r.add(o.meanShare(c.voted, o.preceding(i, 2)))
		r.add(o.meanShare(c.voted, o.following(i, 2)))
		r.add(o.meanShare(c.voted, o.Elements[b.groups[0]].blocks))
		r.add(o.meanShare(c.voted, o.Elements[b.groups[1]].blocks))
		r.add(share(c.voted.over(Range{0, i}), votedTotal))
		r.add(count(int32(votedTotal) / 2))
		r.mustEndAt(AutoFeatures)
	}
}
