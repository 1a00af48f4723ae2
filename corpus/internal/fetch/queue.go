package fetch

import (
	"cmp"
	"container/heap"
	"container/list"
	"context"
	"slices"
	"sync"
	"time"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/doc/weburl"
	"textmill/corpus/internal/fetch/spill"
)

// A slot is one of --concurrency. A permit is one of a host's --per-host. A visit is one page, over all its requests.

// spareVisits lets a host's other pages go on while a few wait to be retried.
const spareVisits = 6

// A permit allows one request to a host. It comes with one of the
// Options.Concurrency slots, which the visit keeps until it ends or has to
// wait, so that pages cannot be fetched faster than they are processed.
type permit struct {
	host    *host
	used    bool        // its request has started
	refusal *doc.Reject // set if the host is suspended
}

// A scheduler keeps a queue for each host, and grants permits as delays pass and slots come free.
type scheduler struct {
	options Options
	runTask func(first permit, task []byte)
	fail    func(error)
	running sync.WaitGroup // calls of runTask

	mu          sync.Mutex
	hosts       map[string]*host
	awaited     hostHeap  // hosts that a visit under way is waiting for
	startable   hostHeap  // hosts whose next queued task may start
	idle        list.List // of hosts, the longest idle first
	freeSlots   int
	visits      int           // queued tasks that have started and not ended
	queuedHosts int           // hosts whose queue is not empty
	emptied     chan struct{} // signals that a host's queue has become empty
	queues      spill.File
	timer       *time.Timer // dispatches when the next host's delay is over
	closed      bool
}

// Serve sets what becomes of queued tasks: each is handled in a goroutine of its
// own once its host may be asked. Call it once, before Enqueue.
func (c *Client) Serve(ctx context.Context, handle func(visit *Visit, task []byte), fail func(error)) {
	s := c.scheduler
	s.fail = fail
	s.runTask = func(first permit, task []byte) {
		visit := &Visit{ctx: ctx, client: c, permit: first, hasSlot: true}
		handle(visit, task)
		visit.Close()
		s.update(first.host, func() {
			first.host.visits--
			s.visits--
		})
	}
}

// Enqueue adds a task to the queue of the address's host. It never waits.
func (c *Client) Enqueue(address string, task []byte) error {
	_, _, name, _ := weburl.Split(address)
	s := c.scheduler
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil
	}
	h := s.activeHost(name)
	if h.queue.Empty() {
		s.queuedHosts++
	}
	err := s.queues.Push(&h.queue, task)
	s.dispatch(h)
	return err
}

// WaitForRoom holds up a reader of URLs while very many hosts have queued tasks.
func (c *Client) WaitForRoom(ctx context.Context) error {
	s := c.scheduler
	for {
		s.mu.Lock()
		full := s.queuedHosts >= s.capacity()
		s.mu.Unlock()
		if !full {
			return ctx.Err()
		}
		select {
		case <-s.emptied:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// capacity bounds the hosts with queued tasks, and the visits under way. It is
// enough to fill every slot although most hosts are waiting out their delay.
func (s *scheduler) capacity() int { return max(4096, 16*s.options.Concurrency) }

// update runs edit under the lock, then dispatches. The host is the one that edit changes, or nil.
func (s *scheduler) update(changed *host, edit func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	edit()
	s.dispatch(changed)
}

// dispatch grants every permit that can be granted now.
func (s *scheduler) dispatch(changed *host) {
	now := time.Now()
	if changed != nil {
		s.reschedule(changed, now)
	}
	for s.freeSlots > 0 && !s.closed {
		h := s.nextReady(now)
		if h == nil {
			return
		}
		s.grant(h, now)
		s.reschedule(h, now)
	}
}

// reschedule moves a host to the heap that fits its state, or to the idle list.
func (s *scheduler) reschedule(h *host, now time.Time) {
	target := s.heapFor(h)
	readyAt := h.nextRequest
	// A host is ready now if its delay is over, or if it is suspended and will only refuse.
	if h.suspended(now) || readyAt.Before(now) {
		keepsItsPlace := target != nil && h.heap == target && h.readyAt.Before(now)
		if keepsItsPlace {
			return
		}
		readyAt = now
	}
	if h.heap != nil {
		heap.Remove(h.heap, h.heapIndex)
	}
	h.readyAt = readyAt
	if target != nil {
		heap.Push(target, h)
	} else if h.permits == 0 && h.visits == 0 {
		s.markIdle(h, now)
	}
}

// heapFor returns nil for a host that needs no permit, or may not have another yet.
func (s *scheduler) heapFor(h *host) *hostHeap {
	switch {
	case h.unusedPermit || h.permits >= s.options.PerHost:
		return nil
	case len(h.waiters) > 0:
		return &s.awaited
	case !h.queue.Empty() && h.visits < s.options.PerHost+spareVisits:
		return &s.startable
	}
	return nil
}

// nextReady returns a host that may be asked now. If there is none, it sets the timer for the earliest.
func (s *scheduler) nextReady(now time.Time) *host {
	heaps := []hostHeap{s.awaited, s.startable}
	if s.visits >= cmp.Or(s.options.Visits, s.capacity()) {
		heaps = []hostHeap{s.awaited}
	}
	wait := time.Hour
	for _, hosts := range heaps {
		if len(hosts) == 0 {
			continue
		}
		if !hosts[0].readyAt.After(now) {
			return hosts[0]
		}
		wait = min(wait, hosts[0].readyAt.Sub(now))
	}
	s.timer.Reset(wait)
	return nil
}

// grant gives a permit to the first visit that waits for the host, or else starts its next queued task.
func (s *scheduler) grant(h *host, now time.Time) {
	granted := permit{host: h}
	if h.suspended(now) {
		granted.refusal = h.refusal
	}
	s.freeSlots--
	h.permits++
	h.unusedPermit = true
	if len(h.waiters) > 0 {
		h.waiters[0] <- granted
		h.waiters = h.waiters[1:]
		return
	}
	task, err := s.queues.Pop(&h.queue)
	if err != nil {
		s.closed = true
		s.fail(err)
		return
	}
	h.visits++
	s.visits++
	s.running.Go(func() { s.runTask(granted, task) })
	if h.queue.Empty() {
		s.queuedHosts--
		select {
		case s.emptied <- struct{}{}:
		default:
		}
	}
}

// acquire waits for a permit, ahead of the host's queued tasks. If the caller has a slot, it gives that up.
func (s *scheduler) acquire(ctx context.Context, name string, hasSlot bool) (permit, error) {
	waiter := make(chan permit, 1)
	s.mu.Lock()
	h := s.activeHost(name)
	h.waiters = append(h.waiters, waiter)
	if hasSlot {
		s.freeSlots++
	}
	s.dispatch(h)
	s.mu.Unlock()

	select {
	case granted := <-waiter:
		return granted, nil
	case <-ctx.Done():
	}
	s.update(h, func() {
		h.waiters = slices.DeleteFunc(h.waiters, func(other chan permit) bool { return other == waiter })
	})
	if len(waiter) > 0 { // It was granted just as the context ended.
		s.release(<-waiter)
		s.releaseSlot()
	}
	return permit{}, ctx.Err()
}

// release takes back a permit, but not its slot.
func (s *scheduler) release(p permit) {
	s.update(p.host, func() {
		p.host.permits--
		if !p.used {
			p.host.unusedPermit = false
		}
	})
}

func (s *scheduler) releaseSlot() { s.update(nil, func() { s.freeSlots++ }) }
