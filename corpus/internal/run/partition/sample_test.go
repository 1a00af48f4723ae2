package partition

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	"textmill/corpus/internal/config"
)

// runAlone does a round's steps one after another, for a job of one group.
func runAlone(t *testing.T, inputs ...string) Report {
	job, _ := prepareConfig(t, Portable(config.Config{Inputs: inputs, Output: "out/", Dedup: "exact"}))
	var report Report
	for _, task := range []Task{
		{Step: Build}, {Step: Spread}, {Step: Match, Ranges: 1}, {Step: Resolve, Ranges: 1}, {Step: Gather, Pass: 1},
		{Step: Publish}, {Step: Seal},
	} {
		report = Report{}
		count := 1
		if task.Step == Build || task.Step == Publish {
			count = job.Partitions
		}
		for ; task.Index < count; task.Index++ {
			steps, err := Open(t.Context(), job, 1)
			must(t, err)
			next, err := steps.Do(t.Context(), task, func(int) {})
			must(t, err)
			report.Merge(next)
		}
		must(t, Record(t.Context(), job, Task{Step: task.Step}, report))
	}
	must(t, Tidy(t.Context(), job))
	return report
}

// The sample is what the first release's cluster left of a.html and its copy b.html. It is never changed.
func TestAStoredJobResumes(t *testing.T) {
	stored, err := filepath.Abs("../../../../testdata/promises/1/cluster")
	must(t, err)
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(stored)))
	t.Chdir(dir)
	report := runAlone(t, "a.html", "b.html", "c.html")
	if report.Totals.Kept.Total().Documents != 2 || !maps.Equal(report.Totals.Rejects, map[string]int{"duplicate": 1}) {
		t.Errorf("got %+v", report.Totals)
	}
}
