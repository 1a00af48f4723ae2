package rows

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"

	"textmill/corpus/internal/charset"
	"textmill/corpus/internal/output/store"
	"textmill/corpus/internal/source/unpack"
)

// MaxLine is the size of the longest record that is read.
const MaxLine = 128 << 20

const (
	bufferSize   = 256 << 10
	parquetMagic = "PAR1"
	utf8BOM      = "\uFEFF"
)

// A Line is one record of a file, not yet parsed.
type Line struct {
	Number int    // from 1: of the line on which it starts, or of the Parquet row
	JSON   []byte // owned by the caller
	Damage string // set in place of JSON if the record is too long or the file is cut off
}

// Read yields the records of a corpus file, whose form it tells by content.
// An error names the file, and is the last thing yielded.
func Read(ctx context.Context, files *store.Store, name string, stdin io.Reader) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		input, label := stdin, "standard input"
		if name != Stdin {
			file, err := files.Open(ctx, name)
			if err != nil {
				yield(Line{}, err)
				return
			}
			defer file.Close()
			input, label = file, name
		}
		for line, err := range records(input) {
			if err == nil {
				err = ctx.Err()
			}
			if err != nil {
				yield(Line{}, fmt.Errorf("%s: %w", label, err))
				return
			}
			if !yield(line, nil) {
				return
			}
		}
	}
}

func records(input io.Reader) iter.Seq2[Line, error] {
	if file, ok := input.(store.File); ok {
		var magic [len(parquetMagic)]byte
		if _, err := file.ReadAt(magic[:], 0); err == nil && string(magic[:]) == parquetMagic {
			return parquetRows(file)
		}
	}
	return func(yield func(Line, error) bool) {
		if input == nil {
			return
		}
		unpacked, err := unpack.NewReader(input)
		if err != nil {
			yield(Line{}, err)
			return
		}
		defer unpacked.Close()
		streamed(bufio.NewReaderSize(&stickyReader{Reader: unpacked}, bufferSize))(yield)
	}
}

// A stickyReader repeats its first error, which a look ahead would otherwise swallow.
type stickyReader struct {
	io.Reader
	err error
}

func (r *stickyReader) Read(p []byte) (n int, err error) {
	if r.err == nil {
		n, r.err = r.Reader.Read(p)
	}
	return n, r.err
}

func streamed(in *bufio.Reader) iter.Seq2[Line, error] {
	if magic, _ := in.Peek(len(parquetMagic)); string(magic) == parquetMagic {
		return spooledParquetRows(in)
	}
	in = charset.NewReader(in, bufferSize)
	head, _ := in.Peek(2)
	if string(head) != `{"` {
		head, _ = in.Peek(bufferSize)
	}
	s := scanner{data: head}
	first := s.peek()
	rest := scanner{data: head[min(s.at+1, len(head)):]}
	second := rest.peek()
	switch {
	case first == '[' && (second == '{' || second == ']'),
		first == '{' && second == '"' && bytes.ContainsAny(rest.data[:rest.at], "\r\n"):
		return jsonObjects(in)
	case first == '{' || s.at == len(head) || bytes.Contains(head, []byte("\n{\"")):
		return jsonLines(in)
	}
	return failure(errors.New("not a corpus: " + describe(head[s.at:])))
}

// describe says what a file that is no corpus seems to be, and what to do with it.
func describe(head []byte) string {
	const convert = "; convert it to JSON lines or Parquet"
	for _, kind := range []struct{ prefix, advice string }{
		{"<", "it is HTML or XML; make a corpus of pages with textmill build"},
		{"WARC/", "it is a web archive; make a corpus of it with textmill build"},
		{"http", "it is a list of URLs; make a corpus of it with textmill build"},
		{"[", "it is a JSON list of something other than objects" + convert},
		{"PK\x03\x04", "it is a workbook or a zip file" + convert},
		{"BZh", "it is compressed with bzip2; unpack it first"},
		{"\xFD7zXZ", "it is compressed with xz; unpack it first"},
		{"ARROW1", "it is an Arrow file" + convert},
	} {
		if bytes.HasPrefix(head, []byte(kind.prefix)) {
			return kind.advice
		}
	}
	if bytes.IndexByte(head, 0) >= 0 {
		return "it is a binary file" + convert
	}
	return "it is CSV or plain text" + convert
}

func failure(err error) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) { yield(Line{}, err) }
}
