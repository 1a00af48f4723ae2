//go:build interop

package cluster

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os/exec"
	"strings"
	"testing"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/worker"

	"textmill/corpus"
)

func startServer(t *testing.T) *testsuite.DevServer {
	program, err := exec.LookPath("temporal")
	if err != nil {
		t.Fatal(err)
	}
	server, err := testsuite.StartDevServer(context.Background(), testsuite.DevServerOptions{
		ExistingPath: program, Stdout: io.Discard, Stderr: io.Discard,
		ClientOptions: &client.Options{Logger: log.NewStructuredLogger(slog.New(slog.DiscardHandler))},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Stop() })
	return server
}

func startWorker(t *testing.T, w worker.Worker) {
	if err := w.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Stop)
}

func TestInteropAWorkerOfAnotherReleaseIsNamed(t *testing.T) {
	server := startServer(t)
	w := worker.New(server.Client(), Server{}.queue(), worker.Options{})
	register(w, &activities{release: "0.0.1"})
	startWorker(t, w)
	config := corpus.Config{Inputs: []string{"../../testdata/pages"}, Output: t.TempDir() + "/"}
	_, err := Build(t.Context(), Server{Address: server.FrontendHostPort()}, config)
	if !strings.Contains(fmt.Sprint(err), "runs textmill 0.0.1, and the job comes from "+corpus.Version) {
		t.Errorf("got %v", err)
	}
}

// The test of limits counts with these figures, so the real server has to bear them out.
func TestInteropTheServerWritesNoMoreEventsThanAreCounted(t *testing.T) {
	server := startServer(t)
	w := worker.New(server.Client(), "limits", worker.Options{})
	registerIdle(w)
	startWorker(t, w)
	state := jobState{Job: bigJob(40), Task: firstTask()}
	state.Job.GroupSize = 10
	state.Job.Dedup = false
	run, err := server.Client().ExecuteWorkflow(t.Context(), client.StartWorkflowOptions{ID: "job", TaskQueue: "limits"}, jobWorkflow, state)
	if err != nil {
		t.Fatal(err)
	}
	if err := run.Get(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	for id, most := range map[string]int{"job": eventsOf(8, 2), "job/n-1/build-0/0": eventsOf(0, 11)} {
		description, err := (&job{client: server.Client()}).describe(t.Context(), id)
		if events := int(description.GetWorkflowExecutionInfo().GetHistoryLength()); err != nil || events > most {
			t.Errorf("%s has %d events, and %d are counted; %v", id, events, most, err)
		}
	}
}
