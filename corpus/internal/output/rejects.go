package output

import (
	"context"
	"io"
	"os"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/format/rows"
	"textmill/corpus/internal/output/store"
)

// DefaultRejects returns where an output's rejects go unless the user says otherwise.
func DefaultRejects(name string) string {
	if name == "" || isDevice(name) {
		return ""
	}
	return Beside(name, "rejects")
}

// A rejectsFile is a view of the journal. Each run writes it afresh, which
// drops the rejects that are tried again, and so it needs no syncing.
type rejectsFile struct {
	out     *compressor
	waiting *store.Scratch // the content of a file in S3, until it is uploaded
	line    []byte
}

func (o *Output) openRejects() error {
	name := o.options.Rejects
	o.rejects = &rejectsFile{}
	var file io.WriteCloser
	var err error
	switch {
	case name == "":
		o.rejects.out = newCompressor(io.Discard, "", true)
		return nil
	case store.IsRemote(name):
		o.rejects.waiting, err = store.NewScratch()
		file = o.rejects.waiting
	default:
		file, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
	}
	if err != nil {
		return err
	}
	o.closers = append(o.closers, file)
	o.rejects.out = newCompressor(file, CompressionOf(name), true)
	return nil
}

// add writes a reject, unless it is nil.
func (r *rejectsFile) add(reject *doc.Reject) error {
	if reject == nil {
		return nil
	}
	r.line = rows.Append(r.line[:0], reject)
	_, err := r.out.Write(r.line)
	return err
}

// upload stores the rejects that were flushed, if they belong in S3.
func (r *rejectsFile) upload(ctx context.Context, options Options) error {
	if r.waiting == nil {
		return nil
	}
	return options.Store.Put(ctx, options.Rejects, func(w io.Writer) error {
		_, err := io.Copy(w, r.waiting.FromStart())
		return err
	})
}

// JoinRejects writes the rejects file from uncompressed parts.
func (o Options) JoinRejects(ctx context.Context, parts []string) error {
	return o.Store.Put(ctx, o.Rejects, func(w io.Writer) error {
		out := newCompressor(w, CompressionOf(o.Rejects), true)
		for _, name := range parts {
			part, err := o.Store.Open(ctx, name)
			if err != nil {
				return err
			}
			_, err = io.Copy(out, part)
			_ = part.Close()
			if err != nil {
				return err
			}
		}
		return out.flush()
	})
}
