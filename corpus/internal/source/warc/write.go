package warc

import (
	"bytes"
	"crypto/rand"
	"crypto/sha1"
	"encoding/base32"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"textmill/corpus/internal/doc/weburl"
)

// sourceField holds the input that led to a capture, so that a rebuilt corpus has the same sources.
const sourceField = "Textmill-Source"

// Packing is the compression of each record.
type Packing int

const (
	Plain Packing = iota
	Gzip
	Zstd
)

// PackingOf returns the packing that a file's name asks for.
func PackingOf(fileName string) Packing {
	switch strings.ToLower(filepath.Ext(fileName)) {
	case ".gz":
		return Gzip
	case ".zst":
		return Zstd
	}
	return Plain
}

// An Exchange is a GET request and its response.
type Exchange struct {
	URL           string
	Time          time.Time
	RequestHeader http.Header
	Status        int
	Header        http.Header
	Body          []byte // as on the wire, but not in chunks
	Source        string // the input that led here, if that is not URL
}

// AppendInfo appends the warcinfo record that opens an archive.
func AppendInfo(dst []byte, software string, packing Packing) []byte {
	block := "software: " + oneLine(software) + "\r\nformat: WARC File Format 1.1\r\n"
	return appendRecord(dst, packing, []byte(block), nil,
		"WARC-Type: warcinfo", "WARC-Record-ID: "+newID(), dateField(time.Now()), "Content-Type: application/warc-fields")
}

// AppendExchange appends a request record and a response record, without credentials.
func AppendExchange(dst []byte, e Exchange, packing Packing) []byte {
	scheme, _, host, target := weburl.Split(e.URL)
	sent, received := withoutCredentials(e.RequestHeader, e.Header)
	received.Del("Transfer-Encoding")
	received.Set("Content-Length", strconv.Itoa(len(e.Body)))
	id, uri := newID(), "WARC-Target-URI: "+scheme+host+target

	dst = appendRecord(dst, packing, message("GET "+target+" HTTP/1.1\r\nHost: "+host, sent), nil,
		"WARC-Type: request", "WARC-Record-ID: "+newID(), dateField(e.Time), uri,
		"WARC-Concurrent-To: "+id, "Content-Type: application/http; msgtype=request")

	fields := []string{"WARC-Type: response", "WARC-Record-ID: " + id, dateField(e.Time), uri,
		"WARC-Payload-Digest: " + digest(e.Body), "Content-Type: application/http; msgtype=response"}
	if e.Source != "" && e.Source != e.URL {
		scheme, _, host, target := weburl.Split(e.Source)
		fields = append(fields, sourceField+": "+oneLine(scheme+host+target))
	}
	status := fmt.Sprintf("HTTP/1.1 %d %s", e.Status, http.StatusText(e.Status))
	return appendRecord(dst, packing, message(status, received), e.Body, fields...)
}

// withoutCredentials copies two headers. Any field that the user added may be
// a secret, and so may the server's echo of it.
func withoutCredentials(request, response http.Header) (sent, received http.Header) {
	sent, received = http.Header{}, http.Header{}
	for name, values := range request {
		if slices.Contains([]string{"Accept", "Accept-Encoding", "Accept-Language", "User-Agent"}, name) {
			sent[name] = values
		}
	}
	for name, values := range response {
		lower := strings.ToLower(name)
		secret := slices.ContainsFunc([]string{"cookie", "auth", "token", "api-key", "session"}, func(word string) bool { return strings.Contains(lower, word) })
		if echo := request[name] != nil && !strings.HasPrefix(lower, "content-"); !secret && !echo {
			received[name] = values
		}
	}
	return sent, received
}

func message(first string, header http.Header) []byte {
	out := bytes.NewBufferString(first + "\r\n")
	_ = header.Write(out)
	return append(out.Bytes(), "\r\n"...)
}

var (
	gzipWriters = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}
	zstdWriters = sync.Pool{New: func() any {
		writer, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
		return writer
	}}
)

// appendRecord appends a record whose block is head and body.
func appendRecord(dst []byte, packing Packing, head, body []byte, fields ...string) []byte {
	header := fmt.Appendf(nil, "WARC/1.1\r\n%s\r\nWARC-Block-Digest: %s\r\nContent-Length: %d\r\n\r\n",
		strings.Join(fields, "\r\n"), digest(head, body), len(head)+len(body))
	record := slices.Concat(header, head, body, []byte("\r\n\r\n"))
	switch packing {
	case Gzip:
		writer, out := gzipWriters.Get().(*gzip.Writer), bytes.NewBuffer(dst)
		defer gzipWriters.Put(writer)
		writer.Reset(out)
		_, _ = writer.Write(record) // A bytes.Buffer does not fail.
		_ = writer.Close()
		return out.Bytes()
	case Zstd:
		writer := zstdWriters.Get().(*zstd.Encoder)
		defer zstdWriters.Put(writer)
		return writer.EncodeAll(record, dst)
	default:
		return append(dst, record...)
	}
}

// digest uses SHA-1 in base 32, which is what other archive tools compare.
func digest(parts ...[]byte) string {
	hash := sha1.New()
	for _, part := range parts {
		hash.Write(part)
	}
	return "sha1:" + base32.StdEncoding.EncodeToString(hash.Sum(nil))
}

// newID returns a random UUID (RFC 9562 §5.4).
func newID() string {
	var b [16]byte
	_, _ = rand.Read(b[:])
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("<urn:uuid:%x-%x-%x-%x-%x>", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

func dateField(t time.Time) string { return "WARC-Date: " + t.UTC().Format(time.RFC3339) }

func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' {
			return -1
		}
		return r
	}, text)
}
