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
		texts := map[string][]string{}
		for _, code := range Codes() {
			sentences, err := source.Sentences(code)
			if err != nil {
				b.Fatal(err)
			}
			texts[code] = joinTo(size, sentences)
		}
		b.Run(fmt.Sprint(size, "B"), func(b *testing.B) { reportAccuracy(b, texts) })
	}
}

func reportAccuracy(b *testing.B, textsByLanguage map[string][]string) {
	percents := map[string]float64{}
	detected := 0
	for b.Loop() {
		for code, texts := range textsByLanguage {
			percents[code] = percentDetectedAs(code, texts)
			detected += len(texts)
		}
	}
	var mean float64
	var weak []string
	for _, code := range Codes() {
		mean += percents[code] / float64(len(percents))
		if percents[code] < 95 {
			weak = append(weak, fmt.Sprintf("%s %.0f%%", code, percents[code]))
		}
	}
	b.Log("under 95%:", strings.Join(weak, ", "))
	b.ReportMetric(mean, "%right")
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(detected), "µs/text")
}

func percentDetectedAs(code string, texts []string) float64 {
	right := 0
	for _, text := range texts {
		if Detect(text) == code {
			right++
		}
	}
	return 100 * float64(right) / float64(len(texts))
}

// joinTo joins sentences into texts that are cut to size bytes.
func joinTo(size int, sentences []string) (texts []string) {
	text := ""
	for _, sentence := range sentences {
		text += sentence + " "
		if len(text) >= size {
			texts = append(texts, strings.ToValidUTF8(text[:size], ""))
			text = ""
		}
	}
	return texts
}
