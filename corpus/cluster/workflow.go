package cluster

import (
	"fmt"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"textmill/corpus/internal/run/partition"
)

// The names that the server knows our code by. A worker replays the history of a job that is under way,
// so neither these nor the order in which the workflows give their commands may change.
const (
	jobWorkflow    = "textmill-job"
	batchWorkflow  = "textmill-batch"
	taskActivity   = "textmill-task"
	recordActivity = "textmill-record"
	tidyActivity   = "textmill-tidy"
)

// The keys of the memos, through which a submitter follows a job without the help of a worker.
const (
	commandMemo = "command"
	statusMemo  = "status"
)

const (
	// maxOpenBatches bounds a job to 32 × 256 partitions at a time.
	maxOpenBatches = 32
	// longHistory is the number of events after which the next step starts a new run.
	longHistory = 1000
	// heartbeatTimeout is how long a dead worker keeps its task.
	heartbeatTimeout = 15 * time.Second
)

// A jobState is a job at the start of a step.
type jobState struct {
	Release string         `json:"release"` // of the submitter
	Job     partition.Job  `json:"job"`
	Task    partition.Task `json:"task"` // without an index
	Pages   int            `json:"pages"`
	Earlier int            `json:"earlier"`
}

// An assignment is the argument of a batch, and of each of its activities.
type assignment struct {
	Release string         `json:"release"`
	Job     partition.Job  `json:"job"`
	Task    partition.Task `json:"task"`
	End     int            `json:"end,omitempty"` // a batch does Task up to this index
}

// A status is the progress that a workflow shows in its memo.
type status struct {
	Step  partition.Step `json:"step,omitempty"`
	Pages int            `json:"pages"`
	Total int            `json:"total,omitempty"`
}

// runJob is the workflow of a job: it does the steps in order, from that of state on.
func runJob(ctx workflow.Context, state jobState) (partition.Report, error) {
	ctx = withRetries(ctx)
	for state.Task.Step != partition.Seal {
		if workflow.GetInfo(ctx).GetCurrentHistoryLength() > longHistory {
			return partition.Report{}, workflow.NewContinueAsNewError(ctx, jobWorkflow, state)
		}
		links, err := state.runStep(ctx)
		if err != nil {
			return partition.Report{}, err
		}
		state.Task = nextTask(state.Job, state.Task, links)
	}
	var report partition.Report
	if err := workflow.ExecuteActivity(ctx, taskActivity, state.assignment()).Get(ctx, &report); err != nil {
		return report, err
	}
	report.Earlier = state.Earlier
	return report, workflow.ExecuteActivity(ctx, tidyActivity, state.assignment()).Get(ctx, nil)
}

func (state *jobState) assignment() assignment {
	return assignment{Release: state.Release, Job: state.Job, Task: state.Task}
}

// nextTask returns the step after one that passed on so many links.
func nextTask(job partition.Job, task partition.Task, links int) partition.Task {
	switch task.Step {
	case partition.Build:
		task.Step = partition.Publish
		if job.Dedup {
			task.Step = partition.Spread
		}
	case partition.Spread:
		task.Step = partition.Match
		task.Ranges = partition.RangesFor(links)
	case partition.Match:
		task.Step = partition.Resolve
	case partition.Resolve:
		task.Pass++
		if links == 0 {
			task.Step = partition.Gather
		}
	case partition.Gather:
		task.Step = partition.Publish
	default:
		task.Step = partition.Seal
	}
	return task
}

// taskCount returns the number of tasks in the current step.
func (state *jobState) taskCount() int {
	switch state.Task.Step {
	case partition.Build, partition.Publish:
		return state.Job.Partitions
	case partition.Match:
		return state.Task.Ranges
	}
	return state.Job.Groups()
}

// runStep does all tasks of the current step, in a sliding window of batches. It returns the links that they pass on.
func (state *jobState) runStep(ctx workflow.Context) (links int, err error) {
	var next, open int // the first task that is in no batch yet; the batches that are running
	finish := func(batch workflow.Future) {
		var report partition.Report
		err = batch.Get(ctx, &report)
		open--
		links += report.Links
		state.Pages += report.Pages
		state.Earlier += report.Earlier
	}
	selector := workflow.NewSelector(ctx)
	for err == nil && (next < state.taskCount() || open > 0) {
		if next < state.taskCount() && open < maxOpenBatches {
			batch := state.assignment()
			batch.Task.Index = next
			batch.End = min(next+state.Job.GroupSize, state.taskCount())
			selector.AddFuture(startBatch(ctx, batch), finish)
			next = batch.End
			open++
			continue
		}
		if err := showStatus(ctx, status{Step: state.Task.Step, Pages: state.Pages, Total: state.Job.Pages}); err != nil {
			return 0, err
		}
		selector.Select(ctx)
	}
	return links, err
}

func startBatch(ctx workflow.Context, batch assignment) workflow.Future {
	id := fmt.Sprintf("%s/%s-%d/%s-%d/%d", workflow.GetInfo(ctx).WorkflowExecution.ID,
		batch.Job.Nonce, batch.Job.Round, batch.Task.Step, batch.Task.Pass, batch.Task.Index)
	return workflow.ExecuteChildWorkflow(workflow.WithWorkflowID(ctx, id), batchWorkflow, batch)
}

func showStatus(ctx workflow.Context, s status) error {
	return workflow.UpsertMemo(ctx, map[string]any{statusMemo: s})
}

// runBatch is the workflow of up to a group's number of tasks. For partitions it then
// records in storage which attempts counted, since only Temporal knows that.
func runBatch(ctx workflow.Context, batch assignment) (sum partition.Report, err error) {
	ctx = withRetries(ctx)
	reports := make([]partition.Report, batch.End-batch.Task.Index)
	selector := workflow.NewSelector(ctx)
	pages := 0
	for i := range reports {
		work := batch
		work.Task.Index += i
		selector.AddFuture(workflow.ExecuteActivity(ctx, taskActivity, work), func(task workflow.Future) {
			err = task.Get(ctx, &reports[i])
			if err == nil && reports[i].Pages > 0 {
				pages += reports[i].Pages
				err = showStatus(ctx, status{Pages: pages})
			}
		})
	}
	for range reports {
		selector.Select(ctx)
		if err != nil {
			return sum, err
		}
	}
	for _, report := range reports {
		sum.Merge(report)
	}
	if step := batch.Task.Step; step == partition.Build || step == partition.Publish {
		err = workflow.ExecuteActivity(ctx, recordActivity, batch, sum).Get(ctx, nil)
	}
	return partition.Report{Pages: sum.Pages, Earlier: sum.Earlier, Links: sum.Links}, err
}

// withRetries has a task tried until it succeeds, or fails permanently.
func withRetries(ctx workflow.Context) workflow.Context {
	return workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: 365 * 24 * time.Hour,
		HeartbeatTimeout:    heartbeatTimeout,
		RetryPolicy:         &temporal.RetryPolicy{InitialInterval: time.Second, MaximumInterval: 15 * time.Second},
	})
}
