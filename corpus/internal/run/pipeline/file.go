package pipeline

import (
	"errors"
	"io"
	"os"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/source/unpack"
)

func readFile(dst []byte, path string, maxSize int64) ([]byte, *doc.Reject) {
	file, err := os.Open(path)
	if err != nil {
		return nil, doc.RejectUnreadable(err)
	}
	defer file.Close()
	return ReadAll(dst, file, maxSize)
}

// ReadAll appends a saved page to dst, unpacking it if need be.
func ReadAll(dst []byte, r io.Reader, maxSize int64) ([]byte, *doc.Reject) {
	body, err := unpack.ReadAll(dst, r, maxSize)
	switch {
	case errors.Is(err, unpack.ErrTooLarge):
		return nil, doc.RejectSize(maxSize)
	case errors.Is(err, unpack.ErrTruncated):
		return nil, doc.Rejectf(doc.Truncated, "the compressed file is cut or damaged")
	case err != nil:
		return nil, doc.RejectUnreadable(err)
	}
	return body, nil
}
