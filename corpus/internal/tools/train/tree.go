package main

import "textmill/corpus/internal/read/html/model"

// A row is a block that was drawn to grow a tree.
type row struct {
	loss  derivatives
	index int32 // in the matrix
	leaf  uint8 // by the splits so far
}

// A histogram sums the derivatives of the rows by leaf and by the value of one feature.
type histogram [1 << (model.Depth - 1)][model.Bins]derivatives

// growTree chooses the split of most gain at each depth. It works in one histogram for each feature.
func growTree(matrix *model.Matrix, rows []row, features []int, histograms []histogram) (tree model.Tree) {
	sides := [2][]row{rows, nil} // below and from the latest cut
	smaller := 0
	for depth := range model.Depth {
		bestGain := float32(-1)
		for k, feature := range features {
			histograms[k].deepen(depth, matrix.Column(feature), sides[smaller], smaller)
			if cut, gain := histograms[k].bestCut(1 << depth); gain > bestGain {
				bestGain = gain
				tree.Features[depth] = uint8(feature)
				tree.Cuts[depth] = cut
			}
		}
		column := matrix.Column(int(tree.Features[depth]))
		sides = [2][]row{}
		for i := range rows {
			side := 0
			if column[rows[i].index] >= tree.Cuts[depth] {
				side = 1
			}
			rows[i].leaf |= uint8(side << depth)
			sides[side] = append(sides[side], rows[i])
		}
		smaller = 0
		if len(sides[1]) < len(sides[0]) {
			smaller = 1
		}
	}
	return tree
}

// deepen splits each leaf in two. It sums the rows on one side of the latest cut, and gets
// the other side by subtraction from the parent. At depth 0 it sums all rows into the root.
func (h *histogram) deepen(depth int, column []uint8, rows []row, side int) {
	parents := (1 << depth) / 2
	summed, other := h[:max(parents, 1)], h[parents:2*parents]
	copy(other, summed)
	if side == 1 {
		summed, other = other, summed
	}
	clear(summed)
	for _, r := range rows {
		cell := &h[int(r.leaf)%len(h)][column[r.index]%model.Bins] // % saves the bounds checks
		*cell = cell.plus(r.loss)
	}
	for leaf := range other {
		for bin := range model.Bins {
			other[leaf][bin] = other[leaf][bin].minus(summed[leaf][bin])
		}
	}
}

// bestCut returns the cut that gains most over all the leaves together.
func (h *histogram) bestCut(leaves int) (cut uint8, gain float32) {
	const roundingError = 1e-5 // what subtraction may leave in an empty bin
	var gains [model.Bins]float32
	for leaf := range leaves {
		var all, below derivatives
		lastBin := 0
		for bin, d := range &h[leaf] {
			all = all.plus(d)
			if d.h > roundingError {
				lastBin = bin
			}
		}
		uncut := all.gain()
		for bin := 1; bin <= lastBin; bin++ {
			below = below.plus(h[leaf][bin-1])
			gains[bin] += below.gain() + all.minus(below).gain() - uncut
		}
	}
	for bin, g := range gains {
		if g > gain {
			cut, gain = uint8(bin), g
		}
	}
	return cut, gain
}
