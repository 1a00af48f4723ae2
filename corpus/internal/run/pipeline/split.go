package pipeline

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"

	"textmill/corpus/internal/doc"
)

// Train is the split of all documents that are in no other.
const Train = "train"

// SplitNames lists all splits, given the share of each that is held out.
func SplitNames(shares map[string]float64) []string {
	return append([]string{Train}, slices.Sorted(maps.Keys(shares))...)
}

// splitOf returns a document's split, which depends on nothing but its id, or the text of a row without one.
func splitOf(d *doc.Doc, shares map[string]float64) string {
	if len(shares) == 0 {
		return Train
	}
	identity := d.ID
	if d.Row != nil {
		identity = cmp.Or(d.Row.Given.ID, d.Row.Given.Text)
	}
	key := doc.KeyOf("split", identity)
	point := float64(binary.BigEndian.Uint64(key[:])>>11) / (1 << 53) // from 0 to 1
	for _, name := range slices.Sorted(maps.Keys(shares)) {
		point -= shares[name]
		if point < 0 {
			return name
		}
	}
	return Train
}
