package inspect

import (
	"cmp"
	"container/heap"
	"slices"
)

// A reservoir keeps the items of lowest rank, and of equal ones the first. With
// random ranks that is a uniform sample, which a larger size only adds to.
type reservoir[T any] struct {
	size    int
	offered int
	kept    worstFirst[T]
}

type ranked[T any] struct {
	rank  int64
	order int
	item  T
}

func (a ranked[T]) compare(b ranked[T]) int {
	return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.order, b.order))
}

// offer calls build only if the item is kept for now.
func (r *reservoir[T]) offer(rank int64, build func() T) {
	r.offered++
	switch {
	case len(r.kept) < r.size:
		heap.Push(&r.kept, ranked[T]{rank, r.offered, build()})
	case r.size > 0 && rank < r.kept[0].rank:
		r.kept[0] = ranked[T]{rank, r.offered, build()}
		heap.Fix(&r.kept, 0)
	}
}

// items returns what is kept, the lowest rank first.
func (r *reservoir[T]) items() []T {
	items := make([]T, len(r.kept))
	for i, kept := range slices.SortedFunc(slices.Values(r.kept), ranked[T].compare) {
		items[i] = kept.item
	}
	return items
}

// worstFirst is a heap with the highest rank on top.
type worstFirst[T any] []ranked[T]

func (h worstFirst[T]) Len() int           { return len(h) }
func (h worstFirst[T]) Less(i, j int) bool { return h[i].compare(h[j]) > 0 }
func (h worstFirst[T]) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *worstFirst[T]) Push(item any)     { *h = append(*h, item.(ranked[T])) }

func (h *worstFirst[T]) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
