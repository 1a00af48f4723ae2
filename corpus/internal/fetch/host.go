package fetch

import (
	"container/list"
	"slices"
	"strings"
	"time"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/fetch/spill"
)

// maxIdleHosts is how many idle hosts keep their robots.txt and their pace.
const maxIdleHosts = 4096

// A host is what the scheduler knows of one server. The scheduler's lock guards it.
type host struct {
	name    string
	queue   spill.Queue   // tasks that have not started
	waiters []chan permit // visits under way, which go before the queue

	visits       int  // tasks from the queue that have not ended
	permits      int  // granted and not released
	unusedPermit bool // one's request has not started, so nextRequest is not known yet
	delay        time.Duration
	nextRequest  time.Time

	failures       int       // transient ones in a row
	suspendedUntil time.Time // until then, pages get the refusal and no request is made
	refusal        *doc.Reject

	robots map[string]robotsEntry // by scheme; only the holder of the unused permit touches it, without the lock

	heap      *hostHeap // the one that it is in, if any
	heapIndex int
	readyAt   time.Time     // its key in the heap
	idleEntry *list.Element // set while it is in the idle list
}

func (h *host) suspended(now time.Time) bool { return now.Before(h.suspendedUntil) }

// activeHost finds or adds a host, and takes it off the idle list.
func (s *scheduler) activeHost(name string) *host {
	h := s.hosts[name]
	if h == nil {
		h = &host{name: strings.Clone(name), delay: s.options.Delay, robots: map[string]robotsEntry{}}
		s.hosts[h.name] = h
	} else if h.idleEntry != nil {
		s.idle.Remove(h.idleEntry)
		h.idleEntry = nil
	}
	return h
}

// markIdle puts a host on the idle list, and forgets the oldest ones if that is too long.
func (s *scheduler) markIdle(h *host, now time.Time) {
	if h.idleEntry != nil {
		return
	}
	h.idleEntry = s.idle.PushBack(h)
	for s.idle.Len() > maxIdleHosts {
		oldest := s.idle.Front().Value.(*host)
		if oldest.nextRequest.After(now) && !oldest.suspended(now) { // Forgetting it would cut its delay short.
			s.idle.MoveToBack(oldest.idleEntry)
			return
		}
		s.idle.Remove(oldest.idleEntry)
		delete(s.hosts, oldest.name)
	}
}

// A hostHeap orders hosts by readyAt, for container/heap.
type hostHeap []*host

func (q *hostHeap) Len() int           { return len(*q) }
func (q *hostHeap) Less(i, j int) bool { return (*q)[i].readyAt.Before((*q)[j].readyAt) }

func (q *hostHeap) Swap(i, j int) {
	hosts := *q
	hosts[i], hosts[j] = hosts[j], hosts[i]
	hosts[i].heapIndex, hosts[j].heapIndex = i, j
}

func (q *hostHeap) Push(x any) {
	h := x.(*host)
	h.heap, h.heapIndex = q, len(*q)
	*q = append(*q, h)
}

func (q *hostHeap) Pop() any {
	last := len(*q) - 1
	h := (*q)[last]
	h.heap = nil
	*q = slices.Delete(*q, last, last+1)
	return h
}
