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
		var err error
		if !o.staged() {
			err = checkMark(o.path(name), found.Files[name], found.Closed)
		} else if entry, missing := o.Store.Stat(ctx, o.path(name)); missing == nil && found.Closed && entry.Size != found.Files[name].Size {
			err = changedSince(o.path(name)) // One that is missing is just written again.
		}
		if err != nil {
			return err
		}
	}
	if !o.Layout.Folder {
		return nil
	}
	names, err := o.occupants(ctx, o.Layout)
	return errors.Join(err, o.checkShards(names, found))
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

func changedSince(name string) error {
	return fmt.Errorf("%s was changed since textmill wrote it, so the run cannot carry on; put it back, or %s", name, startAgain)
}

func checkMark(name string, want mark, exact bool) error {
	file, err := os.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		if want.Size == 0 {
			return nil
		}
		return fmt.Errorf("%s is missing, though the journal says that it was written; put it back, or %s", name, startAgain)
	} else if err != nil {
		return err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	if got, _ := markAt(file, want.Size); got != want || exact && size != want.Size {
		return changedSince(name)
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
	line, _, whole := bytes.Cut(unpack.Peek(head), []byte("\n"))
	const start = `{"source":` // A kill can have cut the first line anywhere.
	if !bytes.HasPrefix(line, []byte(start[:min(len(line), len(start))])) || whole && !bytes.Contains(line, []byte(`"retryable":`)) {
		return fmt.Errorf("%s exists and was not written by textmill; choose another name or pass --overwrite", o.Rejects)
	}
	return nil
}

// archiveMark returns where the --warc file is to be carried on.
func (o Options) archiveMark(found state) (mark, error) {
	if from, known := found.Archives[filepath.Base(o.WARC)]; known {
		return from, checkMark(o.WARC, from, false)
	}
	if info, err := os.Stat(o.WARC); err == nil && info.Size() > 0 && !o.Overwrite {
		return mark{}, fmt.Errorf("%s exists and does not belong to this output; choose another name or pass --overwrite", o.WARC)
	}
	return mark{}, nil
}
