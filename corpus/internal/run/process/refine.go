package process

import (
	"cmp"
	"strings"

	"textmill/clean"
	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/format/rows"
	"textmill/corpus/internal/step/filter"
	"textmill/corpus/internal/step/judge"
)

// A Refiner judges the rows of an existing corpus. It is for one goroutine.
type Refiner struct {
	options Options
	textKey string
	repeats *filter.Repeats // may be nil
	judge   *judge.Judge
}

// NewRefiner returns a refiner for valid options.
func NewRefiner(options Options, textKey string, repeats *filter.Repeats) *Refiner {
	return &Refiner{options: options, textKey: textKey, repeats: repeats, judge: judge.New(options.Judge)}
}

// ReadRow returns a line's row, and what it says of its document.
func ReadRow(line rows.Line, textKey string) (*rows.Row, doc.Document, *doc.Reject) {
	if line.Damage != "" {
		return nil, doc.Document{}, doc.Rejectf(doc.BadInput, "line %d: %s", line.Number, line.Damage)
	}
	row, err := rows.Parse(line.JSON)
	if err != nil {
		return nil, doc.Document{}, doc.Rejectf(doc.BadInput, "line %d is damaged: %v", line.Number, err)
	}
	value := func(key string) string {
		text, _ := row.String(key)
		return text
	}
	document := doc.Document{ID: value("id"), Source: value("source"), Title: value("title"), Author: value("author")}
	if document.URL = value("url"); document.URL == "" && strings.HasPrefix(document.Source, "http") {
		document.URL = document.Source
	}
	var isText bool
	if document.Text, isText = row.String(textKey); !isText {
		return row, document, doc.Rejectf(doc.BadInput, "line %d has no text under the key %q; --text-key names another", line.Number, textKey)
	}
	return row, document, nil
}

// Refine judges one row, and returns its source too. place stands in for an id or a source that it lacks.
func (r *Refiner) Refine(line rows.Line, place string) (result Result, source string) {
	row, given, reject := ReadRow(line, r.textKey)
	result, source = Result{ID: cmp.Or(given.ID, place), Reject: reject}, cmp.Or(given.Source, place)
	if reject != nil {
		return result, source
	}
	document := given
	if r.repeats != nil {
		document.Text = r.repeats.Strip(document.URL, document.Text)
	}
	if profile := r.options.Extract.Profile; profile != clean.None {
		document.Text = profile.Text(document.Text)
	}
	if document.Text != given.Text && strings.TrimSpace(document.Text) == "" {
		result.Reject = doc.Rejectf(doc.NoText, "no text is left after cleaning and --strip-repeated")
		return result, source
	}
	if result.Signature, result.Reject = r.judge.Judge(&document); result.Reject != nil {
		return result, source
	}
	result.Split, result.Language, result.Words = r.options.Splits.Of(cmp.Or(given.ID, given.Text)), document.Language, document.Words
	if isPlain(r.options.Format) {
		result.Line = rows.AppendPlain(nil, r.options.Format, document.Text)
	} else {
		r.update(row, &given, &document)
		result.Line = row.Append(nil)
	}
	return result, source
}

// update touches only the values that changed, and adds a key only when it was asked for.
func (r *Refiner) update(row *rows.Row, given, judged *doc.Document) {
	if judged.Text != given.Text {
		if row.Set(r.textKey, judged.Text); row.Has("words") && row.Has("extractor") {
			row.Set("words", judged.Words)
		}
	}
	if judged.Title != given.Title {
		row.Set("title", judged.Title)
	}
	if judged.Author != given.Author {
		row.Set("author", judged.Author)
	}
	if len(r.options.Judge.Languages) > 0 && !row.Has("language") {
		row.Set("language", judged.Language)
	}
	if r.options.Judge.Annotate {
		row.Set("failed", judged.Failed)
	}
}
