package model

import (
	"fmt"
	"math"
)

// The features come in this order. Each constant is the number of them up to the end of its kind.
// The forests ask for features by number, so any change to them calls for training the model again.
const (
	shapeFeatures = 122                // shape.go
	FirstFeatures = shapeFeatures + 32 // lexicon.go
	FastFeatures  = FirstFeatures + 42 // context.go
	AutoFeatures  = FastFeatures + 11  // Outline.AddVotes
)

// A Matrix holds the features of blocks column by column, each from 0 to Bins-1.
type Matrix struct {
	Rows   int
	stride int // from one column to the next
	cells  []uint8
}

// Bins is the number of values that a feature can take.
const Bins = 64

// Reset makes room for a number of blocks. The cells keep stale values.
func (m *Matrix) Reset(rows int) {
	const cacheLine = 64
	lines := (rows/cacheLine + 1) | 1 // an odd number spreads the cells of a row over the cache
	m.Rows = rows
	m.stride = lines * cacheLine
	if size := m.stride * AutoFeatures; size > cap(m.cells) {
		m.cells = make([]uint8, size)
	}
}

// Column returns one feature of every block.
func (m *Matrix) Column(feature int) []uint8 {
	return m.cells[feature*m.stride:][:m.Rows]
}

// A row writes the features of one block, one after another.
type row struct {
	cells      []uint8
	at, stride int
}

func (m *Matrix) row(block int32, firstFeature int) row {
	return row{cells: m.cells, at: firstFeature*m.stride + int(block), stride: m.stride}
}

func (r *row) add(value uint8) {
	r.cells[r.at] = value
	r.at += r.stride
}

// mustEndAt catches a feature that was added without raising the count of its kind.
func (r *row) mustEndAt(feature int) {
	if end := r.at / r.stride; end != feature {
		panic(fmt.Sprintf("model: the features of a block end at column %d, not %d", end, feature))
	}
}

// Features are put on fixed scales from 0 to Bins-1, so the model needs no table of bin edges.
// A factor in a feature, as in odds(2 * score), fits its usual range to the scale.

// count is a logarithmic scale with four steps to each doubling.
func count(n int32) uint8 {
	if n < 4 {
		return uint8(max(n, 0))
	}
	// The exponent of a float and the first two bits of its fraction count in just such steps.
	const fractionBits, exponentBias = 23, 127
	steps := math.Float32bits(float32(n)) >> (fractionBits - 2)
	return uint8(min(steps-4*(exponentBias+1), Bins-1))
}

// share is a linear scale from 0 to 1, on which only none at all is 0.
func share(part, whole float32) uint8 {
	if part <= 0 || whole <= 0 {
		return 0
	}
	return uint8(min(1+part/whole*(Bins-2), Bins-1))
}

func ratio(part, whole int32) uint8 { return share(float32(part), float32(whole)) }

// odds is a linear scale for log-odds from -8 to 8.
func odds(logit float32) uint8 { return clamp(int32(logit*4 + Bins/2)) }

// offset is a logarithmic scale for a distance before or after.
func offset(n int32) uint8 {
	if n < 0 {
		return Bins/2 - (count(-n)+1)/2
	}
	return min(Bins/2+(count(n)+1)/2, Bins-1)
}

func clamp(n int32) uint8 { return uint8(min(max(n, 0), Bins-1)) }

func flag(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}

// Sigmoid turns log-odds into a probability.
func Sigmoid(logit float32) float32 { return float32(1 / (1 + math.Exp(-float64(logit)))) }
