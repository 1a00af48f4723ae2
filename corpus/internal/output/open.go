package output

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/format/rows"
	"textmill/corpus/internal/output/journal"
	"textmill/corpus/internal/output/store"
	"textmill/corpus/internal/source/warc"
)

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
	Columns   []doc.Column      // what the keys mean, for the dataset card
	Pinned    map[string]string // the options that a resume must repeat, by flag
	Version   string
	Warn      func(message string) // may be nil

	// Partition, if set, takes the records in place of a corpus.
	Partition *journal.Segments
}

// isStream reports whether the records go to standard output or a device, with no journal.
func (o Options) isStream() bool { return o.Partition == nil && (o.Name == "" || isDevice(o.Name)) }

// isStaged reports whether the corpus cannot be appended to, so that its records wait in the journal.
func (o Options) isStaged() bool {
	return !o.isStream() && (o.Partition != nil || o.Layout.format().Table != nil || store.IsRemote(o.Name))
}

// Open locks an output and readies it to be started or carried on. Each entry
// of earlier runs is passed to replay.
func Open(ctx context.Context, options Options, replay func(*journal.Entry)) (*Output, error) {
	o := &Output{
		ctx: context.WithoutCancel(ctx), options: options, staged: options.isStaged(),
		shards: newSharder(options.Layout, ""), opened: time.Now(), committed: time.Now(),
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
	if err != nil {
		return err
	}
	if found.Layout == nil {
		if err := o.journal.Commit(state{Layout: &options.Layout, Options: options.Pinned}); err != nil {
			return err
		}
	}
	return prepare()
}

func (o *Output) open(ctx context.Context, replay func(*journal.Entry)) error {
	found, err := o.openJournal(ctx)
	if err != nil {
		return err
	}
	if o.options.Schema == nil {
		layout := o.options.Layout
		o.learnsSchema = layout.format().Table != nil || (layout.format().HasKeys && layout.Folder)
		o.options.Schema = cmp.Or(found.Schema, &rows.Schema{})
	}
	archiveEnd, err := o.options.checkArchive(found)
	if err != nil {
		return err
	}
	if err := o.announceFiles(found, archiveEnd); err != nil {
		return err
	}
	if err := o.openRejects(); err != nil {
		return err
	}
	if err := o.replay(ctx, replay); err != nil {
		return err
	}
	if err := o.openArchive(archiveEnd); err != nil {
		return err
	}
	return o.openSink(ctx, found)
}

// openJournal takes the lock, makes sure that writing destroys nothing, and returns what earlier runs left.
func (o *Output) openJournal(ctx context.Context) (found state, err error) {
	if err := o.options.makeFolders(); err != nil {
		return found, err
	}
	if err := o.options.checkRejects(ctx); err != nil || o.options.isStream() {
		return found, err
	}
	if o.options.Partition != nil {
		o.log = o.options.Partition
	} else {
		if err := o.lock(); err != nil {
			return found, err
		}
		o.options.removeUnfinished()
		o.log, found, err = o.options.resumeOrStart(ctx)
		if err != nil {
			return found, err
		}
	}
	o.closers = append(o.closers, o.log)
	o.journal = journal.NewWriter(o.log)
	return found, nil
}

func (o Options) makeFolders() error {
	names := []string{o.Rejects, o.WARC}
	if !o.isStream() && o.Partition == nil {
		names = append(names, Beside(o.Name, "journal"))
	}
	for _, name := range names {
		if name == "" || store.IsRemote(name) {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return fmt.Errorf("cannot write %s: %w", name, err)
		}
	}
	return nil
}

func (o Options) removeUnfinished() {
	if o.Layout.Folder {
		store.RemoveUnfinished(o.Name, "")
	} else {
		store.RemoveUnfinished(filepath.Dir(o.Name), filepath.Base(o.Name)+".")
	}
}

// announceFiles journals the files before they exist, so that a rerun never takes them for a stranger's.
func (o *Output) announceFiles(found state, archiveEnd mark) error {
	if o.journal == nil || o.options.Partition != nil {
		return nil
	}
	var first state
	if o.options.WARC != "" {
		first.Archives = map[string]mark{filepath.Base(o.options.WARC): archiveEnd}
	}
	if found.Layout == nil {
		first.Layout = &o.options.Layout
		first.Options = o.options.Pinned
	}
	return o.journal.Commit(first)
}

// replay rebuilds the progress, the totals, the shards' sizes and the rejects file from the journal.
func (o *Output) replay(ctx context.Context, replay func(*journal.Entry)) error {
	for entry, err := range o.Earlier() {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if !o.Progress.Replay(&entry) {
			continue
		}
		replay(&entry)
		o.Totals.Count(&entry)
		if entry.Kind == journal.Kept {
			o.shards.place(entry.Split, entry.Size)
		} else if err := o.rejects.add(entry.Reject); err != nil {
			return err
		}
	}
	return nil
}

func (o *Output) openArchive(from mark) (err error) {
	if o.options.WARC == "" {
		return nil
	}
	o.archive, err = openAppender(o.options.WARC, "", from)
	if err != nil {
		return err
	}
	o.closers = append(o.closers, o.archive.file)
	if from.Size == 0 {
		_, err = o.archive.Write(warc.AppendInfo(nil, "textmill/"+o.options.Version, warc.PackingOf(o.options.WARC)))
	}
	return err
}
