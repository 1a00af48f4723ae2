package model

import (
	"math"
	"strconv"
)

// Features are put on fixed scales from 0 to Bins-1, so the model needs no table of bin edges.

// count is a logarithmic scale with four steps to each doubling.
func count(n int32) uint8 {
	if n < 4 {
		return uint8(max(n, 0))
	}
	return uint8(min(math.Float32bits(float32(n))>>21-(127+1)*4, Bins-1))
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

// A row writes the features of one block, one after another.
type row struct {
	cells      []uint8
	at, stride int
}

func (m *Matrix) row(block, firstFeature int) row {
	return row{m.cells, firstFeature*m.stride + block, m.stride}
}

func (r *row) add(values ...uint8) {
	at := r.at
	for _, v := range values {
		r.cells[at] = v
		at += r.stride
	}
	r.at = at
}

// mustEndAt catches a feature that was added without raising the count of its kind.
func (r *row) mustEndAt(feature int) {
	if r.at/r.stride != feature {
		panic("model: the features of a block end at column " + strconv.Itoa(r.at/r.stride) + ", not " + strconv.Itoa(feature))
	}
}
