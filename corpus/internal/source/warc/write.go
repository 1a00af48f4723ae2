package warc

import (
	"bytes"
	"fmt"
	"math"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/nlnwa/gowarc/v3"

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
	info, _ := newRecord(gowarc.Warcinfo, gowarc.ApplicationWarcFields, time.Now())
	fmt.Fprintf(info, "software: %s\r\nformat: WARC File Format 1.1\r\n", oneLine(software))
	return appendRecord(dst, info, packing)
}

// AppendExchange appends a request record and a response record, without credentials.
func AppendExchange(dst []byte, e Exchange, packing Packing) []byte {
	sent, received := withoutCredentials(e.RequestHeader, e.Header)
	received.Del("Transfer-Encoding")
	received.Set("Content-Length", strconv.Itoa(len(e.Body)))

	response, id := newRecord(gowarc.Response, "application/http; msgtype=response", e.Time)
	response.AddWarcHeader(gowarc.WarcTargetURI, withoutUserinfo(e.URL))
	if e.Source != "" && e.Source != e.URL {
		response.AddWarcHeader(sourceField, withoutUserinfo(e.Source))
	}
	fmt.Fprintf(response, "HTTP/1.1 %d %s\r\n%s\r\n", e.Status, http.StatusText(e.Status), headerText(received))
	_, _ = response.Write(e.Body)

	request, _ := newRecord(gowarc.Request, "application/http; msgtype=request", e.Time)
	request.AddWarcHeader(gowarc.WarcTargetURI, withoutUserinfo(e.URL))
	request.AddWarcHeader(gowarc.WarcConcurrentTo, id)
	_, _, host, target := weburl.Split(e.URL)
	fmt.Fprintf(request, "GET %s HTTP/1.1\r\nHost: %s\r\n%s\r\n", target, host, headerText(sent))

	dst = appendRecord(dst, request, packing)
	return appendRecord(dst, response, packing)
}

// withoutCredentials copies two headers. Any field that the user added may be
// a secret, and so may the server's echo of it.
func withoutCredentials(request, response http.Header) (sent, received http.Header) {
	sent = http.Header{}
	for _, name := range []string{"Accept", "Accept-Encoding", "Accept-Language", "User-Agent"} {
		sent[name] = request[name]
	}
	received = http.Header{}
	for name, values := range response {
		inName := func(word string) bool { return strings.Contains(strings.ToLower(name), word) }
		isSecret := slices.ContainsFunc([]string{"cookie", "auth", "token", "api-key", "session"}, inName)
		isEcho := request[name] != nil && !strings.HasPrefix(strings.ToLower(name), "content-")
		if !isSecret && !isEcho {
			received[name] = values
		}
	}
	return sent, received
}

func withoutUserinfo(url string) string {
	scheme, _, host, target := weburl.Split(url)
	return oneLine(scheme + host + target)
}

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r < ' ' }), "")
}

func headerText(header http.Header) string {
	var text strings.Builder
	_ = header.Write(&text)
	return text.String()
}

// uuidLock guards a setting of the uuid package, which gowarc writes for each new record.
var uuidLock sync.Mutex

// newRecord starts a record in memory. Its digests are SHA-1, which is what other archive tools compare.
func newRecord(kind gowarc.RecordType, contentType string, date time.Time) (record gowarc.WarcRecordBuilder, id string) {
	uuidLock.Lock()
	defer uuidLock.Unlock()
	record = gowarc.NewRecordBuilder(kind,
		gowarc.WithAddMissingDigest(true), gowarc.WithDefaultDigestAlgorithm("sha1"), gowarc.WithBufferMaxMemBytes(math.MaxInt64))
	id = "<" + uuid.New().URN() + ">"
	record.AddWarcHeader(gowarc.WarcRecordID, id)
	record.AddWarcHeaderTime(gowarc.WarcDate, date.Truncate(time.Second))
	record.AddWarcHeader(gowarc.ContentType, contentType)
	return record, id
}

func appendRecord(dst []byte, builder gowarc.WarcRecordBuilder, packing Packing) []byte {
	const usualHeaderSize = 1 << 10
	plain := bytes.NewBuffer(make([]byte, 0, builder.Size()+usualHeaderSize))
	record, _, err := builder.Build()
	if err == nil {
		defer record.Close()
		_, _, err = gowarc.NewMarshaler().Marshal(plain, record, 0)
	}
	if err != nil {
		panic(err) // Only a disk fails, or validation that is strict, and there is neither.
	}
	return packing.appendPacked(dst, plain.Bytes())
}

var (
	gzipWriters = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}
	zstdWriters = sync.Pool{New: func() any {
		writer, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
		return writer
	}}
)

func (p Packing) appendPacked(dst, record []byte) []byte {
	switch p {
	case Gzip:
		writer := gzipWriters.Get().(*gzip.Writer)
		defer gzipWriters.Put(writer)
		out := bytes.NewBuffer(dst)
		writer.Reset(out)
		_, _ = writer.Write(record) // A bytes.Buffer does not fail.
		_ = writer.Close()
		return out.Bytes()
	case Zstd:
		writer := zstdWriters.Get().(*zstd.Encoder)
		defer zstdWriters.Put(writer)
		return writer.EncodeAll(record, dst)
	}
	return append(dst, record...)
}
