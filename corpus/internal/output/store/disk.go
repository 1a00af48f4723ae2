package store

import (
	"bufio"
	"cmp"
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
		_ = filepath.WalkDir(dir+string(filepath.Separator), func(name string, found fs.DirEntry, err error) error {
			if err == nil && found.IsDir() {
				return nil
			}
			entry := Entry{Name: name}
			info, statErr := os.Stat(name)
			err = cmp.Or(err, statErr)
			if err == nil {
				entry.Size = info.Size()
			}
			if (err != nil || info.Mode().IsRegular()) && !yield(entry, err) {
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
	temporary := filepath.Join(dir, "."+filepath.Base(name)+"."+rand.Text()[:8]+unfinished)
	if err := writeAndRename(temporary, name, write); err != nil {
		_ = os.Remove(temporary)
		return fmt.Errorf("writing %s: %w", name, err)
	}
	SyncDir(dir)
	return nil
}

func writeAndRename(temporary, name string, write func(io.Writer) error) error {
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if err := writeBuffered(file, write); err != nil {
		return errors.Join(err, file.Close())
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(temporary, name)
}

func writeBuffered(file io.Writer, write func(io.Writer) error) error {
	buffered := bufio.NewWriterSize(file, 64<<10)
	if err := write(buffered); err != nil {
		return err
	}
	return buffered.Flush()
}

func (disk) remove(_ context.Context, name string) error { return ignoreMissing(os.Remove(name)) }

func ignoreMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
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
