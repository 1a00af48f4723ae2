package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"

	"textmill/corpus"
	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/output"
	"textmill/corpus/internal/output/store"
	"textmill/corpus/internal/run"
	"textmill/corpus/internal/run/partition"
)

// Build is corpus.Build on a cluster; config.Output must be a folder. If the same
// config is running already, Build attaches to it. When ctx ends, the job goes on.
func Build(ctx context.Context, server Server, config corpus.Config) (corpus.Summary, error) {
	switch {
	case !output.IsFolder(config.Output):
		return corpus.Summary{}, run.Usagef("--temporal needs a folder that all workers reach; pass -o s3://BUCKET/DIR/ or -o /shared/DIR/")
	case config.WARC != "":
		return corpus.Summary{}, run.Usagef("--warc appends to one local file, so it does not work with --temporal")
	case config.Crawl && config.MaxPages > 0:
		return corpus.Summary{}, run.Usagef("--max-pages cannot bound a crawl on many machines; use --depth, or leave out --temporal")
	}
	portable := partition.Portable(config)
	plan, err := run.NewPlan(ctx, portable)
	if err != nil {
		return corpus.Summary{}, err
	}
	plan.Writing.Pinned["temporal"] = "true" // A local build cannot carry on from partitions.
	j, err := connect(ctx, server, plan.Output)
	if err != nil {
		return corpus.Summary{}, err
	}
	defer j.client.Close()

	listed, err := j.attachOrStart(ctx, plan, portable)
	if err != nil {
		return corpus.Summary{}, err
	}
	report, err := j.follow(ctx, plan)
	plan.WarnOfEmptySplits(report.Totals)
	summary := run.Summarize(report.Totals)
	summary.Earlier = report.Earlier
	summary.Sites = listed.Sites
	summary.Skipped = listed.Skipped
	summary.RejectsFile = plan.Rejects
	return summary, err
}

// Cancel stops the job that is building config.Output. Build carries it on later.
func Cancel(ctx context.Context, server Server, config corpus.Config) error {
	folder := run.Absolute(config.Output) + "/"
	j, err := connect(ctx, server, folder)
	if err != nil {
		return err
	}
	defer j.client.Close()
	// Unlike a cancellation this needs no worker. Those at work learn of it from their next heartbeat.
	err = j.client.TerminateWorkflow(ctx, j.id, "", "cancelled by textmill")
	if _, notFound := errors.AsType[*serviceerror.NotFound](err); notFound {
		return fmt.Errorf("no job is building %s at %s", folder, j.address)
	}
	if err != nil {
		return j.wrap(err)
	}
	return partition.Abandon(ctx, store.New(store.Options{InstanceRole: config.InstanceRole}), folder)
}

// A job is the workflow of one output folder, whether or not it is running.
type job struct {
	client  client.Client
	address string
	queue   string
	id      string
}

func connect(ctx context.Context, server Server, folder string) (*job, error) {
	connection, address, err := server.dial(ctx)
	id := "textmill-" + doc.KeyOf(run.Absolute(folder)).String()
	return &job{client: connection, address: address, queue: server.queue(), id: id}, err
}

// wrap adds to an error of the client where the server is.
func (j *job) wrap(err error) error {
	if missing, ok := errors.AsType[*serviceerror.NamespaceNotFound](err); ok {
		return fmt.Errorf("there is no namespace %q at %s; check TEMPORAL_NAMESPACE", missing.Namespace, j.address)
	}
	return fmt.Errorf("asking Temporal at %s: %w", j.address, err)
}

// describe returns the state of a workflow, or nil if there is none.
func (j *job) describe(ctx context.Context, id string) (*workflowservice.DescribeWorkflowExecutionResponse, error) {
	description, err := j.client.DescribeWorkflow(ctx, id, "")
	if _, notFound := errors.AsType[*serviceerror.NotFound](err); notFound {
		return nil, nil
	}
	if err != nil {
		return nil, j.wrap(err)
	}
	return description.RawResponse, nil
}

// attachOrStart starts the next round, unless the same command is running. It returns what listing the inputs found.
func (j *job) attachOrStart(ctx context.Context, plan *run.Plan, given corpus.Config) (listed run.Summary, err error) {
	running, err := j.describe(ctx, j.id)
	if err != nil {
		return listed, err
	}
	command := commandOf(plan)
	if info := running.GetWorkflowExecutionInfo(); info.GetStatus() == enums.WORKFLOW_EXECUTION_STATUS_RUNNING {
		if memo[string](info, commandMemo) != command {
			return listed, fmt.Errorf("a job with other inputs or options is building %s; wait for it, or stop it with --cancel", plan.Output)
		}
		say(plan.Warn, "attached to the job that is building %s; inputs added since it began need another run", plan.Output)
		return listed, nil
	}

	inputs, err := plan.OpenInputs(ctx)
	if err != nil {
		return listed, err
	}
	defer inputs.Close()
	err = output.Reserve(ctx, plan.Writing, func() error {
		var round partition.Job
		round, listed, err = partition.Prepare(ctx, plan, given, inputs)
		if err != nil {
			return err
		}
		options := client.StartWorkflowOptions{
			ID: j.id, TaskQueue: j.queue, WorkflowExecutionErrorWhenAlreadyStarted: true,
			Memo: map[string]any{commandMemo: command}, StaticSummary: plan.Output,
		}
		state := jobState{Release: run.Version, Job: round, Task: partition.Task{Step: partition.Build}}
		if _, err := j.client.ExecuteWorkflow(ctx, options, jobWorkflow, state); err != nil {
			return j.wrap(err)
		}
		return nil
	})
	return listed, err
}

// commandOf returns a hash of what a job reads and makes.
func commandOf(plan *run.Plan) string {
	encoded, _ := json.Marshal([]any{plan.Inputs, plan.Writing.Pinned, plan.Discover}) // Strings cannot fail.
	return doc.KeyOf(string(encoded)).String()
}
