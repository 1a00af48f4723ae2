package inspect

import (
	"context"
	"encoding/json"
	"io"
	"math/rand/v2"
	"time"

	"textmill/internal/printable"
)

// How many of each kind the report shows.
const (
	shownSamples  = 12
	shownExtremes = 3
	shownSuspects = 5
	shownRejects  = 3
	shownNames    = 10 // of languages, hosts and the like
	shownReasons  = 80
)

// A Summary counts what a corpus holds, and what was left out of it. In its
// maps the name "" stands for unknown. Past 100,000 hosts, or 1,000 of anything
// else, rare names are folded into "(other)" and the counts are lower bounds.
type Summary struct {
	Documents   int            `json:"documents"`
	Words       int            `json:"words"`
	Bytes       int            `json:"bytes"` // of text
	MedianWords int            `json:"median_words"`
	Languages   map[string]int `json:"languages"`
	Hosts       map[string]int `json:"hosts"`
	Extractors  map[string]int `json:"extractors"`
	Rejects     map[string]int `json:"rejects"`    // by reason
	Failed      map[string]int `json:"failed"`     // by the rules that annotated documents name
	Suspicious  map[string]int `json:"suspicious"` // by the sign that a text went wrong
	Damage      Damage         `json:"damage"`

	name       string
	hasRejects bool // their file was found
	lengths    lengths
	years      map[int]int
	filled     map[string]int // documents that have a value, by key

	random                     *rand.Rand
	samples, shortest, longest reservoir[excerpt]
	suspects, rejected         examples
}

// examples holds a few random records under each name.
type examples map[string]*reservoir[excerpt]

// under returns the examples of a name. Past maxNames, a new name keeps none.
func (e examples) under(name string, size int) *reservoir[excerpt] {
	if e[name] == nil {
		if len(e) == maxNames {
			return &reservoir[excerpt]{}
		}
		e[name] = &reservoir[excerpt]{size: size}
	}
	return e[name]
}

// Summarize reads a corpus and its rejects. The seed chooses the samples of the HTML report.
func Summarize(ctx context.Context, c Corpus, seed uint64) (*Summary, error) {
	s := &Summary{
		Languages: map[string]int{}, Hosts: map[string]int{}, Extractors: map[string]int{},
		Rejects: map[string]int{}, Failed: map[string]int{}, Suspicious: map[string]int{},
		name: labels(c.Names), lengths: lengths{}, years: map[int]int{}, filled: map[string]int{},
		random: newRandom(seed), suspects: examples{}, rejected: examples{},
		samples:  reservoir[excerpt]{size: shownSamples},
		shortest: reservoir[excerpt]{size: shownExtremes},
		longest:  reservoir[excerpt]{size: shownExtremes},
	}
	r := newReader(c)
	rejectFiles, err := r.rejectFiles(ctx)
	if err != nil {
		return nil, err
	}
	if err := r.eachDocument(ctx, s.addDocument); err != nil {
		return nil, err
	}
	if err := r.eachReject(ctx, rejectFiles, s.addReject); err != nil {
		return nil, err
	}
	s.MedianWords = s.lengths.percentile(50)
	s.Damage = r.damage
	s.hasRejects = len(rejectFiles) > 0
	return s, nil
}

func metadataKeys() []string { return []string{"url", "title", "author", "date"} }

func (s *Summary) addDocument(r *Record) {
	words := r.words()
	s.Documents++
	s.Words += words
	s.Bytes += len(r.Text)
	s.lengths.add(words)
	count(s.Languages, r.language(), maxNames)
	count(s.Hosts, r.host(), maxHosts)
	count(s.Extractors, r.get("extractor"), maxNames)
	for _, rule := range r.row.Strings("failed") {
		count(s.Failed, rule, maxNames)
	}
	for _, key := range metadataKeys() {
		if r.get(key) != "" {
			s.filled[key]++
		}
	}
	date := r.get("date")
	if day, err := time.Parse(time.DateOnly, date[:min(len(date), len(time.DateOnly))]); err == nil {
		s.years[day.Year()]++
	}

	opening := func() excerpt { return openingOf(r) }
	s.samples.offer(s.random.Int64(), opening)
	s.shortest.offer(int64(words), opening)
	s.longest.offer(-int64(words), opening)
	for _, sign := range suspicions() {
		if start, end, found := sign.find(r.Text, words); found {
			s.Suspicious[sign.name]++
			s.suspects.under(sign.name, shownSuspects).offer(s.random.Int64(), func() excerpt { return excerptAround(r, start, end) })
		}
	}
}

func (s *Summary) addReject(r *Record) {
	count(s.Rejects, r.reason, maxNames)
	s.rejected.under(clip(r.reason, maxNameSize), shownRejects).offer(s.random.Int64(), func() excerpt { return excerptAround(r, 0, 0) })
}

func (s *Summary) inputs() int { return s.Documents + sum(s.Rejects) }

// WriteJSON writes the summary's fields as an indented object.
func (s *Summary) WriteJSON(w io.Writer) error {
	data, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return err
	}
	_, err = w.Write(append(printable.JSON(data), '\n'))
	return err
}
