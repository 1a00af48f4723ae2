package output

import (
	"bufio"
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
	tail := make([]byte, min(size, 256))
	if n, err := file.ReadAt(tail, size-int64(len(tail))); n < len(tail) {
		return mark{}, err
	}
	return mark{Size: size, Tail: crc32.ChecksumIEEE(tail)}, nil
}

// An appender adds to a local file from a mark on.
type appender struct {
	*packer
	file     *os.File
	buffered *bufio.Writer
	synced   mark
}

func openAppender(name, compression string, from mark) (*appender, error) {
	file, err := os.OpenFile(name, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	if err = file.Truncate(from.Size); err == nil {
		_, err = file.Seek(from.Size, io.SeekStart)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	a := &appender{file: file, buffered: bufio.NewWriterSize(file, 64<<10), synced: from}
	a.packer = newPacker(a.buffered, compression)
	if from.Size == 0 {
		a.begin()
	}
	return a, nil
}

// sync makes all that was written durable, and returns the mark to resume from.
func (a *appender) sync() (mark, error) {
	if err := a.Close(); err != nil {
		return mark{}, err
	}
	if err := a.buffered.Flush(); err != nil {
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

func (a *appender) release() {
	if a != nil {
		_ = a.file.Close()
	}
}
