package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/workflow/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/temporal"

	"textmill/corpus/internal/run"
	"textmill/corpus/internal/run/partition"
)

// A follower tells the user what is new about a running job.
type follower struct {
	*job
	plan  *run.Plan
	began time.Time
	said  map[string]string // the last message on each topic
	pages int               // the most that were reported, since a task that starts again counts back
}

// follow waits for the job's end, through any outage of the server.
func (j *job) follow(ctx context.Context, plan *run.Plan) (report partition.Report, err error) {
	f := follower{job: j, plan: plan, began: time.Now(), said: map[string]string{}}
	for {
		// A young job is polled more often, since it may be a small one.
		interval := min(max(time.Since(f.began)/20, 100*time.Millisecond), 2*time.Second)
		select {
		case <-time.After(interval):
		case <-ctx.Done():
			return report, ctx.Err()
		}
		if ended, err := f.poll(ctx, &report); ended {
			return report, err
		}
	}
}

// poll asks the server about the job once. If the job has ended, it sets report or returns the job's error.
func (f *follower) poll(ctx context.Context, report *partition.Report) (ended bool, err error) {
	limited, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	description, err := f.describe(limited, f.id)
	state := description.GetWorkflowExecutionInfo().GetStatus()
	switch {
	case ctx.Err() != nil:
		return true, ctx.Err()
	case err != nil:
		f.sayOnce("server", f.plan.Warn, fmt.Sprintf("lost Temporal at %s; still waiting", f.address))
		return false, nil
	case description == nil:
		return true, fmt.Errorf("the job is no longer known at %s; run the same command to carry on from its checkpoints", f.address)
	case state == enums.WORKFLOW_EXECUTION_STATUS_RUNNING || state == enums.WORKFLOW_EXECUTION_STATUS_CONTINUED_AS_NEW:
		delete(f.said, "server")
		f.showProgress(limited, description)
		return false, nil
	}
	err = f.client.GetWorkflow(limited, f.id, "").Get(limited, report)
	if _, failed := errors.AsType[*temporal.WorkflowExecutionError](err); failed {
		return true, rootCause(err)
	}
	return err == nil, nil // Any other error is the connection's.
}

// rootCause returns why a job failed, without the workflows and activities that the error passed through.
func rootCause(err error) error {
	if failure, ok := errors.AsType[*temporal.ApplicationError](err); ok {
		return errors.New(failure.Message())
	}
	if _, stopped := errors.AsType[*temporal.TerminatedError](err); stopped || temporal.IsCanceledError(err) {
		return errors.New("the job was cancelled; run the same command to carry on")
	}
	return err
}

// sayOnce passes a message on, unless it was the last one on its topic.
func (f *follower) sayOnce(topic string, to func(string), message string) {
	if f.said[topic] != message {
		say(to, "%s", message)
	}
	f.said[topic] = message
}

// showProgress adds up the pages of finished batches, of the finished tasks
// of open batches, and from the heartbeats of the tasks under way.
func (f *follower) showProgress(ctx context.Context, description *workflowservice.DescribeWorkflowExecutionResponse) {
	current := memo[status](description.GetWorkflowExecutionInfo(), statusMemo)
	tasks := description.GetPendingActivities()
	for _, child := range description.GetPendingChildren() {
		if batch, err := f.describe(ctx, child.GetWorkflowId()); err == nil {
			current.Pages += memo[status](batch.GetWorkflowExecutionInfo(), statusMemo).Pages
			tasks = append(tasks, batch.GetPendingActivities()...)
		}
	}
	for _, task := range tasks {
		var pages int
		_ = converter.GetDefaultDataConverter().FromPayloads(task.GetHeartbeatDetails(), &pages) // No heartbeat yet counts as 0.
		current.Pages += pages
	}
	if i := slices.IndexFunc(tasks, hasFailed); i >= 0 {
		f.sayOnce("failure", f.plan.Warn, "trying again after: "+tasks[i].GetLastFailure().GetMessage())
	}
	if current.Step != "" {
		f.sayOnce("step", f.plan.Trace, "step: "+string(current.Step))
	}
	if slices.ContainsFunc(tasks, isStarted) {
		delete(f.said, "workers")
	} else if time.Since(f.began) > 2*time.Second && !f.mayHaveWorkers(ctx) {
		f.sayOnce("workers", f.plan.Warn,
			fmt.Sprintf("no worker is on the queue %s; waiting for one to start: textmill worker --temporal %s", f.queue, f.address))
	}
	f.pages = max(f.pages, current.Pages)
	if current.Total > 0 {
		current.Total = max(current.Total, f.pages)
	}
	if f.plan.Progress != nil {
		f.plan.Progress(f.pages, current.Total)
	}
}

// hasFailed reports whether a task's last attempt returned an error, as opposed to timing out.
func hasFailed(task *workflow.PendingActivityInfo) bool {
	return task.GetLastFailure().GetApplicationFailureInfo() != nil
}

func isStarted(task *workflow.PendingActivityInfo) bool {
	return task.GetState() == enums.PENDING_ACTIVITY_STATE_STARTED
}

// mayHaveWorkers is false only if the server says that no worker has polled the queue of late.
func (f *follower) mayHaveWorkers(ctx context.Context) bool {
	queue, err := f.client.DescribeTaskQueue(ctx, f.queue, enums.TASK_QUEUE_TYPE_WORKFLOW)
	for _, poller := range queue.GetPollers() {
		if time.Since(poller.GetLastAccessTime().AsTime()) < 75*time.Second { // One poll lasts up to a minute.
			return true
		}
	}
	return err != nil
}

// memo returns a value of a workflow's memo, or zero if it has none yet.
func memo[T any](info *workflow.WorkflowExecutionInfo, key string) (value T) {
	_ = converter.GetDefaultDataConverter().FromPayload(info.GetMemo().GetFields()[key], &value)
	return value
}
