package output

import (
	"context"
	"io"
	"iter"
	"maps"
	"slices"

	"textmill/corpus/internal/format"
	"textmill/corpus/internal/output/journal"
)

// A Publication writes a corpus, or one partition of it, from stored records.
// Writing it again gives the same files.
type Publication struct {
	Options
	Part    string // goes into the names of the shards
	Records iter.Seq2[journal.Entry, error]

	unchanged map[string]bool // shards that need not be written again
}

// Write writes each file whole, and returns the shards' names by split.
func (p Publication) Write(ctx context.Context) (map[string][]string, error) {
	shards := newSharder(p.Layout, p.Part)
	if !p.Layout.Folder {
		return nil, p.writeSplit(ctx, shards, "")
	}
	for _, split := range p.Layout.Splits {
		if err := p.writeSplit(ctx, shards, split); err != nil {
			return nil, err
		}
	}
	return shards.files, nil
}

// writeSplit writes the files of a split, or for "" the one file of all records.
func (p Publication) writeSplit(ctx context.Context, shards *sharder, split string) error {
	next, stop := iter.Pull2(p.Records)
	defer stop()
	records := &cursor{next: next, shards: shards, split: split, skip: p.unchanged}
	if err := records.advance(ctx); err != nil {
		return err
	}
	if split == "" {
		return p.writeFile(ctx, wholeFile, records) // even if there are no records
	}
	for records.file != "" {
		if err := p.writeFile(ctx, records.file, records); err != nil {
			return err
		}
	}
	return nil
}

// writeFile takes records for as long as they belong in the file.
func (p Publication) writeFile(ctx context.Context, file string, records *cursor) error {
	return p.Store.Put(ctx, p.path(file), func(w io.Writer) error {
		out := p.newRowWriter(w)
		for records.file == file {
			if err := out.Write(records.line); err != nil {
				return err
			}
			if err := records.advance(ctx); err != nil {
				return err
			}
		}
		return out.Close()
	})
}

// A cursor steps through the records of a split, and knows the file of each.
type cursor struct {
	next   func() (journal.Entry, error, bool)
	shards *sharder
	split  string          // "" for all
	skip   map[string]bool // files whose records are passed over

	line []byte
	file string // "" after the last record
}

func (c *cursor) advance(ctx context.Context) error {
	for ctx.Err() == nil {
		entry, err, ok := c.next()
		if err != nil || !ok {
			c.file = ""
			return err
		}
		inSplit := c.split == "" || entry.Split == c.split
		if entry.Kind != journal.Kept || !inSplit {
			continue
		}
		c.line = entry.Line
		c.file = c.shards.place(c.split, len(c.line))
		if !c.skip[c.file] {
			return nil
		}
	}
	return ctx.Err()
}

// newRowWriter returns a writer of one whole file of the corpus.
func (o Options) newRowWriter(w io.Writer) format.RowWriter {
	if newTable := o.Layout.format().Table; newTable != nil {
		return newTable(w, *o.Schema)
	}
	return lineWriter{newCompressor(w, o.Layout.Compress, true)}
}

// A lineWriter writes rows as they are.
type lineWriter struct{ out *compressor }

func (w lineWriter) Write(line []byte) error {
	_, err := w.out.Write(line)
	return err
}

func (w lineWriter) Close() error { return w.out.flush() }

// RemoveShardsBut removes the folder's shards that are not among files.
func (o Options) RemoveShardsBut(ctx context.Context, files map[string][]string) error {
	wanted := map[string]bool{cardName: true}
	for _, name := range allShards(files) {
		wanted[name] = true
	}
	names, err := o.existingFiles(ctx, o.Layout)
	if err != nil {
		return err
	}
	return o.removeFiles(ctx, slices.DeleteFunc(names, func(name string) bool { return wanted[name] }))
}

func allShards(bySplit map[string][]string) []string {
	return slices.Concat(slices.Collect(maps.Values(bySplit))...)
}

// publish writes a staged corpus, and notes the sizes of its files in changes. before has those of the last time.
func (o *Output) publish(ctx context.Context, before map[string]mark, changes *state) error {
	if o.options.Partition != nil { // The cluster publishes it, once it knows the duplicates.
		return nil
	}
	if err := o.checkpoint(state{}); err != nil {
		return err
	}
	o.log.Refresh()
	publication := Publication{Options: o.options, Records: journal.Outcomes(o.log), unchanged: o.unchangedShards(ctx, before)}
	shards, err := publication.Write(ctx)
	if err != nil {
		return err
	}
	files := []string{wholeFile}
	if o.options.Layout.Folder {
		files = allShards(shards)
	}
	changes.Files = map[string]mark{}
	for _, file := range files {
		entry, err := o.options.Store.Stat(ctx, o.options.path(file))
		if err != nil {
			return err
		}
		changes.Files[file] = mark{Size: entry.Size}
	}
	return nil
}

// unchangedShards returns the shards that were full when they were written before, and are still there.
func (o *Output) unchangedShards(ctx context.Context, before map[string]mark) map[string]bool {
	if o.learnsSchema { // New rows may add a column to every shard.
		return nil
	}
	unchanged := map[string]bool{}
	for _, shards := range o.shards.files {
		for i, shard := range shards[:len(shards)-1] {
			if _, wasFull := before[shards[i+1]]; wasFull {
				entry, err := o.options.Store.Stat(ctx, o.options.path(shard))
				unchanged[shard] = err == nil && entry.Size == before[shard].Size
			}
		}
	}
	return unchanged
}
