package warc

import (
	"bufio"
	"bytes"
	"io"
)

const (
	maxRewind  = 2 << 20
	bufferSize = 64 << 10
)

// A recorder is a buffered stream that can be rewound a little. Damage is only
// noticed some way past it, often in the records that follow.
type recorder struct {
	*bufio.Reader
	history history
	rewound int64 // bytes, in all
}

func newRecorder(source io.Reader) *recorder {
	r := &recorder{history: history{source: source}}
	r.Reader = bufio.NewReaderSize(&r.history, bufferSize)
	return r
}

func (r *recorder) offset() int64 { return r.history.start + int64(r.history.next-r.Buffered()) }

// rewind goes back as near to offset as it may. In all it repeats little more
// than the stream's length, so that cost stays linear however bad the damage.
func (r *recorder) rewind(offset int64) {
	now := r.offset()
	allowance := now + 4*maxRewind - r.rewound
	back := max(0, min(now-offset, maxRewind, allowance))
	r.rewound += back
	r.history.next = int(now - back - r.history.start)
	r.Reset(&r.history)
}

// resume drops what is unread, and carries on after the error that stopped the stream.
func (r *recorder) resume() {
	r.history.next = len(r.history.kept)
	r.history.err = nil
	r.Reset(&r.history)
}

// skipPadding moves past the line breaks and zeros between records.
func (r *recorder) skipPadding() {
	for next, _ := r.Peek(1); bytes.ContainsAny(next, "\r\n\x00"); next, _ = r.Peek(1) {
		_, _ = r.Discard(1)
	}
}

// skipTo moves to the next mark, or to the end.
func (r *recorder) skipTo(mark string) {
	for {
		_, err := r.Peek(len(mark))
		ahead, _ := r.Peek(r.Buffered())
		before, _, found := bytes.Cut(ahead, []byte(mark))
		if found || err != nil {
			_, _ = r.Discard(len(before))
			return
		}
		_, _ = r.Discard(len(ahead) - len(mark) + 1) // The rest may be the start of a mark.
	}
}

// A history keeps the last bytes of a stream, and repeats its error.
type history struct {
	source io.Reader
	kept   []byte
	start  int64 // the offset of kept in the stream
	next   int   // the byte of kept to be read
	err    error
}

func (h *history) Read(p []byte) (n int, _ error) {
	if h.next < len(h.kept) {
		n = copy(p, h.kept[h.next:])
		h.next += n
		return n, nil
	}
	if h.err != nil {
		return 0, h.err
	}
	if len(h.kept) > 2*maxRewind {
		drop := len(h.kept) - maxRewind - bufferSize
		h.kept = append(h.kept[:0], h.kept[drop:]...)
		h.start += int64(drop)
	}
	n, h.err = h.source.Read(p[:min(len(p), bufferSize)])
	h.kept = append(h.kept, p[:n]...)
	h.next = len(h.kept)
	if n > 0 {
		return n, nil
	}
	return 0, h.err
}
