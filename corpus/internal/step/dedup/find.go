package dedup

import "runtime"

// Find is Add without recording the document.
func (x *Index) Find(s Signature) (keptID string, duplicate bool) {
	defer runtime.KeepAlive(x)
	var earliest place
	for _, key := range s {
		if holder := x.shards[key>>56].find(key); holder != 0 && (earliest == 0 || holder < earliest) {
			earliest = holder
		}
	}
	if earliest == 0 {
		return "", false
	}
	return x.idAt(earliest), true
}

func (t *table) find(key uint64) place {
	count := len(t.slots) / slotSize
	for at := int(key * golden >> 32 * uint64(count) >> 32); count > 0; at = (at + 1) % count {
		if held, holder := t.slot(at * slotSize); holder == 0 || held == key {
			return holder
		}
	}
	return 0
}
