// Package warc reads and writes web archives (ISO 28500). gowarc writes the records. The reader
// is our own because it must carry on after damage, and gowarc takes nearly twice the time.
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
	maxFolded = 4 << 10 // a field stops growing by continuation lines at this size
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
// decoded, and takes says which media types are worth reading.
// A damaged record is a reject; an error means that r failed, and is the last thing yielded.
func Read(r io.Reader, maxSize int64, takes func(media string) bool) iter.Seq2[Capture, error] {
	return func(yield func(Capture, error) bool) {
		file := newRecorder(r)
		reader := reader{plain: unpacked(file), maxSize: maxSize, takes: takes, block: bufio.NewReader(nil)}
		for {
			capture, more := reader.next()
			// Where the file failed, what looks cut may be whole on the next try.
			failed := file.history.err != nil && !errors.Is(file.history.err, io.EOF)
			if failed && (!more || reader.lost) {
				yield(Capture{}, file.history.err)
				return
			}
			if !more || !yield(capture, nil) {
				return
			}
		}
	}
}

func unpacked(file *recorder) *recorder {
	switch head, _ := file.Peek(unpack.MagicSize); {
	case unpack.IsGzip(head):
		return newRecorder(&members{packed: file, codec: &gzipCodec{}})
	case unpack.IsZstd(head):
		return newRecorder(&members{packed: file, codec: &zstdCodec{unpack.NewZstdDecoder()}})
	}
	return file
}

type reader struct {
	plain   *recorder
	block   *bufio.Reader // of the current record
	maxSize int64
	takes   func(media string) bool
	count   int    // of records so far
	lost    bool   // since damage that was reported, no sound record has begun
	lostID  string // of the damaged record, whose header garbled data may repeat
}

// next returns the next capture, and false at the end. A stretch of damage is one reject.
func (r *reader) next() (Capture, bool) {
	for {
		r.plain.skipPadding()
		head, err := r.plain.Peek(len(signature + "1."))
		var fields http.Header
		var capture *Capture
		switch {
		case startsRecord(head):
			fields, capture, err = r.record()
		case len(head) > 0:
			_, _ = r.plain.Discard(1)
			r.plain.skipTo(signature)
			err = errNoRecord
		case errors.Is(err, errBoundary):
			r.plain.resume()
			r.lost = false
			continue
		case errors.Is(err, errPacking):
			r.plain.resume()
		default:
			return Capture{}, false
		}
		if capture != nil {
			return *capture, true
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
	repeatsLost := r.lost && fields.Get("Warc-Record-Id") == r.lostID
	if err != nil || lengthErr != nil || len(fields["Warc-Type"]) != 1 || repeatsLost {
		r.plain.rewind(start + 1)
		return fields, nil, errHeader
	}
	r.lost = false
	blockStart := r.plain.offset()
	block := &io.LimitedReader{R: r.plain, N: int64(length)}
	r.block.Reset(block)
	capture := r.capture(fields, block)
	if err := r.finishBlock(block); err != nil {
		r.plain.rewind(blockStart)
		if passed := r.plain.offset() - blockStart; passed > 0 {
			err = fmt.Errorf("%w, and any records in the %d bytes after its header are lost with it", err, passed)
		}
		return fields, nil, err
	}
	r.count++
	if capture != nil {
		capture.ID = strconv.Itoa(r.count) + fields.Get("Warc-Record-Id")
	}
	return fields, capture, nil
}

// finishBlock reads the rest of a block and looks at what follows, which also makes a member's checksum count.
func (r *reader) finishBlock(block *io.LimitedReader) error {
	if _, err := io.Copy(io.Discard, block); err != nil && !errors.Is(err, errBoundary) {
		return err
	}
	if block.N > 0 {
		return errLength
	}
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
	r.lost = true
	r.lostID = fields.Get("Warc-Record-Id")
	capture := Capture{ID: fmt.Sprintf("%d damaged", r.count), Raw: describe(fields)}
	capture.reject(doc.Rejectf(doc.BadInput, "record %d of the archive is damaged: %v", r.count, cause))
	return capture
}

// readHeader reads a first line and the fields up to a blank line, of WARC or HTTP.
// Unlike net/textproto it passes over lines that are no field, as browsers do.
func readHeader(r *bufio.Reader) (first string, fields http.Header, err error) {
	fields = make(http.Header, 16)
	var values []string // of the last field
	for room := maxHeader; ; {
		line, err := readLine(r, room)
		if err != nil {
			return first, fields, err
		}
		room -= len(line)
		text := strings.TrimRight(line, "\r\n")
		name, value, isField := strings.Cut(text, ":")
		switch {
		case runsIntoRecord(text, first == ""):
			return first, fields, errHeader
		case first == "":
			first = text
		case text == "":
			return first, fields, nil
		case text[0] == ' ' || text[0] == '\t': // It continues the last field.
			if last := len(values) - 1; last >= 0 && len(values[last]) < maxFolded {
				values[last] = strings.TrimSpace(values[last] + " " + strings.TrimSpace(text))
			}
		case isField:
			name = http.CanonicalHeaderKey(strings.TrimSpace(name))
			fields[name] = append(fields[name], strings.TrimSpace(value))
			values = fields[name]
		}
	}
}

// readLine reads a line of at most limit bytes, with its ending.
func readLine(r *bufio.Reader, limit int) (line string, _ error) {
	for {
		part, err := r.ReadSlice('\n')
		line += string(part)
		if len(line) > limit {
			return "", errHeader
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

// runsIntoRecord reports whether a header was cut off at this line, and another record's first line follows.
func runsIntoRecord(line string, isFirst bool) bool {
	before, found := strings.CutSuffix(line[:max(len(line)-1, 0)], signature+"1.") // with any minor version
	isOwnStart := isFirst && before == ""
	endsURL := strings.HasSuffix(before, "/")
	return found && !isOwnStart && !endsURL
}
