package warc

import (
	"bufio"
	"bytes"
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

// members unpacks a series of members. Two errors interrupt it without ending it: errBoundary
// after a member whose checksum holds and that no other continues, and errPacking for lost data.
type members struct {
	packed  *tape
	codec   codec
	current io.Reader // nil between members
	start   int64     // of current, in packed
	head    []byte    // its first bytes, not yet passed on
	pending []error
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

func (m *members) openNext() bool {
	m.packed.skipAny("\x00\r\n")
	if _, err := m.packed.Peek(1); err != nil {
		return false
	}
	m.start = m.packed.offset()
	head, size := make([]byte, len(signature)), 0
	member, err := m.codec.open(m.packed.Reader)
	opened := err == nil
	for err == nil && size < len(head) {
		var n int
		n, err = member.Read(head[size:])
		size += n
	}
	if !opened || err != nil && !errors.Is(err, io.EOF) {
		m.pending = append(m.pending, errBoundary)
		m.giveUp()
		return true
	}
	if m.head = head[:size]; err == nil {
		m.current = member
	}
	if bytes.Equal(m.head, []byte(signature)) {
		m.pending = append(m.pending, errBoundary)
	}
	return true
}

// giveUp leaves a damaged member for the next thing that looks like one.
func (m *members) giveUp() {
	m.current, m.pending = nil, append(m.pending, errPacking)
	if m.packed.offset() == m.start {
		_, _ = m.packed.Discard(1)
	}
	m.packed.rewind(m.start + 1)
	m.packed.skipTo(m.codec.magic())
}
