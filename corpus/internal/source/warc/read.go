// Package warc reads and writes web archives (ISO 28500). The reader is our
// own because it must carry on after damage, and gowarc takes nearly twice the time.
package warc

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"strconv"
	"strings"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/source/unpack"
)

const (
	signature = "WARC/"
	maxHeader = 256 << 10
)

var (
	errNoRecord = errors.New("no record starts here")
	errHeader   = errors.New("its header cannot be read")
	errLength   = errors.New("it does not end where its Content-Length says")
)

// A Capture is a page in an archive, or the reason why a record gives none.
type Capture struct {
	ID     string  // unique within the archive, and the same on every reading
	Raw    doc.Raw // Source is "" if damage took the target URI
	Header http.Header
	Reject *doc.Reject
}

// Sniff reports whether head is the start of an archive, compressed or not.
// For zstd it may need unpack.HeadSize bytes.
func Sniff(head []byte) bool {
	return bytes.HasPrefix(head, []byte(dictionaryMagic)) || startsRecord(bytes.TrimLeft(unpack.Peek(head), "\r\n"))
}

func startsRecord(data []byte) bool {
	return bytes.HasPrefix(data, []byte(signature+"1.")) || bytes.HasPrefix(data, []byte(signature+"0."))
}

// Read yields the captures in an archive. maxSize limits each body, as stored and
// decoded. A damaged record is a reject; an error means that r failed, and is the last thing yielded.
func Read(r io.Reader, maxSize int64) iter.Seq2[Capture, error] {
	return func(yield func(Capture, error) bool) {
		file := newTape(r)
		reader := reader{plain: file, maxSize: maxSize, block: bufio.NewReader(nil)}
		switch head, _ := file.Peek(4); {
		case unpack.IsGzip(head):
			reader.plain = newTape(&members{packed: file, codec: &gzipCodec{}})
		case unpack.IsZstd(head):
			reader.plain = newTape(&members{packed: file, codec: &zstdCodec{}})
		}
		for {
			capture, more := reader.next()
			// Where the file failed, what looks cut may be whole on the next try.
			if err := file.log.err; err != nil && !errors.Is(err, io.EOF) && (!more || reader.lost) {
				yield(Capture{}, err)
				return
			}
			if !more || !yield(capture, nil) {
				return
			}
		}
	}
}

type reader struct {
	plain   *tape
	block   *bufio.Reader
	maxSize int64
	count   int    // of records so far
	lost    bool   // since damage that was reported, no sound record has begun
	lostID  string // of the damaged record, whose header garbled data may repeat
}

func (r *reader) next() (Capture, bool) {
	for {
		r.plain.skipAny("\r\n\x00")
		head, err := r.plain.Peek(len(signature) + 2)
		var fields http.Header
		switch {
		case startsRecord(head):
			var capture *Capture
			if fields, capture, err = r.record(); capture != nil {
				return *capture, true
			}
		case len(head) > 0:
			_, _ = r.plain.Discard(1)
			r.plain.skipTo(signature)
			err = errNoRecord
		case errors.Is(err, errBoundary):
			r.plain.resume()
			r.lost, err = false, nil
		case errors.Is(err, errPacking):
			r.plain.resume()
		default:
			return Capture{}, false
		}
		if err != nil && !r.lost {
			return r.damaged(fields, err), true
		}
	}
}

// record reads one record. It returns no capture for one that holds no page.
func (r *reader) record() (http.Header, *Capture, error) {
	start := r.plain.offset()
	_, fields, err := readHeader(r.plain.Reader)
	length, lengthErr := strconv.ParseUint(fields.Get("Content-Length"), 10, 63)
	if err != nil || lengthErr != nil || len(fields["Warc-Type"]) != 1 || r.lost && fields.Get("Warc-Record-Id") == r.lostID {
		r.plain.rewind(start + 1)
		return fields, nil, errHeader
	}
	r.lost, start = false, r.plain.offset()
	block := &io.LimitedReader{R: r.plain, N: int64(length)}
	r.block.Reset(block)
	capture := r.capture(fields, func() int64 { return block.N + int64(r.block.Buffered()) })
	if _, err = io.Copy(io.Discard, block); err == nil && block.N > 0 {
		err = errLength
	}
	if err == nil {
		err = r.checkEnd()
	}
	if err != nil {
		if errors.Is(err, errBoundary) {
			err = errLength
		}
		if r.plain.rewind(start); r.plain.offset() > start {
			err = fmt.Errorf("%w, and any records in the %d bytes after its header are lost with it", err, r.plain.offset()-start)
		}
		return fields, nil, err
	}
	if r.count++; capture != nil {
		capture.ID = strconv.Itoa(r.count) + fields.Get("Warc-Record-Id")
	}
	return fields, capture, nil
}

// checkEnd looks at what follows a block, which also makes a member's checksum count.
func (r *reader) checkEnd() error {
	const ending = "\r\n\r\n"
	ahead, err := r.plain.Peek(len(ending + signature))
	rest := bytes.TrimLeft(ahead, "\r\n")
	switch {
	case errors.Is(err, errPacking):
		return err
	case len(rest) == 0, bytes.HasPrefix(rest, []byte(signature)), bytes.HasPrefix(ahead, []byte(ending)):
		return nil
	}
	return errLength
}

func (r *reader) damaged(fields http.Header, cause error) Capture {
	r.count++
	r.lost, r.lostID = true, fields.Get("Warc-Record-Id")
	capture := Capture{ID: fmt.Sprintf("%d damaged", r.count), Raw: describe(fields)}
	capture.reject(doc.Rejectf(doc.BadInput, "record %d of the archive is damaged: %v", r.count, cause))
	return capture
}

// readHeader reads a first line and the fields up to a blank line, of WARC or HTTP.
// Unlike net/textproto it passes over lines that are no field, as browsers do.
func readHeader(r *bufio.Reader) (first string, fields http.Header, err error) {
	fields = make(http.Header, 16)
	var values []string // of the last field
	for size := 0; ; {
		var line []byte
		for more := true; more; {
			part, err := r.ReadSlice('\n')
			if more = errors.Is(err, bufio.ErrBufferFull); err != nil && !more {
				return first, fields, err
			}
			if size += len(part); size > maxHeader {
				return first, fields, errHeader
			}
			line = append(line, part...)
		}
		text := strings.TrimRight(string(line), "\r\n")
		name, value, isField := strings.Cut(text, ":")
		switch version := strings.LastIndex(text, signature+"1."); {
		case version >= 0 && version == len(text)-len("WARC/1.0") && (first != "" || version > 0) && !strings.HasSuffix(text[:version], "/"):
			return first, fields, errHeader // It was cut off, and another record follows.
		case first == "":
			first = text
		case text == "":
			return first, fields, nil
		case text[0] == ' ' || text[0] == '\t':
			if n := len(values); n > 0 && len(values[n-1]) < 4<<10 {
				values[n-1] = strings.TrimSpace(values[n-1] + " " + strings.TrimSpace(text))
			}
		case isField:
			name = http.CanonicalHeaderKey(strings.TrimSpace(name))
			fields[name] = append(fields[name], strings.TrimSpace(value))
			values = fields[name]
		}
	}
}
