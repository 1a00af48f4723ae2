package store

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
)

type disk struct{}

// unfinished ends the name of a file while it is being written.
const unfinished = ".textmill-tmp"

func (disk) open(_ context.Context, name string) (File, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	return file, nil
}

func (disk) read(_ context.Context, name string) ([]byte, error) { return os.ReadFile(name) }

func (disk) stat(_ context.Context, name string) (Entry, error) {
	info, err := os.Stat(name)
	if err != nil {
		return Entry{Name: name}, err
	}
	return Entry{Name: name, Size: info.Size(), Dir: info.IsDir()}, nil
}

func (disk) walk(_ context.Context, dir string) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		// The separator makes WalkDir enter a root that is a link to a folder.
		// Links below it are followed to files only, so there are no cycles.
		_ = filepath.WalkDir(dir+string(filepath.Separator), func(name string, entry fs.DirEntry, err error) error {
			var size int64
			if err == nil && !entry.IsDir() {
				var info fs.FileInfo
				if info, err = os.Stat(name); err == nil {
					if !info.Mode().IsRegular() {
						return nil
					}
					size = info.Size()
				}
			} else if err == nil {
				return nil
			}
			if !yield(Entry{Name: name, Size: size}, err) {
				return filepath.SkipAll
			}
			return nil
		})
	}
}

func (disk) put(_ context.Context, name string, write func(io.Writer) error) error {
	dir := filepath.Dir(name)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	// Hidden and without the extension, so that no loader takes it for a shard.
	file, err := os.OpenFile(filepath.Join(dir, "."+filepath.Base(name)+"."+rand.Text()[:8]+unfinished), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return fmt.Errorf("writing %s: %w", name, err)
	}
	buffered := bufio.NewWriterSize(file, 64<<10)
	if err = write(buffered); err == nil {
		err = errors.Join(buffered.Flush(), file.Sync())
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), name)
	}
	if err != nil {
		_ = os.Remove(file.Name())
		return fmt.Errorf("writing %s: %w", name, err)
	}
	SyncDir(dir)
	return nil
}

func (disk) remove(_ context.Context, name string) error {
	if err := os.Remove(name); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// RemoveUnfinished deletes what killed runs left of the files in a local folder whose names start with prefix.
func RemoveUnfinished(dir, prefix string) {
	entries, _ := os.ReadDir(dir) // They only waste space, so a failure does not matter.
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "."+prefix) && strings.HasSuffix(entry.Name(), unfinished) {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// SyncDir makes a folder's new names survive a power cut, where the system allows that.
func SyncDir(dir string) {
	if folder, err := os.Open(dir); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}
