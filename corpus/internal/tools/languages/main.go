// Languages writes the tables of package lang, from the n-gram
// frequencies of lingua-go (Peter M. Stahl, Apache 2.0).
//
//	go run ./corpus/internal/tools/languages corpus/internal/step/lang/tables
package main

import (
	"cmp"
	"log"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"textmill/corpus/internal/step/lang/lingua"
	"textmill/corpus/internal/step/lang/ngram"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: languages DIR")
	}
	source, err := lingua.Download()
	if err != nil {
		log.Fatal(err)
	}
	for _, table := range []struct {
		name, languages string
		rows            int
	}{
		{"latin", ngram.Latin, 50_000},
		{"cyrillic", ngram.Cyrillic, 12_000},
		{"arabic", ngram.Arabic, 3_000},
		{"devanagari", ngram.Devanagari, 3_000},
	} {
		var models []model
		for code := range strings.FieldsSeq(table.languages) {
			counts, err := source.Counts(code)
			if err != nil {
				log.Fatal(err)
			}
			models = append(models, newModel(counts))
		}
		if err := os.WriteFile(filepath.Join(os.Args[1], table.name+".bin"), encode(models, table.rows), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

// encode makes a table of the n-grams that are commonest in any one language.
func encode(models []model, size int) []byte {
	const minFrequency = 1e-6
	highest := map[ngram.Gram]float64{}
	for _, m := range models {
		for g, frequency := range m {
			if frequency > minFrequency {
				highest[g] = max(highest[g], frequency)
			}
		}
	}
	grams := slices.SortedFunc(maps.Keys(highest), func(a, b ngram.Gram) int {
		return cmp.Or(cmp.Compare(highest[b], highest[a]), cmp.Compare(a, b))
	})
	grams = grams[:min(size, len(grams), ngram.MaxRows)]
	rows := make([][]byte, len(grams))
	for i, g := range grams {
		for _, m := range models {
			cost := math.Round(-math.Log(m.probability(g)) * ngram.CostPerNat)
			rows[i] = append(rows[i], byte(min(cost, math.MaxUint8)))
		}
	}
	return ngram.Encode(grams, rows)
}
