package output

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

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

// resumeOrStart opens the journal, if the run may carry on from it or start anew, and returns what earlier runs left.
func (o Options) resumeOrStart(ctx context.Context) (journal.Log, state, error) {
	log, found, err := o.openLog(ctx)
	unusable := errors.Is(err, journal.ErrDamaged) || errors.Is(err, journal.ErrForeign) || errors.Is(err, journal.ErrNewer)
	switch {
	case err != nil && !unusable:
		return nil, found, err
	case o.Overwrite:
		if err := o.discard(ctx, found, unusable || found.Layout != nil); err != nil {
			return nil, found, err
		}
		return o.openLog(ctx)
	case unusable:
		return nil, found, fmt.Errorf("cannot resume from %s: %w; %s", Beside(o.Name, "journal"), err, startAgain)
	case found.Layout == nil:
		return log, found, o.checkVacant(ctx)
	}
	if err := o.checkOptions(found.Options); err != nil {
		return nil, found, err
	}
	return log, found, o.checkFiles(ctx, found)
}

func (o Options) openLog(ctx context.Context) (log journal.Log, found state, err error) {
	if store.IsRemote(o.Name) {
		log, err = journal.OpenSegments(context.WithoutCancel(ctx), o.Store, o.segments(), 0)
	} else {
		log, err = journal.OpenFile(Beside(o.Name, "journal"))
	}
	if err != nil {
		return nil, found, err
	}
	err = journal.ReadState(log, &found)
	return log, found, err
}

func (o Options) removeLog(ctx context.Context) error {
	if store.IsRemote(o.Name) {
		return o.Store.RemoveBelow(ctx, o.segments())
	}
	return o.Store.Remove(ctx, Beside(o.Name, "journal"))
}

// segments says where a journal in S3 is kept: out of the way, in a folder.
func (o Options) segments() string {
	if IsFolder(o.Name) {
		return Beside(o.Name, "journal")
	}
	return Beside(o.Name, "journal/segment")
}

// existingFiles returns the files that stand where a corpus of this layout goes.
func (o Options) existingFiles(ctx context.Context, layout Layout) (names []string, err error) {
	if layout.Folder {
		entries, err := o.Store.List(ctx, o.Name)
		for _, entry := range entries {
			name := filepath.Base(entry.Name)
			isAtTop := entry.Name == o.path(name)
			if isAtTop && (name == cardName || layout.IsShard(name)) {
				names = append(names, name)
			}
		}
		return names, err
	}
	switch entry, err := o.Store.Stat(ctx, o.Name); {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, err
	case entry.Dir:
		return nil, fmt.Errorf("%s is a folder; end its name with / to write shards into it", o.Name)
	case entry.Size == 0: // missing or empty
		return nil, nil
	}
	return []string{wholeFile}, nil
}

func (o Options) removeFiles(ctx context.Context, names []string) error {
	for _, name := range names {
		if err := o.Store.Remove(ctx, o.path(name)); err != nil {
			return err
		}
	}
	return nil
}

// discard removes an earlier corpus and its journal.
func (o Options) discard(ctx context.Context, found state, hasJournal bool) error {
	layout := cmp.Or(found.Layout, &o.Layout)
	names, err := o.existingFiles(ctx, *layout)
	if err != nil {
		return err
	}
	if layout.Folder {
		err = o.discardShards(ctx, names, found, hasJournal)
	} else {
		err = o.removeFiles(ctx, names)
	}
	if err != nil {
		return err
	}
	if err := o.removeLog(ctx); err != nil {
		return err
	}
	return o.checkVacant(ctx) // The new layout may have other names than the earlier one.
}

// discardShards takes from a folder only what textmill wrote.
func (o Options) discardShards(ctx context.Context, names []string, found state, hasJournal bool) error {
	if !hasJournal && len(names) > 0 {
		card, _ := o.Store.ReadFile(ctx, o.path(cardName))
		if !bytes.HasPrefix(card, []byte(cardOpening)) {
			return fmt.Errorf("%s was not written by textmill, so --overwrite leaves it; move it, or choose another folder", o.path(names[0]))
		}
	}
	if err := errors.Join(o.checkShards(names, found), o.keepEditedCard(ctx)); err != nil {
		return err
	}
	if err := o.removeFiles(ctx, names); err != nil {
		return err
	}
	return o.Store.RemoveBelow(ctx, Beside(o.Name, PartsRole))
}

// rollBack removes from a local corpus what was written after the last checkpoint.
func (o Options) rollBack(ctx context.Context, marks map[string]mark) error {
	names, err := o.existingFiles(ctx, o.Layout)
	for _, name := range names {
		if end, known := marks[name]; known {
			err = errors.Join(err, os.Truncate(o.path(name), end.Size))
		} else if name != cardName {
			err = errors.Join(err, os.Remove(o.path(name)))
		}
	}
	return err
}
