package journal

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"

	"textmill/corpus/internal/output/store"
)

// A File is a journal on the local disk. It is not changed, or made, before the first Append.
type File struct {
	name     string
	file     *os.File
	readable int64 // the end of what Frames yields
	end      int64 // of the last whole frame
}

// OpenFile opens a journal, which need not exist, and checks every frame.
func OpenFile(name string) (*File, error) {
	info, err := os.Stat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return &File{name: name}, nil
	} else if err != nil {
		return nil, err
	}
	f := &File{name: name}
	err = f.scan(info.Size(), func(_ []byte, end int64) bool {
		f.end = end
		return true
	})
	if err != nil && !errors.Is(err, errCutShort) {
		return nil, err
	}
	f.Refresh()
	return f, nil
}

// scan yields the frames within the first size bytes, each with the offset of its end.
func (f *File) scan(size int64, yield func(frame []byte, end int64) bool) error {
	if size == 0 {
		return nil
	}
	file, err := os.Open(f.name)
	if err != nil {
		return err
	}
	defer file.Close()
	r := bufio.NewReaderSize(io.LimitReader(file, size), 64<<10)
	at, err := readFirstLine(r)
	if err != nil {
		return err
	}
	for at < size {
		frame, err := readFrame(r, size-at)
		if err != nil {
			return err
		}
		at += headerSize + int64(len(frame))
		if !yield(frame, at) {
			break
		}
	}
	return nil
}

func (f *File) Frames() iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		if err := f.scan(f.readable, func(frame []byte, _ int64) bool { return yield(frame, nil) }); err != nil {
			yield(nil, err)
		}
	}
}

func (f *File) Refresh() { f.readable = f.end }

func (f *File) Append(frame []byte) (err error) {
	if f.file == nil {
		f.file, err = os.OpenFile(f.name, os.O_WRONLY|os.O_CREATE, 0o666)
		if err != nil {
			return err
		}
		if err := f.file.Truncate(f.end); err != nil { // A frame that was cut short goes.
			return err
		}
		store.SyncDir(filepath.Dir(f.name))
	}
	var data []byte
	if f.end == 0 {
		data = firstLine()
	}
	data = appendFrame(data, frame)
	if _, err := f.file.WriteAt(data, f.end); err != nil {
		return err
	}
	f.end += int64(len(data))
	return f.file.Sync()
}

func (f *File) Close() error {
	if f.file == nil {
		return nil
	}
	return f.file.Close()
}
