package rows

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"textmill/corpus/internal/output/store"
	"textmill/corpus/internal/source/unpack"
	"textmill/internal/filetype"
)

// MaxLine is the size of the longest record that is read.
const MaxLine = 128 << 20

const (
	bufferSize   = 256 << 10
	parquetMagic = "PAR1"
)

// A Line is one record of a file, not yet parsed.
type Line struct {
	Number int    // from 1: of the line on which it starts, or of the Parquet row
	JSON   []byte // owned by the caller; journals know a row by these bytes, so they may never change
	Damage string // set in place of JSON if the record is too long or the file is cut off
}

// An emit function takes the next record. An error from it ends the reading, and is returned.
type emit func(Line) error

var errStopped = errors.New("the caller wants no more records")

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
		err := readRecords(input, func(line Line) error {
			if err := ctx.Err(); err != nil {
				return err
			}
			if !yield(line, nil) {
				return errStopped
			}
			return nil
		})
		if err != nil && !errors.Is(err, errStopped) {
			yield(Line{}, fmt.Errorf("%s: %w", label, err))
		}
	}
}

func readRecords(input io.Reader, out emit) error {
	if input == nil {
		return nil
	}
	if file, ok := input.(store.File); ok && isParquet(file) {
		return readParquet(file, out)
	}
	unpacked, err := unpack.NewReader(input)
	if err != nil {
		return err
	}
	defer unpacked.Close()
	raw := bufio.NewReaderSize(unpacked, bufferSize)
	magic, err := raw.Peek(len(parquetMagic))
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return (&splitter{out: out, number: 1}).finish(err)
	case string(magic) == parquetMagic:
		return readParquetStream(raw, out)
	case filetype.Sniff(magic).Media == filetype.UTF32: // Its byte order mark would pass for that of UTF-16.
		return notACorpus(magic)
	}
	// Without a byte order mark the bytes pass unchanged, so that a row that is not UTF-8 shows as damaged.
	text := transform.NewReader(raw, unicode.BOMOverride(transform.Nop))
	return readJSON(bufio.NewReaderSize(text, bufferSize), out)
}

func isParquet(file io.ReaderAt) bool {
	magic := make([]byte, len(parquetMagic))
	_, err := file.ReadAt(magic, 0)
	return err == nil && string(magic) == parquetMagic
}

// readJSON tells JSON lines from a list or from indented objects by how the text starts.
func readJSON(in *bufio.Reader, out emit) error {
	head, _ := in.Peek(2) // An error comes again when the records are read.
	if string(head) != `{"` {
		head, _ = in.Peek(bufferSize) // only when needed, since it waits for a slow pipe
	}
	start := bytes.TrimLeft(head, whiteSpace)
	afterFirst := start[min(1, len(start)):]
	second := bytes.TrimLeft(afterFirst, whiteSpace)
	gap := afterFirst[:len(afterFirst)-len(second)]

	isList := hasPrefix(start, "[") && (hasPrefix(second, "{") || hasPrefix(second, "]"))
	isIndented := hasPrefix(start, "{") && hasPrefix(second, `"`) && bytes.ContainsAny(gap, "\r\n")
	startsWithRow := hasPrefix(start, "{") && !hasPrefix(start, "{\x00") // The latter is UTF-16.
	hasLaterRow := bytes.Contains(head, []byte("\n{\""))
	records := splitter{out: out, number: 1}
	switch {
	case isList || isIndented:
		return records.splitObjects(in)
	case startsWithRow || hasLaterRow || len(start) == 0:
		return records.splitLines(in)
	}
	return notACorpus(start)
}

func hasPrefix(text []byte, prefix string) bool { return bytes.HasPrefix(text, []byte(prefix)) }

// notACorpus says what a file seems to be instead, and what to do with it.
func notACorpus(head []byte) error {
	const convert = "; convert it to JSON lines or Parquet"
	var what string
	switch found := filetype.Sniff(head); {
	case found.Media == filetype.UTF32:
		what = found.Describe()
	case found.Media == "application/warc":
		what = "a web archive; make a corpus of it with textmill build"
	case found.Media == "application/x-bzip2" || found.Media == "application/x-xz":
		what = "compressed as " + found.Describe() + "; unpack it first"
	case !found.IsText():
		what = found.Describe() + convert
	case hasPrefix(head, "<"):
		what = "HTML or XML; make a corpus of pages with textmill build"
	case hasPrefix(head, "http"):
		what = "a list of URLs; make a corpus of it with textmill build"
	case hasPrefix(head, "["):
		what = "a JSON list of something other than objects" + convert
	default:
		what = "CSV or plain text" + convert
	}
	return errors.New("not a corpus: it is " + what)
}
