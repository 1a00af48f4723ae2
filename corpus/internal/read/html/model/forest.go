package model

import "encoding/binary"

// Depth is the number of questions that each tree asks.
const Depth = 6

// A Tree is oblivious: it asks every block the same questions, so the answers are the
// bits of its leaf's number and eight blocks can be asked at once in one machine word.
type Tree struct {
	Features [Depth]uint8
	Cuts     [Depth]uint8 // bit d of the leaf's number says that Features[d] is at least Cuts[d]
	Leaves   [1 << Depth]int16
}

// LeafScale is the value of a leaf that adds 1 to the log-odds.
const LeafScale = 4096

// A Forest is a sum of boosted trees.
type Forest []Tree

// Add adds the tree's verdict on each block to sums, whose capacity must reach the next multiple of eight.
// Its loops over the questions and the eight blocks are written out, since this is the extractor's hottest code.
func (t *Tree) Add(m *Matrix, sums []int32) {
	const everyByte, leafMask = 0x0101010101010101, 1<<Depth - 1
	rows := (m.Rows + 7) &^ 7
	question := func(d int) (column []uint8, bias uint64) {
		return m.cells[int(t.Features[d])*m.stride:][:rows], everyByte * uint64(0x80-t.Cuts[d])
	}
	column0, bias0 := question(0)
	column1, bias1 := question(1)
	column2, bias2 := question(2)
	column3, bias3 := question(3)
	column4, bias4 := question(4)
	column5, bias5 := question(5)
	sums = sums[:rows]
	for i := 0; i+8 <= rows; i += 8 {
		// Each byte of leaves is the leaf of one block.
		leaves := answers(column0[i:i+8], bias0)>>7 | answers(column1[i:i+8], bias1)>>6 | answers(column2[i:i+8], bias2)>>5 |
			answers(column3[i:i+8], bias3)>>4 | answers(column4[i:i+8], bias4)>>3 | answers(column5[i:i+8], bias5)>>2
		s := (*[8]int32)(sums[i : i+8])
		s[0] += int32(t.Leaves[leaves&leafMask])
		s[1] += int32(t.Leaves[leaves>>8&leafMask])
		s[2] += int32(t.Leaves[leaves>>16&leafMask])
		s[3] += int32(t.Leaves[leaves>>24&leafMask])
		s[4] += int32(t.Leaves[leaves>>32&leafMask])
		s[5] += int32(t.Leaves[leaves>>40&leafMask])
		s[6] += int32(t.Leaves[leaves>>48&leafMask])
		s[7] += int32(t.Leaves[leaves>>56&leafMask])
	}
}

// answers sets the top bit of a byte for each of eight features that reaches a cut.
// Each byte of bias is 0x80 less the cut, so the sum carries into the top bit of just those.
func answers(features []uint8, bias uint64) uint64 {
	const topBits = 0x8080808080808080
	return (binary.LittleEndian.Uint64(features) + bias) & topBits
}

// Predict returns each block's log-odds times LeafScale, in the memory of sums.
func (f Forest) Predict(m *Matrix, sums []int32) []int32 {
	sums = zeroed(sums, m.Rows+8)[:m.Rows]
	for i := range f {
		f[i].Add(m, sums)
	}
	return sums
}

// zeroed returns n zero values, in the memory of s if it is large enough.
func zeroed[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, n+n/4)
	}
	s = s[:n]
	clear(s)
	return s
}
