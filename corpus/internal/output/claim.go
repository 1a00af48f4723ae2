package output

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"textmill/corpus/internal/format/rows"
	"textmill/corpus/internal/output/journal"
	"textmill/corpus/internal/output/store"
)

// state is what a journal knows of the output's files. A checkpoint holds only what changed.
type state struct {
	Layout   *Layout           `json:"layout,omitempty"`
	Options  map[string]string `json:"options,omitempty"`
	Files    map[string]mark   `json:"files,omitempty"`
	Archives map[string]mark   `json:"archives,omitempty"` // by the last part of their names
	Schema   *rows.Schema      `json:"schema,omitempty"`
	// Closed says that the run ended in order, so no byte past a mark is ours.
	Closed bool `json:"closed"`
}

const startAgain = "pass --overwrite to start again"

// openLog opens the journal, and returns with it what earlier runs left.
func (o Options) openLog(ctx context.Context) (log journal.Log, found state, err error) {
	name := Beside(o.Name, "journal")
	if store.IsRemote(name) {
		log, err = journal.OpenSegments(context.WithoutCancel(ctx), o.Store, o.segments(), 0)
	} else {
		log, err = journal.OpenFile(name)
	}
	if err == nil {
		err = journal.ReadState(log, &found)
	}
	return log, found, err
}

// segments says where a journal in S3 is kept: out of the way, in a folder.
func (o Options) segments() string {
	if IsFolder(o.Name) {
		return Beside(o.Name, "journal")
	}
	return Beside(o.Name, "journal/segment")
}

// claim makes sure that writing the output destroys nothing, and opens its journal.
func (o Options) claim(ctx context.Context) (journal.Log, state, error) {
	log, found, err := o.openLog(ctx)
	unusable := errors.Is(err, journal.ErrDamaged) || errors.Is(err, journal.ErrForeign) || errors.Is(err, journal.ErrNewer)
	switch {
	case unusable && !o.Overwrite:
		err = fmt.Errorf("cannot resume from %s: %w; %s", Beside(o.Name, "journal"), err, startAgain)
	case unusable || err == nil && o.Overwrite:
		if err = o.discard(ctx, found, unusable); err == nil {
			return o.openLog(ctx)
		}
	case err != nil:
	case found.Layout == nil:
		err = o.checkVacant(ctx)
	default:
		if err = o.checkOptions(found.Options); err == nil {
			err = o.checkFiles(ctx, found)
		}
	}
	return log, found, err
}

// occupants returns the files that stand where a corpus of this layout goes.
func (o Options) occupants(ctx context.Context, layout Layout) (names []string, err error) {
	if !layout.Folder {
		entry, err := o.Store.Stat(ctx, o.Name)
		if err == nil && entry.Dir {
			return nil, fmt.Errorf("%s is a folder; end its name with / to write shards into it", o.Name)
		} else if errors.Is(err, fs.ErrNotExist) || err == nil && entry.Size == 0 {
			return nil, nil
		}
		return []string{wholeFile}, err
	}
	entries, err := o.Store.List(ctx, o.Name)
	for _, entry := range entries {
		if name := filepath.Base(entry.Name); entry.Name == o.path(name) && (name == cardName || layout.IsShard(name)) {
			names = append(names, name)
		}
	}
	return names, err
}

func (o Options) checkVacant(ctx context.Context) error {
	names, err := o.occupants(ctx, o.Layout)
	if err != nil || len(names) == 0 {
		return err
	}
	return fmt.Errorf("%s exists, with no journal to show that textmill wrote it; choose another name or pass --overwrite", o.path(names[0]))
}

// discard removes an earlier corpus. From a folder it takes only what textmill wrote.
func (o Options) discard(ctx context.Context, found state, hadJournal bool) error {
	layout, earlier := o.Layout, found.Layout
	if earlier != nil {
		layout = *earlier
	}
	names, err := o.occupants(ctx, layout)
	if err != nil {
		return err
	}
	if layout.Folder && earlier == nil && !hadJournal && len(names) > 0 {
		if card, _ := o.Store.ReadFile(ctx, o.path(cardName)); !rows.IsCard(card) {
			return fmt.Errorf("%s was not written by textmill, so --overwrite leaves it; move it, or choose another folder", o.path(names[0]))
		}
	}
	if layout.Folder {
		if err := errors.Join(o.checkShards(names, found), o.keepEditedCard(ctx)); err != nil {
			return err
		}
	}
	for _, name := range names {
		if err := o.Store.Remove(ctx, o.path(name)); err != nil {
			return err
		}
	}
	if layout.Folder {
		if err := o.Store.RemoveBelow(ctx, Beside(o.Name, PartsRole)); err != nil {
			return err
		}
	}
	if name := Beside(o.Name, "journal"); store.IsRemote(name) {
		err = o.Store.RemoveBelow(ctx, o.segments())
	} else {
		err = o.Store.Remove(ctx, name)
	}
	if err != nil {
		return err
	}
	return o.checkVacant(ctx)
}

// rollBack removes from a local corpus what was written after the last checkpoint.
func (o Options) rollBack(ctx context.Context, marks map[string]mark) error {
	names, err := o.occupants(ctx, o.Layout)
	for _, name := range names {
		if from, known := marks[name]; known {
			err = errors.Join(err, os.Truncate(o.path(name), from.Size))
		} else if name != cardName {
			err = errors.Join(err, os.Remove(o.path(name)))
		}
	}
	return err
}

// isDevice reports whether a name is a pipe, a terminal or the like.
func isDevice(name string) bool {
	info, err := os.Stat(name)
	return err == nil && !info.IsDir() && (!info.Mode().IsRegular() || strings.HasPrefix(name, "/dev/std") || strings.HasPrefix(name, "/dev/fd/"))
}
