package doc

// A Ref names a page on the web that is still to be fetched.
type Ref struct {
	Source string `json:"source"`          // as the user, a feed or a link gave it
	URL    string `json:"url"`             // normalized, without a fragment
	Guess  bool   `json:"guess,omitempty"` // no scheme was given: URL says https, and http is tried next
}

// Key identifies the page however its address was spelled.
func (r Ref) Key() Key { return KeyOf("url", r.URL) }

// Raw is an input's bytes, free of any compression but still in their own charset.
type Raw struct {
	Source      string
	URL         string // after redirects; "" for a file
	ContentType string // the HTTP header, if there was one
	Fetched     string // RFC 3339 in UTC; "" for a file
	Line        int    // if Body is a row of a corpus, where it starts in its file, from 1
	Body        []byte
}
