package pipeline

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"textmill/corpus/internal/config"
	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/run/isolate"
	"textmill/corpus/internal/step"
)

const (
	workerName = "pipeline"
	// batchSize is how many files go to a worker at once. One by one, waking the
	// parent for each costs a tenth of what the pages do.
	batchSize = 32
)

// Any program that can build a corpus can be its own worker, with no help from its main.
func init() { isolate.Serve(workerName, serve) }

// serve returns what a worker process does with each job.
func serve(settings config.Settings) func(Job) Result {
	p, _ := New(step.Setup{Settings: &settings}) // The parent has checked the settings.
	// Only the parent can save a page's images, or know that it is a duplicate. It then writes the Doc again.
	savesCopies := settings.SaveImages != "" || settings.SaveHTML != ""
	parentNeedsBlocks := settings.Explain || settings.Annotate || savesCopies
	return func(job Job) Result {
		result := p.Process(job)
		if result.Doc != nil && !parentNeedsBlocks {
			result.Doc.Blocks = nil
			result.Doc.Links = nil
			result.Doc.Images = nil
		}
		return result
	}
}

// Payload lets the body go to a worker without being copied.
func (j *Job) Payload() *[]byte { return &j.Raw.Body }

// Payload lets the rows come back without being copied.
func (r *Result) Payload() *[]byte { return &r.Rows }

type worker = isolate.Worker[Job, Result]

// A request is a job that waits for a worker.
type request struct {
	job    Job
	budget time.Duration
	done   func(Result, error)
}

// Workers process jobs in processes of their own, which can be killed.
type Workers struct {
	ctx      context.Context
	cancel   context.CancelFunc
	settings config.Settings
	withBody chan request
	byPath   chan request // these are small, so many can wait
	jobs     atomic.Int64
	needMore chan struct{} // closed at the second job
	running  sync.WaitGroup
}

// StartWorkers starts the first worker now, and the others when they are needed.
func StartWorkers(ctx context.Context, settings config.Settings) *Workers {
	settings.Stdin = nil // These cannot be sent to another process.
	settings.Stdout = nil
	w := &Workers{
		settings: settings,
		withBody: make(chan request, settings.Workers),
		byPath:   make(chan request, batchSize*settings.Workers),
		needMore: make(chan struct{}),
	}
	w.ctx, w.cancel = context.WithCancel(ctx)
	for n := range settings.Workers {
		w.running.Go(func() { w.work(n == 0) })
	}
	return w
}

// Submit waits for room, and calls done when the job is done, unless the context
// ends first. budget is the time left to the page once a worker takes it; 0 is no limit.
func (w *Workers) Submit(job Job, budget time.Duration, done func(Result, error)) {
	if w.jobs.Add(1) == 2 {
		close(w.needMore)
	}
	queue := w.withBody
	if job.Path != "" {
		queue = w.byPath
	}
	select {
	case queue <- request{job: job, budget: budget, done: done}:
	case <-w.ctx.Done():
	}
}

// work feeds one worker process until the context ends.
func (w *Workers) work(isFirst bool) {
	process := isolate.New[Job, Result](w.ctx, isolate.Options{
		Name:    workerName,
		Setup:   w.settings,
		Timeout: w.settings.ExtractTimeout,
		Memory:  max(1<<30, 32*w.settings.MaxSize),
	})
	defer process.Stop()
	if isFirst {
		_ = process.Start() // Run tries again, and reports.
	} else {
		select { // A lone job goes to the process that is starting anyway.
		case <-w.needMore:
		case <-w.ctx.Done():
		}
	}
	for {
		select {
		case r := <-w.withBody:
			r.done(w.run(process, r))
		case r := <-w.byPath:
			w.runBatch(process, w.batchFrom(r))
		case <-w.ctx.Done():
			return
		}
	}
}

// run processes one page. If the worker crashes or times out, it tries again with the plain walker.
func (w *Workers) run(process *worker, r request) (Result, error) {
	limit := w.settings.ExtractTimeout
	deadline := time.Now().Add(r.budget)
	for {
		timeout := limit
		if r.budget != 0 {
			timeout = min(limit, time.Until(deadline))
		}
		results, err := process.Run(timeout, r.job)
		timedOut := errors.Is(err, isolate.ErrTimeout)
		switch {
		case err == nil:
			return results[0], nil
		case !timedOut && !errors.Is(err, isolate.ErrCrashed):
			return Result{}, err
		case timedOut && timeout < limit:
			return Result{Reject: &doc.Reject{Reason: doc.Timeout, Detail: "--deadline passed during extraction", Retryable: true}}, nil
		case r.job.Walker:
			return Result{Reject: doc.Rejectf(doc.Killed, "%v, also with the plain walker (--extract-timeout is %s)", err, limit)}, nil
		}
		r.job.Walker = true
	}
}

// batchFrom adds to a request this worker's share of those that wait.
func (w *Workers) batchFrom(first request) []request {
	batch := []request{first}
	for range min(len(w.byPath)/w.settings.Workers, batchSize-1) {
		select {
		case r := <-w.byPath:
			batch = append(batch, r)
		default:
		}
	}
	return batch
}

// runBatch does the jobs again one by one if they fail together, to find the one at fault.
func (w *Workers) runBatch(process *worker, batch []request) {
	if len(batch) > 1 {
		jobs := make([]Job, len(batch))
		for i, r := range batch {
			jobs[i] = r.job
		}
		if results, err := process.Run(w.settings.ExtractTimeout, jobs...); err == nil {
			for i, r := range batch {
				r.done(results[i], nil)
			}
			return
		}
	}
	for _, r := range batch {
		r.done(w.run(process, r))
	}
}

// Close kills the workers.
func (w *Workers) Close() {
	w.cancel()
	w.running.Wait()
}
