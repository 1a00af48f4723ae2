package output

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"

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
}

func (o *Output) openSink(ctx context.Context, found state) error {
	switch {
	case o.options.isStream():
		return o.openStream()
	case o.staged:
		o.sink = stagedSink(func(changes *state) error { return o.publish(ctx, found.Files, changes) })
		return nil
	}
	if err := o.options.rollBack(ctx, found.Files); err != nil {
		return err
	}
	files := &fileSink{options: o.options, found: found.Files, open: map[string]*openFile{}, full: map[string]mark{}}
	o.sink = files
	o.closers = append(o.closers, files)
	if o.options.Layout.Folder {
		return nil
	}
	return files.switchTo("", wholeFile) // It is there even if no record comes.
}

// A fileSink appends to a local file, or to the newest shard of each split.
type fileSink struct {
	options Options
	found   map[string]mark      // the files as the run found them
	open    map[string]*openFile // by split; under "" for a corpus of one file
	full    map[string]mark      // shards closed since the last sync
}

type openFile struct {
	*appender
	name string
}

func (s *fileSink) add(e *journal.Entry, file string) error {
	split := e.Split
	if file == wholeFile {
		split = ""
	}
	if current := s.open[split]; current == nil || current.name != file {
		if err := s.switchTo(split, file); err != nil {
			return err
		}
	}
	_, err := s.open[split].Write(e.Line)
	return err
}

// switchTo closes a split's file, if it has one, and opens the next.
func (s *fileSink) switchTo(split, file string) error {
	if current := s.open[split]; current != nil {
		end, err := current.sync()
		if err != nil {
			return err
		}
		_ = current.file.Close()
		s.full[current.name] = end
		delete(s.open, split)
	}
	next, err := openAppender(s.options.path(file), s.options.Layout.Compress, s.found[file])
	if err != nil {
		return err
	}
	s.open[split] = &openFile{next, file}
	return nil
}

func (s *fileSink) sync(changes *state) error {
	changes.Files = s.full
	s.full = map[string]mark{}
	for _, current := range s.open {
		end, err := current.sync()
		if err != nil {
			return err
		}
		changes.Files[current.name] = end
	}
	return nil
}

func (s *fileSink) finish(*state) error { return nil }

func (s *fileSink) Close() (err error) {
	for _, current := range s.open {
		err = errors.Join(err, current.file.Close())
	}
	return err
}

// A stagedSink serves tables and S3, which cannot be appended to. The records
// stay in the journal, and this function writes the corpus from there when a run ends.
type stagedSink func(changes *state) error

func (stagedSink) add(*journal.Entry, string) error  { return nil }
func (stagedSink) sync(*state) error                 { return nil }
func (write stagedSink) finish(changes *state) error { return write(changes) }

// A streamSink writes to standard output or a device. It cannot be resumed.
type streamSink struct {
	options Options
	out     *compressor
	waiting *store.Scratch // the rows of a table, whose schema is known only after the last
}

func (o *Output) openStream() error {
	to := o.options.Stdout
	if o.options.Name != "" {
		device, err := os.OpenFile(o.options.Name, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		o.closers = append(o.closers, device)
		to = device
	}
	stream := &streamSink{options: o.options, out: newCompressor(to, o.options.Layout.Compress, false)}
	if o.options.Layout.format().Table != nil {
		scratch, err := store.NewScratch()
		if err != nil {
			return err
		}
		o.closers = append(o.closers, scratch)
		stream.waiting = scratch
	}
	o.sink = stream
	return nil
}

func (s *streamSink) add(e *journal.Entry, _ string) error {
	var to io.Writer = s.out
	if s.waiting != nil {
		to = s.waiting
	}
	_, err := to.Write(e.Line)
	return err
}

func (s *streamSink) sync(*state) error { return s.out.flush() }

func (s *streamSink) finish(*state) error {
	if s.waiting == nil {
		return nil
	}
	table := s.options.newRowWriter(s.out)
	lines := bufio.NewReader(s.waiting.FromStart())
	for {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return table.Close()
		}
		if err != nil {
			return err
		}
		if err := table.Write(line); err != nil {
			return err
		}
	}
}
