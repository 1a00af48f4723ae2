// Package isolate runs jobs in persistent worker processes, because only a
// process can really be killed or have its memory capped.
//
// A worker is the running program itself, started again with a mark in its
// environment. The package that owns the jobs calls Serve from its init.
package isolate

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"time"
)

// The ways in which a job can end its worker.
var (
	ErrTimeout = errors.New("the worker ran out of time")
	ErrCrashed = errors.New("the worker crashed or ran out of memory")
)

// startTimeout is generous: a busy machine is not a reason to give up.
const startTimeout = 15 * time.Second

// Options describes a worker.
type Options struct {
	Name    string        // as given to Serve
	Setup   any           // what Serve's prepare gets
	Memory  int64         // the cap, in bytes
	Timeout time.Duration // the longest that any job may get
}

// A Worker is one process, replaced whenever it dies. It is for one goroutine.
type Worker[Job, Result any] struct {
	ctx     context.Context
	options Options

	process *os.Process
	exited  chan struct{}
	pipes   []io.Closer
	conn    *conn
}

// New returns a worker, whose process starts when it is needed and is killed when ctx ends.
func New[Job, Result any](ctx context.Context, options Options) *Worker[Job, Result] {
	return &Worker[Job, Result]{ctx: ctx, options: options}
}

// Run does jobs, all within one timeout. An error
// other than ErrTimeout and ErrCrashed means that no worker can be had.
func (w *Worker[Job, Result]) Run(timeout time.Duration, jobs ...Job) ([]Result, error) {
	if err := w.Start(); err != nil {
		return nil, err
	}
	results := make([]Result, len(jobs))
	return results, w.withTimeout(timeout, func() error {
		// Sending goes on beside receiving, or a full pipe each way would stall both ends.
		var sending sync.WaitGroup
		defer sending.Wait()
		sending.Go(func() {
			for _, job := range jobs {
				_ = w.conn.send(&job) // If the worker is gone, receiving says so.
			}
			_ = w.conn.out.Flush()
		})
		for i := range results {
			if _, err := w.conn.receive(&results[i], nil); err != nil {
				return err
			}
		}
		return nil
	})
}

// withTimeout kills the process if talking to it fails or takes too long.
func (w *Worker[Job, Result]) withTimeout(timeout time.Duration, talk func() error) error {
	process := w.process
	kill := time.AfterFunc(timeout, func() { _ = process.Kill() })
	err := talk()
	inTime := kill.Stop()
	if err != nil || !inTime {
		w.Stop()
	}
	switch {
	case err == nil:
		return nil
	case w.ctx.Err() != nil:
		return w.ctx.Err()
	case inTime:
		return ErrCrashed
	}
	return ErrTimeout
}

// Start makes sure that the process is running and ready.
func (w *Worker[Job, Result]) Start() error {
	if w.process != nil {
		select {
		case <-w.exited: // It died while idle, through no fault of the next job.
			w.Stop()
		default:
			return nil
		}
	}
	err := w.launch()
	if err == nil {
		err = w.withTimeout(startTimeout, w.handshake)
	}
	if err != nil {
		w.Stop()
		return errors.New("cannot start a worker process: " + err.Error()) // Not wrapped: it must not pass for a job's fault.
	}
	return nil
}

// handshake sends what serve reads first, and waits until the worker is ready.
func (w *Worker[Job, Result]) handshake() error {
	allowed := limits{Memory: w.options.Memory, Timeout: w.options.Timeout}
	if err := errors.Join(w.conn.encoder.Encode(allowed), w.conn.encoder.Encode(w.options.Setup), w.conn.out.Flush()); err != nil {
		return err
	}
	return w.conn.decoder.Decode(new(bool))
}

// launch starts the process, with a pipe each way.
func (w *Worker[Job, Result]) launch() error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	childIn, jobs, err := os.Pipe()
	if err != nil {
		return err
	}
	defer childIn.Close()
	w.pipes = append(w.pipes, jobs)
	results, childOut, err := os.Pipe()
	if err != nil {
		return err
	}
	defer childOut.Close()
	w.pipes = append(w.pipes, results)
	growPipe(jobs)
	growPipe(results)

	command := exec.CommandContext(w.ctx, program)
	// Set here, these hold from the process's first moment, which spares it a collection as it starts.
	command.Env = append(os.Environ(), roleVariable+"="+w.options.Name,
		"GOMAXPROCS=1", "GOGC=200", fmt.Sprint("GOMEMLIMIT=", w.options.Memory*3/4))
	command.Stdin, command.Stdout = childIn, childOut
	command.SysProcAttr = processAttributes()
	started, exited := make(chan error), make(chan struct{})
	go func() {
		// Linux ties a child's life to the thread that started it, so that thread has to stay.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(exited)
		err := command.Start()
		started <- err
		if err == nil {
			_ = command.Wait()
		}
	}()
	if err := <-started; err != nil {
		return err
	}
	w.process = command.Process
	w.exited = exited
	w.conn = newConn(results, jobs)
	return nil
}

// Stop kills the process.
func (w *Worker[Job, Result]) Stop() {
	for _, pipe := range w.pipes {
		_ = pipe.Close()
	}
	if w.process != nil {
		_ = w.process.Kill()
		<-w.exited
	}
	w.process, w.pipes = nil, nil
}
