package fetch

import (
	"container/list"
	"strings"
	"time"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/fetch/spill"
)

// A host is what the scheduler knows of one server. The scheduler's lock guards it.
type host struct {
	name    string
	backlog spill.Queue
	waiting []chan turn // visits under way, which go before the backlog

	requests  int  // turns that are out
	visits    int  // visits from the backlog that have not ended
	preparing bool // a turn is out whose request has not started, so next is not yet known
	delay     time.Duration
	next      time.Time

	failures int // transient ones in a row
	// Until restsUntil, pages get the refusal and no request is made.
	restsUntil time.Time
	refusal    *doc.Reject

	// Only the holder of the preparing turn uses this.
	robots map[string]robotsEntry // by scheme

	line      *line // where it stands, if anywhere
	position  int
	readyAt   time.Time
	idlePlace *list.Element
}

func (h *host) resting(now time.Time) bool { return now.Before(h.restsUntil) }

// hostOf returns the host and any port of a normalized URL.
func hostOf(address string) string {
	_, rest, _ := strings.Cut(address, "://")
	authority, _, _ := strings.Cut(rest, "/")
	return authority[strings.LastIndexByte(authority, '@')+1:]
}

// A line is a heap of hosts, by the time at which each may have its next turn.
type line []*host

func (l *line) Len() int           { return len(*l) }
func (l *line) Less(i, j int) bool { return (*l)[i].readyAt.Before((*l)[j].readyAt) }

func (l *line) Swap(i, j int) {
	hosts := *l
	hosts[i], hosts[j] = hosts[j], hosts[i]
	hosts[i].position, hosts[j].position = i, j
}

func (l *line) Push(x any) {
	h := x.(*host)
	h.line, h.position = l, len(*l)
	*l = append(*l, h)
}

func (l *line) Pop() any {
	last := len(*l) - 1
	h := (*l)[last]
	(*l)[last], *l, h.line = nil, (*l)[:last], nil
	return h
}
