package output

import (
	"errors"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"

	"textmill/corpus/internal/output/store"
)

// A mark is a file as of a checkpoint: its size, and a checksum of its last
// bytes by which another file of that name is told from it.
type mark struct {
	Size int64  `json:"size"`
	Tail uint32 `json:"tail,omitempty"`
}

func markAt(file io.ReaderAt, size int64) (mark, error) {
	const tailSize = 256
	tail := make([]byte, min(size, tailSize))
	if n, err := file.ReadAt(tail, size-int64(len(tail))); n < len(tail) {
		return mark{}, err
	}
	return mark{Size: size, Tail: crc32.ChecksumIEEE(tail)}, nil
}

// An appender adds to a local file from a mark on.
type appender struct {
	*compressor
	file   *os.File
	synced mark
}

func openAppender(name, compression string, from mark) (*appender, error) {
	file, err := os.OpenFile(name, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	if err := file.Truncate(from.Size); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	if _, err := file.Seek(from.Size, io.SeekStart); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &appender{compressor: newCompressor(file, compression, from.Size == 0), file: file, synced: from}, nil
}

// sync makes all that was written durable, and returns the mark to resume from.
func (a *appender) sync() (mark, error) {
	if err := a.flush(); err != nil {
		return mark{}, err
	}
	size, err := a.file.Seek(0, io.SeekCurrent)
	if err != nil || size == a.synced.Size {
		return a.synced, err
	}
	if err := a.file.Sync(); err != nil {
		return mark{}, err
	}
	if a.synced.Size == 0 {
		store.SyncDir(filepath.Dir(a.file.Name()))
	}
	a.synced, err = markAt(a.file, size)
	return a.synced, err
}
