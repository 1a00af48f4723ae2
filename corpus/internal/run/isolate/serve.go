package isolate

import (
	"os"
	"time"
)

const roleVariable = "TEXTMILL_WORKER_PROCESS"

type limits struct {
	Memory  int64
	Timeout time.Duration
}

// Serve returns at once, unless this process is a worker of that name.
// Then it does jobs until its parent goes away, and exits.
func Serve[Setup, Job, Result any](name string, prepare func(Setup) func(Job) Result) {
	if os.Getenv(roleVariable) != name {
		return
	}
	// During init the main goroutine is locked to its thread, which makes every wait slow.
	done := make(chan struct{})
	go func() {
		serve(prepare)
		close(done)
	}()
	<-done
	os.Exit(0)
}

func serve[Setup, Job, Result any](prepare func(Setup) func(Job) Result) {
	var (
		w       = newWire(os.Stdin, os.Stdout)
		allowed limits
		setup   Setup
		payload []byte
	)
	if w.decoder.Decode(&allowed) != nil || w.decoder.Decode(&setup) != nil {
		return
	}
	capMemory(allowed.Memory)
	do := prepare(setup)
	for err := w.encoder.Encode(true); err == nil; {
		// The results of jobs that came together go together, which wakes the parent once.
		if w.in.Buffered() == 0 && w.out.Flush() != nil {
			return
		}
		var job Job
		if payload, err = w.receive(&job, payload); err != nil {
			return
		}
		// The parent kills a slow worker. This ends one whose parent was killed first.
		orphaned := time.AfterFunc(allowed.Timeout+time.Second, func() { os.Exit(1) })
		result := do(job)
		orphaned.Stop()
		err = w.send(&result)
	}
}
