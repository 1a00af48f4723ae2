// Package store reads and writes whole files, on the local disk and in S3 alike.
package store

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"iter"
	"path/filepath"
	"strings"
	"sync"

	"github.com/minio/minio-go/v7"
)

const remotePrefix = "s3://"

// Options says how to reach S3, beside the standard AWS variables.
type Options struct {
	InstanceRole bool // ask the machine's role for keys when the variables and the file hold none
}

// A Store opens local paths and s3:// names. It is safe for concurrent use.
type Store struct {
	s3 *s3
}

// A File is an open file or object.
type File interface {
	io.ReadSeekCloser
	io.ReaderAt
}

// An Entry describes a file or a folder.
type Entry struct {
	Name string
	Size int64
	Dir  bool
}

type backend interface {
	open(ctx context.Context, name string) (File, error)
	read(ctx context.Context, name string) ([]byte, error)
	stat(ctx context.Context, name string) (Entry, error)
	walk(ctx context.Context, dir string) iter.Seq2[Entry, error]
	put(ctx context.Context, name string, write func(io.Writer) error) error
	remove(ctx context.Context, name string) error
}

// New returns a store. It connects to S3 only when an s3:// name is used.
func New(options Options) *Store {
	return &Store{s3: &s3{client: sync.OnceValues(func() (*minio.Client, error) { return connect(options) })}}
}

func (s *Store) backend(name string) backend {
	if IsRemote(name) {
		return s.s3
	}
	return disk{}
}

// Open opens a file for reading.
func (s *Store) Open(ctx context.Context, name string) (File, error) {
	return s.backend(name).open(ctx, name)
}

// Stat describes a file or folder. For a missing one the error is fs.ErrNotExist.
func (s *Store) Stat(ctx context.Context, name string) (Entry, error) {
	return s.backend(name).stat(ctx, name)
}

// Walk yields the files below dir in the order of their names. A part that
// cannot be read is yielded with its error, and the walk goes on.
func (s *Store) Walk(ctx context.Context, dir string) iter.Seq2[Entry, error] {
	return s.backend(dir).walk(ctx, dir)
}

// List returns the files below dir, and none if there is no such folder.
func (s *Store) List(ctx context.Context, dir string) ([]Entry, error) {
	return collect(s.Walk(ctx, dir))
}

// collect passes over what does not exist.
func collect(walk iter.Seq2[Entry, error]) (entries []Entry, err error) {
	for entry, err := range walk {
		if err == nil {
			entries = append(entries, entry)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return entries, nil
}

// Put replaces a file with what write writes: whole and durably, or not at all.
func (s *Store) Put(ctx context.Context, name string, write func(io.Writer) error) error {
	return s.backend(name).put(ctx, name, write)
}

// Remove deletes a file, if it is there.
func (s *Store) Remove(ctx context.Context, name string) error {
	return s.backend(name).remove(ctx, name)
}

// ReadFile returns a small file's content.
func (s *Store) ReadFile(ctx context.Context, name string) ([]byte, error) {
	return s.backend(name).read(ctx, name)
}

// WriteFile is Put for content at hand.
func (s *Store) WriteFile(ctx context.Context, name string, content []byte) error {
	return s.Put(ctx, name, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// IsRemote reports whether name is in S3.
func IsRemote(name string) bool { return strings.HasPrefix(name, remotePrefix) }

// Join names a file below dir. name may hold slashes.
func Join(dir, name string) string {
	if IsRemote(dir) {
		return strings.TrimSuffix(dir, "/") + "/" + name
	}
	return filepath.Join(dir, name)
}
