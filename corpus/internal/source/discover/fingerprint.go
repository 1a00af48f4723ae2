package discover

import (
	"hash/fnv"
	"math/bits"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"textmill/clean"
)

// maxDistance is the number of bits in which the fingerprints of nearly equal texts may differ.
// Those of unrelated texts come this close once in 100 million.
const maxDistance = 10

const goldenRatio = 0x9e3779b97f4a7c15 // a multiplier that mixes bits well

func alike(a, b uint64) bool { return bits.OnesCount64(a^b) <= maxDistance }

var dateWords = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(`
		january february march april may june july august september october november december
		jan feb mar apr jun jul aug sep sept oct nov dec mon tue wed thu fri sat sun am pm
		monday tuesday wednesday thursday friday saturday sunday
		januar februar märz mai juni juli oktober dezember montag dienstag mittwoch donnerstag freitag samstag sonntag
		janvier février mars avril juin juillet août septembre octobre novembre décembre
		lundi mardi mercredi jeudi vendredi samedi dimanche
		enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
		lunes martes miércoles jueves viernes sábado domingo`) {
		words[word] = true
	}
	return words
})

// Fingerprint sums up a text so that similar texts differ in few bits (a SimHash of its word
// triples). Numbers and dates do not count, and a text with nothing else gives 0.
// Journals store fingerprints, so the hash is fixed.
func Fingerprint(text string) (fingerprint uint64) {
	triples := map[uint64]struct{}{}
	var ones [64]int32 // for each bit, the triples that have it set
	var first, second uint64
	forEachWord(text, func(word string) {
		hash := fnv.New64a()
		_, _ = hash.Write([]byte(word))
		third := hash.Sum64()
		high, low := bits.Mul64(bits.RotateLeft64(first, 42)^bits.RotateLeft64(second, 21)^third, goldenRatio)
		triple := high ^ low
		first, second = second, third
		if _, seen := triples[triple]; !seen {
			triples[triple] = struct{}{}
			for bit := range ones {
				ones[bit] += int32(triple >> bit & 1)
			}
		}
	})
	for bit, count := range ones {
		if 2*int(count) > len(triples) { // Each bit is that of the majority.
			fingerprint |= 1 << bit
		}
	}
	return fingerprint
}

// forEachWord leaves out numbers and dates. In a script without spaces, each character is a word.
func forEachWord(text string, add func(word string)) {
	isBreak := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) }
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), isBreak) {
		if strings.ContainsFunc(word, clean.Unspaced) {
			for i, r := range word {
				if !unicode.IsDigit(r) {
					add(word[i : i+utf8.RuneLen(r)])
				}
			}
		} else if !strings.ContainsFunc(word, unicode.IsDigit) && !dateWords()[word] {
			add(word)
		}
	}
}
