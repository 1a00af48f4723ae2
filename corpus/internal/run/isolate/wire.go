package isolate

import (
	"bufio"
	"encoding/gob"
	"errors"
	"io"
	"slices"
)

// A carrier is a message with a large body. That goes outside gob, which would
// copy it three times and leave the copies to the garbage collector.
type carrier interface{ Payload() *[]byte }

// A wire is one end of the pipes between a parent and a worker.
type wire struct {
	in      *bufio.Reader
	out     *bufio.Writer
	decoder *gob.Decoder
	encoder *gob.Encoder
}

func newWire(from io.Reader, to io.Writer) *wire {
	w := &wire{in: bufio.NewReaderSize(from, 64<<10), out: bufio.NewWriterSize(to, 256<<10)}
	w.decoder, w.encoder = gob.NewDecoder(w.in), gob.NewEncoder(w.out)
	return w
}

// send takes a pointer to a message, and strips it of its payload. Nothing need go out before a flush.
func (w *wire) send(message any) error {
	var payload []byte
	if c, ok := message.(carrier); ok {
		payload, *c.Payload() = *c.Payload(), nil
	}
	if err := errors.Join(w.encoder.Encode(message), w.encoder.Encode(len(payload))); err != nil {
		return err
	}
	_, err := w.out.Write(payload)
	return err
}

// receive reads a message. Its payload goes into spare if it fits, and is returned.
func (w *wire) receive(message any, spare []byte) ([]byte, error) {
	var size int
	if err := w.decoder.Decode(message); err != nil {
		return nil, err
	}
	if err := w.decoder.Decode(&size); err != nil {
		return nil, err
	}
	payload := slices.Grow(spare[:0], size)[:size]
	if c, ok := message.(carrier); ok {
		*c.Payload() = payload
	}
	_, err := io.ReadFull(w.in, payload)
	return payload, err
}
