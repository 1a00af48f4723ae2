package unpack

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"

	"textmill/internal/filetype"
)

const maxCodings = 4

// Decode undoes an HTTP Content-Encoding. The content counts for more than
// the label: a plain body that is labelled as packed comes back as it is, and
// so does one under an unknown label, such as "utf-8". The result may be body itself.
func Decode(body []byte, contentEncoding string, limit int64) ([]byte, error) {
	if int64(len(body)) > limit {
		return nil, ErrTooLarge
	}
	codings := strings.SplitN(strings.ToLower(contentEncoding), ",", maxCodings)
	// RFC 9110 §8.4: they are listed in the order in which they were applied.
	for _, coding := range slices.Backward(codings) {
		var err error
		body, err = undo(body, strings.TrimSpace(coding), limit)
		if err != nil {
			return nil, err
		}
	}
	return body, nil
}

func undo(body []byte, coding string, limit int64) ([]byte, error) {
	if len(body) == 0 || !slices.Contains([]string{"gzip", "x-gzip", "deflate", "br", "zstd"}, coding) {
		return body, nil
	}
	var r io.Reader
	switch {
	case IsGzip(body) || IsZstd(body):
		return ReadAll(newBuffer(body, limit), bytes.NewReader(body), limit)
	case coding == "br":
		r = brotli.NewReader(bytes.NewReader(body))
	case isZlib(body):
		r = flate.NewReader(bytes.NewReader(body[2:])) // Browsers do without the checksum too.
	case coding == "deflate":
		r = flate.NewReader(bytes.NewReader(body))
	default:
		return body, nil
	}
	plain, err := appendAll(newBuffer(body, limit), r, limit)
	switch {
	case errors.Is(err, ErrTooLarge):
		return nil, err
	case err == nil && (len(plain) >= len(body)/2 || !isText(body)):
		return plain, nil
	case isText(body): // These formats have no signature, so text can pass for a short stream.
		return body, nil
	case err.Error() == "brotli: excessive input": // Junk follows the stream. The library does not export this error.
		return plain, nil
	}
	return nil, damaged(err)
}

func newBuffer(body []byte, limit int64) []byte {
	const usualRatio = 5
	return make([]byte, 0, min(usualRatio*int64(len(body)), limit)+1)
}

// isZlib checks the header of RFC 1950 §2.2.
func isZlib(body []byte) bool {
	if len(body) < 2 {
		return false
	}
	isDeflate := body[0]&0x8f == 8
	hasDictionary := body[1]&0x20 != 0
	return isDeflate && !hasDictionary && binary.BigEndian.Uint16(body)%31 == 0
}

// isText reports whether the start of body is free of the control bytes that compressed data is full of.
// It is stricter than filetype, which allows a few, since a short stream has few.
func isText(body []byte) bool {
	isUTF16 := bytes.HasPrefix(body, []byte("\xff\xfe")) || bytes.HasPrefix(body, []byte("\xfe\xff"))
	return isUTF16 || !slices.ContainsFunc(body[:min(len(body), 512)], filetype.IsControl)
}
