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
	"textmill/corpus/internal/output/journal"
	"textmill/corpus/internal/output/store"
	"textmill/corpus/internal/read"
	"textmill/corpus/internal/run/pipeline"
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
	file, err := p.open(ctx, input)
	if isFileFault(err) {
		return doc.Raw{}, doc.RejectUnreadable(err), nil
	} else if err != nil {
		return doc.Raw{}, nil, err
	}
	defer file.Close()
	body, reject := pipeline.ReadAll(nil, file, maxSize)
	if reject != nil && reject.Retryable && store.IsRemote(input.Path) {
		return doc.Raw{}, nil, fmt.Errorf("%s: %s", input.Path, reject.Detail)
	}
	return doc.Raw{Source: input.Source, Body: body}, reject, nil
}

// isFileFault reports whether one file is gone or closed to us, which is no reason to end a run.
func isFileFault(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission)
}

// placeKey knows a file by where it is. Its own key is made of its name as given
// and its content, which holds when the working folder has moved; this one holds
// when the name is spelled otherwise, or the file was edited.
func placeKey(input source.Input) doc.Key {
	if input.Path == "" {
		return doc.KeyOf("place", input.Key.String())
	}
	version := ""
	if input.Kind == source.Archive { // One that has grown is read again.
		version = input.Key.String()
		if info, err := os.Stat(input.Path); err == nil {
			version = strconv.FormatInt(info.Size(), 10)
		}
	}
	return doc.KeyOf("place", Absolute(input.Path), version)
}

// claimFile is claim under both of a file's keys. It returns the entry that goes with the file's own.
func (b *build) claimFile(input source.Input) (place journal.Entry, claimed bool) {
	place = journal.Entry{Kind: journal.Passed, Key: placeKey(input)}
	if !b.out.Progress.Claim(place.Key) {
		b.progress.repeated.Add(1)
		return place, false
	}
	return place, b.claim(input.Key)
}

func (b *build) startFile(input source.Input, local *ordered) error {
	place, claimed := b.claimFile(input)
	if !claimed {
		return nil
	}
	workerCanRead := input.Path != "" && !store.IsRemote(input.Path)
	if workerCanRead && b.saver == nil {
		b.processSaved(input.Key, pipeline.Job{Raw: doc.Raw{Source: input.Source}, Path: input.Path}, local, place)
		return nil
	}
	raw, reject, err := b.load(b.ctx, input, b.MaxSize)
	switch {
	case err != nil:
		return err
	case reject != nil:
		local.emit(rejected(input.Key, input.Source, reject).with(place))
	default:
		b.processSaved(input.Key, pipeline.Job{Raw: raw}, local, place)
	}
	return nil
}

// processSaved has a worker take a page through the pipeline, and emits its outcome in order.
func (b *build) processSaved(key doc.Key, job pipeline.Job, in *ordered, also ...journal.Entry) {
	reserved := in.reserve()
	job.ID = key.String()
	b.workers.Submit(job, 0, func(result pipeline.Result, err error) {
		switch {
		case err != nil:
			b.fail(err)
		case b.saver == nil:
			reserved <- processed(key, job.Raw.Source, result).with(also...)
		default:
			go func() { // The worker does not wait for the images.
				b.saver.save(key, job.Raw, &result, fetch.TrailFrom(job.Raw.URL))
				reserved <- processed(key, job.Raw.Source, result).with(also...)
			}()
		}
	})
}

func (b *build) startArchive(input source.Input, local *ordered) error {
	if input.Path == "" { // A stream cannot be known again, though its captures can.
		return b.openArchive("-", input, local)
	}
	place, claimed := b.claimFile(input)
	if !claimed {
		return nil
	}
	switch err := b.openArchive(source.Identity(input.Source), input, local); {
	case isFileFault(err):
		local.emit(rejected(input.Key, input.Source, doc.RejectUnreadable(err)))
	case err != nil:
		return err
	default:
		local.emit(noPage(input.Key).with(place))
	}
	return nil
}

func (b *build) openArchive(name string, input source.Input, local *ordered) error {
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

// readArchive starts the work on each capture. name goes into their ids.
func (b *build) readArchive(name string, r io.Reader, in *ordered) error {
	for capture, err := range warc.Read(r, b.MaxSize, read.Takes) {
		if err := cmp.Or(err, b.ctx.Err()); err != nil {
			return err
		}
		switch b.onlyCapture {
		case "":
			b.startCapture(name, capture, in)
		case capture.Raw.Source, capture.Raw.URL:
			b.startCapture(name, capture, in)
			if capture.Reject == nil {
				return nil
			}
		}
	}
	return nil
}

func (b *build) startCapture(archive string, capture warc.Capture, in *ordered) {
	raw := capture.Raw
	key := doc.KeyOf("capture", archive, capture.ID, raw.URL, raw.Fetched)
	if !b.claim(key) {
		return
	}
	if reject := cmp.Or(capture.Reject, b.optOut(capture.Header)); reject != nil {
		in.emit(rejected(key, cmp.Or(raw.Source, archive), reject))
		return
	}
	b.processSaved(key, pipeline.Job{Raw: raw}, in)
}
