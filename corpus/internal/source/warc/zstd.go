package warc

import (
	"bufio"
	"bytes"
	"io"

	"github.com/klauspost/compress/zstd"

	"textmill/corpus/internal/source/unpack"
)

const (
	// The warc.zst format keeps a dictionary in a skippable frame at the start.
	dictionaryMagic = "\x5d\x2a\x4d\x18"
	maxDictionary   = 16 << 20

	blockHeaderSize = 3
	checksumSize    = 4
)

type zstdCodec struct{ decoder *zstd.Decoder }

func (*zstdCodec) magic() string { return "\x28\xb5\x2f\xfd" }

func (c *zstdCodec) open(packed *bufio.Reader) (io.Reader, error) {
	head, _ := packed.Peek(zstd.HeaderMaxSize + 1)
	var header zstd.Header
	if err := header.Decode(head); err != nil {
		return nil, err
	}
	if header.Skippable {
		isDictionary := bytes.HasPrefix(head, []byte(dictionaryMagic))
		_, _ = packed.Discard(header.HeaderSize)
		content := io.LimitReader(packed, int64(header.SkippableSize))
		if isDictionary {
			if err := c.readDictionary(content); err != nil {
				return nil, err
			}
		}
		_, err := io.Copy(io.Discard, content)
		return content, err
	}
	return c.decoder, c.decoder.Reset(&frame{packed: packed, left: header.HeaderSize, checksum: header.HasCheckSum})
}

func (c *zstdCodec) readDictionary(content io.Reader) error {
	dictionary, err := unpack.ReadAll(nil, content, maxDictionary)
	if err != nil {
		return err
	}
	return c.decoder.ResetWithOptions(nil, zstd.WithDecoderDicts(dictionary))
}

// A frame passes on the bytes of one zstd frame, by following its block headers (RFC 8878 §3.1.1.2).
type frame struct {
	packed   *bufio.Reader
	left     int  // up to the next block header
	last     bool // the current block ends the frame
	checksum bool
}

func (f *frame) Read(p []byte) (int, error) {
	if f.left == 0 {
		if f.last {
			return 0, io.EOF
		}
		head, err := f.packed.Peek(blockHeaderSize)
		if err != nil {
			return 0, errPacking
		}
		bits := int(head[0]) | int(head[1])<<8 | int(head[2])<<16
		size := bits >> 3
		if isRun := bits>>1&3 == 1; isRun {
			size = 1
		}
		f.last = bits&1 == 1
		if f.last && f.checksum {
			size += checksumSize
		}
		f.left = len(head) + size
	}
	n, err := f.packed.Read(p[:min(len(p), f.left)])
	f.left -= n
	if err != nil {
		return n, errPacking
	}
	return n, nil
}
