package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync/atomic"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"textmill/corpus/internal/output/journal"
	"textmill/corpus/internal/output/store"
	"textmill/corpus/internal/run"
	"textmill/corpus/internal/run/partition"
	"textmill/internal/printable"
)

const heartbeatInterval = 2 * time.Second

// WorkerConfig says how much of a machine a worker takes. Zero values are defaults.
type WorkerConfig struct {
	Partitions int // at a time; one for each CPU, and at least 4
	Workers    int // extraction processes for each partition; 2

	// These get messages that are safe to print, if set, from several goroutines.
	Warn  func(message string)
	Trace func(message string) // a line for each task
}

// Work does the tasks of any job on the server's queue, until ctx ends.
func Work(ctx context.Context, server Server, config WorkerConfig) error {
	connection, address, err := server.dial(ctx)
	if err != nil {
		return err
	}
	defer connection.Close()
	working, fail := context.WithCancelCause(context.Background())
	defer fail(nil)
	w := worker.New(connection, server.queue(), worker.Options{
		MaxConcurrentActivityExecutionSize: cmp.Or(config.Partitions, max(runtime.GOMAXPROCS(0), 4)),
		// Each open poll of a frozen worker swallows a task for one more heartbeatTimeout.
		MaxConcurrentActivityTaskPollers: 1,
		MaxHeartbeatThrottleInterval:     heartbeatInterval,
		BackgroundActivityContext:        ctx,
		WorkerStopTimeout:                10 * time.Second, // for the last checkpoints
		OnFatalError:                     fail,
	})
	register(w, &activities{config: config, release: run.Version})
	if err := w.Start(); err != nil {
		return fmt.Errorf("working for Temporal at %s: %w", address, err)
	}
	defer w.Stop()
	say(config.Trace, "waiting for jobs from %s, on the queue %s", address, server.queue())
	select {
	case <-working.Done():
		return fmt.Errorf("working for Temporal at %s: %w", address, context.Cause(working))
	case <-ctx.Done():
		return ctx.Err()
	}
}

func register(w worker.Registry, a *activities) {
	w.RegisterWorkflowWithOptions(runJob, workflow.RegisterOptions{Name: jobWorkflow})
	w.RegisterWorkflowWithOptions(runBatch, workflow.RegisterOptions{Name: batchWorkflow})
	w.RegisterActivityWithOptions(a.task, activity.RegisterOptions{Name: taskActivity})
	w.RegisterActivityWithOptions(a.record, activity.RegisterOptions{Name: recordActivity})
	w.RegisterActivityWithOptions(a.tidy, activity.RegisterOptions{Name: tidyActivity})
}

type activities struct {
	config  WorkerConfig
	release string
}

func (a *activities) task(ctx context.Context, work assignment) (report partition.Report, err error) {
	err = a.supervise(ctx, work, func(progress func(int)) error {
		steps, err := partition.Open(ctx, work.Job, cmp.Or(a.config.Workers, 2))
		if err != nil {
			return err
		}
		report, err = steps.Do(ctx, work.Task, progress)
		return err
	})
	if err == nil {
		say(a.config.Trace, "%s: %s %d is done", work.Job.Output, work.Task.Step, work.Task.Index)
	}
	return report, err
}

func (a *activities) record(ctx context.Context, batch assignment, report partition.Report) error {
	return a.supervise(ctx, batch, func(func(int)) error {
		return partition.Record(ctx, batch.Job, batch.Task, report)
	})
}

func (a *activities) tidy(ctx context.Context, work assignment) error {
	return a.supervise(ctx, work, func(func(int)) error { return partition.Tidy(ctx, work.Job) })
}

// supervise does an activity's work while it sends heartbeats, and tells Temporal whether to retry a failure.
func (a *activities) supervise(ctx context.Context, work assignment, do func(progress func(pages int)) error) error {
	host, _ := os.Hostname()
	if work.Release != a.release { // Another release may extract other text, or store it otherwise.
		message := fmt.Sprintf("the worker on %s runs textmill %s, and the job comes from %s; "+
			"run one version everywhere, then repeat the command", host, a.release, work.Release)
		say(a.config.Warn, "%s", message)
		return temporal.NewNonRetryableApplicationError(message, "version", nil)
	}
	var pages atomic.Int64
	beating, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		for {
			select {
			case <-time.After(heartbeatInterval):
				activity.RecordHeartbeat(ctx, pages.Load())
			case <-beating.Done():
				return
			}
		}
	}()

	err := do(func(done int) { pages.Store(int64(done)) })
	if err == nil {
		return nil
	}
	message := fmt.Sprintf("%s %d on %s: %v", work.Task.Step, work.Task.Index, host, err)
	if ctx.Err() != nil { // The worker is stopping, and another can do the task.
		return errors.New(message)
	}
	say(a.config.Warn, "%s: %s", work.Job.Output, message)
	for _, permanent := range []error{store.ErrUnusable, partition.ErrUnreadable, run.ErrUsage, journal.ErrDamaged, journal.ErrNewer} {
		if errors.Is(err, permanent) {
			return temporal.NewNonRetryableApplicationError(message, "lasting", nil)
		}
	}
	return errors.New(message)
}

// say passes a printable message to a callback, which may be nil.
func say(to func(string), format string, args ...any) {
	if to != nil {
		to(printable.Line(fmt.Sprintf(format, args...)))
	}
}
