// Package partition divides a build into steps that any machine can do, given
// the storage that all share. It knows no scheduler.
//
//	plan -> build -> [spread -> match -> resolve... -> gather] -> publish -> seal
//
// Build and publish take one partition, and the steps in brackets, which find
// duplicates, take a group of partitions or a range of keys. Any step may be run
// twice, even at once: it gives the same bytes, or writes under a name of its own.
package partition

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"textmill/corpus/internal/config"
	"textmill/corpus/internal/output"
	"textmill/corpus/internal/output/store"
	"textmill/corpus/internal/run"
)

// format is the version of the files in a job's folder.
const format = 1

// The files of a round.
const (
	settingsFile = "settings"        // the config, which goes through storage since its headers can hold secrets
	manifestFile = "manifests/%d-%s" // by partition and attempt
	rejectsFile  = "rejects/%d-%s"   // likewise
	reportFile   = "reports/%s-%d"   // by step and group
	keysFile     = "keys/%d"         // by group; the sections are the leading bits of keys
	matchesFile  = "matches/%d"      // by range of keys; the sections are groups
	followedFile = "followed/%d-%d"  // by pass and group; the sections are each group's open links, then each group's verdicts
	verdictsFile = "verdicts/%d"     // by group; the sections are its partitions
)

// ErrUnreadable marks a job that this machine cannot work on, however long it tries.
var ErrUnreadable = errors.New("the job cannot be read")

// A Job is one round of building an output: a rerun is the next round. It holds
// no secret and no page, and is all that a scheduler has to pass on.
type Job struct {
	Format       int    `json:"format"`
	Output       string `json:"output"`
	InstanceRole bool   `json:"instance_role,omitempty"`
	// Nonce names the work folder. --overwrite changes it, so that a late
	// worker of the job before cannot write into this one.
	Nonce string `json:"nonce"`
	Round int    `json:"round"`

	Partitions int  `json:"partitions"`
	GroupSize  int  `json:"group_size"`
	FirstWeb   int  `json:"first_web"` // Domains are hashed to WebCount partitions, from this one on.
	WebCount   int  `json:"web_count"`
	Pages      int  `json:"pages"` // 0 if that is not known in advance
	Dedup      bool `json:"dedup"`
}

// Groups returns the number of groups of partitions.
func (j Job) Groups() int { return (j.Partitions + j.GroupSize - 1) / j.GroupSize }

// Members returns a group's first partition, and the one after its last.
func (j Job) Members(group int) (first, end int) {
	return group * j.GroupSize, min((group+1)*j.GroupSize, j.Partitions)
}

func planFile(folder string) string {
	return store.Below(output.Beside(folder, output.PartsRole), "plan")
}

// jobFile names a file that later rounds need.
func (j Job) jobFile(name string, args ...any) string {
	return store.Below(output.Beside(j.Output, output.PartsRole), j.Nonce+"/"+fmt.Sprintf(name, args...))
}

// roundFile names a file that is removed when the round ends.
func (j Job) roundFile(name string, args ...any) string {
	return j.jobFile("round-%d/%s", j.Round, fmt.Sprintf(name, args...))
}

func (j Job) store() *store.Store { return store.New(store.Options{InstanceRole: j.InstanceRole}) }

func (j Job) itemsFile() string { return j.jobFile("items-%d", j.Round) }

// Steps does the steps of one job on this machine.
type Steps struct {
	job   Job
	plan  *run.Plan
	store *store.Store
}

// Open reads a job's settings. workers is the number of processes for each partition.
func Open(ctx context.Context, job Job, workers int) (*Steps, error) {
	var given config.Config
	name := job.roundFile(settingsFile)
	err := readJSON(ctx, job.store(), name, &given)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w: %s is not there; every worker must reach the output under the same name", ErrUnreadable, name)
	}
	if err != nil {
		return nil, err
	}
	given.Workers = workers
	plan, err := run.NewPlan(ctx, given)
	if err != nil {
		return nil, err
	}
	return &Steps{job: job, plan: plan, store: plan.Store}, nil
}

// Tidy removes a finished round's work.
func Tidy(ctx context.Context, job Job) error {
	return job.store().RemoveBelow(ctx, job.jobFile("round-%d", job.Round))
}

// Abandon removes the work of a folder's latest round, which has been stopped. Its checkpoints stay.
func Abandon(ctx context.Context, files *store.Store, folder string) error {
	var job Job
	if err := readJSON(ctx, files, planFile(folder), &job); err != nil {
		return err
	}
	return Tidy(ctx, job)
}

func readJSON(ctx context.Context, files *store.Store, name string, value any) error {
	content, err := files.ReadFile(ctx, name)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(content, value); err != nil {
		return fmt.Errorf("%w: %s: %w", ErrUnreadable, name, err)
	}
	return nil
}

func writeJSON(ctx context.Context, files *store.Store, name string, value any) error {
	content, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return files.WriteFile(ctx, name, content)
}
