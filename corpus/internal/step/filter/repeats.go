package filter

import (
	"slices"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/doc/weburl"
)

// A line is a site's boilerplate if it is on at least minPages of its pages, and
// those are one in pagesPerRepeat or number manyPages.
const (
	minPages       = 5
	pagesPerRepeat = 10
	manyPages      = 100
)

// Repeats finds the lines that many pages of one site share. Call Count with
// every document, and then Strip, which several goroutines may do at once.
//
// It takes 32 MiB for any corpus. Past some 4 million different lines it forgets
// the rarest (Misra and Gries, 1982), so it can miss a line but not overcount one.
type Repeats struct {
	buckets []bucket
	keys    []uint64
}

// A bucket's entries hold the high bits of a key and, in the low ones, its count.
type bucket [8]uint64

const (
	bucketCount = 1 << 19
	countMask   = 1<<20 - 1
)

// NewRepeats returns a Repeats that has seen no document.
func NewRepeats() *Repeats { return &Repeats{buckets: make([]bucket, bucketCount)} }

// Count notes the lines of a document. Copies of one text count once.
func (r *Repeats) Count(url, text string) {
	site, ok := siteKey(url)
	if !ok || r.add(lineKey(^site, text)) > 1 {
		return
	}
	r.keys = append(r.keys[:0], site)
	for line := range strings.SplitSeq(text, "\n") {
		line = strings.TrimSpace(line)
		if line != "" {
			r.keys = append(r.keys, lineKey(site, line))
		}
	}
	slices.Sort(r.keys)
	for _, key := range slices.Compact(r.keys) {
		r.add(key)
	}
}

// Strip removes its site's boilerplate from a document, which may leave nothing.
// Lines without a letter stay: they are parts of code or tables.
func (r *Repeats) Strip(d *doc.Doc) {
	site, ok := siteKey(d.URL)
	if !ok {
		return
	}
	share := (r.count(site) + pagesPerRepeat - 1) / pagesPerRepeat
	enough := min(max(minPages, share), manyPages)
	d.DropLines(func(line string) string {
		if r.count(lineKey(site, line)) >= enough && strings.ContainsFunc(line, unicode.IsLetter) {
			return "strip-repeated"
		}
		return ""
	})
}

func siteKey(url string) (key uint64, ok bool) {
	host := strings.TrimPrefix(weburl.Host(url), "www.")
	return xxhash.Sum64String(host), host != "" && strings.Contains(url, "://")
}

func lineKey(site uint64, line string) uint64 { return extend(site, xxhash.Sum64String(line)) }

// find returns key's bucket, and its place there or -1.
func (r *Repeats) find(key uint64) (*bucket, int) {
	b := &r.buckets[key%bucketCount]
	return b, slices.IndexFunc(b[:], func(entry uint64) bool { return entry^key <= countMask })
}

func (r *Repeats) count(key uint64) uint64 {
	if b, i := r.find(key); i >= 0 {
		return b[i] & countMask
	}
	return 0
}

// add counts key once more, and returns its count.
func (r *Repeats) add(key uint64) uint64 {
	b, i := r.find(key)
	if i < 0 {
		i = slices.IndexFunc(b[:], func(entry uint64) bool { return entry&countMask == 0 })
		if i < 0 { // The bucket is full, so the key and each of the others lose one.
			for i := range b {
				b[i]--
			}
			return 0
		}
		b[i] = key &^ countMask
	}
	if b[i]&countMask < countMask {
		b[i]++
	}
	return b[i] & countMask
}
