// Package doc holds the values that pass between the stages of a run:
//
//	Ref --fetch or read--> Raw --process--> Document or Reject
//
// None of them knows the stage that made it.
package doc

// A Ref names a page on the web that is still to be fetched.
type Ref struct {
	Source string `json:"source"`          // as the user, a feed or a link gave it
	URL    string `json:"url"`             // normalized, without a fragment
	Guess  bool   `json:"guess,omitempty"` // no scheme was given: URL says https, and http is tried next
}

// Key identifies the page however its address was spelled.
func (r Ref) Key() Key { return KeyOf("url", r.URL) }

// Raw is a page's bytes, free of any content encoding but still in their own charset.
type Raw struct {
	Source      string
	URL         string // after redirects; "" for a file
	ContentType string // the HTTP header, if there was one
	Fetched     string // RFC 3339 in UTC; "" for a file
	Body        []byte
}

// A Document is one record of a corpus. Unknown values are "".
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

	// The lists are nil, and their keys absent, unless they were asked for.
	// Then they are never nil, so that every row has the same keys.
	Links  []string `json:"links,omitzero"`
	Images []Image  `json:"images,omitzero"`
	Failed []string `json:"failed,omitzero"`
}

// An Image is a picture in a document's main text.
type Image struct {
	URL string `json:"url"`
	Alt string `json:"alt"`
	// Path is nil unless images are saved, and points to "" if this one could not be.
	Path *string `json:"path,omitzero"`
}
