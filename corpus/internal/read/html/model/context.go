package model

// A context is what the first forest makes of a page.
type context struct {
	logits  []float32
	likely  average
	voted   average
	kinds   []float32 // the likely text of each kind of block
	next    []int32   // for each block, the next likely one
	section []int32   // and the next heading
	topic   []uint8   // by token: in how many likely blocks it is, up to 255
}

// AddContext writes the features that come from the first forest's verdict on the whole page.
func (o *Outline) AddContext(sums []int32) {
	c, n := &o.context, len(o.Blocks)
	c.logits, c.kinds = zeroed(c.logits, n), zeroed(c.kinds, len(o.kinds))
	c.likely.reset()
	var confidence float32 // the mean log-odds of the likely text
	for i := range o.Blocks {
		c.logits[i] = float32(sums[i]) / LeafScale
		p := Sigmoid(c.logits[i])
		c.likely.add(p, o.Blocks[i].size)
		confidence += c.logits[i] * p * float32(o.Blocks[i].size)
		c.kinds[o.Blocks[i].kind] += p * float32(o.Blocks[i].size)
	}
	o.lookAhead()
	o.countTopic()
	total, core := c.likely.mass(Range{0, int32(n)}), o.core()
	coreBlocks := o.Elements[core].blocks
	confidence /= max(total, 1e-6)
	previous := int32(-1)
	for i := range o.Blocks {
		b, at, r := &o.Blocks[i], int32(i), o.Matrix.row(i, FirstFeatures)
		logit := func(i int) uint8 { return odds(c.logits[min(max(i, 0), n-1)]) }
		mean := func(blocks Range) uint8 { return share(c.likely.mass(blocks), o.size(blocks)) }
		own := c.likely.mass(Range{at, at + 1})

		r.add(logit(i), logit(i-1), logit(i+1), logit(i-2), logit(i+2), logit(int(b.heading)),
			mean(o.window(i, -3, 0)), mean(o.window(i, 1, 4)), mean(o.window(i, -12, 0)), mean(o.window(i, 1, 13)),
			mean(Range{at + 1, c.section[i]}), mean(Range{max(b.heading, 0), at}),
			share(c.likely.mass(Range{0, at}), total), share(c.likely.mass(Range{at + 1, int32(n)}), total), count(int32(total)/2),
			share(c.kinds[b.kind]-own, float32(o.kinds[b.kind].size-b.size)), share(c.kinds[b.kind], total),
			count(at-previous), count(c.next[i]-at), count(int32(o.size(Range{previous + 1, at}))), count(int32(o.size(Range{at + 1, c.next[i]}))),
			flag(coreBlocks.From <= at && at < coreBlocks.To), offset(at-coreBlocks.From), offset(at-coreBlocks.To+1),
			offset(o.Elements[b.Outer].depth-o.Elements[core].depth), share(c.likely.mass(coreBlocks), total), mean(coreBlocks),
			mean(o.Elements[o.Elements[b.Element].item].blocks), mean(Range{0, int32(n)}))
		r.add(o.onTopic(b, c.logits[i] > 0), share(own*4, total), odds(confidence), odds(c.logits[i]-confidence), odds(c.logits[i]-min(confidence, 1)))
		for _, group := range b.groups {
			blocks := o.Elements[group].blocks
			r.add(share(c.likely.mass(blocks)-own, o.size(blocks)-float32(b.size)), share(c.likely.mass(blocks), total))
		}
		r.mustEndAt(FastFeatures)
		if o.isAnchor(i) {
			previous = at
		}
	}
}

// isAnchor reports whether a block is likely, and long enough to tell about its neighbours.
func (o *Outline) isAnchor(i int) bool {
	return o.context.logits[i] > 0.5 && o.Blocks[i].size >= minProse/2
}

func (o *Outline) lookAhead() {
	c, n := &o.context, len(o.Blocks)
	c.next, c.section = zeroed(c.next, n), zeroed(c.section, n)
	next, section := int32(n), int32(n)
	for i := n - 1; i >= 0; i-- {
		c.next[i], c.section[i] = next, section
		if o.isAnchor(i) {
			next = int32(i)
		}
		if o.Blocks[i].tag.IsHeading() {
			section = int32(i)
		}
	}
}

// core returns the element whose text is the best match for the likely text.
func (o *Outline) core() (core int32) {
	total, best := o.context.likely.mass(o.Elements[0].blocks), float32(0)
	for i := range o.Elements {
		blocks := o.Elements[i].blocks
		if match := o.context.likely.mass(blocks) / (total + o.size(blocks)); match >= best {
			core, best = int32(i), match
		}
	}
	return core
}

const topicSize = 1 << 14

func (o *Outline) countTopic() {
	c := &o.context
	c.topic = zeroed(c.topic, topicSize)
	for i := range o.Blocks {
		if words := o.Blocks[i].Words; c.logits[i] > 0 {
			for _, t := range o.Tokens[words.From:words.To] {
				c.topic[t%topicSize] = min(c.topic[t%topicSize], 254) + 1
			}
		}
	}
}

// onTopic returns the share of a block's words that other likely blocks have too.
func (o *Outline) onTopic(b *Block, counted bool) uint8 {
	var found int32
	for _, t := range o.Tokens[b.Words.From:b.Words.To] {
		found += int32(flag(o.context.topic[t%topicSize] > flag(counted)))
	}
	return ratio(found, b.Words.len())
}

// AddVotes writes the features that come from the share of each block that Readability keeps.
func (o *Outline) AddVotes(votes []float32) {
	c, whole := &o.context, Range{0, int32(len(o.Blocks))}
	c.voted.reset()
	var agreed float32
	for i, vote := range votes {
		c.voted.add(vote, o.Blocks[i].size)
		agreed += vote * c.likely.mass(Range{int32(i), int32(i) + 1})
	}
	recall, precision := share(agreed, c.likely.mass(whole)), share(agreed, c.voted.mass(whole))
	for i, vote := range votes {
		b, r := &o.Blocks[i], o.Matrix.row(i, FastFeatures)
		mean := func(blocks Range) uint8 { return share(c.voted.mass(blocks), o.size(blocks)) }
		trust := (2*vote - 1) * float32(min(recall, precision)) / Bins
		r.add(share(vote, 1), recall, precision, odds(8*trust), odds(c.logits[i]+2*trust), mean(o.window(i, -2, 0)), mean(o.window(i, 1, 3)),
			mean(o.Elements[b.groups[0]].blocks), mean(o.Elements[b.groups[1]].blocks),
			share(c.voted.mass(Range{0, int32(i)}), c.voted.mass(whole)), count(int32(c.voted.mass(whole))/2))
		r.mustEndAt(AutoFeatures)
	}
}
