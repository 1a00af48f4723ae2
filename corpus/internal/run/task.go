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

// isLink reports whether a crawl found the page.
func (t task) isLink() bool { return t.Depth > 0 }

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

// requeue takes up what earlier runs left. Untried pages go first, or the same
// few broken ones could put a host to rest on every run.
func (b *build) requeue() error {
	for _, kind := range []journal.Kind{journal.Waiting, journal.Failed} {
		if b.out.Progress.Earlier(kind) == 0 {
			continue
		}
		err := each(b.ctx, b.out.Earlier(), func(entry journal.Entry) error {
			if entry.Kind != kind || b.out.Progress.State(entry.Key) != kind {
				return nil
			}
			return b.resume(entry.Task)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *build) resume(encoded []byte) error {
	t, err := decodeTask(encoded)
	switch {
	case err != nil:
		return err
	case b.out.Progress.State(t.Key()).Final():
		return nil
	case t.isLink():
		return b.crawl.resume(t)
	}
	return b.startTask(t)
}
