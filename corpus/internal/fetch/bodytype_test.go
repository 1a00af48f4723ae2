package fetch

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"textmill/corpus/internal/doc"
	"textmill/internal/filetype"
)

// noise returns bytes that do not compress.
func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func TestWhichTypesAreTaken(t *testing.T) {
	const (
		page    = "<!doctype html><p>The wheel turns."
		pdf     = "%PDF-1.7\n"
		sitemap = `<?xml version="1.0"?><urlset><url><loc>/a</loc></url></urlset>`
		isIndex = "it is a feed or a sitemap"
	)
	utf16 := strings.Join(strings.Split(page, ""), "\x00") + "\x00"
	for name, c := range map[string]struct{ contentType, body, refusal string }{
		"XHTML":                      {"application/xhtml+xml", page, ""},
		"an untyped page":            {"", page, ""},
		"an untyped empty body":      {"", "", ""},
		"a page served as bytes":     {filetype.Binary, page, ""},
		"UTF-16 under a text type":   {filetype.HTML, utf16, ""},
		"UTF-16 served as bytes":     {filetype.Binary, utf16, "UTF-16 without a byte order mark"},
		"a page served as a picture": {"image/png", page, "it is image/png"},
		"an untyped PDF":             {"", pdf, "it is application/pdf"},
		"a gzip file":                {filetype.Binary, gzipped(page), "it is application/gzip"},
		"a sitemap":                  {"text/xml", sitemap, isIndex},
		"a sitemap served as bytes":  {filetype.Binary, gzipped(sitemap), isIndex},
	} {
		s := serve(t, routes{"/": reply(200, c.body, "Content-Type", c.contentType)})
		response, reject := get(t, newClient(t, Options{}), s.URL+"/")
		if c.refusal == "" {
			expect(t, name, outcome(response, reject), c.body)
		} else if reject == nil || reject.Reason != doc.NotText || !strings.Contains(reject.Detail, c.refusal) {
			t.Errorf("%s: got %v, want %q", name, reject, c.refusal)
		}
	}

	c := newClient(t, Options{Takes: func(media string) bool { return media == "application/pdf" }})
	s := serve(t, routes{
		"/declared": reply(200, pdf, "Content-Type", "application/pdf"),
		"/sniffed":  reply(200, pdf, "Content-Type", filetype.Binary),
		"/page":     reply(200, page),
	})
	for path, want := range map[string]string{"/declared": pdf, "/sniffed": pdf, "/page": "not-text 1"} {
		expect(t, "taking only PDF, "+path, outcome(get(t, c, s.URL+path)), want)
	}
}

func TestAnUntypedPageIsReadUnderEveryEncoding(t *testing.T) {
	page := fmt.Sprintf("<!doctype html><p>%x", noise(200<<10))
	for _, encoding := range []string{"identity", "gzip", "br", "zstd", "deflate"} {
		s := serve(t, routes{"/": reply(200, packed(page, encoding), "Content-Type", filetype.Binary, "Content-Encoding", encoding)})
		if got := outcome(get(t, newClient(t, Options{}), s.URL+"/")); got != page {
			t.Errorf("%s: got %.40q", encoding, got)
		}
	}
}

// The download never ends, so a client that waited for more of it would time out.
func TestABinaryDownloadIsRefusedByItsStart(t *testing.T) {
	for _, encoding := range []string{"identity", "gzip", "br", "zstd"} {
		start := packed(string(noise(400<<10)), encoding)[:200<<10]
		s := serve(t, routes{"/": func(w http.ResponseWriter, r *http.Request) {
			reply(200, start, "Content-Type", filetype.Binary, "Content-Encoding", encoding)(w, r)
			_ = http.NewResponseController(w).Flush()
			silent(w, r)
		}})
		expect(t, encoding, outcome(get(t, newClient(t, Options{}), s.URL+"/")), "not-text 1")
	}
}
