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

// A Matrix holds the features of blocks column by column, each from 0 to Bins-1.
type Matrix struct {
	Rows   int
	stride int
	cells  []uint8
}

// Bins is the number of values that a feature can take.
const Bins = 64

// Reset makes room for a number of blocks. The cells keep stale values.
func (m *Matrix) Reset(rows int) {
	// An odd number of cache lines spreads the cells of a row over the cache.
	m.Rows, m.stride = rows, (rows/64+1|1)*64
	if size := m.stride * AutoFeatures; size > cap(m.cells) {
		m.cells = make([]uint8, size)
	}
}

// Column returns one feature of every block.
func (m *Matrix) Column(feature int) []uint8 {
	return m.cells[feature*m.stride:][:m.Rows]
}

// Add adds the tree's verdict on each block to sums, whose capacity is rounded up to a multiple of eight.
func (t *Tree) Add(m *Matrix, sums []int32) {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	rows := (m.Rows + 7) &^ 7
	column := func(d int) ([]uint8, uint64) {
		return m.cells[int(t.Features[d])*m.stride:][:rows], ones * uint64(0x80-t.Cuts[d])
	}
	c0, k0 := column(0)
	c1, k1 := column(1)
	c2, k2 := column(2)
	c3, k3 := column(3)
	c4, k4 := column(4)
	c5, k5 := column(5)
	sums = sums[:rows]
	for i := 0; i+8 <= rows; i += 8 {
		// Adding 0x80-cut carries into the top bit of just those bytes that reach the cut.
		leaves := (load(c0[i:i+8])+k0)&tops>>7 | (load(c1[i:i+8])+k1)&tops>>6 | (load(c2[i:i+8])+k2)&tops>>5 |
			(load(c3[i:i+8])+k3)&tops>>4 | (load(c4[i:i+8])+k4)&tops>>3 | (load(c5[i:i+8])+k5)&tops>>2
		s := (*[8]int32)(sums[i : i+8])
		s[0] += int32(t.Leaves[leaves&63])
		s[1] += int32(t.Leaves[leaves>>8&63])
		s[2] += int32(t.Leaves[leaves>>16&63])
		s[3] += int32(t.Leaves[leaves>>24&63])
		s[4] += int32(t.Leaves[leaves>>32&63])
		s[5] += int32(t.Leaves[leaves>>40&63])
		s[6] += int32(t.Leaves[leaves>>48&63])
		s[7] += int32(t.Leaves[leaves>>56&63])
	}
}

// load is a function, since a call through a method value is not inlined.
func load(eight []byte) uint64 { return binary.LittleEndian.Uint64(eight) }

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
