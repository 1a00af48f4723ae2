package rows

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"

	"textmill/corpus/internal/source/unpack"
)

const cutOff = "the file is cut off or damaged here, and nothing after this can be read"

// pending collects a record, up to the limit.
type pending struct {
	number  int
	data    []byte
	tooLong bool
}

func (p *pending) add(data ...byte) {
	if p.tooLong = p.tooLong || len(p.data)+len(data) > MaxLine; p.tooLong {
		p.data = nil
		return
	}
	p.data = append(p.data, data...)
}

// flush yields the record unless it is blank, and reports whether to go on.
func (p *pending) flush(yield func(Line, error) bool) bool {
	// Files that were joined with cat have their byte order marks in the middle.
	line := Line{Number: p.number, JSON: bytes.TrimSpace(bytes.TrimPrefix(p.data, []byte(utf8BOM)))}
	line.JSON = bytes.TrimSuffix(line.JSON, []byte("\x1a")) // Windows' copy ends them with Ctrl-Z.
	if p.tooLong {
		line.Damage = tooLong()
	}
	p.data, p.tooLong = nil, false
	return len(line.JSON) == 0 && line.Damage == "" || yield(line, nil)
}

func tooLong() string { return fmt.Sprintf("the record is longer than %d MiB", MaxLine>>20) }

// finish ends a file whose reader returned err.
func (p *pending) finish(err error, yield func(Line, error) bool) {
	switch {
	case errors.Is(err, io.EOF):
		p.flush(yield)
	case errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, unpack.ErrTruncated):
		yield(Line{Number: p.number, Damage: cutOff}, nil)
	default:
		yield(Line{}, fmt.Errorf("line %d: %w", p.number, err))
	}
}

// jsonLines yields the lines that are not blank. They end in LF, CRLF or CR.
func jsonLines(in *bufio.Reader) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		record, afterCR := pending{number: 1}, false
		for {
			if _, err := in.Peek(1); err != nil {
				record.finish(err, yield)
				return
			}
			chunk, _ := in.Peek(min(in.Buffered(), 4096))
			end := lineEnd(chunk)
			record.add(chunk[:end]...)
			if end < len(chunk) && (!afterCR || chunk[0] != '\n') {
				if !record.flush(yield) {
					return
				}
				record.number++
			}
			afterCR = end < len(chunk) && chunk[end] == '\r'
			_, _ = in.Discard(min(end+1, len(chunk)))
		}
	}
}

func lineEnd(chunk []byte) int {
	for _, ending := range []byte("\n\r") {
		if i := bytes.IndexByte(chunk, ending); i >= 0 {
			chunk = chunk[:i]
		}
	}
	return len(chunk)
}

// jsonObjects yields the items of a JSON list, or a series of indented objects,
// without the white space between their tokens.
func jsonObjects(in *bufio.Reader) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		var record pending
		var inList, inString, escaped bool
		for line, depth := 1, 0; ; {
			b, err := in.ReadByte()
			if len(record.data) == 0 && !record.tooLong {
				record.number = line
			}
			if err != nil {
				if errors.Is(err, io.EOF) && inList {
					err = io.ErrUnexpectedEOF
				}
				record.finish(err, yield)
				return
			}
			ended := false
			switch {
			case b == '\n':
				line++
				if inString { // left open: keep the damage, but confine it to this record
					record.add(b)
					inString, escaped = false, false
				}
			case inString:
				record.add(b)
				inString, escaped = escaped || b != '"', !escaped && b == '\\'
			case isSpace(b):
			case depth == 0 && (b == ',' || b == ']' || b == '[' && !inList):
				inList, ended = b == '[' || b == ',' && inList, true
			case b == '{' || b == '[':
				record.add(b)
				depth++
			case b == '}' || b == ']':
				record.add(b)
				depth = max(depth-1, 0)
				ended = depth == 0
			default:
				record.add(b)
				inString = b == '"'
			}
			if ended && !record.flush(yield) {
				return
			}
		}
	}
}
