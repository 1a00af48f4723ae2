package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/fetch"
	"textmill/corpus/internal/fetch/robots"
	"textmill/corpus/internal/output/journal"
	"textmill/corpus/internal/output/store"
	"textmill/corpus/internal/run/process"
	"textmill/corpus/internal/source"
	"textmill/corpus/internal/source/warc"
)

// open returns the content of a local input.
func (p *Plan) open(ctx context.Context, input source.Input) (io.ReadCloser, error) {
	if input.Path == "" {
		return io.NopCloser(input.Body), nil
	}
	return p.Store.Open(ctx, input.Path)
}

// load reads a saved page. An error is a failure of storage rather than of the page.
func (p *Plan) load(ctx context.Context, input source.Input, maxSize int64) (doc.Raw, *doc.Reject, error) {
	raw := doc.Raw{Source: input.Source}
	file, err := p.open(ctx, input)
	if err != nil {
		reject, err := unreadable(input, err)
		return raw, reject, err
	}
	defer file.Close()
	var reject *doc.Reject
	if raw.Body, reject = process.ReadPage(nil, file, maxSize); reject != nil && reject.Retryable && store.IsRemote(input.Path) {
		return raw, nil, fmt.Errorf("%s: %s", input.Path, reject.Detail)
	}
	return raw, reject, nil
}

// unreadable makes a reject of a file that is gone or closed to us, and an error of anything else.
func unreadable(input source.Input, err error) (*doc.Reject, error) {
	if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
		return nil, err
	}
	return &doc.Reject{Source: input.Source, Reason: doc.BadInput, Detail: fmt.Sprintf("it cannot be read: %v", err), Retryable: true}, nil
}

// placeKey knows a file by where it is. Its own key is made of its name as given
// and its content, which holds when the working folder has moved; this one holds
// when the name is spelled otherwise, or the file was edited. Only an archive
// that has grown is read again.
func placeKey(input source.Input) doc.Key {
	if input.Path == "" {
		return doc.KeyOf("place", input.Key.String())
	}
	size := ""
	if input.Kind == source.Archive {
		if size = input.Key.String(); !store.IsRemote(input.Path) {
			if info, err := os.Stat(input.Path); err == nil {
				size = strconv.FormatInt(info.Size(), 10)
			}
		}
	}
	return doc.KeyOf("place", Absolute(input.Path), size)
}

// claimFile is claim under both of a file's keys. It returns the entry that goes with the file's own.
func (b *build) claimFile(input source.Input) (place journal.Entry, claimed bool) {
	place = journal.Entry{Kind: journal.Passed, Key: placeKey(input)}
	if !b.out.Progress.Claim(place.Key) {
		b.repeated.Add(1)
		return place, false
	}
	return place, b.claim(input.Key)
}

// with adds an entry to an outcome, unless a rerun is to try the input again.
func (o outcome) with(entries ...journal.Entry) outcome {
	if o.entries[0].Kind.Final() {
		o.entries = append(o.entries, entries...)
	}
	return o
}

func (b *build) readPage(input source.Input, local *lane) error {
	place, claimed := b.claimFile(input)
	if !claimed {
		return nil
	}
	if input.Path != "" && !store.IsRemote(input.Path) && b.copier == nil {
		b.processSaved(input.Key, process.Job{Raw: doc.Raw{Source: input.Source}, Path: input.Path}, local, place)
		return nil
	}
	raw, reject, err := b.load(b.ctx, input, b.MaxSize)
	if reject != nil {
		local.emit(rejected(input.Key, input.Source, reject).with(place))
	} else if err == nil {
		b.processSaved(input.Key, process.Job{Raw: raw}, local, place)
	}
	return err
}

func (b *build) processSaved(key doc.Key, job process.Job, in *lane, also ...journal.Entry) {
	reserved := in.reserve()
	job.ID = key.String()
	b.workers.Go(job, 0, func(result process.Result, err error) {
		switch {
		case err != nil:
			b.fail(err)
		case b.copier == nil:
			reserved <- outcomeOf(key, job.Raw.Source, result).with(also...)
		default:
			go func() { // The worker does not wait for the images.
				b.copier.save(key, job.Raw, &result, fetch.TrailFrom(job.Raw.URL))
				reserved <- outcomeOf(key, job.Raw.Source, result).with(also...)
			}()
		}
	})
}

func (b *build) readArchiveFile(input source.Input, local *lane) error {
	if input.Path == "" { // A stream cannot be known again, though its captures can.
		return b.readArchiveAt("-", input, local)
	}
	place, claimed := b.claimFile(input)
	if !claimed {
		return nil
	}
	err := b.readArchiveAt(source.Identity(input.Source), input, local)
	if err == nil {
		local.emit(passed(input.Key).with(place))
		return nil
	}
	reject, err := unreadable(input, err)
	if reject != nil {
		local.emit(noted(reject))
	}
	return err
}

func (b *build) readArchiveAt(name string, input source.Input, local *lane) error {
	file, err := b.open(b.ctx, input)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := b.readArchive(name, file, local); err != nil {
		return fmt.Errorf("reading %s: %w", input.Source, err)
	}
	return nil
}

func (b *build) readArchive(name string, r io.Reader, in *lane) error {
	for capture, err := range warc.Read(r, b.MaxSize) {
		if err == nil {
			err = b.ctx.Err()
		}
		if err != nil {
			return err
		}
		raw, reject := capture.Raw, capture.Reject
		key := doc.KeyOf("capture", name, capture.ID, raw.URL, raw.Fetched)
		if !b.claim(key) {
			continue
		}
		if reject == nil && !b.IgnoreOptOut {
			reject = robots.OptOut(capture.Header, b.UserAgent)
		}
		if reject == nil {
			b.processSaved(key, process.Job{Raw: raw}, in)
		} else {
			in.emit(rejected(key, cmp.Or(raw.Source, name), reject))
		}
	}
	return nil
}
