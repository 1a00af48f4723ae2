package run

import (
	"io"
	"net/http"
	"slices"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/fetch"
	"textmill/corpus/internal/fetch/robots"
	"textmill/corpus/internal/output/journal"
	"textmill/corpus/internal/run/pipeline"
	"textmill/corpus/internal/source/discover"
	"textmill/corpus/internal/source/warc"
	"textmill/corpus/internal/step/filter"
)

// visit takes one task to its outcome. The client calls it when the task's host may be asked.
func (b *build) visit(visit *fetch.Visit, encoded []byte) {
	defer b.end()
	t, err := decodeTask(encoded)
	if err != nil {
		b.fail(err)
		return
	}
	if t.isLink() {
		defer b.crawl.leave(t)
		if !b.crawl.enter(t) {
			return
		}
	}
	response, result := b.fetchAndProcess(visit, t)
	var o outcome
	switch {
	case b.ctx.Err() != nil:
		return
	case result.Reject != nil && result.Reject.Retryable:
		o = rejected(t.Key(), t.Source, result.Reject)
		o.entry().Task = encoded
		o.entry().Kind = journal.Failed
		if visit.Attempts() == 0 {
			o.entry().Kind = journal.Waiting
		}
	case response == nil:
		o = processed(t.Key(), t.Source, result)
	case response.Streamed: // It was an archive, whose captures have outcomes of their own.
		o = noPage(t.Key())
	default:
		o = b.finishPage(visit, t, response, result)
	}
	o.attempts = visit.Attempts()
	b.emit(o)
}

// fetchAndProcess follows meta refreshes. The response is nil if there is no page to keep a copy of.
func (b *build) fetchAndProcess(visit *fetch.Visit, t task) (*fetch.Response, pipeline.Result) {
	if host := b.blocked.Match(t.URL); host != "" && !b.Annotate {
		return nil, pipeline.Result{Reject: filter.Blocked(host).Reject()}
	}
	response, reject := visit.Get(b.requestFor(t))
	for reject == nil {
		if response.Streamed {
			return response, pipeline.Result{}
		}
		if optOut := b.optOut(response.Header); optOut != nil {
			return nil, pipeline.Result{Reject: optOut}
		}
		result := b.process(visit, pipeline.Job{ID: t.Key().String(), Raw: response.Raw(t.Source)})
		switch {
		case result.Reject != nil && result.Reject.Reason == doc.OptOut:
			return nil, result
		case result.Doc == nil || result.Doc.Refresh == "" || result.Doc.Refresh == response.URL:
			return response, result
		}
		response, reject = visit.Refresh(response.URL, result.Doc.Refresh)
	}
	return nil, pipeline.Result{Reject: reject}
}

func (b *build) requestFor(t task) fetch.Request {
	request := fetch.Request{Ref: t.Ref, Trail: t.Trail, MaxSize: b.MaxSize}
	listedByUser := t.Trail.Origin == ""
	mayBeArchive := listedByUser || t.Archive // A feed or a sitemap cannot send us to one.
	if t.isLink() {
		request.Within = func(address string) bool { return discover.SameSite(t.Site, address) }
	} else if mayBeArchive && !b.Explain {
		request.Archive = func(r io.Reader) error {
			captures := b.newOrdered()
			defer captures.close()
			return b.readArchive(t.URL, r, captures)
		}
	}
	return request
}

// optOut returns the reject of a page whose response header opts out of text mining, or nil.
func (b *build) optOut(header http.Header) *doc.Reject {
	if b.IgnoreOptOut {
		return nil
	}
	return robots.OptOut(header, b.UserAgent)
}

// process has a worker take a page through the pipeline, within what is left of its deadline.
func (b *build) process(visit *fetch.Visit, job pipeline.Job) pipeline.Result {
	done := make(chan pipeline.Result, 1)
	b.workers.Submit(job, visit.TimeLeft(), func(result pipeline.Result, err error) {
		b.failOn(err)
		done <- result
	})
	select {
	case result := <-done:
		return result
	case <-b.ctx.Done():
		return pipeline.Result{}
	}
}

// finishPage follows the links of a fetched page, and makes its local copies.
func (b *build) finishPage(visit *fetch.Visit, t task, response *fetch.Response, result pipeline.Result) outcome {
	var crawled []journal.Entry
	if b.crawl != nil {
		target, known := b.crawl.claimTarget(t, response.URL)
		if known {
			return noPage(t.Key())
		}
		crawled = slices.Concat(target, b.crawl.follow(t, response, result))
	}
	if b.saver != nil {
		visit.Close() // The images need the page's slot.
		b.saver.save(t.Key(), response.Raw(t.Source), &result, response.Trail)
	}
	o := processed(t.Key(), t.Source, result).with(crawled...)
	if b.crawl != nil {
		o.entry().URL = t.URL
		o.entry().Fingerprint = result.Fingerprint
	}
	if b.WARC != "" {
		o.archived = warc.AppendExchange(nil, warc.Exchange{
			URL:           response.URL,
			Source:        t.Source,
			Time:          response.Time,
			Status:        response.Status,
			RequestHeader: response.RequestHeader,
			Header:        response.Header,
			Body:          response.Wire,
		}, warc.PackingOf(b.WARC))
	}
	return o
}
