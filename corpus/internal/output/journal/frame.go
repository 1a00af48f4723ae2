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

	errTorn = errors.New("the last checkpoint was cut short")
)

func firstLine() []byte { return fmt.Appendf(nil, "%s%d\n", magic, Version) }

// readFirstLine returns the line's length.
func readFirstLine(r *bufio.Reader) (int64, error) {
	line, err := r.ReadSlice('\n')
	if errors.Is(err, io.EOF) && bytes.HasPrefix(firstLine(), line) {
		return 0, errTorn
	} else if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, bufio.ErrBufferFull) {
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
	dst = binary.LittleEndian.AppendUint32(dst, crc32.ChecksumIEEE(dst[len(dst)-4:]))
	dst = binary.LittleEndian.AppendUint32(dst, crc32.ChecksumIEEE(frame))
	return append(dst, frame...)
}

// readFrame reads the next frame from a reader with so many bytes left. A kill or a
// power cut can only spoil the last frame; anything else is damage, and is reported.
func readFrame(r *bufio.Reader, left int64) ([]byte, error) {
	var header [headerSize]byte
	if left < headerSize {
		return nil, errTorn
	}
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return nil, err
	}
	if crc32.ChecksumIEEE(header[:4]) == binary.LittleEndian.Uint32(header[4:]) {
		length := int64(binary.LittleEndian.Uint32(header[:]))
		if length > left-headerSize {
			return nil, errTorn
		}
		frame := make([]byte, length)
		if _, err := io.ReadFull(r, frame); err != nil {
			return nil, err
		}
		if crc32.ChecksumIEEE(frame) == binary.LittleEndian.Uint32(header[8:]) {
			return frame, nil
		}
	}
	for { // Blocks that were never written read as zeros.
		if b, err := r.ReadByte(); errors.Is(err, io.EOF) {
			return nil, errTorn
		} else if err != nil {
			return nil, err
		} else if b != 0 {
			return nil, ErrDamaged
		}
	}
}
