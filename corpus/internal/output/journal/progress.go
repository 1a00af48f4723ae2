package journal

import (
	"iter"
	"sync"

	"textmill/corpus/internal/doc"
)

// Progress knows how far each input has come, in about 30 bytes an input.
// It is safe for concurrent use, and its zero value is empty.
type Progress struct {
	mu     sync.Mutex
	inputs map[doc.Key]Kind
	counts [Noted]int
}

// met is a flag beside the kind of an input that this run has come across.
const met Kind = 0x80

// Replay takes in an entry of an earlier run, and reports whether it counts:
// nothing does after an input's first final entry.
func (p *Progress) Replay(e *Entry) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	before := p.inputs[e.Key]
	if before.Final() {
		return false
	}
	p.set(e.Key, e.Kind)
	p.counts[before]--
	p.counts[e.Kind]++
	return true
}

func (p *Progress) set(key doc.Key, kind Kind) {
	if p.inputs == nil {
		p.inputs = map[doc.Key]Kind{}
	}
	p.inputs[key] = kind
}

// Earlier returns the number of inputs that earlier runs left in this state.
func (p *Progress) Earlier(kind Kind) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.counts[kind]
}

// Meet notes that this run has come across an input. It reports whether that is
// the first time, and what earlier runs made of the input (0 for nothing).
func (p *Progress) Meet(key doc.Key) (first bool, earlier Kind) {
	p.mu.Lock()
	defer p.mu.Unlock()
	kind := p.inputs[key]
	p.set(key, kind|met)
	return kind&met == 0, kind &^ met
}

// Claim reports whether the caller is the one to work on an input.
func (p *Progress) Claim(key doc.Key) bool {
	first, earlier := p.Meet(key)
	return first && !earlier.Final()
}

// State returns what earlier runs made of an input (0 for nothing).
func (p *Progress) State(key doc.Key) Kind {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.inputs[key] &^ met
}

// Outcomes yields each input's first final entry.
func Outcomes(log Log) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		var progress Progress
		for entry, err := range Entries(log) {
			isOutcome := err == nil && entry.Kind.Final() && progress.Replay(&entry)
			if (isOutcome || err != nil) && !yield(entry, err) {
				return
			}
		}
	}
}
