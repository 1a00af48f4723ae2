package fetch

import (
	"cmp"
	"container/heap"
	"container/list"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/fetch/spill"
)

const (
	// rememberedHosts is how many idle hosts keep their robots.txt and their pace.
	rememberedHosts = 4096
	// spareVisits lets a host's other pages go on while a few wait to be retried.
	spareVisits = 6
)

// A turn is leave to make one request to a host. It comes with a slot, one of
// Options.Concurrency, which the visit keeps until it ends or has to wait: so
// pages cannot be fetched faster than they are processed.
type turn struct {
	host    *host
	started bool
	refusal *doc.Reject // the host is resting
}

type scheduler struct {
	options Options
	begin   func(first turn, task []byte)
	fail    func(error)
	running sync.WaitGroup

	mu         sync.Mutex
	hosts      map[string]*host
	idle       list.List // of hosts, the longest idle first
	underWay   line      // hosts that a visit waits for
	fresh      line      // hosts with only a backlog
	slots      int
	visits     int
	backlogged int // hosts with a backlog
	room       chan struct{}
	spilled    spill.File
	timer      *time.Timer
	closed     bool
}

func newScheduler(options Options) *scheduler {
	s := &scheduler{options: options, hosts: map[string]*host{}, slots: options.Concurrency, room: make(chan struct{}, 1)}
	s.timer = time.AfterFunc(time.Hour, func() { s.change(nil, func() {}) })
	return s
}

// breadth bounds the hosts with a backlog, and the visits under way. It is wide
// enough to fill every slot although most hosts are waiting out their delay.
func (s *scheduler) breadth() int { return max(4096, 16*s.options.Concurrency) }

// change runs edit under the lock, then hands out the turns that it made possible.
func (s *scheduler) change(h *host, edit func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	edit()
	s.settle(h)
}

func (s *scheduler) settle(h *host) {
	now := time.Now()
	if h != nil {
		s.place(h, now)
	}
	for s.slots > 0 && !s.closed {
		next := s.nextReady(now)
		if next == nil {
			return
		}
		s.grant(next, now)
	}
}

// nextReady returns the host whose turn it is, or sets the timer for the first whose turn will come.
func (s *scheduler) nextReady(now time.Time) *host {
	lines := []line{s.underWay, s.fresh}
	if s.visits >= cmp.Or(s.options.Visits, s.breadth()) {
		lines = lines[:1]
	}
	wait := time.Hour
	for _, hosts := range lines {
		if len(hosts) > 0 {
			if !hosts[0].readyAt.After(now) {
				return hosts[0]
			}
			wait = min(wait, hosts[0].readyAt.Sub(now))
		}
	}
	s.timer.Reset(wait)
	return nil
}

func (s *scheduler) grant(h *host, now time.Time) {
	granted := turn{host: h}
	if h.resting(now) {
		granted.refusal = h.refusal
	}
	s.slots--
	h.requests++
	h.preparing = true
	if len(h.waiting) > 0 {
		h.waiting[0] <- granted
		h.waiting = h.waiting[1:]
	} else if task, err := s.spilled.Pop(&h.backlog); err != nil {
		s.closed = true
		s.fail(err)
	} else {
		h.visits++
		s.visits++
		s.running.Go(func() { s.begin(granted, task) })
		if h.backlog.Empty() {
			s.backlogged--
			select {
			case s.room <- struct{}{}:
			default:
			}
		}
	}
	s.place(h, now)
}

// place puts a host in the line that fits its state, or among the idle.
func (s *scheduler) place(h *host, now time.Time) {
	var fits *line
	switch {
	case h.preparing || h.requests >= s.options.PerHost:
	case len(h.waiting) > 0:
		fits = &s.underWay
	case !h.backlog.Empty() && h.visits < s.options.PerHost+spareVisits:
		fits = &s.fresh
	}
	readyAt := h.next
	if h.resting(now) || readyAt.Before(now) {
		readyAt = now
		if fits != nil && h.line == fits && h.readyAt.Before(now) {
			return // It keeps its place.
		}
	}
	if h.line != nil {
		heap.Remove(h.line, h.position)
	}
	if h.readyAt = readyAt; fits != nil {
		heap.Push(fits, h)
	} else if h.requests == 0 && h.visits == 0 && h.idlePlace == nil {
		h.idlePlace = s.idle.PushBack(h)
		s.forgetIdle(now)
	}
}

func (s *scheduler) forgetIdle(now time.Time) {
	for s.idle.Len() > rememberedHosts {
		oldest := s.idle.Front()
		h := oldest.Value.(*host)
		if h.next.After(now) && !h.resting(now) { // Forgetting it would cut its delay short.
			s.idle.MoveToBack(oldest)
			return
		}
		s.idle.Remove(oldest)
		delete(s.hosts, h.name)
	}
}

func (s *scheduler) wake(name string) *host {
	h := s.hosts[name]
	if h == nil {
		h = &host{name: strings.Clone(name), delay: s.options.Delay}
		s.hosts[h.name] = h
	} else if h.idlePlace != nil {
		s.idle.Remove(h.idlePlace)
		h.idlePlace = nil
	}
	return h
}

func (s *scheduler) enqueue(name string, task []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil
	}
	h := s.wake(name)
	if h.backlog.Empty() {
		s.backlogged++
	}
	err := s.spilled.Push(&h.backlog, task)
	s.settle(h)
	return err
}

func (s *scheduler) waitForRoom(ctx context.Context) error {
	for {
		s.mu.Lock()
		full := s.backlogged >= s.breadth()
		s.mu.Unlock()
		if !full {
			return ctx.Err()
		}
		select {
		case <-s.room:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// await waits for a turn at a host. A slot that the caller has is given up for the time.
func (s *scheduler) await(ctx context.Context, name string, hasSlot bool) (turn, error) {
	granted := make(chan turn, 1)
	s.mu.Lock()
	h := s.wake(name)
	h.waiting = append(h.waiting, granted)
	if hasSlot {
		s.slots++
	}
	s.settle(h)
	s.mu.Unlock()

	select {
	case t := <-granted:
		return t, nil
	case <-ctx.Done():
	}
	s.change(h, func() { h.waiting = slices.DeleteFunc(h.waiting, func(c chan turn) bool { return c == granted }) })
	select {
	case t := <-granted:
		s.endTurn(t)
		s.freeSlot()
	default:
	}
	return turn{}, ctx.Err()
}

func (s *scheduler) endTurn(t turn) {
	s.change(t.host, func() {
		t.host.requests--
		if !t.started {
			t.host.preparing = false
		}
	})
}

func (s *scheduler) freeSlot() { s.change(nil, func() { s.slots++ }) }

func (s *scheduler) endVisit(h *host) {
	s.change(h, func() {
		h.visits--
		s.visits--
	})
}

func (s *scheduler) close() {
	s.change(nil, func() { s.closed = true })
	s.running.Wait()
	s.timer.Stop()
	s.spilled.Close()
}
