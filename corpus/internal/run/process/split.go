package process

import (
	"encoding/binary"
	"maps"
	"slices"

	"textmill/corpus/internal/doc"
)

// Train is the split of all documents that are in no other.
const Train = "train"

// Splits gives each held-out split's share of the documents.
type Splits map[string]float64

// Names lists all splits.
func (s Splits) Names() []string { return append([]string{Train}, slices.Sorted(maps.Keys(s))...) }

// Of returns a document's split, which depends on nothing but its identity.
func (s Splits) Of(identity string) string {
	if len(s) == 0 {
		return Train
	}
	key := doc.KeyOf("split", identity)
	point := float64(binary.BigEndian.Uint64(key[:])>>11) / (1 << 53)
	for _, name := range s.Names()[1:] {
		if point -= s[name]; point < 0 {
			return name
		}
	}
	return Train
}
