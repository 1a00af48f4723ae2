package output

import (
	"context"
	"io"
	"iter"
	"slices"

	"textmill/corpus/internal/format/rows"
	"textmill/corpus/internal/output/journal"
)

// A Publication writes a corpus, or one partition of it, from stored records.
// Writing it again gives the same files.
type Publication struct {
	Options
	Part    string // goes into the names of the shards
	Records iter.Seq2[journal.Entry, error]

	unchanged func(file string) bool
}

// Write writes each file whole, and returns the shards' names by split.
func (p Publication) Write(ctx context.Context) (map[string][]string, error) {
	cuts := newCutter(p.Layout, p.Part)
	if !p.Layout.Folder {
		return nil, p.writeSplit(ctx, cuts, "")
	}
	for _, split := range p.Layout.Splits {
		if err := p.writeSplit(ctx, cuts, split); err != nil {
			return nil, err
		}
	}
	return cuts.files, nil
}

func (p Publication) writeSplit(ctx context.Context, cuts *cutter, split string) error {
	next, stop := iter.Pull2(p.Records)
	defer stop()
	var (
		line []byte
		file string // of line; "" after the last
	)
	advance := func() error {
		for {
			entry, err, ok := next()
			if file = ""; err != nil || !ok {
				return err
			}
			if entry.Kind == journal.Kept && (split == "" || entry.Split == split) {
				line, file = entry.Line, cuts.place(split, len(entry.Line))
				return ctx.Err()
			}
		}
	}
	writeFile := func(name string, w io.Writer) error {
		for file == name {
			if _, err := w.Write(line); err != nil {
				return err
			}
			if err := advance(); err != nil {
				return err
			}
		}
		return nil
	}

	err := advance()
	if err == nil && file == "" && split == "" {
		return p.put(ctx, wholeFile, writeFile)
	}
	for err == nil && file != "" {
		if p.unchanged != nil && p.unchanged(file) {
			err = writeFile(file, io.Discard)
		} else {
			err = p.put(ctx, file, writeFile)
		}
	}
	return err
}

func (p Publication) put(ctx context.Context, file string, write func(string, io.Writer) error) error {
	return p.Store.Put(ctx, p.path(file), func(w io.Writer) error {
		var lines io.WriteCloser
		if p.Layout.Format == Parquet {
			lines = parquetRows{rows.NewParquetWriter(w, *p.Schema)}
		} else {
			packed := newPacker(w, p.Layout.Compress)
			packed.begin()
			lines = packed
		}
		if err := write(file, lines); err != nil {
			return err
		}
		return lines.Close()
	})
}

// parquetRows takes one line in each write.
type parquetRows struct{ *rows.ParquetWriter }

func (p parquetRows) Write(line []byte) (int, error) { return len(line), p.ParquetWriter.Write(line) }

// RemoveShardsBut removes the folder's shards that are not among files.
func (o Options) RemoveShardsBut(ctx context.Context, files map[string][]string) error {
	wanted := map[string]bool{cardName: true}
	for _, shards := range files {
		for _, name := range shards {
			wanted[name] = true
		}
	}
	names, err := o.occupants(ctx, o.Layout)
	for _, name := range names {
		if err == nil && !wanted[name] {
			err = o.Store.Remove(ctx, o.path(name))
		}
	}
	return err
}

// JoinRejects writes the rejects file from uncompressed parts.
func (o Options) JoinRejects(ctx context.Context, parts []string) error {
	return o.Store.Put(ctx, o.Rejects, func(w io.Writer) error {
		packed := newPacker(w, CompressionOf(o.Rejects))
		packed.begin()
		for _, name := range parts {
			part, err := o.Store.Open(ctx, name)
			if err != nil {
				return err
			}
			_, err = io.Copy(packed, part)
			if _ = part.Close(); err != nil {
				return err
			}
		}
		return packed.Close()
	})
}

// publish writes a staged corpus, but for shards that were full and written before.
func (o *Output) publish(ctx context.Context, before map[string]mark, changes *state) error {
	if err := o.commit(state{}); err != nil {
		return err
	}
	o.log.Refresh()
	files, err := Publication{Options: o.options, Records: journal.Outcomes(o.log), unchanged: func(file string) bool {
		for _, shards := range o.cuts.files {
			if at := slices.Index(shards, file); at >= 0 && at+1 < len(shards) && !o.learnsSchema {
				_, wasFull := before[shards[at+1]]
				entry, err := o.options.Store.Stat(ctx, o.options.path(file))
				return wasFull && err == nil && entry.Size == before[file].Size
			}
		}
		return false
	}}.Write(ctx)
	if err != nil {
		return err
	}
	if !o.options.Layout.Folder {
		files = map[string][]string{"": {wholeFile}}
	}
	changes.Files = map[string]mark{}
	for _, shards := range files {
		for _, file := range shards {
			entry, err := o.options.Store.Stat(ctx, o.options.path(file))
			if err != nil {
				return err
			}
			changes.Files[file] = mark{Size: entry.Size}
		}
	}
	return nil
}
