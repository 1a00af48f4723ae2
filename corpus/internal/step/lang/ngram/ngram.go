// Package ngram defines the table of letter n-grams that tools/languages writes
// and package lang reads in place.
//
// A table is a header of two 32-bit numbers (rows, and bytes in a row), a hash
// index, the rows, and 8 bytes of padding. A row has a byte for each language:
// the cost of the n-gram's last symbol after the ones before it. A cost is the
// negative logarithm of a probability.
package ngram

import (
	"encoding/binary"
	"slices"
	"unicode"
)

// The languages of each table, in the order of a row.
const (
	Latin = "af az bs ca cs cy da de en eo es et eu fi fr ga hr hu id is it la lg lt lv mi ms nb nl nn " +
		"pl pt ro sk sl sn so sq st sv sw tl tn tr ts vi xh yo zu"
	Cyrillic   = "be bg kk mk mn ru sr uk"
	Arabic     = "ar fa ur"
	Devanagari = "hi mr"
)

const (
	Order      = 5   // symbols in the longest n-gram
	Boundary   = ' ' // the symbol before and after a word
	CostPerNat = 16
	SymbolBits = 12
)

// A Gram is up to Order symbols, the last in the lowest bits.
type Gram uint64

// Symbol returns the symbol for a letter of either case, and Boundary for anything else.
func Symbol(r rune) Gram {
	switch { // The commonest letters come first, to spare them a search of the Unicode tables.
	case 'a' <= r && r <= 'z', 'а' <= r && r <= 'џ', 'ß' <= r && r <= 'ö':
		return Gram(r)
	case 'A' <= r && r <= 'Z':
		return Gram(r - 'A' + 'a')
	case r < 'À' || r >= 0x1F00 || !unicode.IsLetter(r):
		return Boundary
	}
	r = unicode.ToLower(r)
	switch {
	case r < 0x0E00:
		return Gram(r)
	case 0x1E00 <= r && r < 0x1F00: // To fit in a symbol, Vietnamese and Yoruba take the place of Thai, which needs no table.
		return Gram(r - 0x1000)
	}
	return Boundary
}

// Append returns g with one more symbol.
func (g Gram) Append(symbol Gram) Gram { return g<<SymbolBits | symbol }

// Last returns the last n symbols of g.
func (g Gram) Last(n int) Gram { return g & (1<<(n*SymbolBits) - 1) }

// A Table is a view of an encoded table.
type Table struct {
	index, rows string
	slots       uint64
	width       int
}

const (
	headerSize  = 8
	slotSize    = 4 // a 16-bit checksum of the gram, above a 16-bit row number counted from 1
	slotsPerRow = 2
	MaxRows     = 1<<16 - 1
)

// Open finds the parts of an encoded table. It copies nothing.
func Open(data string) Table {
	slots := uint64(uint32At(data, 0)) * slotsPerRow
	end := headerSize + slots*slotSize
	return Table{index: data[headerSize:end], rows: data[end:], slots: slots, width: int(uint32At(data, 4))}
}

// Row returns the table from g's row on, which leaves room to read it 8 bytes
// at a time, or "" if g has none.
func (t *Table) Row(g Gram) string {
	slot, checksum := hash(g, t.slots)
	for {
		entry := uint32At(t.index, slot*slotSize)
		if entry == 0 {
			return ""
		}
		if entry>>16 == checksum {
			return t.rows[int(entry&MaxRows-1)*t.width:]
		}
		slot++
		if slot == t.slots {
			slot = 0
		}
	}
}

// Encode makes a table of at most MaxRows grams and their rows.
func Encode(grams []Gram, rows [][]byte) []byte {
	index := make([]uint32, len(grams)*slotsPerRow)
	for i, g := range grams {
		slot, checksum := hash(g, uint64(len(index)))
		for index[slot] != 0 {
			slot = (slot + 1) % uint64(len(index))
		}
		index[slot] = checksum<<16 | uint32(i+1)
	}
	header := []uint32{uint32(len(rows)), uint32(len(rows[0]))}
	numbers, _ := binary.Append(nil, binary.LittleEndian, slices.Concat(header, index)) // Numbers cannot fail.
	return slices.Concat(numbers, slices.Concat(rows...), make([]byte, 8))
}

// hash returns the slot at which the search for g starts, and the checksum that tells g from other grams there.
func hash(g Gram, slots uint64) (slot uint64, checksum uint32) {
	mixed := uint64(g) * 0x9E3779B97F4A7C15
	mixed = (mixed ^ mixed>>32) * 0xD6E8FEB86659FD93
	return (mixed >> 32) * slots >> 32, uint32(mixed) >> 16
}

func uint32At(s string, i uint64) uint32 { return binary.LittleEndian.Uint32([]byte(s[i : i+4])) }
