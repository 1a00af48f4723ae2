package corpus

import "textmill/corpus/internal/doc"

// A Document is one record of a corpus, and reads a line of it with encoding/json.
// An unknown value is "".
type Document struct {
	ID        string `json:"id"`     // unique in the corpus, and the same on every run
	Text      string `json:"text"`   // the cleaned main text
	Source    string `json:"source"` // the input as given
	URL       string `json:"url"`    // after redirects; for a file, its canonical link
	Title     string `json:"title"`  // without the site's name
	Author    string `json:"author"`
	Date      string `json:"date"`      // of publication, as YYYY-MM-DD
	Language  string `json:"language"`  // ISO 639-1
	Fetched   string `json:"fetched"`   // RFC 3339 in UTC
	Extractor string `json:"extractor"` // the one that produced the text
	Words     int    `json:"words"`

	Links  []string `json:"links,omitzero"`  // with Config.Links
	Images []Image  `json:"images,omitzero"` // with Config.Images
	Failed []string `json:"failed,omitzero"` // with Config.Annotate
}

// An Image is a picture in the main text, with the string fields URL and Alt.
// With Config.SaveImages, its Path points to the copy's name, or to "" if there is none.
type Image = doc.Image

// A Reject says why an input is not in the corpus. It is one line of a rejects file.
type Reject struct {
	Source      string `json:"source"`
	Reason      string `json:"reason"`                 // a code such as "robots" or "http-404"
	Detail      string `json:"detail"`                 // a sentence for a person
	Attempts    int    `json:"attempts"`               // times that it was tried over the network
	Retryable   bool   `json:"retryable"`              // a rerun tries it again
	DuplicateOf string `json:"duplicate_of,omitempty"` // the id that was kept
}

func (r *Reject) Error() string { return (*doc.Reject)(r).Error() }
