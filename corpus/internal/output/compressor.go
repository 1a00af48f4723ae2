package output

import (
	"bufio"
	"io"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// Ways to compress a file.
const (
	Gzip = "gzip"
	Zstd = "zstd"
)

// CompressionOf returns the compression that a file's name asks for.
func CompressionOf(name string) string {
	return map[string]string{".gz": Gzip, ".zst": Zstd, ".zstd": Zstd}[strings.ToLower(filepath.Ext(name))]
}

// A compressor is a buffered writer that compresses, if asked to. A flush ends a gzip
// member or a zstd frame, and a later write starts the next: readers take them for one
// stream, and the file can be cut after any of them.
type compressor struct {
	buffer  *bufio.Writer
	encoder interface { // nil without compression
		io.WriteCloser
		Reset(io.Writer)
	}
	inMember bool
}

// newCompressor starts a member at once for a new file, since a file of no bytes is not valid gzip.
func newCompressor(to io.Writer, compression string, isNewFile bool) *compressor {
	c := &compressor{buffer: bufio.NewWriterSize(to, 64<<10)}
	switch compression {
	case Gzip:
		c.encoder = gzip.NewWriter(c.buffer)
	case Zstd: // The options are valid, so there is no error.
		c.encoder, _ = zstd.NewWriter(c.buffer, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(2<<20), zstd.WithZeroFrames(true))
	}
	c.inMember = isNewFile && c.encoder != nil
	return c
}

func (c *compressor) Write(data []byte) (int, error) {
	if c.encoder == nil {
		return c.buffer.Write(data)
	}
	if !c.inMember {
		c.encoder.Reset(c.buffer)
		c.inMember = true
	}
	return c.encoder.Write(data)
}

func (c *compressor) flush() error {
	if c.inMember {
		c.inMember = false
		if err := c.encoder.Close(); err != nil {
			return err
		}
	}
	return c.buffer.Flush()
}
