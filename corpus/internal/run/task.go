package run

import (
	"cmp"
	"encoding/json"
	"fmt"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/fetch"
	"textmill/corpus/internal/output/journal"
)

// A task is a page to fetch. It waits as JSON: in a backlog, and in the journal
// if a later run could not find it again by itself.
type task struct {
	doc.Ref
	Trail fetch.Trail `json:"trail,omitzero"`
	// Archive is set where a list of archives named the URL.
	Archive bool `json:"archive,omitempty"`
	// Of a link in a crawl: the start page, and the number of steps from it.
	Site  string `json:"site,omitempty"`
	Depth int    `json:"depth,omitempty"`
}

func (t task) encode() []byte {
	if t.Source == t.URL {
		t.Source = ""
	}
	encoded, _ := json.Marshal(t) // Strings and numbers cannot fail.
	return encoded
}

func decodeTask(encoded []byte) (t task, err error) {
	if err := json.Unmarshal(encoded, &t); err != nil {
		return t, fmt.Errorf("%w: %w", journal.ErrDamaged, err)
	}
	t.Source = cmp.Or(t.Source, t.URL)
	return t, nil
}

// list queues a page that is an input in its own right.
func (b *build) list(t task) error {
	if !b.claim(t.Key()) {
		return nil
	}
	b.finder.pages.Add(1)
	return b.enqueueInTime(t)
}

func (b *build) enqueueInTime(t task) error {
	if err := b.client.WaitForRoom(b.ctx); err != nil {
		return err
	}
	return b.enqueue(t)
}

func (b *build) enqueue(t task) error {
	b.begin()
	return b.client.Enqueue(t.URL, t.encode())
}

// requeue takes up what earlier runs left. Untried pages go first, or the same
// few broken ones could put a host to rest on every run.
func (b *build) requeue() error {
	for _, kind := range []journal.Kind{journal.Waiting, journal.Failed} {
		if b.out.Progress.Earlier(kind) == 0 {
			continue
		}
		for entry, err := range b.out.Earlier() {
			if err == nil && entry.Kind == kind && b.out.Progress.State(entry.Key) == kind {
				err = b.resume(entry.Task)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *build) resume(encoded []byte) error {
	t, err := decodeTask(encoded)
	switch {
	case err != nil || b.out.Progress.State(t.Key()).Final():
		return err
	case t.Depth > 0:
		return b.crawl.resume(t)
	}
	return b.list(t)
}
