package main

import (
	"math"
	"math/rand/v2"

	"textmill/corpus/internal/read/html/model"
)

const (
	minWeight    = 0.012 // a lighter block is drawn by lot, and then stands for those that were not
	rowsPerTree  = 14_000
	featureShare = 0.3 // of the features, that each tree may split on
	ridge        = 0.7 // pulls the leaves of little weight towards 0
	sigmoidShift = 6   // the low bits of a sum of leaves that sigmoidTable ignores
)

// boosting holds the settings for gradient boosting of the logistic loss.
type boosting struct {
	features int // how many of the first columns are used
	trees    int
	rate     float32
}

// derivatives are the gradient and the Hessian of the loss, for a row or a sum of rows.
type derivatives struct{ g, h float32 }

func (d derivatives) plus(e derivatives) derivatives  { return derivatives{d.g + e.g, d.h + e.h} }
func (d derivatives) minus(e derivatives) derivatives { return derivatives{d.g - e.g, d.h - e.h} }
func (d derivatives) gain() float32                   { return d.g * d.g / (d.h + ridge) }
func (d derivatives) size() float32                   { return float32(math.Abs(float64(d.g))) + d.h/2 }

func (b boosting) fit(samples []*sample) (forest model.Forest) {
	random := rand.New(rand.NewPCG(2, uint64(b.features)))
	matrix, labels, weights := tabulate(samples, b.features, random)
	sums := forest.Predict(matrix, nil)
	losses := make([]derivatives, len(labels))
	sigmoid := sigmoidTable()
	histograms := make([]histogram, int(featureShare*float64(b.features)))
	for range b.trees {
		for i, sum := range sums {
			index := int(sum>>sigmoidShift) + len(sigmoid)/2
			p := sigmoid[min(max(index, 0), len(sigmoid)-1)]
			losses[i] = derivatives{g: weights[i] * (p - labels[i]), h: weights[i] * p * (1 - p)}
		}
		rows := drawRows(losses, random)
		features := random.Perm(b.features)[:len(histograms)]
		tree := growTree(matrix, rows, features, histograms)
		b.setLeaves(&tree, matrix, losses)
		tree.Add(matrix, sums)
		forest = append(forest, tree)
	}
	return forest
}

// tabulate joins the blocks of all samples into one matrix, with a label and a weight for each row.
func tabulate(samples []*sample, features int, random *rand.Rand) (matrix *model.Matrix, labels, weights []float32) {
	drawn := make([][]int, len(samples))
	for k, s := range samples {
		for block, weight := range s.weights {
			if weight > minWeight*random.Float32() {
				drawn[k] = append(drawn[k], block)
				labels = append(labels, s.labels[block])
				weights = append(weights, max(weight, minWeight))
			}
		}
	}
	matrix = new(model.Matrix)
	matrix.Reset(len(labels))
	for feature := range features {
		column := matrix.Column(feature)[:0] // appending fills the matrix in place
		for k, s := range samples {
			values := s.outline.Matrix.Column(feature)
			for _, block := range drawn[k] {
				column = append(column, values[block])
			}
		}
	}
	return matrix, labels, weights
}

// sigmoidTable holds the probabilities for sums of leaves, with the sum 0 in the middle.
func sigmoidTable() (table [2048]float32) {
	for i := range table {
		sum := (float32(i-len(table)/2) + 0.5) * (1 << sigmoidShift)
		table[i] = model.Sigmoid(sum / model.LeafScale)
	}
	return table
}

// drawRows picks rows in proportion to the size of their derivatives, and scales those so that sums stay unbiased.
func drawRows(losses []derivatives, random *rand.Rand) []row {
	var total float32
	for _, d := range losses {
		total += d.size()
	}
	rows := make([]row, 0, rowsPerTree)
	due := random.Float32() // systematic sampling: a row is drawn each time the chances add up to 1
	for i, d := range losses {
		chance := min(d.size()*rowsPerTree/total, 1)
		due += chance
		if due >= 1 {
			due--
			rows = append(rows, row{loss: derivatives{d.g / chance, d.h / chance}, index: int32(i)})
		}
	}
	return rows
}

// setLeaves takes a Newton step in each leaf, from all the rows.
func (b boosting) setLeaves(tree *model.Tree, matrix *model.Matrix, losses []derivatives) {
	// With its own number in each leaf, the tree predicts which leaf a row is in.
	for leaf := range tree.Leaves {
		tree.Leaves[leaf] = int16(leaf)
	}
	var sums [len(tree.Leaves)]derivatives
	for i, leaf := range (model.Forest{*tree}).Predict(matrix, nil) {
		sums[leaf] = sums[leaf].plus(losses[i])
	}
	for leaf, sum := range sums {
		step := -b.rate * sum.g / (sum.h + ridge)
		tree.Leaves[leaf] = int16(min(max(step, -1), 1) * model.LeafScale)
	}
}
