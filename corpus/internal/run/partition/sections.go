package partition

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"io"

	"textmill/corpus/internal/fetch/spill"
	"textmill/corpus/internal/output/store"
)

// A sorter deals items into numbered sections, in little memory, and stores them
// as one file: the sections, where each starts, where the last ends, and their
// number. A reader then fetches only its own section.
type sorter struct {
	spilled  spill.File
	sections []*spill.Queue
	err      error
}

func (s *sorter) add(section int, item []byte) {
	for len(s.sections) <= section {
		s.sections = append(s.sections, &spill.Queue{})
	}
	if s.err == nil {
		s.err = s.spilled.Push(s.sections[section], item)
	}
}

func (s *sorter) close() { s.spilled.Close() }

// store empties the sorter into a file.
func (s *sorter) store(ctx context.Context, files *store.Store, name string) error {
	if s.err != nil {
		return s.err
	}
	return files.Put(ctx, name, func(w io.Writer) error {
		var size uint64
		table := binary.LittleEndian.AppendUint64(nil, 0)
		for _, section := range s.sections {
			for !section.Empty() {
				item, err := s.spilled.Pop(section)
				if err == nil {
					_, err = w.Write(item)
				}
				if err != nil {
					return err
				}
				size += uint64(len(item))
			}
			table = binary.LittleEndian.AppendUint64(table, size)
		}
		_, err := w.Write(binary.LittleEndian.AppendUint64(table, uint64(len(s.sections))))
		return err
	})
}

// smallFile is the size up to which one request for all of a file beats four for a part.
const smallFile = 512 << 10

// readSections passes the sections from first up to end to read, as one stream.
func readSections(ctx context.Context, files *store.Store, name string, first, end int, read func(*bufio.Reader) error) error {
	opened, err := files.Open(ctx, name)
	if err != nil {
		return err
	}
	defer opened.Close()
	size, err := opened.Seek(0, io.SeekEnd)
	var file io.ReaderAt = opened
	if err == nil && size <= smallFile {
		content := make([]byte, size)
		_, err = io.ReadFull(io.NewSectionReader(opened, 0, size), content)
		file = bytes.NewReader(content)
	}
	numberAt := func(offset int64) int64 {
		var number [8]byte
		if err == nil && (offset < 0 || offset > size-8) {
			err = ErrUnreadable
		}
		if err == nil {
			_, err = io.ReadFull(io.NewSectionReader(file, offset, 8), number[:])
		}
		return int64(binary.LittleEndian.Uint64(number[:]))
	}
	count := numberAt(size - 8)
	table := size - 8*(count+2)
	start, stop := numberAt(table+8*min(int64(first), count)), numberAt(table+8*min(int64(end), count))
	if err == nil && (start < 0 || start > stop || stop > table) {
		err = ErrUnreadable
	}
	if err == nil {
		err = read(bufio.NewReaderSize(io.NewSectionReader(file, start, stop-start), int(min(stop-start, 4<<20))))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
