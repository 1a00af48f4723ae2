// Package dedup finds documents that repeat an earlier one, exactly or nearly.
package dedup

import (
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"

	"textmill/corpus/internal/doc/segment"
)

// A Signature is a document's match keys: two documents that share one are
// duplicates. Keys are spread evenly over all 64 bits. Journals store them, so
// the way they are computed may never change.
type Signature []uint64

// Exact returns the signature that only the same text has.
func Exact(text string) Signature { return Signature{xxhash.Sum64String(text)} }

// FineWeb's parameters. Texts whose shingles have a Jaccard similarity of s
// match with a chance of 1-(1-s^bandSize)^bands.
const (
	shingleWords = 5
	bands        = 14
	bandSize     = 8
	bins         = bands * bandSize

	// In a script without spaces an edit also spoils the pieces beside it, so shingles take fewer.
	shinglePieces = 3
)

// A Sketcher makes signatures that similar texts share. It reuses its memory.
type Sketcher struct{ shingles []uint64 }

// Near returns the MinHash bands of text, which it scans into words.
func (s *Sketcher) Near(text string, words *segment.Words) Signature {
	words.Scan(text)
	if len(words.Hashes) == 0 {
		return Exact(text)
	}
	s.shingles = appendShingles(s.shingles[:0], words.Hashes)
	minima := sketch(s.shingles)
	signature := make(Signature, bands)
	for band := range signature {
		key := uint64(band + 1)
		for _, value := range minima[band*bandSize:][:bandSize] {
			key = mix(mix(key) ^ value)
		}
		signature[band] = key
	}
	return signature
}

// appendShingles hashes each run of words that fills a shingle, or all words if they fill none.
func appendShingles(shingles, words []uint64) []uint64 {
	const capacity = shingleWords * shinglePieces // so that a word and a piece each take a whole number
	for start := range words {
		var hash uint64
		room := capacity
		for i := start; i < len(words) && room > 0; i++ {
			hash = (hash>>29 ^ hash ^ words[i]) * goldenRatio
			if segment.IsPiece(words[i]) {
				room -= capacity / shinglePieces
			} else {
				room -= capacity / shingleWords
			}
		}
		if room > 0 && start > 0 {
			break
		}
		shingles = append(shingles, hash)
	}
	return shingles
}

// sketch hashes each shingle once into one of the bins, which keeps its least
// value, and does so again while a bin is empty. This is "fast similarity
// sketching" (Dahlgaard, Knudsen and Thorup, 2017): as good as MinHash with a
// hash function for each bin, at the cost of about one.
func sketch(shingles []uint64) (minima [bins]uint64) {
	const (
		empty    = math.MaxUint64
		hashBits = 48 // of a value. The round stands above them, so a later round never displaces an earlier one.
	)
	for bin := range minima {
		minima[bin] = empty
	}
	for round := uint64(0); slices.Contains(minima[:], empty); round++ {
		if round == 4 { // Only a few shingles can be distinct by now. Drop their repeats, to keep the many rounds to come short.
			slices.Sort(shingles)
			shingles = slices.Compact(shingles)
		}
		for _, shingle := range shingles {
			hash := mix(shingle + round*goldenRatio)
			bin := bucketOf(hash, bins)
			minima[bin] = min(minima[bin], round<<hashBits|hash&(1<<hashBits-1))
		}
	}
	return minima
}

// goldenRatio is 2^64 over the golden ratio. Multiplying by it spreads a number's bits.
const goldenRatio = 0x9E3779B97F4A7C15

// bucketOf maps a hash evenly to a number under count, without a division.
func bucketOf(hash uint64, count int) int { return int((hash >> 32) * uint64(count) >> 32) }

// mix is the finalizer of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xBF58476D1CE4E5B9
	x = (x ^ x>>27) * 0x94D049BB133111EB
	return x ^ x>>31
}
