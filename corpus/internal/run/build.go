package run

import (
	"context"
	"iter"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/fetch"
	"textmill/corpus/internal/output/journal"
	"textmill/corpus/internal/run/process"
	"textmill/corpus/internal/source"
	"textmill/corpus/internal/step/judge"
)

// A build is a run that makes records of pages.
type build struct {
	*run
	client  *fetch.Client
	workers *process.Workers
	finder  *finder
	gate    *judge.Judge // only for the hosts that it blocks
	crawl   *crawl       // nil without --crawl
	copier  *copier      // nil unless pages or images are saved
}

// Build makes a corpus of a config's inputs.
func Build(ctx context.Context, config Config) (Summary, error) {
	plan, err := NewPlan(ctx, config)
	if err != nil {
		return Summary{}, err
	}
	b := plan.startBuild(ctx) // First, so that a worker starts while the inputs are checked.
	defer b.close()
	inputs, err := plan.OpenInputs(ctx)
	if err != nil {
		return Summary{}, err
	}
	defer inputs.Close()
	if plan.Progress != nil && !plan.Discover && !plan.Crawl {
		go func() {
			if count, known := inputs.Count(b.ctx); known {
				b.listed.Store(int64(count))
			}
		}()
	}
	summary, err := b.build(func(local *lane) error { return startEach(b, plan.expand(b.ctx, inputs), local, b.start) })
	summary.Skipped = inputs.Skipped()
	return summary, err
}

func (p *Plan) startBuild(ctx context.Context) *build {
	b := &build{run: newRun(ctx, p), client: fetch.New(p.fetching), gate: judge.New(p.Process.Judge)}
	b.workers = process.StartWorkers(b.ctx, p.Workers, p.ExtractTimeout, p.Process)
	b.finder = newFinder(b.run, b.client)
	if p.Crawl {
		b.crawl = newCrawl(b)
	}
	if p.SaveImages != "" || p.SaveHTML != "" {
		b.copier = newCopier(b)
	}
	b.client.Serve(b.ctx, b.visit, b.fail)
	return b
}

func (b *build) close() {
	b.fail(nil)
	b.client.Close()
	b.workers.Close()
	b.crawl.close()
}

func (b *build) build(start func(local *lane) error) (Summary, error) {
	if lowered := b.client.Concurrency(); lowered < b.Concurrency {
		b.say(b.Warn, "--concurrency is lowered to %d, to fit the limit on open files (ulimit -n)", lowered)
	}
	// Flags that a user may have added on the advice of a reject.
	lifted := map[string]bool{doc.Robots: b.IgnoreRobots, doc.OptOut: b.IgnoreOptOut, doc.PrivateAddress: b.AllowPrivate}
	standing := 0
	summary, err := b.execute(func(entry *journal.Entry) {
		b.crawl.replay(entry)
		if r := entry.Reject; r != nil && (lifted[r.Reason] || r.Reason == doc.TooLarge && r.Detail != doc.RejectSize(b.MaxSize).Detail) {
			standing++
		}
	}, func() error {
		if standing > 0 {
			b.say(b.Warn, "earlier rejects stay, though these flags might lift %d of them; pass --overwrite, or build them into another output", standing)
		}
		if err := b.requeue(); err != nil {
			return err
		}
		local := b.newLane()
		defer local.close()
		return start(local)
	})
	b.crawl.warn()
	summary.Sites = b.finder.coverage()
	return summary, err
}

// startEach starts the work on each input. Local ones keep their order.
func startEach[Input any](b *build, inputs iter.Seq2[Input, error], local *lane, start func(Input, *lane) error) error {
	for input, err := range inputs {
		if err == nil {
			err = start(input, local)
		}
		if err == nil {
			err = b.ctx.Err()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *build) start(listed listing, local *lane) error {
	switch input := listed.Input; {
	case b.isSite(input):
		b.finder.start(input, b.discover)
	case input.Kind == source.URL:
		return b.list(listed.task())
	case input.Kind == source.Archive:
		return b.readArchiveFile(input, local)
	case input.Kind == source.Page:
		return b.readPage(input, local)
	case b.claim(input.Key):
		local.emit(rejected(input.Key, input.Reject.Source, input.Reject))
	}
	return nil
}
