package fetch

import (
	"cmp"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/doc/weburl"
)

// A Trail says what led to a URL, which decides what a request for it may do.
type Trail struct {
	// Origin is the one that the user listed. It alone gets the user's headers.
	Origin string `json:"origin,omitempty"`
	// Public is set once a public server has answered on the way.
	Public bool `json:"public,omitempty"`
}

// TrailFrom returns the trail of a link in a page that was saved from an
// address, or from "" for a file of the user's.
func TrailFrom(address string) Trail {
	from, err := url.Parse(address)
	isLocal := address == "" || (err == nil && isPrivateName(from.Hostname()))
	return Trail{Origin: "none", Public: !isLocal}
}

// isListed reports whether an address is at the origin that the user listed, or at its upgrade to https.
func (t Trail) isListed(address string) bool {
	origin := weburl.Origin(address)
	return origin == t.Origin || strings.Replace(origin, "https:", "http:", 1) == t.Origin
}

// A Request asks for one page.
type Request struct {
	Ref     doc.Ref
	Trail   Trail // zero for a URL that the user listed
	MaxSize int64
	// AnyType admits bodies that Options.Takes does not.
	AnyType bool
	// Within, if set, must accept each address that a redirect leads to.
	Within func(address string) bool
	// Archive, if set, is given a web archive as a stream, anew on each attempt.
	Archive func(io.Reader) error
}

// withOrigin fills in the trail of a URL that the user listed.
func (r Request) withOrigin() Request {
	r.Trail.Origin = cmp.Or(r.Trail.Origin, weburl.Origin(r.Ref.URL))
	return r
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
	redirect      string // inside a visit, set if the answer was a redirect and no page
}

// Raw returns the page for processing.
func (r *Response) Raw(source string) doc.Raw {
	return doc.Raw{
		Source: source, URL: r.URL, ContentType: r.Header.Get("Content-Type"),
		Fetched: r.Time.UTC().Format(time.RFC3339), Body: r.Body,
	}
}

func withoutCredentials(address string) string {
	scheme, _, host, target := weburl.Split(address)
	return scheme + host + target
}
