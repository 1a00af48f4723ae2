package partition

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"textmill/corpus/internal/doc"
)

// The rule is that of a local build: a document that shares a key with an earlier
// one is a duplicate, of whatever was kept for the earliest of those. So each
// duplicate has a parent, and following parents ends at the document that is kept.

// A rank orders all documents: by round, so that a rerun displaces none, then by
// partition, then by their order in it.
type rank uint64

const (
	roundBits     = 12
	partitionBits = 20
	indexBits     = 32

	keyBits = 14 // the leading bits of a key choose its section
	// maxLinksPerRange bounds the memory of a match step, at 32 bytes a link.
	maxLinksPerRange = 4 << 20
)

func rankOf(round, partition, index int) rank {
	return rank(round)<<(partitionBits+indexBits) | rank(partition)<<indexBits | rank(index)
}

func (r rank) partition() int { return int(r >> indexBits & (1<<partitionBits - 1)) }

func (s *Steps) groupOf(r rank) int { return r.partition() / s.job.GroupSize }

// RangesFor returns the number of ranges that the keys are divided into for matching.
func RangesFor(keys int) int {
	ranges := 1
	for ranges < 1<<keyBits && keys/ranges > maxLinksPerRange {
		ranges *= 2
	}
	return ranges
}

// A link leads from a key or from a duplicate's rank to a document.
type link struct {
	from uint64
	to   rank
	id   doc.Key // of to
}

const linkSize = 8 + 8 + len(doc.Key{})

func (s *sectionWriter) addLink(section int, l link) {
	var encoded [linkSize]byte
	binary.LittleEndian.PutUint64(encoded[:], l.from)
	binary.LittleEndian.PutUint64(encoded[8:], uint64(l.to))
	copy(encoded[16:], l.id[:])
	s.add(section, encoded[:])
}

func (s *Steps) readLinks(ctx context.Context, name string, first, end int, use func(link)) error {
	return readSections(ctx, s.store, name, first, end, func(r io.Reader) error {
		var encoded [linkSize]byte
		for {
			_, err := io.ReadFull(r, encoded[:])
			if errors.Is(err, io.EOF) {
				return ctx.Err()
			}
			if err != nil {
				return err
			}
			use(link{
				from: binary.LittleEndian.Uint64(encoded[:]),
				to:   rank(binary.LittleEndian.Uint64(encoded[8:])),
				id:   doc.Key(encoded[16:]),
			})
		}
	})
}

// spread sorts the keys of a group's documents by their leading bits.
func (s *Steps) spread(ctx context.Context, group int) (report Report, err error) {
	built, err := s.readReport(ctx, Build, group)
	if err != nil {
		return report, err
	}
	var keys sectionWriter
	defer keys.close()
	first, end := s.job.Members(group)
	for partition := first; partition < end; partition++ {
		m, err := s.readManifest(ctx, built, partition)
		if err != nil {
			return report, err
		}
		for document, err := range s.records(ctx, partition, m) {
			if err != nil {
				return report, err
			}
			for _, key := range document.Signature {
				keys.addLink(int(key>>(64-keyBits)), link{key, document.rank, document.Key})
				report.Links++
			}
		}
	}
	return report, keys.store(ctx, s.store, s.job.roundFile(keysFile, group))
}

// match links each document to the first that has one of its keys in this range.
func (s *Steps) match(ctx context.Context, keyRange, ranges int) (report Report, err error) {
	var links []link
	collect := func(l link) { links = append(links, l) }
	sections := (1 << keyBits) / ranges // in each range
	for group := range s.job.Groups() {
		if err := s.readLinks(ctx, s.job.roundFile(keysFile, group), keyRange*sections, (keyRange+1)*sections, collect); err != nil {
			return report, err
		}
	}
	slices.SortFunc(links, func(a, b link) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to)) })
	var matches sectionWriter
	defer matches.close()
	var first link // with the current key
	for i, l := range links {
		if i == 0 || l.from != first.from {
			first = l
		} else if l.to != first.to {
			matches.addLink(s.groupOf(l.to), link{uint64(l.to), first.to, first.id})
			report.Links++
		}
	}
	return report, matches.store(ctx, s.store, s.job.roundFile(matchesFile, keyRange))
}

// parents returns the link from each duplicate in a group to its parent.
func (s *Steps) parents(ctx context.Context, group, ranges int) (map[rank]link, error) {
	parents := map[rank]link{}
	for keyRange := range ranges {
		err := s.readLinks(ctx, s.job.roundFile(matchesFile, keyRange), group, group+1, func(l link) {
			if known, ok := parents[rank(l.from)]; !ok || l.to < known.to {
				parents[rank(l.from)] = l
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return parents, nil
}

// resolve follows links from parent to parent, while they stay in one group. A link that leaves the group
// stays open, for the next pass. One that reaches a kept document is a verdict, for the duplicate's own group.
func (s *Steps) resolve(ctx context.Context, task Task) (report Report, err error) {
	group, groups := task.Index, s.job.Groups()
	parents, err := s.parents(ctx, group, task.Ranges)
	if err != nil {
		return report, err
	}
	var followed sectionWriter
	defer followed.close()
	follow := func(l link) {
		for s.groupOf(l.to) == group {
			parent, duplicate := parents[l.to]
			if !duplicate {
				followed.addLink(groups+s.groupOf(rank(l.from)), l)
				return
			}
			l.to, l.id = parent.to, parent.id
		}
		followed.addLink(s.groupOf(l.to), l)
		report.Links++
	}
	if task.Pass == 0 {
		for _, l := range parents {
			follow(l)
		}
	} else {
		for other := range groups {
			if err := s.readLinks(ctx, s.job.roundFile(followedFile, task.Pass-1, other), group, group+1, follow); err != nil {
				return report, err
			}
		}
	}
	return report, followed.store(ctx, s.store, s.job.roundFile(followedFile, task.Pass, group))
}

// gather sorts a group's verdicts by partition.
func (s *Steps) gather(ctx context.Context, task Task) error {
	var verdicts sectionWriter
	defer verdicts.close()
	section := s.job.Groups() + task.Index
	for pass := range task.Pass {
		for other := range s.job.Groups() {
			err := s.readLinks(ctx, s.job.roundFile(followedFile, pass, other), section, section+1, func(l link) {
				verdicts.addLink(rank(l.from).partition()%s.job.GroupSize, l)
			})
			if err != nil {
				return err
			}
		}
	}
	return verdicts.store(ctx, s.store, s.job.roundFile(verdictsFile, task.Index))
}

// duplicates returns the id that was kept for each duplicate in a partition.
func (s *Steps) duplicates(ctx context.Context, partition int) (map[rank]doc.Key, error) {
	if !s.job.Dedup {
		return nil, nil
	}
	kept := map[rank]doc.Key{}
	group, section := partition/s.job.GroupSize, partition%s.job.GroupSize
	err := s.readLinks(ctx, s.job.roundFile(verdictsFile, group), section, section+1, func(l link) { kept[rank(l.from)] = l.id })
	return kept, err
}
