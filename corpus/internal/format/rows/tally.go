package rows

// A foreign corpus can have anything under "language", so a tally keeps only so much of it.
const (
	maxLanguages    = 500
	maxLanguageSize = 35
	otherLanguage   = "other"
)

// A Tally counts documents for the dataset card. The zero value is ready for use.
type Tally struct {
	Splits    map[string]Count `json:"splits,omitempty"`
	Languages map[string]Count `json:"languages,omitempty"`
}

// A Count is a number of documents and of the words in them.
type Count struct {
	Documents int `json:"documents"`
	Words     int `json:"words"`
}

func (c Count) plus(other Count) Count {
	return Count{c.Documents + other.Documents, c.Words + other.Words}
}

// Add counts one document.
func (t *Tally) Add(split, language string, words int) {
	t.addSplit(split, Count{1, words})
	t.addLanguage(language, Count{1, words})
}

// Merge adds the counts of other.
func (t *Tally) Merge(other Tally) {
	for split, count := range other.Splits {
		t.addSplit(split, count)
	}
	for language, count := range other.Languages {
		t.addLanguage(language, count)
	}
}

// Total returns the count over all splits.
func (t *Tally) Total() Count {
	var total Count
	for _, count := range t.Splits {
		total = total.plus(count)
	}
	return total
}

func (t *Tally) addSplit(split string, count Count) {
	if t.Splits == nil {
		t.Splits = map[string]Count{}
	}
	t.Splits[split] = t.Splits[split].plus(count)
}

func (t *Tally) addLanguage(language string, count Count) {
	if t.Languages == nil {
		t.Languages = map[string]Count{}
	}
	if _, known := t.Languages[language]; !known && (len(t.Languages) >= maxLanguages || len(language) > maxLanguageSize) {
		language = otherLanguage
	}
	t.Languages[language] = t.Languages[language].plus(count)
}
