package isolate

import (
	"os"
	"time"
)

// roleVariable, in the environment, makes a process the worker that it names.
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

// serve reads the limits and the setup, says that it is ready, and then answers each job with its result.
func serve[Setup, Job, Result any](prepare func(Setup) func(Job) Result) {
	parent := newConn(os.Stdin, os.Stdout)
	var allowed limits
	var setup Setup
	if parent.decoder.Decode(&allowed) != nil || parent.decoder.Decode(&setup) != nil {
		return
	}
	capMemory(allowed.Memory)
	do := prepare(setup)
	var buffer []byte
	err := parent.encoder.Encode(true)
	for err == nil {
		// The results of jobs that came together go together, which wakes the parent once.
		if parent.in.Buffered() == 0 && parent.out.Flush() != nil {
			return
		}
		var job Job
		buffer, err = parent.receive(&job, buffer)
		if err != nil {
			return
		}
		// The parent kills a slow worker. This ends one whose parent was killed first.
		watchdog := time.AfterFunc(allowed.Timeout+time.Second, func() { os.Exit(1) })
		result := do(job)
		watchdog.Stop()
		err = parent.send(&result)
	}
}
