// Package model scores the blocks of a page by how likely each is to be main text.
//
// It works in three steps, each of which sees what the ones before it found:
//
//  1. A Lexicon of linear models scores class names, words and the kind of page.
//  2. A first Forest scores each block by these, its shape and its place in the tree.
//  3. A second Forest corrects that by the scores of the blocks around it, and,
//     for the auto extractor, by what Readability keeps.
//
// An Outline reduces the page to Elements, Blocks and Tokens, and writes the features of
// each step into its Matrix. The trainer computes its features with this package too.
package model

import (
	"bytes"
	_ "embed"
	"encoding/binary"
	"sync"

	"textmill/corpus/internal/read/html/walk"
)

// MaxNodes is the most nodes that a page may have to be scored, at about 300 bytes each.
const MaxNodes = 600_000

// A Model is all that was learned.
type Model struct {
	Lexicon           *Lexicon
	First, Fast, Auto Forest
}

//go:embed model.bin
var embedded []byte

// Embedded returns the model that is built into the program.
var Embedded = sync.OnceValue(func() *Model { return decode(embedded) })

// Encode returns the model in the form of model.bin: the lexicon, and then each forest after its number of trees.
func (m *Model) Encode() []byte {
	data := bytes.Clone(m.Lexicon[:])
	for _, forest := range []Forest{m.First, m.Fast, m.Auto} {
		data = binary.LittleEndian.AppendUint16(data, uint16(len(forest)))
		data, _ = binary.Append(data, binary.LittleEndian, forest) // a Tree has a fixed size, so this cannot fail
	}
	return data
}

// decode is the inverse of Encode. It trusts its input, which is built into the program.
func decode(data []byte) *Model {
	m := &Model{Lexicon: (*Lexicon)(data)}
	data = data[len(m.Lexicon):]
	for _, forest := range []*Forest{&m.First, &m.Fast, &m.Auto} {
		*forest = make(Forest, binary.LittleEndian.Uint16(data))
		data = data[2:]
		// Field by field, since binary.Decode would spend 2 ms on reflection in every process.
		for i := range *forest {
			tree := &(*forest)[i]
			data = data[copy(tree.Features[:], data):]
			data = data[copy(tree.Cuts[:], data):]
			for leaf := range tree.Leaves {
				tree.Leaves[leaf] = int16(binary.LittleEndian.Uint16(data))
				data = data[2:]
			}
		}
	}
	return m
}

// A Scorer scores one page after another, and reuses its memory. Its zero value is ready.
type Scorer struct {
	Outline
	sums   []int32
	scores []float32
}

// Score returns the probability that each block is main text, valid until the next call.
// The votes are the share of each block that Readability keeps, or nil.
func (s *Scorer) Score(m *Model, p *walk.Page, votes []float32) []float32 {
	s.Read(p)
	s.AddLexicon(m.Lexicon)
	s.sums = m.First.Predict(&s.Matrix, s.sums)
	s.AddContext(s.sums)
	s.sums = m.Fast.Predict(&s.Matrix, s.sums)
	scale := float32(LeafScale)
	if votes != nil {
		// The mean of two forests errs less than either.
		s.AddVotes(votes)
		for i := range m.Auto {
			m.Auto[i].Add(&s.Matrix, s.sums)
		}
		scale *= 2
	}
	s.scores = s.scores[:0]
	for _, sum := range s.sums {
		s.scores = append(s.scores, Sigmoid(float32(sum)/scale))
	}
	return s.scores
}
