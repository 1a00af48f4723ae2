package warc

import (
	"bufio"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
)

var (
	errBoundary = errors.New("the next record starts too soon")
	errPacking  = errors.New("its compressed data is damaged or cut short")
)

// A codec opens the gzip member or zstd frame that comes next, and reads no further than its end.
type codec interface {
	magic() string
	open(packed *bufio.Reader) (io.Reader, error)
}

type gzipCodec struct{ reader gzip.Reader }

func (*gzipCodec) magic() string { return "\x1f\x8b\x08" }

func (c *gzipCodec) open(packed *bufio.Reader) (io.Reader, error) {
	err := c.reader.Reset(packed)
	c.reader.Multistream(false)
	return &c.reader, err
}

// members unpacks a series of gzip members or zstd frames. Two errors interrupt it without
// ending it: errBoundary before a member that starts a record, and errPacking where data is lost.
type members struct {
	packed  *recorder
	codec   codec
	current io.Reader // nil between members
	start   int64     // of current, in packed
	head    []byte    // its first bytes, not yet passed on
	pending []error   // to be returned before any more data
}

func (m *members) Read(p []byte) (int, error) {
	for {
		switch {
		case len(m.pending) > 0:
			err := m.pending[0]
			m.pending = m.pending[1:]
			return 0, err
		case len(m.head) > 0:
			n := copy(p, m.head)
			m.head = m.head[n:]
			return n, nil
		case m.current == nil:
			if !m.openNext() {
				return 0, io.EOF
			}
		default:
			n, err := m.current.Read(p)
			if errors.Is(err, io.EOF) {
				m.current = nil
			} else if err != nil {
				m.giveUp()
			}
			if n > 0 {
				return n, nil
			}
		}
	}
}

// openNext opens a member and reads enough to see if a record starts there. It reports false at the end.
func (m *members) openNext() bool {
	m.packed.skipPadding()
	if _, err := m.packed.Peek(1); err != nil {
		return false
	}
	m.start = m.packed.offset()
	member, err := m.codec.open(m.packed.Reader)
	if err == nil {
		m.head, err = io.ReadAll(io.LimitReader(member, int64(len(signature))))
	}
	if err != nil || string(m.head) == signature {
		m.pending = append(m.pending, errBoundary)
	}
	m.current = member
	if err != nil {
		m.head = nil
		m.giveUp()
	}
	return true
}

// giveUp leaves a damaged member for the next thing that looks like one.
func (m *members) giveUp() {
	m.current = nil
	m.pending = append(m.pending, errPacking)
	if m.packed.offset() == m.start {
		_, _ = m.packed.Discard(1)
	}
	m.packed.rewind(m.start + 1)
	m.packed.skipTo(m.codec.magic())
}
