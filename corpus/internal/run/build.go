package run

import (
	"context"
	"iter"

	"textmill/corpus/internal/config"
	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/fetch"
	"textmill/corpus/internal/output/journal"
	"textmill/corpus/internal/run/pipeline"
	"textmill/corpus/internal/source"
	"textmill/corpus/internal/step/filter"
)

// A build is a run that makes records of pages.
type build struct {
	*run
	client  *fetch.Client
	workers *pipeline.Workers
	finder  *finder
	blocked filter.Hosts
	crawl   *crawl // nil without --crawl
	saver   *saver // nil unless pages or images are saved

	onlyCapture string // for explain: the URL of the one page to take from an archive
}

// Build makes a corpus of a config's inputs.
func Build(ctx context.Context, c config.Config) (Summary, error) {
	plan, err := NewPlan(ctx, c)
	if err != nil {
		return Summary{}, err
	}
	b := newBuild(ctx, plan) // First, so that a worker starts while the inputs are checked.
	defer b.close()
	inputs, err := plan.OpenInputs(ctx)
	if err != nil {
		return Summary{}, err
	}
	defer inputs.Close()
	if plan.Progress != nil && !plan.Discover && !plan.Crawl {
		go func() {
			if count, known := inputs.Count(b.ctx); known {
				b.progress.listed.Store(int64(count))
			}
		}()
	}
	summary, err := buildEach(b, plan.expand(b.ctx, inputs), b.start)
	summary.Skipped = inputs.Skipped()
	return summary, err
}

func newBuild(ctx context.Context, plan *Plan) *build {
	b := &build{run: newRun(ctx, plan), client: plan.newClient(), blocked: filter.NewHosts(plan.BlockedHosts)}
	b.workers = pipeline.StartWorkers(b.ctx, plan.Settings)
	b.finder = newFinder(b.run, b.client)
	if plan.Crawl {
		b.crawl = newCrawl(b)
	}
	if plan.SaveImages != "" || plan.SaveHTML != "" {
		b.saver = &saver{build: b}
	}
	b.client.Serve(b.ctx, b.visit, b.fail)
	return b
}

func (b *build) close() {
	b.stop()
	b.client.Close()
	b.workers.Close()
	b.crawl.close()
}

// buildEach takes up what earlier runs left, starts the work on each input, and collects the outcomes.
func buildEach[T any](b *build, inputs iter.Seq2[T, error], startOne func(T, *ordered) error) (Summary, error) {
	if lowered := b.client.Concurrency(); lowered < b.Concurrency {
		b.say(b.Warn, "--concurrency is lowered to %d, to fit the limit on open files (ulimit -n)", lowered)
	}
	liftable := 0
	b.replay = func(entry *journal.Entry) {
		b.crawl.replay(entry)
		if entry.Reject != nil && b.mightLift(entry.Reject) {
			liftable++
		}
	}
	summary, err := b.execute(func() error {
		if liftable > 0 {
			b.say(b.Warn, "earlier rejects stay, though these flags might lift %d of them; "+
				"pass --overwrite, or build them into another output", liftable)
		}
		if err := b.requeue(); err != nil {
			return err
		}
		local := b.newOrdered()
		defer local.close()
		return each(b.ctx, inputs, func(input T) error { return startOne(input, local) })
	})
	b.crawl.warnOfTraps()
	summary.Sites = b.finder.coverage()
	return summary, err
}

// each calls do for each item, until one of them fails or ctx ends.
func each[T any](ctx context.Context, items iter.Seq2[T, error], do func(T) error) error {
	for item, err := range items {
		if err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := do(item); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// mightLift reports whether this run has the flag that an earlier reject advised.
func (b *build) mightLift(reject *doc.Reject) bool {
	switch reject.Reason {
	case doc.Robots:
		return b.IgnoreRobots
	case doc.OptOut:
		return b.IgnoreOptOut
	case doc.PrivateAddress:
		return b.AllowPrivate
	case doc.TooLarge:
		return reject.Detail != doc.RejectSize(b.MaxSize).Detail
	}
	return false
}

// start starts the work on an input. Local ones keep their order.
func (b *build) start(listed listing, local *ordered) error {
	switch input := listed.Input; {
	case b.isSite(input):
		b.finder.start(input, b.discover)
	case input.Kind == source.URL:
		return b.startTask(listed.task())
	case input.Kind == source.Archive:
		return b.startArchive(input, local)
	case input.Kind == source.Page:
		return b.startFile(input, local)
	case input.Kind == source.Bad:
		if b.claim(input.Key) {
			local.emit(rejected(input.Key, input.Reject.Source, input.Reject))
		}
	}
	return nil
}

// startTask queues a URL that is an input in its own right, unless it has been done.
func (b *build) startTask(t task) error {
	if !b.claim(t.Key()) {
		return nil
	}
	b.finder.pages.Add(1)
	return b.enqueueWhenRoom(t)
}

func (b *build) enqueueWhenRoom(t task) error {
	if err := b.client.WaitForRoom(b.ctx); err != nil {
		return err
	}
	return b.enqueue(t)
}

// enqueue puts a task in its host's queue, from which the client passes it to visit.
func (b *build) enqueue(t task) error {
	b.begin()
	return b.client.Enqueue(t.URL, t.encode())
}
