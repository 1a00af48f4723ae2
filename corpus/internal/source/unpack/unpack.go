// Package unpack undoes compression: of files, told by their content, and of
// HTTP bodies, as servers really send them. Size limits hold while it works,
// so a bomb costs no more than a page at the limit.
package unpack

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

var (
	ErrTooLarge  = errors.New("over the size limit")
	ErrTruncated = errors.New("the compressed data is cut short or damaged")
)

const (
	// HeadSize is how much of a stream Peek may need: zstd yields nothing before a whole block.
	HeadSize = 132 << 10
	// MagicSize is how much IsGzip and IsZstd need.
	MagicSize = 4

	maxWindow = 128 << 20 // of zstd, as in the zstd command
	peekSize  = 8 << 10
)

// IsGzip reports whether data starts a gzip member.
func IsGzip(data []byte) bool { return bytes.HasPrefix(data, []byte("\x1f\x8b\x08")) }

// IsZstd reports whether data starts a zstd frame, or a skippable one (RFC 8878 §3.1.2).
func IsZstd(data []byte) bool {
	isSkippable := len(data) >= MagicSize && data[0]&0xf0 == 0x50 && string(data[1:MagicSize]) == "\x2a\x4d\x18"
	return isSkippable || bytes.HasPrefix(data, []byte("\x28\xb5\x2f\xfd"))
}

// NewZstdDecoder returns a decoder without goroutines, which needs no closing.
func NewZstdDecoder() *zstd.Decoder {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow)) // Only a bad option fails.
	return decoder
}

// NewReader returns the content of a gzip, zstd or plain stream. Closing it does not close r.
func NewReader(r io.Reader) (io.ReadCloser, error) {
	d := newDecoder()
	if err := d.reset(r, math.MaxInt64); err != nil {
		return nil, err
	}
	return io.NopCloser(d), nil
}

// Peek returns up to 8 KiB of what head unpacks to, or head itself if it is not compressed.
func Peek(head []byte) []byte {
	if !IsGzip(head) && !IsZstd(head) {
		return head
	}
	d := decoders.Get().(*decoder)
	defer d.release()
	if d.reset(bytes.NewReader(head), math.MaxInt64) != nil {
		return nil
	}
	n, _ := io.ReadFull(d, d.peeked[:])
	return bytes.Clone(d.peeked[:n])
}

// ReadAll appends the content of a gzip, zstd or plain stream to dst.
// The limit holds for the bytes read and for those appended.
func ReadAll(dst []byte, r io.Reader, limit int64) ([]byte, error) {
	d := decoders.Get().(*decoder)
	defer d.release()
	if err := d.reset(r, limit); err != nil {
		return dst, err
	}
	return appendAll(dst, d, limit)
}

// appendAll reads r to its end, and never takes much more memory than limit.
func appendAll(dst []byte, r io.Reader, limit int64) ([]byte, error) {
	const minGrowth = 16 << 10
	for start := len(dst); ; {
		room := limit - int64(len(dst)-start)
		if room < 0 {
			return dst[:start], ErrTooLarge
		}
		if len(dst) == cap(dst) {
			doubling := int64(max(len(dst), minGrowth))
			dst = slices.Grow(dst, int(min(doubling, room))+1) // One byte more shows that the limit is passed.
		}
		n, err := r.Read(dst[len(dst):cap(dst)])
		dst = dst[:len(dst)+n]
		if err == nil || int64(n) > room {
			continue
		}
		if errors.Is(err, io.EOF) {
			err = nil
		}
		return dst, err
	}
}

// A source limits the packed bytes, and remembers a failure so that it is not taken for damage.
type source struct {
	r    io.Reader
	room int64
	err  error
}

func (s *source) Read(p []byte) (int, error) {
	if s.err != nil {
		return 0, s.err
	}
	n, err := s.r.Read(p)
	s.room -= int64(n)
	if s.room < 0 {
		err = ErrTooLarge
	}
	s.err = err
	return n, err
}

// A decoder holds the buffers and tables that are too costly to make for each page.
type decoder struct {
	source source
	packed *bufio.Reader
	gzip   gzip.Reader
	zstd   *zstd.Decoder
	read   func([]byte) (int, error)
	err    error
	peeked [peekSize]byte
}

var decoders = sync.Pool{New: func() any { return newDecoder() }}

func newDecoder() *decoder { return &decoder{packed: bufio.NewReaderSize(nil, 32<<10)} }

func (d *decoder) reset(r io.Reader, limit int64) error {
	d.source = source{r: r, room: limit}
	d.err = nil
	d.packed.Reset(&d.source)
	switch head, _ := d.packed.Peek(MagicSize); {
	case IsGzip(head):
		d.read = d.readGzip
		return d.explain(d.startMember())
	case IsZstd(head):
		if d.zstd == nil {
			d.zstd = NewZstdDecoder()
		}
		d.read = d.readZstd
		return d.explain(d.zstd.Reset(d.packed))
	}
	d.read = d.packed.Read
	return nil
}

func (d *decoder) release() {
	d.source = source{}
	decoders.Put(d)
}

func (d *decoder) Read(p []byte) (n int, _ error) {
	for n == 0 && d.err == nil && len(p) > 0 {
		n, d.err = d.read(p)
		d.err = d.explain(d.err)
	}
	return n, d.err
}

func (d *decoder) startMember() error {
	err := d.gzip.Reset(d.packed)
	d.gzip.Multistream(false)
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

// readGzip reads members until something else follows.
func (d *decoder) readGzip(p []byte) (int, error) {
	n, err := d.gzip.Read(p)
	if errors.Is(err, io.EOF) {
		if head, _ := d.packed.Peek(MagicSize); IsGzip(head) {
			err = d.startMember()
		}
	}
	return n, err
}

func (d *decoder) readZstd(p []byte) (int, error) {
	n, err := d.zstd.Read(p)
	if errors.Is(err, zstd.ErrMagicMismatch) {
		err = io.EOF // Something else follows the last frame.
	}
	return n, err
}

// explain tells a failure of the source from damage to its data.
func (d *decoder) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case d.source.err != nil && !errors.Is(d.source.err, io.EOF):
		return d.source.err
	case errors.Is(err, io.EOF):
		return io.EOF
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return fmt.Errorf("%w: its zstd window is over 128 MiB", ErrTooLarge)
	}
	return damaged(err)
}

// damaged keeps only the words of cause, or callers would mistake its io.ErrUnexpectedEOF for their own.
func damaged(cause error) error { return fmt.Errorf("%w (%s)", ErrTruncated, cause.Error()) }
