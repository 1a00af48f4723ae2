package isolate

import (
	"bufio"
	"encoding/gob"
	"errors"
	"io"
	"slices"
)

// pipeSize lets most pages through in one write.
const pipeSize = 256 << 10

// withPayload is a message with a large body. That goes outside gob, which would
// copy it three times and leave the copies to the garbage collector.
type withPayload interface{ Payload() *[]byte }

// A conn is one end of the pipes between a parent and a worker.
type conn struct {
	in      *bufio.Reader
	out     *bufio.Writer
	decoder *gob.Decoder
	encoder *gob.Encoder
}

func newConn(from io.Reader, to io.Writer) *conn {
	in := bufio.NewReaderSize(from, 64<<10)
	out := bufio.NewWriterSize(to, pipeSize)
	return &conn{in: in, out: out, decoder: gob.NewDecoder(in), encoder: gob.NewEncoder(out)}
}

// send takes a pointer to a message, and strips it of its payload. The caller flushes.
func (c *conn) send(message any) error {
	var payload []byte
	if m, ok := message.(withPayload); ok {
		payload = *m.Payload()
		*m.Payload() = nil
	}
	if err := errors.Join(c.encoder.Encode(message), c.encoder.Encode(len(payload))); err != nil {
		return err
	}
	_, err := c.out.Write(payload)
	return err
}

// receive reads a message. Its payload goes into spare if it fits, and is returned.
func (c *conn) receive(message any, spare []byte) ([]byte, error) {
	var size int
	if err := c.decoder.Decode(message); err != nil {
		return nil, err
	}
	if err := c.decoder.Decode(&size); err != nil {
		return nil, err
	}
	payload := slices.Grow(spare[:0], size)[:size]
	if m, ok := message.(withPayload); ok {
		*m.Payload() = payload
	}
	_, err := io.ReadFull(c.in, payload)
	return payload, err
}
