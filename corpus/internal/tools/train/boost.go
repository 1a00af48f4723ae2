package main

import (
	"math"
	"math/rand/v2"

	"textmill/corpus/internal/read/html/model"
)

// A table is the blocks that a forest learns from.
type table struct {
	matrix          model.Matrix
	labels, weights []float32
}

// A block that weighs less than this is drawn by lot, and then stands for those that were not.
const minWeight = 0.012

func tabulate(samples []*sample, features int, random *rand.Rand) *table {
	t := new(table)
	drawn := make([][]int, len(samples))
	for k, s := range samples {
		for i, weight := range s.weights {
			if weight > minWeight*random.Float32() {
				drawn[k], t.labels, t.weights = append(drawn[k], i), append(t.labels, s.labels[i]), append(t.weights, max(weight, minWeight))
			}
		}
	}
	t.matrix.Reset(len(t.labels))
	for f := range features {
		column := t.matrix.Column(f)[:0]
		for k, s := range samples {
			from := s.outline.Matrix.Column(f)
			for _, i := range drawn[k] {
				column = append(column, from[i])
			}
		}
	}
	return t
}

// A recipe says how a forest is grown.
type recipe struct {
	features int
	trees    int
	rate     float32
}

const (
	rowsPerTree  = 14_000
	featureShare = 0.3 // that each tree may ask about
	ridge        = 0.7 // pulls the leaves of little weight towards 0
)

// A slope is the first and second derivative of the loss, for a block or a sum of them.
type slope struct{ g, h float32 }

func (s slope) plus(t slope) slope  { return slope{s.g + t.g, s.h + t.h} }
func (s slope) minus(t slope) slope { return slope{s.g - t.g, s.h - t.h} }
func (s slope) gain() float32       { return s.g * s.g / (s.h + ridge) }

// boost grows a forest by gradient boosting of the logistic loss.
func boost(samples []*sample, r recipe) model.Forest {
	random := rand.New(rand.NewPCG(2, uint64(r.features)))
	t := tabulate(samples, r.features, random)
	var forest model.Forest
	sums, slopes := forest.Predict(&t.matrix, nil), make([]slope, len(t.labels))
	sigmoid := sigmoidTable()
	g := grower{table: t}
	for range r.trees {
		for i, sum := range sums {
			p := sigmoid[min(max(int(sum>>6)+len(sigmoid)/2, 0), len(sigmoid)-1)]
			slopes[i] = slope{t.weights[i] * (p - t.labels[i]), t.weights[i] * p * (1 - p)}
		}
		g.draw(slopes, random)
		tree := g.grow(random.Perm(r.features)[:int(featureShare*float64(r.features))])
		t.setLeaves(&tree, slopes, r.rate)
		tree.Add(&t.matrix, sums)
		forest = append(forest, tree)
	}
	return forest
}

// sigmoidTable holds the probability for every 64th sum of leaves, with 0 in the middle.
func sigmoidTable() (table [2048]float32) {
	for i := range table {
		table[i] = model.Sigmoid((float32(i-len(table)/2) + 0.5) * 64 / model.LeafScale)
	}
	return table
}

// setLeaves takes a Newton step in each leaf, from all the blocks.
func (t *table) setLeaves(tree *model.Tree, slopes []slope, rate float32) {
	for leaf := range tree.Leaves {
		tree.Leaves[leaf] = int16(leaf)
	}
	var sums [len(tree.Leaves)]slope
	for i, leaf := range (model.Forest{*tree}).Predict(&t.matrix, nil) {
		sums[leaf] = sums[leaf].plus(slopes[i])
	}
	for leaf, s := range sums {
		tree.Leaves[leaf] = int16(min(max(-rate*s.g/(s.h+ridge), -1), 1) * model.LeafScale)
	}
}

// A grower chooses the questions of a tree from a draw of the blocks.
type grower struct {
	*table
	rows       []int32
	slopes     []slope
	histograms []histogram
}

// A histogram sums the slopes by leaf and by the value of one feature.
type histogram [1 << (model.Depth - 1)][model.Bins]slope

// draw picks blocks in proportion to their slope, and scales each so that sums stay unbiased.
func (g *grower) draw(slopes []slope, random *rand.Rand) {
	size := func(s slope) float32 { return float32(math.Abs(float64(s.g))) + s.h/2 }
	var total float32
	for _, s := range slopes {
		total += size(s)
	}
	g.rows, g.slopes = g.rows[:0], g.slopes[:0]
	due := random.Float32()
	for i, s := range slopes {
		chance := min(size(s)*rowsPerTree/total, 1)
		if due += chance; due >= 1 {
			due--
			g.rows, g.slopes = append(g.rows, int32(i)), append(g.slopes, slope{s.g / chance, s.h / chance})
		}
	}
}

func (g *grower) grow(features []int) (tree model.Tree) {
	if g.histograms == nil {
		g.histograms = make([]histogram, len(features))
	}
	leaves := make([]uint8, len(g.rows))
	var moved []entry // by the latest question; at first, all
	for k, row := range g.rows {
		moved = append(moved, entry{g.slopes[k], row, 0})
	}
	movedSide := 0
	for depth := range model.Depth {
		best := float32(-1)
		for k, feature := range features {
			h := &g.histograms[k]
			h.divide(g.matrix.Column(feature), moved, depth, movedSide)
			if cut, gain := h.bestCut(1 << depth); gain > best {
				tree.Features[depth], tree.Cuts[depth], best = uint8(feature), cut, gain
			}
		}
		// Only the smaller side is counted again; the other is what remains.
		column, sides := g.matrix.Column(int(tree.Features[depth])), [2][]entry{}
		for k, row := range g.rows {
			side := 0
			if column[row] >= tree.Cuts[depth] {
				side = 1
			}
			leaves[k] |= uint8(side << depth)
			sides[side] = append(sides[side], entry{g.slopes[k], row, leaves[k]})
		}
		if movedSide = 0; len(sides[1]) < len(sides[0]) {
			movedSide = 1
		}
		moved = sides[movedSide]
	}
	return tree
}

type entry struct {
	slope
	row  int32
	leaf uint8
}

// divide brings the histogram to a depth, given the blocks on one side of the question before.
func (h *histogram) divide(column []uint8, moved []entry, depth, side int) {
	half := 1 << depth / 2
	if side == 0 {
		copy(h[half:2*half], h[:half])
	}
	clear(h[side*half : max((side+1)*half, 1)])
	for _, e := range moved {
		cell := &h[int(e.leaf)%len(h)][column[e.row]%model.Bins]
		*cell = cell.plus(e.slope)
	}
	for leaf := range half {
		counted, rest := &h[side*half+leaf], &h[(1-side)*half+leaf]
		for bin := range rest {
			rest[bin] = rest[bin].minus(counted[bin])
		}
	}
}

func (h *histogram) bestCut(leaves int) (cut uint8, gain float32) {
	var gains [model.Bins]float32
	for leaf := range leaves {
		var all, below slope
		top := 0
		for bin, s := range &h[leaf] {
			if all = all.plus(s); s.h > 1e-5 {
				top = bin
			}
		}
		whole := all.gain()
		for bin := 1; bin <= top; bin++ {
			below = below.plus(h[leaf][bin-1])
			gains[bin] += below.gain() + all.minus(below).gain() - whole
		}
	}
	for bin, g := range gains {
		if g > gain {
			cut, gain = uint8(bin), g
		}
	}
	return cut, gain
}
