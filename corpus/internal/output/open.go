package output

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"textmill/corpus/internal/format/rows"
	"textmill/corpus/internal/output/journal"
	"textmill/corpus/internal/output/store"
	"textmill/corpus/internal/source/warc"
)

// PartsRole is where, beside a folder of shards, a cluster keeps its work.
const PartsRole = "parts"

// Options says where a run's results go.
type Options struct {
	Store     *store.Store
	Name      string // a file or a folder; "" for Stdout
	Stdout    io.Writer
	Rejects   string // "" for none
	WARC      string // "" for none
	Overwrite bool
	Layout    Layout
	Schema    *rows.Schema      // nil if it has to be learned from the records
	Pinned    map[string]string // the options that a resume must repeat, by flag
	Version   string
	Warn      func(message string) // may be nil

	// Partition, if set, takes the records in place of a corpus.
	Partition *journal.Segments
}

func (o Options) path(file string) string {
	if file == wholeFile {
		return o.Name
	}
	return store.Join(o.Name, file)
}

func (o Options) streams() bool { return o.Partition == nil && (o.Name == "" || isDevice(o.Name)) }

func (o Options) staged() bool {
	return !o.streams() && (o.Partition != nil || o.Layout.Format == Parquet || store.IsRemote(o.Name))
}

// DefaultRejects returns where an output's rejects go unless the user says otherwise.
func DefaultRejects(name string) string {
	if name == "" || isDevice(name) {
		return ""
	}
	return Beside(name, "rejects")
}

// Open locks an output and readies it to be started or carried on. Each entry
// of earlier runs is passed to replay.
func Open(ctx context.Context, options Options, replay func(*journal.Entry)) (*Output, error) {
	o := &Output{
		ctx: context.WithoutCancel(ctx), options: options, learnsSchema: options.Schema == nil,
		cuts: newCutter(options.Layout, ""), opened: time.Now(), committed: time.Now(),
	}
	if o.learnsSchema {
		o.options.Schema = &rows.Schema{}
	}
	if err := o.open(ctx, replay); err != nil {
		o.release()
		return nil, err
	}
	return o, nil
}

// Reserve checks a folder as Open does, for a cluster that will fill it, and
// calls prepare while it holds the lock.
func Reserve(ctx context.Context, options Options, prepare func() error) error {
	o := &Output{ctx: context.WithoutCancel(ctx), options: options}
	defer o.release()
	found, err := o.openJournal(ctx)
	if err == nil && found.Layout == nil {
		err = o.journal.Commit(state{Layout: &options.Layout, Options: options.Pinned})
	}
	if err != nil {
		return err
	}
	return prepare()
}

func (o *Output) open(ctx context.Context, replay func(*journal.Entry)) error {
	found, err := o.openJournal(ctx)
	if err != nil {
		return err
	}
	var archived mark
	if o.options.WARC != "" {
		if archived, err = o.options.archiveMark(found); err != nil {
			return err
		}
	}
	if o.learnsSchema && found.Schema != nil {
		*o.options.Schema = *found.Schema
	}
	if o.journal != nil && o.options.Partition == nil {
		// The journal speaks for each file before the file exists.
		first := state{Archives: o.archiveChange(archived)}
		if found.Layout == nil {
			first.Layout, first.Options = &o.options.Layout, o.options.Pinned
		}
		if err := o.journal.Commit(first); err != nil {
			return err
		}
	}
	if o.options.Rejects != "" {
		if o.rejects, err = createRejects(o.ctx, o.options.Store, o.options.Rejects); err != nil {
			return err
		}
	}
	if err := o.replay(ctx, replay); err != nil {
		return err
	}
	if err := o.openArchive(archived); err != nil {
		return err
	}
	return o.openSink(ctx, found)
}

func (o *Output) openJournal(ctx context.Context) (found state, err error) {
	options := o.options
	names := []string{options.Rejects, options.WARC}
	if !options.streams() && options.Partition == nil {
		names = append(names, Beside(options.Name, "journal"))
	}
	for _, name := range names {
		if name != "" && !store.IsRemote(name) {
			if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
				return found, fmt.Errorf("cannot write %s: %w", name, err)
			}
		}
	}
	if err := options.checkRejects(ctx); err != nil || options.streams() {
		return found, err
	}
	if options.Partition != nil {
		o.log = options.Partition
	} else {
		if o.lock, err = takeLock(o.ctx, options.Store, Beside(options.Name, "lock")); errors.Is(err, errBusy) || err != nil && !store.IsRemote(options.Name) {
			return found, fmt.Errorf("%s %w", options.Name, err)
		} else if err != nil {
			return found, err
		}
		if options.Layout.Folder {
			store.RemoveUnfinished(options.Name, "")
		} else {
			store.RemoveUnfinished(filepath.Dir(options.Name), filepath.Base(options.Name)+".")
		}
		log, claimed, err := options.claim(ctx)
		if err != nil {
			return found, err
		}
		o.log, found = log, claimed
	}
	o.journal = journal.NewWriter(o.log)
	return found, nil
}

func (o *Output) replay(ctx context.Context, replay func(*journal.Entry)) error {
	for entry, err := range o.Earlier() {
		if err == nil {
			err = ctx.Err()
		}
		if err == nil && o.Progress.Replay(&entry) {
			replay(&entry)
			_, err = o.count(&entry)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (o *Output) openArchive(from mark) (err error) {
	if o.options.WARC == "" {
		return nil
	}
	if o.archive, err = openAppender(o.options.WARC, "", from); err == nil && from.Size == 0 {
		_, err = o.archive.Write(warc.AppendInfo(nil, "textmill/"+o.options.Version, warc.PackingOf(o.options.WARC)))
	}
	return err
}

func (o *Output) openSink(ctx context.Context, found state) error {
	switch options := o.options; {
	case options.streams():
		return o.openStream()
	case options.Partition != nil:
		o.sink = stagedSink{publish: func(*state) error { return nil }}
	case options.staged():
		o.sink = stagedSink{publish: func(changes *state) error { return o.publish(ctx, found.Files, changes) }}
	default:
		if err := options.rollBack(ctx, found.Files); err != nil {
			return err
		}
		files := &fileSink{options: options, marks: found.Files, open: map[string]*openShard{}, full: map[string]mark{}}
		if o.sink = files; !options.Layout.Folder {
			_, err := files.shard("", wholeFile)
			return err
		}
	}
	return nil
}

func (o *Output) openStream() error {
	to, device := o.options.Stdout, io.Closer(nil)
	if o.options.Name != "" {
		file, err := os.OpenFile(o.options.Name, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		to, device = file, file
	}
	stream, err := newStreamSink(to, o.options.Layout, o.options.Schema)
	stream.device, o.sink = device, stream
	return err
}
