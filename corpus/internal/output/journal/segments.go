package journal

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"textmill/corpus/internal/output/store"
)

// Segments is a journal kept as one small journal file for each checkpoint.
//
// Every opening writes under names of its own. A writer that was thought dead
// can therefore spoil nothing: at worst it adds a second entry for an input,
// and Progress keeps the first.
type Segments struct {
	ctx      context.Context
	store    *store.Store
	dir      string
	writer   string // starts the names of this opening's segments
	names    []string
	readable []string // what Frames yields
}

// OpenSegments opens the journal under dir (see store.Below), which need not exist. The segments
// that it writes carry the round in their names. Rounds may only go up.
func OpenSegments(ctx context.Context, files *store.Store, dir string, round int) (*Segments, error) {
	found, err := files.ListBelow(ctx, dir)
	if err != nil {
		return nil, err
	}
	var names []string
	generation := 0 // one more than any before, so that our segments sort after theirs
	for _, name := range found {
		var itsRound, itsGeneration int
		if _, err := fmt.Sscanf(name, "%d-%d-", &itsRound, &itsGeneration); err == nil {
			names = append(names, name)
			generation = max(generation, itsGeneration+1)
		}
	}
	s := SegmentsNamed(ctx, files, dir, names)
	s.writer = fmt.Sprintf("%04d-%06d-%s", round, generation, strings.ToLower(rand.Text()[:8]))
	return s, nil
}

// RoundOf returns the round in which a segment was written.
func RoundOf(name string) int {
	number, _, _ := strings.Cut(name, "-")
	round, _ := strconv.Atoi(number)
	return round
}

// SegmentsNamed reads just these segments, whatever has been written beside them.
func SegmentsNamed(ctx context.Context, files *store.Store, dir string, names []string) *Segments {
	return &Segments{ctx: ctx, store: files, dir: dir, names: slices.Clone(names), readable: names}
}

// Names lists the segments that were there at the opening, and those appended since.
func (s *Segments) Names() []string { return slices.Clone(s.names) }

func (s *Segments) Frames() iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for _, name := range s.readable {
			if !yield(s.read(store.Below(s.dir, name))) {
				return
			}
		}
	}
}

func (s *Segments) read(name string) ([]byte, error) {
	data, err := s.store.ReadFile(s.ctx, name)
	if err != nil {
		return nil, err
	}
	frame, err := onlyFrame(data)
	if errors.Is(err, errCutShort) { // A segment is written whole or not at all.
		err = ErrDamaged
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return frame, nil
}

func onlyFrame(segment []byte) ([]byte, error) {
	r := bufio.NewReader(bytes.NewReader(segment))
	start, err := readFirstLine(r)
	if err != nil {
		return nil, err
	}
	return readFrame(r, int64(len(segment))-start)
}

func (s *Segments) Refresh() { s.readable = s.Names() }

func (s *Segments) Append(frame []byte) error {
	name := fmt.Sprintf("%s-%08d", s.writer, len(s.names))
	if err := s.store.WriteFile(s.ctx, store.Below(s.dir, name), appendFrame(firstLine(), frame)); err != nil {
		return err
	}
	s.names = append(s.names, name)
	return nil
}

func (s *Segments) Close() error { return nil }
