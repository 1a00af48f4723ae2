// Package journal records what became of each input, so that a run can be
// killed at any moment and carried on. It is an append-only log, which takes
// forty times as many keys a second as an embedded database did.
//
// A journal is a series of checkpoints. Each holds the state of the output's
// files and the entries since the one before, and counts whole or not at all.
package journal

import (
	"encoding/json"
	"fmt"
	"iter"
	"slices"

	"github.com/klauspost/compress/zstd"
)

// A Log stores checkpoints: a local File, or Segments where nothing can be appended.
type Log interface {
	// Frames yields the checkpoints that were there when the log was opened or last refreshed.
	Frames() iter.Seq2[[]byte, error]
	// Refresh makes Frames yield what has been appended since.
	Refresh()
	// Append stores a checkpoint durably.
	Append(frame []byte) error
	Close() error
}

// How a checkpoint's entries are stored.
const (
	plain      = 0
	compressed = 1

	worthCompressing = 64 << 10
	largestFrame     = 1 << 31
)

// A Writer gathers entries into checkpoints.
type Writer struct {
	log     Log
	pending []byte
	encoder *zstd.Encoder // made when first needed
}

// NewWriter returns a writer that appends to log.
func NewWriter(log Log) *Writer { return &Writer{log: log} }

// Add notes an entry for the next checkpoint.
func (w *Writer) Add(e *Entry) { w.pending = e.appendTo(w.pending) }

// Pending returns the size of the entries that no checkpoint holds yet.
func (w *Writer) Pending() int { return len(w.pending) }

// Commit stores a checkpoint. state is JSON that says what changed since the last one.
func (w *Writer) Commit(state any) error {
	encoded, err := json.Marshal(state)
	if err != nil {
		return err
	}
	frame := appendField(nil, encoded)
	if len(w.pending) < worthCompressing {
		frame = slices.Concat(frame, []byte{plain}, w.pending)
	} else {
		if w.encoder == nil { // The options are valid, so there is no error.
			w.encoder, _ = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20))
		}
		frame = w.encoder.EncodeAll(w.pending, append(frame, compressed))
	}
	w.pending = w.pending[:0]
	return w.log.Append(frame)
}

// ReadState decodes each checkpoint's state into state, so that later values replace earlier ones.
func ReadState(log Log, state any) error {
	for frame, err := range log.Frames() {
		if err != nil {
			return err
		}
		if err := json.Unmarshal((&decoder{rest: frame}).field(), state); err != nil {
			return err
		}
	}
	return nil
}

// Entries yields the entries of a log in order, and stops at an error.
func Entries(log Log) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		// The options are valid, so there is no error.
		decompressor, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(largestFrame))
		defer decompressor.Close()
		for frame, err := range log.Frames() {
			if err != nil {
				yield(Entry{}, err)
				return
			}
			d := entriesOf(frame, decompressor)
			for len(d.rest) > 0 || d.err != nil { // After an error, entry returns it.
				entry, err := d.entry()
				if err != nil {
					yield(entry, fmt.Errorf("%w: %w", ErrDamaged, err))
					return
				}
				if !yield(entry, nil) {
					return
				}
			}
		}
	}
}

func entriesOf(frame []byte, decompressor *zstd.Decoder) *decoder {
	d := &decoder{rest: frame}
	d.field() // the state
	if d.number() == compressed {
		d.rest, d.err = decompressor.DecodeAll(d.rest, nil)
	}
	return d
}
