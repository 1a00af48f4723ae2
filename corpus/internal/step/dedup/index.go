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
// They are freed when the Index is collected, so its methods keep it alive.
type Index struct{ *storage }

type storage struct {
	// Keys are sharded by their first byte, so that growing copies little at a time.
	shards [256]table
	// ids has an entry for each document that brought a new key: the id of the
	// document that was kept for it, after its length. Entries are in order of arrival.
	ids []byte
}

// An entry is an offset into ids, in units of entryAlignment bytes.
type entry uint32

const noEntry entry = 0

const entryAlignment = 8

// NewIndex returns an empty index.
func NewIndex() *Index {
	index := &Index{&storage{ids: allocate(entryAlignment)}} // The first bytes stay unused, for noEntry.
	runtime.AddCleanup(index, (*storage).release, index.storage)
	return index
}

// Add records a document. If it shares a key with any earlier one, kept or not,
// it is a duplicate, and keptID is the id that was kept for the earliest of
// them. Otherwise keptID is id.
func (x *Index) Add(id string, s Signature) (keptID string, duplicate bool) {
	defer runtime.KeepAlive(x)
	if uint64(len(x.ids)/entryAlignment) > math.MaxUint32 {
		panic("dedup: the index is full, with 32 GiB of ids")
	}
	next := entry(len(x.ids) / entryAlignment)
	earliest := next
	hasNewKey := false
	for _, key := range s {
		owner := x.shardOf(key).insert(key, next)
		earliest = min(earliest, owner)
		hasNewKey = hasNewKey || owner == next
	}
	if earliest != next {
		id = x.idAt(earliest)
	}
	if hasNewKey {
		x.appendID(id)
	}
	return id, earliest != next
}

// Find is Add without recording the document.
func (x *Index) Find(s Signature) (keptID string, duplicate bool) {
	defer runtime.KeepAlive(x)
	earliest := noEntry
	for _, key := range s {
		_, owner := x.shardOf(key).find(key)
		if owner != noEntry && (earliest == noEntry || owner < earliest) {
			earliest = owner
		}
	}
	if earliest == noEntry {
		return "", false
	}
	return x.idAt(earliest), true
}

func (s *storage) shardOf(key uint64) *table { return &s.shards[key>>56] }

func (s *storage) idAt(e entry) string {
	encoded := s.ids[int(e)*entryAlignment:]
	length, n := binary.Uvarint(encoded)
	return string(encoded[n:][:length])
}

func (s *storage) appendID(id string) {
	// Grow by hand, since append would move the ids to the heap.
	if need := len(s.ids) + binary.MaxVarintLen64 + len(id) + entryAlignment; need > cap(s.ids) {
		old := s.ids
		s.ids = allocate(2 * need)[:len(old)]
		copy(s.ids, old)
		free(old)
	}
	s.ids = binary.AppendUvarint(s.ids, uint64(len(id)))
	s.ids = append(s.ids, id...)
	s.ids = s.ids[:(len(s.ids)+entryAlignment-1)/entryAlignment*entryAlignment]
}

func (s *storage) release() {
	free(s.ids)
	for _, shard := range s.shards {
		free(shard.slots)
	}
}

// A table maps keys to entries, by linear probing. It grows by a fifth when it is 7/8 full.
type table struct {
	slots []byte
	used  int
}

const slotSize = 8 + 4 // a key and its entry

// find returns the offset of key's slot and its entry, or else the offset of the free slot where key belongs.
func (t *table) find(key uint64) (offset int, owner entry) {
	if len(t.slots) == 0 {
		return 0, noEntry
	}
	offset = bucketOf(key*goldenRatio, len(t.slots)/slotSize) * slotSize
	for {
		if stored, owner := t.slotAt(offset); owner == noEntry || stored == key {
			return offset, owner
		}
		offset += slotSize
		if offset == len(t.slots) {
			offset = 0
		}
	}
}

// insert gives key the entry e unless it has one, and returns the one that it has.
func (t *table) insert(key uint64, e entry) entry {
	if t.used >= len(t.slots)/slotSize*7/8 {
		t.grow()
	}
	offset, owner := t.find(key)
	if owner != noEntry {
		return owner
	}
	binary.LittleEndian.PutUint64(t.slots[offset:], key)
	binary.LittleEndian.PutUint32(t.slots[offset+8:], uint32(e))
	t.used++
	return e
}

func (t *table) slotAt(offset int) (key uint64, owner entry) {
	slot := t.slots[offset : offset+slotSize]
	return binary.LittleEndian.Uint64(slot), entry(binary.LittleEndian.Uint32(slot[8:]))
}

func (t *table) grow() {
	old := *t
	*t = table{slots: allocate((len(old.slots)/slotSize*6/5 + 16) * slotSize)}
	for offset := 0; offset < len(old.slots); offset += slotSize {
		if key, owner := old.slotAt(offset); owner != noEntry {
			t.insert(key, owner)
		}
	}
	free(old.slots)
}
