// Package spill keeps many first-in, first-out queues in one scratch file, so
// that a backlog of any length costs a few kilobytes of memory.
package spill

import (
	"encoding/binary"
	"fmt"

	"textmill/corpus/internal/output/store"
)

const blockSize = 2 << 10

// A File holds the middles of queues. The zero value is ready, and nothing is
// created until a queue needs it. It is not safe for concurrent use.
type File struct {
	scratch *store.Scratch
	size    int64
	unread  int // blocks; when there are none, the file is written from its start again
}

// A Queue keeps its two ends in memory, as items that each follow their length. The zero value is empty.
type Queue struct {
	head, tail []byte
	middle     []block
}

type block struct {
	offset int64
	length int
}

// Empty reports whether there is nothing to pop.
func (q *Queue) Empty() bool { return len(q.head) == 0 && len(q.tail) == 0 && len(q.middle) == 0 }

// Push adds a copy of item to q.
func (f *File) Push(q *Queue, item []byte) error {
	q.tail = binary.AppendUvarint(q.tail, uint64(len(item)))
	q.tail = append(q.tail, item...)
	if len(q.tail) < blockSize {
		return nil
	}
	if f.scratch == nil {
		scratch, err := store.NewScratch()
		if err != nil {
			return err
		}
		f.scratch = scratch
	}
	if _, err := f.scratch.WriteAt(q.tail, f.size); err != nil {
		return fmt.Errorf("keeping the backlog of URLs: %w; set TMPDIR to a folder with free space", err)
	}
	q.middle = append(q.middle, block{f.size, len(q.tail)})
	f.size += int64(len(q.tail))
	f.unread++
	q.tail = q.tail[:0]
	return nil
}

// Pop takes the oldest item from q, which must not be empty.
func (f *File) Pop(q *Queue) ([]byte, error) {
	if len(q.head) == 0 && len(q.middle) > 0 {
		head := make([]byte, q.middle[0].length)
		if _, err := f.scratch.ReadAt(head, q.middle[0].offset); err != nil {
			return nil, fmt.Errorf("reading the backlog of URLs: %w", err)
		}
		q.head = head
		q.middle = q.middle[1:]
		f.unread--
		if f.unread == 0 {
			f.size = 0
		}
	} else if len(q.head) == 0 {
		q.head, q.tail = q.tail, nil
	}
	length, start := binary.Uvarint(q.head)
	end := start + int(length)
	item := q.head[start:end:end]
	q.head = q.head[end:]
	return item, nil
}

// Close discards the file.
func (f *File) Close() {
	if f.scratch != nil {
		_ = f.scratch.Close()
	}
}
