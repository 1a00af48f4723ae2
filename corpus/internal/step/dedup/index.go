package dedup

import (
	"encoding/binary"
	"math"
	"runtime"
)

// An Index remembers the signatures of the documents so far. It is for one goroutine.
//
// A Go map would take twice the memory, and the garbage collector would let the
// heap grow by as much again. So the index keeps flat tables outside the heap.
type Index struct{ *storage }

type storage struct {
	// Keys are sharded by their first byte, so that growing copies little at a time.
	shards [256]table
	// ids has an entry for each document that brought a new key: the id of the
	// document that was kept for it, after its length. Entries are in order of arrival.
	ids []byte
}

// A place is an offset into ids, in units of placeSize bytes. No entry is at 0.
type place uint32

const placeSize = 8

// NewIndex returns an empty index.
func NewIndex() *Index {
	index := &Index{&storage{ids: allocate(placeSize)}}
	runtime.AddCleanup(index, (*storage).release, index.storage)
	return index
}

// Add records a document. If it shares a key with any earlier one, kept or not,
// it is a duplicate, and keptID is the id that was kept for the earliest of
// them. Otherwise keptID is id.
func (x *Index) Add(id string, s Signature) (keptID string, duplicate bool) {
	defer runtime.KeepAlive(x)
	if uint64(len(x.ids)/placeSize) > math.MaxUint32 {
		panic("dedup: the index is full, with 32 GiB of ids")
	}
	next := place(len(x.ids) / placeSize)
	earliest, added := next, false
	for _, key := range s {
		holder := x.shards[key>>56].claim(key, next)
		earliest, added = min(earliest, holder), added || holder == next
	}
	if duplicate = earliest != next; duplicate {
		id = x.idAt(earliest)
	}
	if added {
		x.appendID(id)
	}
	return id, duplicate
}

func (s *storage) idAt(p place) string {
	entry := s.ids[int(p)*placeSize:]
	length, n := binary.Uvarint(entry)
	return string(entry[n:][:length])
}

func (s *storage) appendID(id string) {
	if need := len(s.ids) + binary.MaxVarintLen64 + len(id) + placeSize; need > cap(s.ids) {
		old := s.ids
		s.ids = allocate(2 * need)[:len(old)]
		copy(s.ids, old)
		free(old)
	}
	s.ids = append(binary.AppendUvarint(s.ids, uint64(len(id))), id...)
	s.ids = s.ids[:(len(s.ids)+placeSize-1)/placeSize*placeSize]
}

func (s *storage) release() {
	free(s.ids)
	for _, shard := range s.shards {
		free(shard.slots)
	}
}

// A table maps keys to places, by linear probing. It is 73% to 88% full.
type table struct {
	slots []byte
	used  int
}

const slotSize = 8 + 4

// claim returns the place that key has, which is p if it had none.
func (t *table) claim(key uint64, p place) place {
	if t.used >= len(t.slots)/slotSize*7/8 {
		t.grow()
	}
	count := uint64(len(t.slots) / slotSize)
	for at := int(key*golden>>32*count>>32) * slotSize; ; at += slotSize {
		if at == len(t.slots) {
			at = 0
		}
		switch held, holder := t.slot(at); {
		case holder == 0:
			binary.LittleEndian.PutUint64(t.slots[at:], key)
			binary.LittleEndian.PutUint32(t.slots[at+8:], uint32(p))
			t.used++
			return p
		case held == key:
			return holder
		}
	}
}

func (t *table) slot(at int) (uint64, place) {
	slot := t.slots[at : at+slotSize]
	return binary.LittleEndian.Uint64(slot), place(binary.LittleEndian.Uint32(slot[8:]))
}

func (t *table) grow() {
	old := *t
	*t = table{slots: allocate((len(old.slots)/slotSize*6/5 + 16) * slotSize)}
	for at := 0; at < len(old.slots); at += slotSize {
		if key, holder := old.slot(at); holder != 0 {
			t.claim(key, holder)
		}
	}
	free(old.slots)
}
