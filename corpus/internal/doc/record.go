package doc

import (
	"reflect"
	"strings"
)

// A Record is one row of a corpus that textmill built, and reads a line of it
// with encoding/json. An unknown value is "".
//
// The JSON, the Parquet schema and the dataset card are all made from this type.
type Record struct {
	ID        string `json:"id" about:"Unique in the corpus, and the same on every run"`
	Text      string `json:"text" about:"The cleaned main text"`
	Source    string `json:"source" about:"The URL or path as it was given"`
	URL       string `json:"url" about:"The address after redirects; for a file, its canonical link"`
	Title     string `json:"title" about:"The title, without the site's name"`
	Author    string `json:"author" about:"The author"`
	Date      string `json:"date" about:"The date of publication, as YYYY-MM-DD" example:"2025-04-12"`
	Language  string `json:"language" about:"The ISO 639-1 code, detected from the text"`
	Fetched   string `json:"fetched" about:"When it was fetched, in RFC 3339" example:"2025-04-12T08:00:00Z"`
	Extractor string `json:"extractor" about:"The extractor that produced the text"`
	Words     int    `json:"words" about:"The number of words, estimated in scripts without spaces"`

	// A list is nil, and its key absent, unless Config asks for it.
	// Then it is never nil, so that every row has the same keys.
	Links  []string `json:"links,omitzero" about:"The URLs that the main text links to"`
	Images []Image  `json:"images,omitzero" about:"The pictures in the main text"`
	Failed []string `json:"failed,omitzero" about:"The rules that would have dropped it"`
}

// An Image is a picture in a document's main text.
type Image struct {
	URL string `json:"url"`
	Alt string `json:"alt"`
	// Path is nil unless images are saved, and points to "" if this one could not be.
	Path *string `json:"path,omitzero"`
}

// A Column describes a key that every record of a corpus has.
type Column struct {
	Name    string
	Example any    // a value that shows its type: no empty string or list, and no whole number for a float
	Meaning string // for the dataset card
}

// ColumnsOf returns the keys that a record like r has. Each of its lists must be nil or hold an example.
func ColumnsOf(r Record) []Column {
	var columns []Column
	for field, value := range reflect.ValueOf(r).Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		column := Column{Name: name, Example: value.Interface(), Meaning: field.Tag.Get("about")}
		if example, ok := field.Tag.Lookup("example"); ok {
			column.Example = example
		} else if value.Kind() == reflect.String {
			column.Example = name
		}
		isAbsent := value.Kind() == reflect.Slice && value.IsNil()
		if !isAbsent {
			columns = append(columns, column)
		}
	}
	return columns
}
