package run

import (
	"io"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/fetch"
	"textmill/corpus/internal/fetch/robots"
	"textmill/corpus/internal/output/journal"
	"textmill/corpus/internal/run/process"
	"textmill/corpus/internal/source/warc"
)

// visit takes one task to its outcome. It is called when the task's host has a turn free.
func (b *build) visit(visit *fetch.Visit, encoded []byte) {
	defer b.end()
	t, err := decodeTask(encoded)
	if err != nil {
		b.fail(err)
		return
	}
	if t.Depth > 0 {
		defer b.crawl.leave(t)
		if !b.crawl.enter(t) {
			return
		}
	}
	response, result := b.get(visit, t)
	o := outcomeOf(t.Key(), t.Source, result)
	switch {
	case b.ctx.Err() != nil:
		return
	case result.Reject != nil && result.Reject.Retryable:
		o.entries[0].Kind, o.entries[0].Task = journal.Failed, encoded
		if visit.Attempts() == 0 {
			o.entries[0].Kind = journal.Waiting
		}
	case response == nil:
	case response.Streamed:
		o = passed(t.Key())
	default:
		o = b.finishPage(visit, t, response, result)
	}
	o.attempts = visit.Attempts()
	b.emit(o)
}

// get fetches and processes a page. The response is nil if there is no page to keep a copy of.
func (b *build) get(visit *fetch.Visit, t task) (*fetch.Response, process.Result) {
	if reject := b.gate.Blocked(t.URL); reject != nil {
		return nil, process.Result{Reject: reject}
	}
	request := fetch.Request{Ref: t.Ref, Trail: t.Trail, MaxSize: b.MaxSize}
	if t.Depth > 0 {
		request.Within = b.crawl.within(t)
	} else if t.Trail.Origin == "" || t.Archive { // A feed or a sitemap cannot send us to an archive.
		request.Archive = func(r io.Reader) error {
			captures := b.newLane()
			defer captures.close()
			return b.readArchive(t.URL, r, captures)
		}
	}

	response, reject := visit.Get(request)
	for {
		switch {
		case reject != nil:
			return nil, process.Result{Reject: reject}
		case response.Streamed:
			return response, process.Result{}
		case !b.IgnoreOptOut:
			if reject = robots.OptOut(response.Header, b.UserAgent); reject != nil {
				continue
			}
		}
		result := b.process(visit, process.Job{ID: t.Key().String(), Raw: response.Raw(t.Source)})
		if result.Reject != nil && result.Reject.Reason == doc.OptOut {
			return nil, result
		}
		if result.Refresh == "" || result.Refresh == response.URL {
			return response, result
		}
		response, reject = visit.Refresh(response.URL, result.Refresh)
	}
}

func (b *build) process(visit *fetch.Visit, job process.Job) process.Result {
	done := make(chan process.Result, 1)
	b.workers.Go(job, visit.TimeLeft(), func(result process.Result, err error) {
		if err != nil {
			b.fail(err)
		}
		done <- result
	})
	select {
	case result := <-done:
		return result
	case <-b.ctx.Done():
		return process.Result{}
	}
}

// finishPage makes the local copies of a fetched page, and follows its links.
func (b *build) finishPage(visit *fetch.Visit, t task, response *fetch.Response, result process.Result) outcome {
	var crawled []journal.Entry
	if b.crawl != nil {
		var known bool
		if crawled, known = b.crawl.claimTarget(t, response.URL); known {
			return passed(t.Key())
		}
		crawled = append(crawled, b.crawl.follow(t, response, result)...)
	}
	if b.copier != nil {
		visit.Close()
		b.copier.save(t.Key(), response.Raw(t.Source), &result, response.Trail)
	}
	o := outcomeOf(t.Key(), t.Source, result)
	if b.crawl != nil {
		o.entries[0].URL, o.entries[0].Fingerprint = t.URL, result.Fingerprint
		o.entries = append(o.entries, crawled...)
	}
	if b.WARC != "" {
		o.archived = warc.AppendExchange(nil, warc.Exchange{
			URL: response.URL, Source: t.Source, Time: response.Time, Status: response.Status,
			RequestHeader: response.RequestHeader, Header: response.Header, Body: response.Wire,
		}, warc.PackingOf(b.WARC))
	}
	return o
}
