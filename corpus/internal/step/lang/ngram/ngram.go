// Package ngram defines the table of letter n-grams that the generator writes
// and package lang reads in place.
//
// A table is a header of two 32-bit numbers (rows, and bytes in a row), a hash
// index, the rows, and 8 bytes of padding. A row has a byte for each language:
// the cost of the n-gram's last symbol after the ones before it.
package ngram

import (
	"encoding/binary"
	"unicode"
)

const (
	Order    = 5   // symbols in the longest n-gram
	Boundary = ' ' // the symbol before and after a word
	PerNat   = 16  // units of cost in one nat
	Bits     = 12  // in a symbol
)

// A Gram is up to Order symbols, the last in the lowest bits.
type Gram uint64

// Symbol returns the symbol for a letter of either case, and Boundary for anything else.
func Symbol(r rune) Gram {
	switch {
	case 'a' <= r|0x20 && r|0x20 <= 'z':
		return Gram(r | 0x20)
	case 'а' <= r && r <= 'џ', 'ß' <= r && r <= 'ö':
		return Gram(r)
	case r < 'À' || r >= 0x1F00 || !unicode.IsLetter(r):
		return Boundary
	}
	switch r = unicode.ToLower(r); {
	case r < 0x0E00:
		return Gram(r)
	case 0x1E00 <= r && r < 0x1F00: // Vietnamese and Yoruba take the place of Thai, which needs no table.
		return Gram(r - 0x1000)
	}
	return Boundary
}

// Last returns the last n symbols of g.
func (g Gram) Last(n int) Gram { return g & (1<<(n*Bits) - 1) }

// A Table is a view of an encoded table.
type Table struct {
	index, rows string
	slots       uint64
	width       int
}

const (
	headerSize  = 8
	slotSize    = 4 // a 16-bit check, then a 16-bit row number counted from 1
	slotsPerRow = 2
	MaxRows     = 1<<16 - 1
)

// Open costs nothing: it only finds the parts of data.
func Open(data string) Table {
	slots := uint64(load32(data)) * slotsPerRow
	end := headerSize + slots*slotSize
	return Table{index: data[headerSize:end], rows: data[end:], slots: slots, width: int(load32(data[4:]))}
}

// Row returns the table from g's row on, which leaves room to read it 8 bytes
// at a time, or "" if g has none.
func (t *Table) Row(g Gram) string {
	slot, check := place(g, t.slots)
	for {
		entry := load32(t.index[slot*slotSize:])
		switch {
		case entry == 0:
			return ""
		case entry>>16 == check:
			return t.rows[int(entry&MaxRows-1)*t.width:]
		}
		if slot++; slot == t.slots {
			slot = 0
		}
	}
}

// Encode makes a table of at most MaxRows grams and their rows.
func Encode(grams []Gram, rows [][]byte) []byte {
	index := make([]uint32, len(grams)*slotsPerRow)
	for i, g := range grams {
		slot, check := place(g, uint64(len(index)))
		for index[slot] != 0 {
			slot = (slot + 1) % uint64(len(index))
		}
		index[slot] = check<<16 | uint32(i+1)
	}
	var data []byte
	for _, number := range append([]uint32{uint32(len(rows)), uint32(len(rows[0]))}, index...) {
		data = binary.LittleEndian.AppendUint32(data, number)
	}
	for _, row := range rows {
		data = append(data, row...)
	}
	return append(data, make([]byte, 8)...)
}

func place(g Gram, slots uint64) (slot uint64, check uint32) {
	hash := uint64(g) * 0x9E3779B97F4A7C15
	hash = (hash ^ hash>>32) * 0xD6E8FEB86659FD93
	return hash >> 32 * slots >> 32, uint32(hash) >> 16
}

func load32(s string) uint32 {
	_ = s[3]
	return uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
}

// The languages of each table, in the order of a row.
const (
	Latin = "af az bs ca cs cy da de en eo es et eu fi fr ga hr hu id is it la lg lt lv mi ms nb nl nn " +
		"pl pt ro sk sl sn so sq st sv sw tl tn tr ts vi xh yo zu"
	Cyrillic   = "be bg kk mk mn ru sr uk"
	Arabic     = "ar fa ur"
	Devanagari = "hi mr"
)
