package process

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/run/isolate"
)

const (
	workerName = "process"
	// batchSize is how many files go to a worker at once. One by one, waking the
	// parent for each costs a tenth of what the pages do.
	batchSize = 32
)

// Any program that can build a corpus can be its own worker, with no help from its main.
func init() {
	isolate.Serve(workerName, func(options Options) func(Job) Result { return New(options).Process })
}

type worker = isolate.Worker[Job, Result]

type order struct {
	job    Job
	budget time.Duration
	done   func(Result, error)
}

// Workers process jobs in processes of their own.
type Workers struct {
	ctx     context.Context
	cancel  context.CancelFunc
	count   int
	timeout time.Duration
	pages   chan order // with their bodies
	files   chan order // by name, so many can wait
	given   atomic.Int64
	crowded chan struct{} // closed at the second job
	running sync.WaitGroup
}

// StartWorkers returns count workers, each killed when a page takes longer than
// timeout. The first starts now, and the others when they are needed.
func StartWorkers(ctx context.Context, count int, timeout time.Duration, options Options) *Workers {
	w := &Workers{count: count, timeout: timeout, pages: make(chan order, count), files: make(chan order, batchSize*count), crowded: make(chan struct{})}
	w.ctx, w.cancel = context.WithCancel(ctx)
	for n := range count {
		w.running.Go(func() {
			process := isolate.New[Job, Result](w.ctx, isolate.Options{
				Name: workerName, Setup: options, Timeout: timeout, Memory: max(1<<30, 32*options.MaxSize),
			})
			defer process.Stop()
			if n == 0 {
				_ = process.Start() // Run tries again, and reports.
			} else {
				select { // A lone job goes to the process that is starting anyway.
				case <-w.crowded:
				case <-w.ctx.Done():
				}
			}
			w.serve(process)
		})
	}
	return w
}

// Go waits for room, and calls done when the job is done, unless the context
// ends first. budget is the time left to the page once a worker takes it; 0 is no limit.
func (w *Workers) Go(job Job, budget time.Duration, done func(Result, error)) {
	if w.given.Add(1) == 2 {
		close(w.crowded)
	}
	queue := w.pages
	if job.Path != "" {
		queue = w.files
	}
	select {
	case queue <- order{job, budget, done}:
	case <-w.ctx.Done():
	}
}

func (w *Workers) serve(process *worker) {
	for {
		select {
		case o := <-w.pages:
			o.done(w.run(process, o))
		case o := <-w.files:
			w.runBatch(process, w.batchFrom(o))
		case <-w.ctx.Done():
			return
		}
	}
}

// batchFrom adds to an order this worker's share of those that wait.
func (w *Workers) batchFrom(first order) []order {
	batch := []order{first}
	for range min(len(w.files)/w.count, batchSize-1) {
		select {
		case o := <-w.files:
			batch = append(batch, o)
		default:
		}
	}
	return batch
}

// runBatch does the jobs again one by one if they fail together, to find the one at fault.
func (w *Workers) runBatch(process *worker, batch []order) {
	if len(batch) > 1 {
		jobs := make([]Job, len(batch))
		for i, o := range batch {
			jobs[i] = o.job
		}
		if results, err := process.Run(w.timeout, jobs...); err == nil {
			for i, o := range batch {
				o.done(results[i], nil)
			}
			return
		}
	}
	for _, o := range batch {
		o.done(w.run(process, o))
	}
}

// run gives the walker a turn at a page that cost a worker its life.
func (w *Workers) run(process *worker, o order) (Result, error) {
	deadline := time.Now().Add(o.budget)
	for {
		timeout := w.timeout
		if o.budget != 0 {
			timeout = min(timeout, time.Until(deadline))
		}
		results, err := process.Run(timeout, o.job)
		timedOut := errors.Is(err, isolate.ErrTimeout)
		switch {
		case err == nil:
			return results[0], nil
		case !timedOut && !errors.Is(err, isolate.ErrCrashed):
			return Result{}, err
		case timedOut && timeout < w.timeout:
			return Result{Reject: &doc.Reject{Reason: doc.Timeout, Detail: "--deadline passed during extraction", Retryable: true}}, nil
		case o.job.Walker:
			return Result{Reject: doc.Rejectf(doc.Killed, "%v, also with the plain walker (--extract-timeout is %s)", err, w.timeout)}, nil
		}
		o.job.Walker = true
	}
}

// Close kills the workers.
func (w *Workers) Close() {
	w.cancel()
	w.running.Wait()
}
