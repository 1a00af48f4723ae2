package partition

import (
	"bufio"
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
	// linksInRange bounds the memory of a match step, at 32 bytes a link.
	linksInRange = 4 << 20
)

func rankOf(round, partition, index int) rank {
	return rank(round)<<(partitionBits+indexBits) | rank(partition)<<indexBits | rank(index)
}

func (r rank) partition() int { return int(r >> indexBits & (1<<partitionBits - 1)) }

func (s *Steps) groupOf(r rank) int { return r.partition() / s.job.GroupSize }

// RangesFor returns into how many ranges so many keys are divided for matching.
func RangesFor(keys int) int {
	ranges := 1
	for ranges < 1<<keyBits && keys/ranges > linksInRange {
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

func (s *sorter) addLink(section int, l link) {
	var encoded [linkSize]byte
	binary.LittleEndian.PutUint64(encoded[:], l.from)
	binary.LittleEndian.PutUint64(encoded[8:], uint64(l.to))
	copy(encoded[16:], l.id[:])
	s.add(section, encoded[:])
}

func (s *Steps) readLinks(ctx context.Context, name string, first, end int, use func(link)) error {
	return readSections(ctx, s.store, name, first, end, func(r *bufio.Reader) error {
		var encoded [linkSize]byte
		for {
			if _, err := io.ReadFull(r, encoded[:]); errors.Is(err, io.EOF) {
				return ctx.Err()
			} else if err != nil {
				return err
			}
			use(link{binary.LittleEndian.Uint64(encoded[:]), rank(binary.LittleEndian.Uint64(encoded[8:])), doc.Key(encoded[16:])})
		}
	})
}

func sortLinks(links []link) {
	slices.SortFunc(links, func(a, b link) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to)) })
}

// spread sorts the keys of a group's documents by their leading bits.
func (s *Steps) spread(ctx context.Context, group int) (report Report, err error) {
	built, err := s.recorded(ctx, Build, group)
	if err != nil {
		return report, err
	}
	var keys sorter
	defer keys.close()
	for partition, end := s.job.Members(group); partition < end; partition++ {
		m, err := s.manifest(ctx, built, partition)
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
	return report, keys.store(ctx, s.store, s.job.work("keys/%d", group))
}

// match links each document to the first that has one of its keys in this range.
func (s *Steps) match(ctx context.Context, keyRange, ranges int) (report Report, err error) {
	var links []link
	width := 1 << keyBits / ranges
	for group := range s.job.Groups() {
		err := s.readLinks(ctx, s.job.work("keys/%d", group), keyRange*width, (keyRange+1)*width, func(l link) { links = append(links, l) })
		if err != nil {
			return report, err
		}
	}
	sortLinks(links)
	var matches sorter
	defer matches.close()
	var first link
	for i, l := range links {
		if i == 0 || l.from != first.from {
			first = l
		} else if l.to != first.to {
			matches.addLink(s.groupOf(l.to), link{uint64(l.to), first.to, first.id})
			report.Links++
		}
	}
	return report, matches.store(ctx, s.store, s.job.work("matches/%d", keyRange))
}

// parents returns the link from each duplicate in a group to its parent.
func (s *Steps) parents(ctx context.Context, group, ranges int) (map[rank]link, error) {
	parents := map[rank]link{}
	for keyRange := range ranges {
		err := s.readLinks(ctx, s.job.work("matches/%d", keyRange), group, group+1, func(l link) {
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

// resolve follows links for as long as they stay in one group. One that leaves is
// passed on to the next pass, and one that ends is a verdict for the group it came from.
func (s *Steps) resolve(ctx context.Context, task Task) (report Report, err error) {
	group, groups := task.Index, s.job.Groups()
	parents, err := s.parents(ctx, group, task.Ranges)
	if err != nil {
		return report, err
	}
	var followed sorter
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
			if err := s.readLinks(ctx, s.job.work("followed/%d-%d", task.Pass-1, other), group, group+1, follow); err != nil {
				return report, err
			}
		}
	}
	return report, followed.store(ctx, s.store, s.job.work("followed/%d-%d", task.Pass, group))
}

// gather sorts a group's verdicts by partition.
func (s *Steps) gather(ctx context.Context, task Task) error {
	var verdicts sorter
	defer verdicts.close()
	section := s.job.Groups() + task.Index
	for pass := range task.Pass {
		for other := range s.job.Groups() {
			err := s.readLinks(ctx, s.job.work("followed/%d-%d", pass, other), section, section+1, func(l link) {
				verdicts.addLink(rank(l.from).partition()%s.job.GroupSize, l)
			})
			if err != nil {
				return err
			}
		}
	}
	return verdicts.store(ctx, s.store, s.job.work("verdicts/%d", task.Index))
}

// duplicates returns the id that was kept for each duplicate in a partition.
func (s *Steps) duplicates(ctx context.Context, partition int) (map[rank]doc.Key, error) {
	if !s.job.Dedup {
		return nil, nil
	}
	kept, section := map[rank]doc.Key{}, partition%s.job.GroupSize
	err := s.readLinks(ctx, s.job.work("verdicts/%d", partition/s.job.GroupSize), section, section+1, func(l link) { kept[rank(l.from)] = l.id })
	return kept, err
}
