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
	"math"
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
	// MaxPartitions keeps a job's history within a scheduler's limits.
	MaxPartitions = 1 << partitionBits
	// GroupSize is the number of partitions whose duplicates one worker resolves.
	GroupSize = 256

	filesPerPartition = 2000
	urlsPerPartition  = 100_000
	minWebPartitions  = 16
	maxWebPartitions  = 4096
	maxRound          = 1<<roundBits - 1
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

	p := planner{job: Job{Nonce: randomName(), GroupSize: GroupSize}}
	defer p.items.close()
	if err := p.carryOver(ctx, plan); err != nil {
		return Job{}, summary, err
	}
	previous := p.job
	if err := p.divide(listed); err != nil {
		return Job{}, summary, err
	}
	p.job.Round++
	if p.job.Partitions > MaxPartitions || p.job.Round > maxRound {
		return Job{}, summary, fmt.Errorf("a job has at most %d partitions and %d reruns; spread the inputs over several outputs",
			MaxPartitions, maxRound-1)
	}
	p.job.Dedup = plan.Dedup != ""
	if p.hasArchives || plan.Crawl {
		p.job.Pages = 0
	}
	return p.job, summary, p.save(ctx, plan.Store, given, previous)
}

func randomName() string { return strings.ToLower(rand.Text()[:8]) }

// A planner puts inputs in partitions. Each stays in the one whose journal knows it from earlier rounds.
type planner struct {
	job          Job
	items        sectionWriter    // a section for each partition
	placed       journal.Progress // the files and archives that have a partition
	hasArchives  bool
	roomForFiles int // in the last partition
}

// A placedItem is a line of the items file.
type placedItem struct {
	run.Item
	Partition int `json:"partition"`
}

// carryOver takes the files and archives of the round before. Its URLs need
// not be carried, since their domains say where they go.
func (p *planner) carryOver(ctx context.Context, plan *run.Plan) error {
	err := readJSON(ctx, plan.Store, planFile(plan.Output), &p.job)
	if p.job.Format > format {
		return fmt.Errorf("cannot resume %s: %w", plan.Output, journal.ErrNewer)
	}
	p.job.Format = format
	p.job.Output = plan.Output
	p.job.InstanceRole = plan.InstanceRole
	p.job.Pages = 0
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return readSections(ctx, plan.Store, p.job.itemsFile(), 0, p.job.Partitions, func(r io.Reader) error {
		return eachItem(r, func(item placedItem) bool {
			if item.Domain == "" {
				p.placed.Claim(item.Key)
				p.add(item.Partition, item.Item)
			}
			return true
		})
	})
}

// divide places the listed items. It reads them twice, since the number of URLs decides how many partitions they get.
func (p *planner) divide(listed io.ReaderAt) error {
	urls := 0
	err := eachItem(io.NewSectionReader(listed, 0, math.MaxInt64), func(item placedItem) bool {
		if item.Domain != "" {
			urls++
		} else if p.placed.Claim(item.Key) {
			p.add(p.placeFile(item.Item), item.Item)
		}
		return true
	})
	if err != nil || urls == 0 {
		return err
	}
	if p.job.WebCount == 0 {
		p.job.FirstWeb = p.job.Partitions
		p.job.WebCount = min(max(urls/urlsPerPartition, minWebPartitions), maxWebPartitions)
		p.job.Partitions += p.job.WebCount
	}
	return eachItem(io.NewSectionReader(listed, 0, math.MaxInt64), func(item placedItem) bool {
		if item.Domain != "" {
			key := doc.KeyOf("domain", item.Domain)
			hash := binary.BigEndian.Uint32(key[:])
			p.add(p.job.FirstWeb+int(hash%uint32(p.job.WebCount)), item.Item)
		}
		return true
	})
}

// placeFile returns the partition of the next file. An archive gets one of its own, and the pages between archives share them.
func (p *planner) placeFile(item run.Item) int {
	switch {
	case item.Archive:
		p.job.Partitions++
		p.roomForFiles = 0
	case p.roomForFiles == 0:
		p.job.Partitions++
		p.roomForFiles = filesPerPartition - 1
	default:
		p.roomForFiles--
	}
	return p.job.Partitions - 1
}

func (p *planner) add(partition int, item run.Item) {
	p.job.Pages++
	p.hasArchives = p.hasArchives || item.Archive
	line, _ := json.Marshal(placedItem{item, partition}) // Strings and numbers cannot fail.
	p.items.add(partition, append(line, '\n'))
}

// save stores the round, and then removes the previous one. The plan file is written last, so that it never names a missing file.
func (p *planner) save(ctx context.Context, files *store.Store, given config.Config, previous Job) error {
	if err := p.items.store(ctx, files, p.job.itemsFile()); err != nil {
		return err
	}
	if err := writeJSON(ctx, files, p.job.roundFile(settingsFile), given); err != nil {
		return err
	}
	if err := writeJSON(ctx, files, planFile(p.job.Output), p.job); err != nil {
		return err
	}
	if previous.Round == 0 {
		return nil
	}
	return errors.Join(files.Remove(ctx, previous.itemsFile()), Tidy(ctx, previous))
}

// eachItem calls use with each JSON line of r, until it returns false.
func eachItem(r io.Reader, use func(placedItem) bool) error {
	lines := json.NewDecoder(bufio.NewReader(r))
	for {
		var item placedItem
		err := lines.Decode(&item)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil || !use(item) {
			return err
		}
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
