package output

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/format/rows"
	"textmill/corpus/internal/output/store"
)

// A rejectsFile is a view of the journal. Each run writes it afresh, which
// drops the rejects that are tried again, and so it needs no syncing.
type rejectsFile struct {
	*packer
	buffered *bufio.Writer
	file     io.Closer
	upload   func() error
	line     []byte
}

func createRejects(ctx context.Context, files *store.Store, name string) (*rejectsFile, error) {
	r := &rejectsFile{upload: func() error { return nil }}
	if store.IsRemote(name) {
		scratch, err := store.NewScratch()
		if err != nil {
			return nil, err
		}
		r.file, r.buffered = scratch, bufio.NewWriter(scratch)
		r.upload = func() error {
			return files.Put(ctx, name, func(w io.Writer) error {
				_, err := io.Copy(w, io.NewSectionReader(scratch, 0, 1<<62))
				return err
			})
		}
	} else {
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
		if err != nil {
			return nil, err
		}
		r.file, r.buffered = file, bufio.NewWriter(file)
	}
	r.packer = newPacker(r.buffered, CompressionOf(name))
	r.begin()
	return r, nil
}

func (r *rejectsFile) add(reject *doc.Reject) error {
	if r == nil {
		return nil
	}
	r.line = rows.AppendReject(r.line[:0], reject)
	_, err := r.Write(r.line)
	return err
}

func (r *rejectsFile) flush() error {
	if r == nil {
		return nil
	}
	return errors.Join(r.Close(), r.buffered.Flush())
}

func (r *rejectsFile) finish() error {
	if err := r.flush(); r == nil || err != nil {
		return err
	}
	return r.upload()
}

func (r *rejectsFile) release() {
	if r != nil {
		_ = r.file.Close()
	}
}
