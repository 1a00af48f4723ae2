package fetch

import (
	"io"
	"net/http"
	"net/url"
	"time"

	"textmill/corpus/internal/doc"
)

// A Trail says how a URL was come by, which decides what a request for it may do.
type Trail struct {
	// Origin is the one that the user listed. It alone gets the user's headers.
	Origin string `json:"origin,omitempty"`
	// Public is set once a public server had a say in where we go.
	Public bool `json:"public,omitempty"`
}

// TrailFrom returns the trail of a link in a page that was saved from an
// address, or from "" for a file of the user's.
func TrailFrom(address string) Trail {
	from, err := url.Parse(address)
	return Trail{Origin: "none", Public: address != "" && (err != nil || !namesPrivate(from.Hostname()))}
}

// A Request asks for one page.
type Request struct {
	Ref     doc.Ref
	Trail   Trail // zero for a URL that the user listed
	MaxSize int64
	// AnyType admits bodies that are not text.
	AnyType bool
	// Within, if set, must accept each address that a redirect leads to.
	Within func(address string) bool
	// Archive, if set, is given a web archive as a stream, anew on each attempt.
	Archive func(io.Reader) error
}

// A Response is a page that arrived whole.
type Response struct {
	URL           string // after redirects, without credentials
	Time          time.Time
	Status        int
	Header        http.Header
	RequestHeader http.Header
	Wire          []byte // the body as sent
	Body          []byte // without its content encoding
	Streamed      bool   // it went to Request.Archive
	Trail         Trail  // for the URLs that this page leads to
}

// Raw returns the page for processing.
func (r *Response) Raw(source string) doc.Raw {
	return doc.Raw{
		Source: source, URL: r.URL, ContentType: r.Header.Get("Content-Type"),
		Fetched: r.Time.UTC().Format(time.RFC3339), Body: r.Body,
	}
}
