package lang

import (
	"fmt"
	"strings"
	"testing"

	"textmill/corpus/internal/step/lang/lingua"
)

// BenchmarkAccuracy detects texts made of lingua-go's test sentences, which it
// downloads, and reports the mean over languages of the share that is right.
func BenchmarkAccuracy(b *testing.B) {
	source, err := lingua.Download()
	if err != nil {
		b.Fatal(err)
	}
	for _, size := range []int{50, 200, 1000} {
		b.Run(fmt.Sprint(size, "B"), func(b *testing.B) {
			texts, count := map[string][]string{}, 0
			for _, code := range Codes() {
				sentences, err := source.Sentences(code)
				if err != nil {
					b.Fatal(err)
				}
				texts[code] = joinTo(size, sentences)
				count += len(texts[code])
			}
			var mean float64
			var weak []string
			for b.Loop() {
				mean, weak = 0, nil
				for _, code := range Codes() {
					right := 0.0
					for _, text := range texts[code] {
						if Detect(text) == code {
							right += 100 / float64(len(texts[code]))
						}
					}
					mean += right / float64(len(texts))
					if right < 95 {
						weak = append(weak, fmt.Sprintf("%s %.0f%%", code, right))
					}
				}
			}
			b.Log("under 95%:", strings.Join(weak, ", "))
			b.ReportMetric(mean, "%right")
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*count), "µs/text")
		})
	}
}

// joinTo joins sentences into texts that are cut to size bytes.
func joinTo(size int, sentences []string) (texts []string) {
	text := ""
	for _, sentence := range sentences {
		if text += sentence + " "; len(text) >= size {
			texts, text = append(texts, strings.ToValidUTF8(text[:size], "")), ""
		}
	}
	return texts
}
