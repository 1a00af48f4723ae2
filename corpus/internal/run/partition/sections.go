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

// A sectionWriter sorts items into numbered sections, in little memory, and stores them as
// one file, from which a reader fetches only its own. The file has the sections, and then
// as 64-bit numbers where each starts, where the last ends, and how many they are.
type sectionWriter struct {
	spilled  spill.File
	sections []*spill.Queue
	err      error // the first of add, which store returns
}

const numberSize = 8

func (s *sectionWriter) add(section int, item []byte) {
	for len(s.sections) <= section {
		s.sections = append(s.sections, &spill.Queue{})
	}
	if s.err == nil {
		s.err = s.spilled.Push(s.sections[section], item)
	}
}

func (s *sectionWriter) close() { s.spilled.Close() }

// store moves the items into a file.
func (s *sectionWriter) store(ctx context.Context, files *store.Store, name string) error {
	if s.err != nil {
		return s.err
	}
	return files.Put(ctx, name, func(w io.Writer) error {
		var size uint64
		offsets := []uint64{0}
		for _, section := range s.sections {
			for !section.Empty() {
				item, err := s.spilled.Pop(section)
				if err != nil {
					return err
				}
				if _, err := w.Write(item); err != nil {
					return err
				}
				size += uint64(len(item))
			}
			offsets = append(offsets, size)
		}
		return binary.Write(w, binary.LittleEndian, append(offsets, uint64(len(s.sections))))
	})
}

// readSections passes the sections from first up to end to read, as one stream.
func readSections(ctx context.Context, files *store.Store, name string, first, end int, read func(io.Reader) error) error {
	const maxBuffer = 4 << 20
	file, err := files.Open(ctx, name)
	if err != nil {
		return err
	}
	defer file.Close()
	sections, err := findSections(file, first, end)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if err := read(bufio.NewReaderSize(sections, int(min(sections.Size(), maxBuffer)))); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// findSections returns the part of a file that has the sections from first up to end. Those after its last are empty.
func findSections(stored store.File, first, end int) (*io.SectionReader, error) {
	const smallFile = 512 << 10 // Up to this size, one request for all of a file beats four for a part.
	size, err := stored.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	file := io.NewSectionReader(stored, 0, size)
	if size <= smallFile {
		content := make([]byte, size)
		if _, err := io.ReadFull(file, content); err != nil {
			return nil, err
		}
		file = io.NewSectionReader(bytes.NewReader(content), 0, size)
	}
	count, err := numberAt(file, size-numberSize)
	if err != nil {
		return nil, err
	}
	offsets := size - numberSize*(count+2)
	start, err := numberAt(file, offsets+numberSize*min(int64(first), count))
	if err != nil {
		return nil, err
	}
	stop, err := numberAt(file, offsets+numberSize*min(int64(end), count))
	if err != nil {
		return nil, err
	}
	if start < 0 || start > stop || stop > offsets {
		return nil, ErrUnreadable
	}
	return io.NewSectionReader(file, start, stop-start), nil
}

func numberAt(file *io.SectionReader, offset int64) (number int64, err error) {
	if offset < 0 || offset > file.Size()-numberSize {
		return 0, ErrUnreadable
	}
	err = binary.Read(io.NewSectionReader(file, offset, numberSize), binary.LittleEndian, &number)
	return number, err
}
