package store

import (
	"fmt"
	"io"
	"math"
	"os"
)

// A Scratch is a temporary file that is gone once closed, and on Unix after a kill too.
type Scratch struct {
	*os.File
	unlinked bool
}

// NewScratch makes a scratch file in the system's folder for them.
func NewScratch() (*Scratch, error) {
	file, err := os.CreateTemp("", "textmill-*")
	if err != nil {
		return nil, fmt.Errorf("%w; set TMPDIR to a folder with free space", err)
	}
	return &Scratch{File: file, unlinked: os.Remove(file.Name()) == nil}, nil
}

// FromStart returns a reader of all that has been written.
func (s *Scratch) FromStart() io.Reader { return io.NewSectionReader(s, 0, math.MaxInt64) }

// Close discards the file.
func (s *Scratch) Close() error {
	err := s.File.Close()
	if !s.unlinked {
		_ = os.Remove(s.Name())
	}
	return err
}
