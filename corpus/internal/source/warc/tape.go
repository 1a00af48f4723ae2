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

// A tape is a buffered stream that can be wound back a little. Damage is only
// noticed some way past it, often in the records that follow.
type tape struct {
	*bufio.Reader
	log     log
	rewound int64
}

func newTape(r io.Reader) *tape {
	t := &tape{log: log{r: r}}
	t.Reader = bufio.NewReaderSize(&t.log, bufferSize)
	return t
}

func (t *tape) offset() int64 { return t.log.start + int64(t.log.at-t.Buffered()) }

// rewind goes back as near to offset as it may. In all it repeats little more
// than the stream's length, so that cost stays linear however bad the damage.
func (t *tape) rewind(offset int64) {
	now := t.offset()
	back := max(0, min(now-offset, maxRewind, now+4*maxRewind-t.rewound))
	t.rewound += back
	t.log.at = int(now - back - t.log.start)
	t.Reset(&t.log)
}

// resume drops what is unread, and carries on after the error that stopped the stream.
func (t *tape) resume() {
	t.log.at, t.log.err = len(t.log.kept), nil
	t.Reset(&t.log)
}

// skipAny moves past the bytes in set.
func (t *tape) skipAny(set string) {
	for {
		if next, _ := t.Peek(1); len(next) == 0 || !bytes.ContainsAny(next, set) {
			return
		}
		_, _ = t.Discard(1)
	}
}

// skipTo moves to the next mark, or to the end.
func (t *tape) skipTo(mark string) {
	for {
		_, err := t.Peek(len(mark))
		ahead, _ := t.Peek(t.Buffered())
		if i := bytes.Index(ahead, []byte(mark)); i >= 0 {
			_, _ = t.Discard(i)
			return
		}
		if err != nil {
			_, _ = t.Discard(len(ahead))
			return
		}
		_, _ = t.Discard(len(ahead) - len(mark) + 1)
	}
}

// A log keeps the last bytes of a stream, and repeats its error.
type log struct {
	r     io.Reader
	kept  []byte
	start int64 // the offset of kept in the stream
	at    int   // the next byte of kept to be read
	err   error
}

func (l *log) Read(p []byte) (int, error) {
	if l.at < len(l.kept) {
		n := copy(p, l.kept[l.at:])
		l.at += n
		return n, nil
	}
	if l.err != nil {
		return 0, l.err
	}
	if len(l.kept) > 2*maxRewind {
		drop := len(l.kept) - maxRewind - bufferSize
		l.kept, l.start = append(l.kept[:0], l.kept[drop:]...), l.start+int64(drop)
	}
	var n int
	n, l.err = l.r.Read(p[:min(len(p), bufferSize)])
	l.kept = append(l.kept, p[:n]...)
	if l.at = len(l.kept); n > 0 {
		return n, nil
	}
	return 0, l.err
}
