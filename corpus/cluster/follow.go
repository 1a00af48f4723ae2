package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/workflow/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/temporal"

	"textmill/corpus/internal/run"
	"textmill/corpus/internal/run/partition"
)

// A watch tells the user what is new about a job.
type watch struct {
	*job
	plan  *run.Plan
	said  map[string]string // the last message on each topic
	pages int
}

// follow waits for the job's end, through any outage of the server.
func (j *job) follow(ctx context.Context, plan *run.Plan) (report partition.Report, err error) {
	w := watch{job: j, plan: plan, said: map[string]string{}}
	for began := time.Now(); ; {
		// A young job is looked at more often, since it may be a small one.
		select {
		case <-time.After(min(max(time.Since(began)/20, 100*time.Millisecond), 2*time.Second)):
		case <-ctx.Done():
			return report, ctx.Err()
		}
		limited, cancel := context.WithTimeout(ctx, 10*time.Second)
		description, err := j.describe(limited, j.id)
		switch state := description.GetWorkflowExecutionInfo().GetStatus(); {
		case ctx.Err() != nil:
		case err != nil:
			w.tell("server", plan.Warn, fmt.Sprintf("lost Temporal at %s; still waiting", j.address))
		case description == nil:
			cancel()
			return report, fmt.Errorf("the job is no longer known at %s; run the same command to carry on from its checkpoints", j.address)
		case state == enums.WORKFLOW_EXECUTION_STATUS_RUNNING || state == enums.WORKFLOW_EXECUTION_STATUS_CONTINUED_AS_NEW:
			w.tell("server", nil, "")
			w.look(limited, description, time.Since(began))
		default:
			err = j.temporal.GetWorkflow(limited, j.id, "").Get(limited, &report)
			if _, ended := errors.AsType[*temporal.WorkflowExecutionError](err); ended || err == nil {
				cancel()
				return report, rootCause(err)
			}
		}
		cancel()
	}
}

func rootCause(err error) error {
	if failure, ok := errors.AsType[*temporal.ApplicationError](err); ok {
		return errors.New(failure.Message())
	}
	if _, stopped := errors.AsType[*temporal.TerminatedError](err); stopped || temporal.IsCanceledError(err) {
		return errors.New("the job was cancelled; run the same command to carry on")
	}
	return err
}

func (w *watch) tell(topic string, to func(string), message string) {
	if w.said[topic] != message && message != "" {
		say(to, "%s", message)
	}
	w.said[topic] = message
}

// look adds up the job's progress: of finished batches, of the finished tasks
// of open ones, and from the heartbeats of those under way.
func (w *watch) look(ctx context.Context, description *workflowservice.DescribeWorkflowExecutionResponse, age time.Duration) {
	now := memo[status](description.GetWorkflowExecutionInfo(), statusMemo)
	tasks := description.GetPendingActivities()
	for _, child := range description.GetPendingChildren() {
		if batch, err := w.describe(ctx, child.GetWorkflowId()); err == nil {
			now.Pages += memo[status](batch.GetWorkflowExecutionInfo(), statusMemo).Pages
			tasks = append(tasks, batch.GetPendingActivities()...)
		}
	}
	trouble, busy := "", false
	for _, task := range tasks {
		var pages int
		_ = converter.GetDefaultDataConverter().FromPayloads(task.GetHeartbeatDetails(), &pages) // None yet is 0.
		now.Pages += pages
		busy = busy || task.GetState() == enums.PENDING_ACTIVITY_STATE_STARTED
		if failure := task.GetLastFailure(); trouble == "" && failure.GetApplicationFailureInfo() != nil {
			trouble = "trying again after: " + failure.GetMessage()
		}
	}
	if trouble != "" {
		w.tell("trouble", w.plan.Warn, trouble)
	}
	if now.Step != "" {
		w.tell("step", w.plan.Trace, "step: "+string(now.Step))
	}
	if busy {
		w.tell("workers", nil, "")
	} else if age > 2*time.Second && !w.hasWorkers(ctx) {
		w.tell("workers", w.plan.Warn, fmt.Sprintf("no worker is on the queue %s; waiting for one to start: textmill worker --temporal %s", w.queue, w.address))
	}
	if w.pages = max(w.pages, now.Pages); w.plan.Progress != nil {
		if now.Total > 0 {
			now.Total = max(now.Total, w.pages)
		}
		w.plan.Progress(w.pages, now.Total)
	}
}

func (w *watch) hasWorkers(ctx context.Context) bool {
	queue, err := w.temporal.DescribeTaskQueue(ctx, w.queue, enums.TASK_QUEUE_TYPE_WORKFLOW)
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
