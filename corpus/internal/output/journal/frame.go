package journal

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"strconv"
	"strings"
)

// Version is the format that this program writes. It reads every earlier one.
const Version = 1

// A journal file starts with the magic and its version on a line. Frames follow:
// the length, a checksum of the length, a checksum of the content, the content.
const (
	magic      = "textmill journal "
	headerSize = 12
)

// Why a journal cannot be used.
var (
	ErrDamaged = errors.New("the journal is damaged")
	ErrForeign = errors.New("it is not a textmill journal")
	ErrNewer   = errors.New("a newer textmill wrote it")

	errCutShort = errors.New("the last checkpoint was cut short")
)

func firstLine() []byte { return fmt.Appendf(nil, "%s%d\n", magic, Version) }

// readFirstLine returns the line's length.
func readFirstLine(r *bufio.Reader) (int64, error) {
	line, err := r.ReadSlice('\n')
	atEnd := errors.Is(err, io.EOF)
	if atEnd && bytes.HasPrefix(firstLine(), line) {
		return 0, errCutShort
	}
	if err != nil && !atEnd && !errors.Is(err, bufio.ErrBufferFull) {
		return 0, err
	}
	number, ours := strings.CutPrefix(strings.TrimSuffix(string(line), "\n"), magic)
	version, err := strconv.Atoi(number)
	if !ours || err != nil {
		return 0, ErrForeign
	}
	if version > Version {
		return 0, fmt.Errorf("%w (format %d; this one reads up to %d)", ErrNewer, version, Version)
	}
	return int64(len(line)), nil
}

func appendFrame(dst, frame []byte) []byte {
	dst = binary.LittleEndian.AppendUint32(dst, uint32(len(frame)))
	dst = binary.LittleEndian.AppendUint32(dst, lengthSum(uint32(len(frame))))
	dst = binary.LittleEndian.AppendUint32(dst, crc32.ChecksumIEEE(frame))
	return append(dst, frame...)
}

func lengthSum(length uint32) uint32 {
	return crc32.ChecksumIEEE(binary.LittleEndian.AppendUint32(nil, length))
}

// readFrame reads the next frame from a reader with so many bytes left.
func readFrame(r *bufio.Reader, left int64) ([]byte, error) {
	if left < headerSize {
		return nil, errCutShort
	}
	var header struct{ Length, LengthSum, ContentSum uint32 }
	if err := binary.Read(r, binary.LittleEndian, &header); err != nil {
		return nil, err
	}
	if lengthSum(header.Length) != header.LengthSum {
		return nil, whyBadFrame(r)
	}
	if int64(header.Length) > left-headerSize {
		return nil, errCutShort
	}
	frame := make([]byte, header.Length)
	if _, err := io.ReadFull(r, frame); err != nil {
		return nil, err
	}
	if crc32.ChecksumIEEE(frame) != header.ContentSum {
		return nil, whyBadFrame(r)
	}
	return frame, nil
}

// whyBadFrame reads what follows a wrong checksum. A kill or a power cut can only spoil the
// last frame, and leaves at most zeros after it. Anything else is damage.
func whyBadFrame(rest *bufio.Reader) error {
	for {
		switch b, err := rest.ReadByte(); {
		case errors.Is(err, io.EOF):
			return errCutShort
		case err != nil:
			return err
		case b != 0:
			return ErrDamaged
		}
	}
}
