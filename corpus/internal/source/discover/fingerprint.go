package discover

import (
	"math/bits"
	"strings"
	"sync"
	"unicode"

	"textmill/clean"
)

// maxDistance is the number of bits in which the fingerprints of nearly equal texts may differ.
// Those of unrelated texts come this close once in 100 million.
const maxDistance = 10

func alike(a, b uint64) bool { return bits.OnesCount64(a^b) <= maxDistance }

var dateWords = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(`
		january february march april may june july august september october november december
		jan feb mar apr jun jul aug sep sept oct nov dec mon tue wed thu fri sat sun am pm
		monday tuesday wednesday thursday friday saturday sunday
		januar februar märz mai juni juli oktober dezember montag dienstag mittwoch donnerstag freitag samstag sonntag
		janvier février mars avril juin juillet août septembre octobre novembre décembre lundi mardi mercredi jeudi vendredi samedi dimanche
		enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre lunes martes miércoles jueves viernes sábado domingo`) {
		words[word] = true
	}
	return words
})

// Fingerprint sums up a text so that similar texts differ in few bits (a SimHash of its word
// triples). Numbers and dates do not count, and a text with nothing else gives 0.
// Journals store fingerprints, so the hash is fixed.
func Fingerprint(text string) (fingerprint uint64) {
	var (
		votes         [64]int32
		seen          = map[uint64]struct{}{}
		first, second uint64
	)
	add := func(word string) {
		third := uint64(14695981039346656037) // FNV-1a
		for i := range len(word) {
			third = (third ^ uint64(word[i])) * 1099511628211
		}
		high, low := bits.Mul64(bits.RotateLeft64(first, 42)^bits.RotateLeft64(second, 21)^third, 0x9e3779b97f4a7c15)
		triple := high ^ low
		first, second = second, third
		if _, repeated := seen[triple]; !repeated {
			seen[triple] = struct{}{}
			for bit := range votes {
				votes[bit] += int32(triple>>bit&1)*2 - 1
			}
		}
	}
	isBreak := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) }
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), isBreak) {
		if strings.ContainsFunc(word, clean.Unspaced) {
			for _, r := range word {
				if !unicode.IsDigit(r) {
					add(string(r))
				}
			}
		} else if !strings.ContainsFunc(word, unicode.IsDigit) && !dateWords()[word] {
			add(word)
		}
	}
	for bit, vote := range votes {
		if vote > 0 {
			fingerprint |= 1 << bit
		}
	}
	return fingerprint
}
