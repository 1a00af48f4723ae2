package source

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/output/store"
	"textmill/corpus/internal/source/unpack"
)

const (
	keySize   = 4 << 10 // how much of a file goes into its key; journals depend on it
	quickSize = 512     // compressed bytes that nearly always show a page or an archive
	headSize  = unpack.HeadSize
)

// examine finds the format and the key of a file. It reads the start of the file into buffer.
func (o *Options) examine(ctx context.Context, entry store.Entry, buffer []byte) (format string, _ Input, _ error) {
	file, err := o.Store.Open(ctx, entry.Name)
	if err != nil {
		return "", Input{}, err
	}
	defer file.Close()
	n, err := fill(file, buffer[:min(entry.Size, keySize)])
	if err != nil {
		return "", Input{}, err
	}
	key := doc.KeyOf("file", Identity(entry.Name), strconv.FormatInt(entry.Size, 10), string(buffer[:n]))
	format = sniffQuickly(buffer[:min(n, quickSize)])
	if format == "" {
		more, err := fill(file, buffer[n:])
		if err != nil {
			return "", Input{}, err
		}
		format = o.sniff(buffer[:n+more], entry.Name)
	}
	return format, Input{Kind: kindOf(format), Key: key, Source: entry.Name, Path: entry.Name}, nil
}

// fill reads until buffer is full or the file ends.
func fill(file io.Reader, buffer []byte) (int, error) {
	n, err := io.ReadFull(file, buffer)
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return n, nil
	}
	return n, err
}

// Identity spells a path without regard to the working folder, so that the same
// command gives the same ids wherever it is run.
func Identity(name string) string {
	if store.IsRemote(name) {
		return name
	}
	return filepath.ToSlash(filepath.Clean(name))
}

func (o *Options) openFile(ctx context.Context, entry store.Entry, buffer []byte) (argument, error) {
	format, input, err := o.examine(ctx, entry, buffer)
	if err != nil {
		return argument{}, err
	}
	if !isList(format) {
		return single(input), refusal(format, entry.Name)
	}
	// A bad line is one reject, however the list's path is spelled.
	list := list{options: o, name: entry.Name, identity: filepath.Base(entry.Name), base: o.archiveBase(entry.Name)}
	read := func(ctx context.Context, use func(inputSeq)) error {
		file, err := o.Store.Open(ctx, entry.Name)
		if err != nil {
			return err
		}
		defer file.Close()
		inputs, err := list.open(file, format)
		if err == nil {
			use(inputs)
		}
		return err
	}
	readAgain := func(ctx context.Context) inputSeq {
		return func(yield func(Input, error) bool) {
			if err := read(ctx, func(inputs inputSeq) { inputs(yield) }); err != nil {
				yield(Input{}, err)
			}
		}
	}
	return argument{inputs: readAgain}, read(ctx, func(inputSeq) {}) // The first reading only checks its start.
}

// folder yields an input for each file below dir.
func (o *Options) folder(ctx context.Context, dir string) inputSeq {
	return func(yield func(Input, error) bool) {
		buffer := make([]byte, headSize)
		for entry, err := range o.Store.Walk(ctx, dir) {
			if err == nil && o.Skip != nil && o.Skip(entry.Name) {
				continue
			}
			var format string
			var input Input
			if err == nil {
				format, input, err = o.examine(ctx, entry, buffer)
			}
			switch {
			case err != nil && (store.IsRemote(dir) || ctx.Err() != nil):
				yield(Input{}, err) // The fault is not this file's.
				return
			case err != nil:
				input = badInput(doc.KeyOf("unreadable", Identity(entry.Name)), entry.Name, "the file cannot be read: %v", err)
			case !belongsInFolder(format, entry.Name):
				input.Kind = skipped
			}
			if !yield(input, nil) {
				return
			}
		}
	}
}

// extension returns the extension of a name in lower case, before any .gz or .zst.
func extension(name string) string {
	name = strings.TrimSuffix(strings.ToLower(name), ".gz")
	return filepath.Ext(strings.TrimSuffix(name, ".zst"))
}
