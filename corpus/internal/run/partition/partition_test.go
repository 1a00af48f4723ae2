package partition

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"textmill/corpus/internal/config"
	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/output/journal"
	"textmill/corpus/internal/run"
	"textmill/corpus/internal/step/dedup"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// buildRandomPartitions stores a job's partitions as Build would, and returns the duplicates that one index finds in them.
// The documents have few keys between them, which makes long chains of duplicates that cross from group to group.
func buildRandomPartitions(t *testing.T, s *Steps) map[rank]string {
	ctx := t.Context()
	random := rand.New(rand.NewPCG(7, 7))
	index := dedup.NewIndex()
	duplicates := map[rank]string{}
	for partition := range s.job.Partitions {
		log, err := journal.OpenSegments(ctx, s.store, s.journalOf(partition), 1)
		must(t, err)
		w := journal.NewWriter(log)
		for n := range 30 {
			entry := journal.Entry{Kind: journal.Kept, Key: doc.KeyOf(fmt.Sprint(partition, n))}
			for range 3 {
				entry.Signature = append(entry.Signature, random.Uint64N(900)*0x9e3779b97f4a7c15)
			}
			if kept, duplicate := index.Add(entry.Key.String(), entry.Signature); duplicate {
				duplicates[rankOf(1, partition, n)] = kept
			}
			w.Add(&entry)
		}
		must(t, w.Commit(nil))
		must(t, writeJSON(ctx, s.store, s.job.roundFile(manifestFile, partition, "a"), manifest{Segments: log.Names()}))
		must(t, Record(ctx, s.job, Task{Step: Build, Index: partition}, Report{Attempts: []string{"a", "a"}}))
	}
	return duplicates
}

func TestTheStepsFindTheDuplicatesThatOneIndexFinds(t *testing.T) {
	ctx := t.Context()
	job := Job{Output: t.TempDir() + "/", Nonce: "n", Round: 1, Partitions: 11, GroupSize: 2, Dedup: true}
	s := &Steps{job: job, store: job.store()}
	want := buildRandomPartitions(t, s)

	doAll := func(task Task, count int) (links int) {
		for task.Index = 0; task.Index < count; task.Index++ {
			report, err := s.Do(ctx, task, nil)
			must(t, err)
			links += report.Links
		}
		return links
	}
	const ranges = 4
	doAll(Task{Step: Spread}, job.Groups())
	doAll(Task{Step: Match, Ranges: ranges}, ranges)
	passes := 1
	for doAll(Task{Step: Resolve, Ranges: ranges, Pass: passes - 1}, job.Groups()) > 0 {
		passes++
	}
	doAll(Task{Step: Gather, Pass: passes}, job.Groups())

	got := map[rank]string{}
	for partition := range job.Partitions {
		duplicates, err := s.duplicates(ctx, partition)
		must(t, err)
		for duplicate, kept := range duplicates {
			got[duplicate] = kept.String()
		}
	}
	if !maps.Equal(got, want) || passes < 4 {
		t.Errorf("found %d duplicates in %d passes, and one index finds %d", len(got), passes, len(want))
	}
}

func prepare(t *testing.T, folder string, lines ...string) (Job, *Steps) {
	list := filepath.Join(t.TempDir(), "list.txt")
	must(t, os.WriteFile(list, []byte(strings.Join(lines, "\n")), 0o600))
	return prepareConfig(t, Portable(config.Config{Inputs: []string{list}, Output: folder}))
}

func prepareConfig(t *testing.T, given config.Config) (Job, *Steps) {
	plan, err := run.NewPlan(t.Context(), given)
	must(t, err)
	inputs, err := plan.OpenInputs(t.Context())
	must(t, err)
	defer inputs.Close()
	job, _, err := Prepare(t.Context(), plan, given, inputs)
	must(t, err)
	steps, err := Open(t.Context(), job, 1)
	must(t, err)
	return job, steps
}

func TestAnInputKeepsItsPartitionAndADomainHasOne(t *testing.T) {
	folder := t.TempDir() + "/"
	places := func(lines ...string) map[string]int {
		job, steps := prepare(t, folder, lines...)
		found := map[string]int{}
		for partition := range job.Partitions {
			for item, err := range steps.items(t.Context(), partition) {
				must(t, err)
				found[regexp.MustCompile(`https?://[^"]+`).FindString(string(item.Task))] = partition
			}
		}
		return found
	}
	const (
		a    = "https://data.example.org/a.warc.gz"
		b    = "https://data.example.org/b.warc.gz"
		www  = "https://www.example.co.uk/"
		blog = "http://blog.example.co.uk:8080/x"
	)
	first := places(a, www)
	second := places(b, blog, a)
	if first[a] != second[a] || second[a] == second[b] || first[www] != second[blog] || len(first) != 2 || len(second) != 3 {
		t.Errorf("first %v, then %v", first, second)
	}
}

func TestPagesSharePartitionsBetweenArchives(t *testing.T) {
	page, archive := run.Item{}, run.Item{Archive: true}
	items := slices.Concat([]run.Item{page, page, archive, archive}, slices.Repeat([]run.Item{page}, filesPerPartition+1))
	var p planner
	sizes := map[int]int{}
	for _, item := range items {
		sizes[p.placeFile(item)]++
	}
	if want := map[int]int{0: 2, 1: 1, 2: 1, 3: filesPerPartition, 4: 1}; !maps.Equal(sizes, want) {
		t.Errorf("got %v, want %v", sizes, want)
	}
}

func TestAHundredThousandArchivesAreAPartitionEach(t *testing.T) {
	var lines []string
	for n := range 100_000 {
		lines = append(lines, fmt.Sprintf("https://data.example.org/%d.warc.gz", n))
	}
	if job, _ := prepare(t, t.TempDir()+"/", lines...); job.Partitions != len(lines) {
		t.Errorf("%d partitions", job.Partitions)
	}
}
