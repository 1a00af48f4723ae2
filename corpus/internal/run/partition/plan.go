package partition

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"textmill/corpus/internal/config"
	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/output/journal"
	"textmill/corpus/internal/output/store"
	"textmill/corpus/internal/run"
	"textmill/corpus/internal/source"
)

const (
	// MostPartitions keeps a job's history within a scheduler's limits.
	MostPartitions = 1 << partitionBits
	// GroupSize is the number of partitions whose duplicates one worker resolves.
	GroupSize = 256

	filesInPartition = 2000
	urlsInPartition  = 100_000
	fewestWeb        = 16
	mostWeb          = 4096
)

// Prepare divides the inputs, and stores the next round of the output's job.
// given is the config as workers are to read it.
func Prepare(ctx context.Context, plan *run.Plan, given config.Config, inputs *source.Inputs) (Job, run.Summary, error) {
	listed, err := store.NewScratch()
	if err != nil {
		return Job{}, run.Summary{}, err
	}
	defer listed.Close()
	summary, err := plan.WriteItems(ctx, inputs, listed)
	if err != nil {
		return Job{}, summary, err
	}

	p := planner{job: Job{Nonce: strings.ToLower(rand.Text()[:8]), GroupSize: GroupSize}}
	defer p.items.close()
	if err := p.carryOver(ctx, plan); err != nil {
		return Job{}, summary, err
	}
	before := p.job
	if err := p.divide(listed); err != nil {
		return Job{}, summary, err
	}
	job := p.job
	if job.Round++; job.Partitions > MostPartitions || job.Round >= 1<<roundBits {
		return job, summary, fmt.Errorf("a job has at most %d partitions and %d reruns; spread the inputs over several outputs", MostPartitions, 1<<roundBits-2)
	}
	if job.Dedup = plan.Dedup != ""; p.uncounted || plan.Crawl {
		job.Pages = 0
	}
	err = p.items.store(ctx, plan.Store, job.itemsFile())
	if err == nil {
		err = writeJSON(ctx, plan.Store, job.work("settings"), given)
	}
	if err == nil {
		err = writeJSON(ctx, plan.Store, planFile(job.Output), job)
	}
	if err == nil && before.Round > 0 {
		err = errors.Join(plan.Store.Remove(ctx, before.itemsFile()), Tidy(ctx, before))
	}
	return job, summary, err
}

// A planner keeps each input in the partition whose journal knows it.
type planner struct {
	job       Job
	items     sorter
	placed    journal.Progress // files and archives
	uncounted bool

	files, filesIn int // the partition that is being filled with files, and how many it has
}

// carryOver takes the files and archives of the round before. Its URLs need
// not be carried, since their domains say where they go.
func (p *planner) carryOver(ctx context.Context, plan *run.Plan) error {
	err := readJSON(ctx, plan.Store, planFile(plan.Output), &p.job)
	if p.job.Format > format {
		return fmt.Errorf("cannot resume %s: %w", plan.Output, journal.ErrNewer)
	}
	p.job.Format, p.job.Output, p.job.InstanceRole, p.job.Pages = format, plan.Output, plan.InstanceRole, 0
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return readSections(ctx, plan.Store, p.job.itemsFile(), 0, p.job.Partitions, func(r *bufio.Reader) error {
		return eachLine(r, func(item *placedItem) {
			if item.Domain == "" {
				p.placed.Claim(item.Key)
				p.add(item.Partition, item.Item)
			}
		})
	})
}

// A placedItem is a line of the items file.
type placedItem struct {
	run.Item
	Partition int `json:"partition"`
}

func (p *planner) divide(listed io.ReaderAt) error {
	all := func() *bufio.Reader { return bufio.NewReader(io.NewSectionReader(listed, 0, 1<<62)) }
	urls := 0
	err := eachLine(all(), func(item *run.Item) {
		if item.Domain != "" {
			urls++
		} else if p.placed.Claim(item.Key) {
			p.add(p.placeFile(item), *item)
		}
	})
	if err != nil || urls == 0 {
		return err
	}
	if p.job.WebCount == 0 {
		p.job.FirstWeb, p.job.WebCount = p.job.Partitions, min(max(urls/urlsInPartition, fewestWeb), mostWeb)
		p.job.Partitions += p.job.WebCount
	}
	return eachLine(all(), func(item *run.Item) {
		if item.Domain != "" {
			hash := doc.KeyOf("domain", item.Domain)
			p.add(p.job.FirstWeb+int(binary.BigEndian.Uint32(hash[:])%uint32(p.job.WebCount)), *item)
		}
	})
}

// placeFile gives an archive a partition of its own, and pages one between them. Their order is kept.
func (p *planner) placeFile(item *run.Item) int {
	if item.Archive || p.filesIn == 0 || p.filesIn == filesInPartition {
		p.files, p.filesIn = p.job.Partitions, 0
		p.job.Partitions++
	}
	if !item.Archive {
		p.filesIn++
	}
	return p.files
}

func (p *planner) add(partition int, item run.Item) {
	p.job.Pages++
	p.uncounted = p.uncounted || item.Archive
	line, _ := json.Marshal(placedItem{item, partition}) // Strings and numbers cannot fail.
	p.items.add(partition, append(line, '\n'))
}

func eachLine[T any](r *bufio.Reader, use func(*T)) error {
	for lines := json.NewDecoder(r); ; {
		var value T
		if err := lines.Decode(&value); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		use(&value)
	}
}

// Portable returns a config that names the same files from any working folder.
func Portable(c config.Config) config.Config {
	c.Against = slices.Clone(c.Against)
	names := []*string{&c.Output, &c.Rejects, &c.BlockHosts, &c.SaveHTML, &c.SaveImages}
	for i := range c.Against {
		names = append(names, &c.Against[i])
	}
	for _, name := range names {
		if *name != "" {
			*name = run.Absolute(*name)
		}
	}
	c.Output += "/"
	return c
}
