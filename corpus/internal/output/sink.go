package output

import (
	"bufio"
	"errors"
	"io"

	"textmill/corpus/internal/format/rows"
	"textmill/corpus/internal/output/journal"
	"textmill/corpus/internal/output/store"
)

// A sink takes the records. There is one for streams, one for local files that
// can be appended to, and one for everything else.
type sink interface {
	add(e *journal.Entry, file string) error
	// sync makes the records so far durable, and notes in changes how to resume after them.
	sync(changes *state) error
	// finish completes the corpus after the last record.
	finish(changes *state) error
	release()
}

// A streamSink writes to standard output or a device. It cannot be resumed.
type streamSink struct {
	*packer
	buffered *bufio.Writer
	device   io.Closer
	// Parquet's schema comes first, so its rows wait here.
	rows   *store.Scratch
	schema *rows.Schema
}

func newStreamSink(to io.Writer, layout Layout, schema *rows.Schema) (s *streamSink, err error) {
	s = &streamSink{buffered: bufio.NewWriterSize(to, 64<<10), schema: schema}
	s.packer = newPacker(s.buffered, layout.Compress)
	if layout.Format == Parquet {
		s.rows, err = store.NewScratch()
	}
	return s, err
}

func (s *streamSink) add(e *journal.Entry, _ string) (err error) {
	if s.rows != nil {
		_, err = s.rows.Write(e.Line)
	} else {
		_, err = s.Write(e.Line)
	}
	return err
}

func (s *streamSink) sync(*state) error {
	if err := s.Close(); err != nil {
		return err
	}
	return s.buffered.Flush()
}

func (s *streamSink) finish(*state) error {
	if s.rows == nil {
		return nil
	}
	table := rows.NewParquetWriter(s.buffered, *s.schema)
	rows := bufio.NewReader(io.NewSectionReader(s.rows, 0, 1<<62))
	for {
		line, err := rows.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return table.Close()
		}
		if err == nil {
			err = table.Write(line)
		}
		if err != nil {
			return err
		}
	}
}

func (s *streamSink) release() {
	if s.rows != nil {
		_ = s.rows.Close()
	}
	if s.device != nil {
		_ = s.device.Close()
	}
}

// A fileSink appends to a local file, or to the newest shard of each split.
type fileSink struct {
	options Options
	marks   map[string]mark // as the run found them
	open    map[string]*openShard
	full    map[string]mark // shards closed since the last sync
}

type openShard struct {
	*appender
	name string
}

func (s *fileSink) add(e *journal.Entry, file string) error {
	shard, err := s.shard(e.Split, file)
	if err == nil {
		_, err = shard.Write(e.Line)
	}
	return err
}

func (s *fileSink) shard(split, file string) (*openShard, error) {
	if file == wholeFile {
		split = ""
	}
	current := s.open[split]
	if current != nil && current.name == file {
		return current, nil
	}
	if current != nil {
		end, err := current.sync()
		if err != nil {
			return nil, err
		}
		current.release()
		s.full[current.name] = end
		delete(s.open, split)
	}
	next, err := openAppender(s.options.path(file), s.options.Layout.Compress, s.marks[file])
	if err != nil {
		return nil, err
	}
	s.open[split] = &openShard{next, file}
	return s.open[split], nil
}

func (s *fileSink) sync(changes *state) (err error) {
	changes.Files, s.full = s.full, map[string]mark{}
	for _, shard := range s.open {
		if changes.Files[shard.name], err = shard.sync(); err != nil {
			return err
		}
	}
	return nil
}

func (s *fileSink) finish(*state) error { return nil }

func (s *fileSink) release() {
	for _, shard := range s.open {
		shard.release()
	}
}

// A stagedSink serves Parquet and S3, which cannot be appended to. The records
// stay in the journal, and the corpus is written from there when a run ends.
type stagedSink struct {
	publish func(changes *state) error
}

func (stagedSink) add(*journal.Entry, string) error { return nil }
func (stagedSink) sync(*state) error                { return nil }
func (s stagedSink) finish(changes *state) error    { return s.publish(changes) }
func (stagedSink) release()                         {}
