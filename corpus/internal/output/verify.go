package output

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"textmill/corpus/internal/source/unpack"
)

const (
	startAgain    = "pass --overwrite to start again"
	chooseAnother = "choose another name or pass --overwrite"
)

// checkVacant refuses to start where files are in the way.
func (o Options) checkVacant(ctx context.Context) error {
	names, err := o.existingFiles(ctx, o.Layout)
	if err != nil || len(names) == 0 {
		return err
	}
	return fmt.Errorf("%s exists, with no journal to show that textmill wrote it; %s", o.path(names[0]), chooseAnother)
}

// checkOptions refuses to resume under other options than the earlier ones.
func (o Options) checkOptions(earlier map[string]string) error {
	names := slices.Concat(slices.Collect(maps.Keys(earlier)), slices.Collect(maps.Keys(o.Pinned)))
	slices.Sort(names)
	for _, name := range names {
		if was, is := earlier[name], o.Pinned[name]; was != is {
			return fmt.Errorf("%s was made %s, and this run is %s; repeat the earlier option, choose another output, or %s",
				o.Name, describeOption(name, was), describeOption(name, is), startAgain)
		}
	}
	return nil
}

func describeOption(name, value string) string {
	switch {
	case name == "command":
		return "by textmill " + value
	case value == "":
		return "without --" + name
	case value == "true":
		return "with --" + name
	}
	return "with --" + name + " " + value
}

// checkFiles refuses a corpus that is no longer as its journal describes it.
func (o Options) checkFiles(ctx context.Context, found state) error {
	for _, name := range slices.Sorted(maps.Keys(found.Files)) {
		if err := o.checkFile(ctx, o.path(name), found.Files[name], found.Closed); err != nil {
			return err
		}
	}
	if !o.Layout.Folder {
		return nil
	}
	names, err := o.existingFiles(ctx, o.Layout)
	return errors.Join(err, o.checkShards(names, found))
}

func (o Options) checkFile(ctx context.Context, name string, want mark, closed bool) error {
	if !o.isStaged() {
		return checkMark(name, want, closed)
	}
	// A staged file that is missing is just written again.
	if entry, err := o.Store.Stat(ctx, name); err == nil && closed && entry.Size != want.Size {
		return errChanged(name)
	}
	return nil
}

// checkShards refuses a file that is named like a shard, and came after the last run had ended in order.
func (o Options) checkShards(names []string, found state) error {
	for _, name := range names {
		if _, ours := found.Files[name]; !ours && name != cardName && found.Closed {
			return fmt.Errorf("%s is named like a shard, but textmill did not write it; rename or move it", o.path(name))
		}
	}
	return nil
}

func errChanged(name string) error {
	return fmt.Errorf("%s was changed since textmill wrote it, so the run cannot carry on; put it back, or %s", name, startAgain)
}

// checkMark refuses a file that does not have the mark, or, if exact, that goes on after it.
func checkMark(name string, want mark, exact bool) error {
	file, err := os.Open(name)
	switch {
	case errors.Is(err, fs.ErrNotExist) && want.Size == 0:
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s is missing, though the journal says that it was written; put it back, or %s", name, startAgain)
	case err != nil:
		return err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	got, _ := markAt(file, want.Size) // A file that is too short has no mark.
	if got != want || (exact && size != want.Size) {
		return errChanged(name)
	}
	return nil
}

// checkRejects refuses to replace a file that holds anything but rejects.
func (o Options) checkRejects(ctx context.Context) error {
	if o.Overwrite || o.Rejects == "" || isDevice(o.Rejects) {
		return nil
	}
	file, err := o.Store.Open(ctx, o.Rejects)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, unpack.HeadSize))
	if err != nil {
		return err
	}
	const start = `{"source":`
	line, _, isWhole := bytes.Cut(unpack.Peek(head), []byte("\n")) // A kill can have cut it anywhere.
	startsRight := bytes.HasPrefix(line, []byte(start[:min(len(line), len(start))]))
	goesOnRight := !isWhole || bytes.Contains(line, []byte(`"retryable":`))
	if !startsRight || !goesOnRight {
		return fmt.Errorf("%s exists and was not written by textmill; %s", o.Rejects, chooseAnother)
	}
	return nil
}

// checkArchive returns where the --warc file, if any, is to be carried on.
func (o Options) checkArchive(found state) (mark, error) {
	if end, known := found.Archives[filepath.Base(o.WARC)]; known {
		return end, checkMark(o.WARC, end, false)
	}
	if info, err := os.Stat(o.WARC); err == nil && info.Size() > 0 && !o.Overwrite {
		return mark{}, fmt.Errorf("%s exists and does not belong to this output; %s", o.WARC, chooseAnother)
	}
	return mark{}, nil
}
