package cluster

import (
	"fmt"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"textmill/corpus/internal/run/partition"
)

// The names that the server knows our code by.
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
	// openBatches bounds a job to 32 × 256 partitions at a time.
	openBatches = 32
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

type status struct {
	Step  partition.Step `json:"step,omitempty"`
	Pages int            `json:"pages"`
	Total int            `json:"total,omitempty"`
}

func runJob(ctx workflow.Context, state jobState) (partition.Report, error) {
	ctx = withRetries(ctx)
	for state.Task.Step != partition.Seal {
		if workflow.GetInfo(ctx).GetCurrentHistoryLength() > longHistory {
			return partition.Report{}, workflow.NewContinueAsNewError(ctx, jobWorkflow, state)
		}
		links, err := state.runStep(ctx, state.assignment())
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
		if task.Step = partition.Publish; job.Dedup {
			task.Step = partition.Spread
		}
	case partition.Spread:
		task.Step, task.Ranges = partition.Match, partition.RangesFor(links)
	case partition.Match:
		task.Step = partition.Resolve
	case partition.Resolve:
		if task.Pass++; links == 0 {
			task.Step = partition.Gather
		}
	case partition.Gather:
		task.Step = partition.Publish
	default:
		task.Step = partition.Seal
	}
	return task
}

// runStep does all tasks of a step, in a sliding window of batches.
func (state *jobState) runStep(ctx workflow.Context, work assignment) (links int, err error) {
	tasks := state.Job.Groups()
	switch work.Task.Step {
	case partition.Build, partition.Publish:
		tasks = state.Job.Partitions
	case partition.Match:
		tasks = work.Task.Ranges
	}
	selector, open := workflow.NewSelector(ctx), 0
	for next := 0; err == nil && (next < tasks || open > 0); {
		if next == tasks || open == openBatches {
			if err = workflow.UpsertMemo(ctx, map[string]any{statusMemo: status{work.Task.Step, state.Pages, state.Job.Pages}}); err == nil {
				selector.Select(ctx)
			}
			continue
		}
		work.Task.Index, work.End = next, min(next+state.Job.GroupSize, tasks)
		next, open = work.End, open+1
		named := workflow.WithWorkflowID(ctx, fmt.Sprintf("%s/%s-%d/%s-%d/%d", workflow.GetInfo(ctx).WorkflowExecution.ID,
			state.Job.Nonce, state.Job.Round, work.Task.Step, work.Task.Pass, work.Task.Index))
		selector.AddFuture(workflow.ExecuteChildWorkflow(named, batchWorkflow, work), func(batch workflow.Future) {
			var report partition.Report
			err, open = batch.Get(ctx, &report), open-1
			links, state.Pages, state.Earlier = links+report.Links, state.Pages+report.Pages, state.Earlier+report.Earlier
		})
	}
	return links, err
}

// runBatch does up to a group's number of tasks. For partitions it then records
// in storage which attempts counted, since only Temporal knows that.
func runBatch(ctx workflow.Context, batch assignment) (sum partition.Report, err error) {
	ctx = withRetries(ctx)
	reports := make([]partition.Report, batch.End-batch.Task.Index)
	selector, pages := workflow.NewSelector(ctx), 0
	for i := range reports {
		work := batch
		work.Task.Index += i
		selector.AddFuture(workflow.ExecuteActivity(ctx, taskActivity, work), func(task workflow.Future) {
			if err = task.Get(ctx, &reports[i]); err == nil && reports[i].Pages > 0 {
				pages += reports[i].Pages
				err = workflow.UpsertMemo(ctx, map[string]any{statusMemo: status{Pages: pages}})
			}
		})
	}
	for range reports {
		if selector.Select(ctx); err != nil {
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

// withRetries has a task tried until it succeeds, or fails in a way that cannot pass.
func withRetries(ctx workflow.Context) workflow.Context {
	return workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: 365 * 24 * time.Hour,
		HeartbeatTimeout:    heartbeatTimeout,
		RetryPolicy:         &temporal.RetryPolicy{InitialInterval: time.Second, MaximumInterval: 15 * time.Second},
	})
}
