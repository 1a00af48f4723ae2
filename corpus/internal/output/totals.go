package output

import "textmill/corpus/internal/output/journal"

// A foreign corpus can have anything under "language", so a tally keeps only so much of it.
const (
	maxLanguages    = 500
	maxLanguageSize = 35
	otherLanguage   = "other"
)

// Totals counts what an output holds, over all its runs. The zero value is ready for use.
type Totals struct {
	Kept      Tally
	Rejects   map[string]int // by reason
	Retryable int
}

// A Tally counts documents.
type Tally struct {
	Splits    Counts `json:"splits,omitempty"`
	Languages Counts `json:"languages,omitempty"`
}

// Counts has a count for each name.
type Counts map[string]Count

// A Count is a number of documents and of the words in them.
type Count struct {
	Documents int `json:"documents"`
	Words     int `json:"words"`
}

// Count adds one entry.
func (t *Totals) Count(e *journal.Entry) {
	if e.Kind == journal.Kept {
		t.Kept.Splits.add(e.Split, Count{1, e.Words})
		t.Kept.addLanguage(e.Language, Count{1, e.Words})
	} else if e.Reject != nil {
		t.addRejects(e.Reject.Reason, 1)
		if e.Reject.Retryable {
			t.Retryable++
		}
	}
}

// Merge adds other's counts.
func (t *Totals) Merge(other Totals) {
	for split, count := range other.Kept.Splits {
		t.Kept.Splits.add(split, count)
	}
	for language, count := range other.Kept.Languages {
		t.Kept.addLanguage(language, count)
	}
	for reason, count := range other.Rejects {
		t.addRejects(reason, count)
	}
	t.Retryable += other.Retryable
}

func (t *Totals) addRejects(reason string, count int) {
	if t.Rejects == nil {
		t.Rejects = map[string]int{}
	}
	t.Rejects[reason] += count
}

// Total returns the count over all splits.
func (t *Tally) Total() (total Count) {
	for _, count := range t.Splits {
		total.Documents += count.Documents
		total.Words += count.Words
	}
	return total
}

func (t *Tally) addLanguage(language string, count Count) {
	_, known := t.Languages[language]
	hasRoom := len(t.Languages) < maxLanguages && len(language) <= maxLanguageSize
	if !known && !hasRoom {
		language = otherLanguage
	}
	t.Languages.add(language, count)
}

func (c *Counts) add(name string, count Count) {
	if *c == nil {
		*c = Counts{}
	}
	before := (*c)[name]
	(*c)[name] = Count{before.Documents + count.Documents, before.Words + count.Words}
}
