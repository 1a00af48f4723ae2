package partition

import (
	"context"
	"fmt"
)

// A Step is a kind of work.
type Step string

// The steps, and what each is done for.
const (
	Build   Step = "build"   // a partition
	Spread  Step = "spread"  // a group
	Match   Step = "match"   // a range of keys
	Resolve Step = "resolve" // a group, in passes until none has links left to pass on
	Gather  Step = "gather"  // a group
	Publish Step = "publish" // a partition
	Seal    Step = "seal"    // the job
)

// A Task is one step for one partition, group or range.
type Task struct {
	Step   Step `json:"step"`
	Index  int  `json:"index"`
	Ranges int  `json:"ranges,omitempty"` // how many the keys are divided into
	Pass   int  `json:"pass,omitempty"`   // of Resolve, from 0; for Gather, how many there were
}

// Do does a task. A Build calls progress with the number of pages that it has finished.
func (s *Steps) Do(ctx context.Context, task Task, progress func(pages int)) (Report, error) {
	switch task.Step {
	case Build:
		return s.build(ctx, task.Index, progress)
	case Spread:
		return s.spread(ctx, task.Index)
	case Match:
		return s.match(ctx, task.Index, task.Ranges)
	case Resolve:
		return s.resolve(ctx, task)
	case Gather:
		return Report{}, s.gather(ctx, task)
	case Publish:
		return s.publish(ctx, task.Index)
	case Seal:
		return s.seal(ctx)
	}
	return Report{}, fmt.Errorf("%w: there is no step %q", ErrUnreadable, task.Step)
}
