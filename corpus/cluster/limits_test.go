package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"testing"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/workflow"

	"textmill/corpus/internal/run/partition"
)

// Temporal's default limits for one run of a workflow.
const (
	maxEvents  = 51_200
	maxPending = 2000
	maxPayload = 256 << 10 // It warns from here, and refuses 2 MB.
)

// eventsOf bounds the history of a run, if each start and end is a workflow task of its own.
func eventsOf(children, activities int) int { return 10 + 10*children + 7*activities }

func bigJob(partitions int) partition.Job {
	return partition.Job{
		Output: "s3://bucket/corpus/", Nonce: "n", Round: 1, Partitions: partitions, GroupSize: partition.GroupSize, Dedup: true,
	}
}

func firstTask() partition.Task { return partition.Task{Step: partition.Build} }

type registry interface {
	RegisterWorkflowWithOptions(any, workflow.RegisterOptions)
	RegisterActivityWithOptions(any, activity.RegisterOptions)
}

// idleTask reports what an archive of 35,000 documents in two splits does.
func idleTask(_ context.Context, work assignment) (partition.Report, error) {
	name := fmt.Sprintf("%05d-00000.jsonl.zst", work.Task.Index)
	return partition.Report{
		Attempts: []string{"abcdefgh"}, Pages: 35_000,
		Shards:  map[string][]string{"train": {"train-" + name}, "test": {"test-" + name}},
		Rejects: []string{"rejects/" + name, "rejects/" + name},
	}, nil
}

// registerIdle registers the real workflows, with activities that do nothing.
func registerIdle(r registry) {
	r.RegisterWorkflowWithOptions(runJob, workflow.RegisterOptions{Name: jobWorkflow})
	r.RegisterWorkflowWithOptions(runBatch, workflow.RegisterOptions{Name: batchWorkflow})
	r.RegisterActivityWithOptions(idleTask, activity.RegisterOptions{Name: taskActivity})
	record := func(context.Context, assignment, partition.Report) error { return nil }
	r.RegisterActivityWithOptions(record, activity.RegisterOptions{Name: recordActivity})
	r.RegisterActivityWithOptions(func(context.Context, assignment) error { return nil }, activity.RegisterOptions{Name: tidyActivity})
}

func newEnvironment() *testsuite.TestWorkflowEnvironment {
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(log.NewStructuredLogger(slog.New(slog.DiscardHandler)))
	return suite.NewTestWorkflowEnvironment().SetTestTimeout(5 * time.Minute)
}

func TestAJobOfAHundredThousandArchivesStaysWithinTemporalsLimits(t *testing.T) {
	const archives = 100_000
	const keys = archives * 35_000 * 14 // of documents with near signatures
	env := newEnvironment()
	registerIdle(env)
	var children, open, mostOpen, largest int
	tasks := map[partition.Step]int{}
	env.RegisterWorkflowWithOptions(func(ctx workflow.Context, batch assignment) (report partition.Report, err error) {
		children++
		open++
		mostOpen = max(mostOpen, open)
		largest = max(largest, batch.End-batch.Task.Index)
		tasks[batch.Task.Step] += batch.End - batch.Task.Index
		err = workflow.Sleep(ctx, time.Minute)
		if batch.Task.Pass < 9 { // Resolve takes ten passes.
			report.Links = keys / 2
		}
		open--
		return report, err
	}, workflow.RegisterOptions{Name: batchWorkflow, DisableAlreadyRegisteredCheck: true})

	// The test server never asks for a new run, so this is the whole job in one history.
	env.ExecuteWorkflow(jobWorkflow, jobState{Job: bigJob(archives), Task: firstTask()})
	if err := env.GetWorkflowError(); err != nil {
		t.Fatal(err)
	}
	if tasks[partition.Build] != archives || tasks[partition.Publish] != archives || tasks[partition.Match] != partition.RangesFor(keys) {
		t.Errorf("tasks: %v", tasks)
	}
	if events := eventsOf(children, 2); events > maxEvents || mostOpen > maxOpenBatches || largest > maxPending {
		t.Errorf("%d events, %d batches at once, and %d tasks in one", events, mostOpen, largest)
	}
	if events := longHistory + eventsOf(partition.MaxPartitions/partition.GroupSize, 0); events > maxEvents {
		t.Errorf("one step of the largest job has %d events", events)
	}
}

func TestABatchStaysWithinTemporalsLimits(t *testing.T) {
	env := newEnvironment()
	registerIdle(env)
	var recorded partition.Report
	env.RegisterActivityWithOptions(func(_ context.Context, _ assignment, report partition.Report) error {
		recorded = report
		return nil
	}, activity.RegisterOptions{Name: recordActivity, DisableAlreadyRegisteredCheck: true})
	env.ExecuteWorkflow(batchWorkflow, assignment{Job: bigJob(100_000), Task: firstTask(), End: partition.GroupSize})
	payload, _ := json.Marshal(recorded)
	if err := env.GetWorkflowError(); err != nil || len(recorded.Attempts) != partition.GroupSize || len(payload) > maxPayload {
		t.Errorf("%d attempts in %d bytes; %v", len(recorded.Attempts), len(payload), err)
	}
}

func TestALongHistoryIsLeftBehindBetweenSteps(t *testing.T) {
	env := newEnvironment()
	registerIdle(env)
	env.SetCurrentHistoryLength(longHistory + 1)
	env.ExecuteWorkflow(jobWorkflow, jobState{Job: bigJob(1), Task: firstTask()})
	if _, continued := errors.AsType[*workflow.ContinueAsNewError](env.GetWorkflowError()); !continued {
		t.Errorf("got %v", env.GetWorkflowError())
	}
}
