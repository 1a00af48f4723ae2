package rows

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"textmill/corpus/internal/source/unpack"
)

const (
	cutOff  = "the file is cut off or damaged here, and nothing after this can be read"
	utf8BOM = "\uFEFF"
	ctrlZ   = "\x1a"
)

func tooLong() string { return fmt.Sprintf("the record is longer than %d MiB", MaxLine>>20) }

// A splitter cuts a text into records. It does not parse them, so damage stays within its record.
type splitter struct {
	out     emit
	number  int    // of the line on which the current record starts
	record  []byte // so far
	tooLong bool

	// Where splitObjects is.
	depth                     int
	inList, inString, escaped bool
}

// add extends the current record, up to the limit.
func (s *splitter) add(data ...byte) {
	if s.tooLong || len(s.record)+len(data) > MaxLine {
		s.tooLong = true
		s.record = nil
		return
	}
	s.record = append(s.record, data...)
}

// flush emits the current record, unless it is blank.
func (s *splitter) flush() error {
	if s.tooLong {
		s.tooLong = false
		return s.out(Line{Number: s.number, Damage: tooLong()})
	}
	// Joined files have byte order marks in the middle, and Windows' copy ends them with Ctrl-Z.
	record := bytes.TrimSpace(bytes.TrimPrefix(s.record, []byte(utf8BOM)))
	record = bytes.TrimSuffix(record, []byte(ctrlZ))
	s.record = nil
	if len(record) == 0 {
		return nil
	}
	return s.out(Line{Number: s.number, JSON: record})
}

// finish ends a file whose reader returned err.
func (s *splitter) finish(err error) error {
	switch {
	case errors.Is(err, io.EOF):
		return s.flush()
	case errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, unpack.ErrTruncated):
		return s.out(Line{Number: s.number, Damage: cutOff})
	}
	return fmt.Errorf("line %d: %w", s.number, err)
}

// splitLines emits the lines. They end in LF, CRLF or CR.
func (s *splitter) splitLines(in *bufio.Reader) error {
	const lookAhead = 4096 // bounds the search for an ending that the file does not use
	afterCR := false
	for {
		if _, err := in.Peek(1); err != nil {
			return s.finish(err)
		}
		chunk, _ := in.Peek(min(in.Buffered(), lookAhead))
		text, _, _ := bytes.Cut(chunk, []byte("\n"))
		text, _, endsInCR := bytes.Cut(text, []byte("\r"))
		s.add(text...)
		completesCRLF := afterCR && chunk[0] == '\n'
		if len(text) < len(chunk) && !completesCRLF {
			if err := s.flush(); err != nil {
				return err
			}
			s.number++
		}
		afterCR = endsInCR
		_, _ = in.Discard(min(len(text)+1, len(chunk)))
	}
}

// splitObjects emits the items of a JSON list, or a series of indented objects, without the white space between their tokens.
func (s *splitter) splitObjects(in *bufio.Reader) error {
	for line := 1; ; {
		if len(s.record) == 0 && !s.tooLong {
			s.number = line
		}
		b, err := in.ReadByte()
		if errors.Is(err, io.EOF) && s.inList {
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return s.finish(err)
		}
		if b == '\n' {
			line++
		}
		if s.inString {
			s.addToString(b)
		} else if ended := s.addToStructure(b); ended {
			if err := s.flush(); err != nil {
				return err
			}
		}
	}
}

func (s *splitter) addToString(b byte) {
	s.add(b)
	isClosed := b == '"' && !s.escaped
	isLeftOpen := b == '\n' // Ending it here confines the damage to this record.
	s.inString = !isClosed && !isLeftOpen
	s.escaped = b == '\\' && !s.escaped
}

// addToStructure takes a byte outside of strings, and reports whether the record has ended.
func (s *splitter) addToStructure(b byte) (ended bool) {
	switch {
	case b == ' ' || b == '\n' || b == '\r' || b == '\t':
		return false
	case s.depth == 0 && b == ',':
		return true
	case s.depth == 0 && b == '[' && !s.inList, s.depth == 0 && b == ']':
		s.inList = b == '['
		return true
	}
	s.add(b)
	switch b {
	case '"':
		s.inString = true
	case '{', '[':
		s.depth++
	case '}', ']':
		s.depth = max(s.depth-1, 0)
		return s.depth == 0
	}
	return false
}
