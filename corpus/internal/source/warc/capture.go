package warc

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/source/unpack"
	"textmill/internal/filetype"
)

// capture makes a page of a record's block, which r.block buffers. It returns nil for a record that holds none.
func (r *reader) capture(fields http.Header, block *io.LimitedReader) *Capture {
	capture := &Capture{Raw: describe(fields), Header: http.Header{}}
	scheme, _, _ := strings.Cut(strings.ToLower(capture.Raw.URL), ":")
	onWeb := scheme == "http" || scheme == "https"
	status := http.StatusOK
	switch kind := strings.ToLower(fields.Get("Warc-Type")); {
	case kind == "response" && onWeb:
		if start, _ := r.block.Peek(len("HTTP/")); strings.EqualFold(string(start), "HTTP/") { // HTTP/0.9 had no header.
			status, capture.Header = r.response()
		}
		capture.Raw.ContentType = capture.Header.Get("Content-Type")
	case kind == "conversion", kind == "resource" && (onWeb || scheme == "file"):
		capture.Raw.ContentType = fields.Get("Content-Type")
	default:
		return nil
	}
	declared := filetype.Parse(capture.Raw.ContentType)
	switch {
	case status == 0:
		capture.reject(doc.Rejectf(doc.BadInput, "the captured HTTP response cannot be read"))
	case status/100 != 2:
		capture.reject(doc.RejectStatus(status))
	case declared.Media != "" && !r.takes(declared.Media):
		capture.reject(doc.RejectType(declared))
	case strings.HasSuffix(capture.Raw.URL, "/robots.txt"):
		capture.reject(doc.Rejectf(doc.NotText, "robots.txt is written for crawlers, and is no page"))
	case fields.Get("Warc-Truncated") != "":
		capture.reject(doc.Rejectf(doc.Truncated, "the crawler cut the capture short (WARC-Truncated: %.40s)", fields.Get("Warc-Truncated")))
	case fields.Get("Warc-Segment-Number") != "", status == http.StatusPartialContent && !isWholeRange(capture.Header):
		capture.reject(doc.Rejectf(doc.Truncated, "the record holds only a part of the page"))
	default:
		var err error
		capture.Raw.Body, err = r.body(capture.Header, block.N+int64(r.block.Buffered()))
		if errors.Is(err, unpack.ErrTooLarge) {
			capture.reject(doc.RejectSize(r.maxSize))
		} else if err != nil {
			capture.reject(doc.Rejectf(doc.Truncated, "the captured body is incomplete: %v", err))
		}
	}
	return capture
}

func (c *Capture) reject(reject *doc.Reject) {
	reject.Source = c.Raw.Source
	c.Reject = reject
}

// describe returns the source, URL and date that a record's header gives.
func describe(fields http.Header) doc.Raw {
	uri := fields.Get("Warc-Target-Uri")
	if inner, ok := strings.CutPrefix(uri, "<"); ok { // As wget writes it, after the grammar of WARC 1.0.
		uri = strings.TrimSuffix(inner, ">")
	}
	raw := doc.Raw{Source: cmp.Or(fields.Get(sourceField), uri), URL: uri}
	// WARC 1.1 §5.4 allows every granularity of W3C-DTF.
	for _, layout := range [...]string{time.RFC3339, "2006-01-02T15:04Z07:00", time.DateOnly, "2006-01", "2006"} {
		if date, err := time.Parse(layout, fields.Get("Warc-Date")); err == nil {
			raw.Fetched = date.UTC().Format(time.RFC3339Nano)
			break
		}
	}
	return raw
}

// response reads up to the body of the final response. The status is 0 if there is none.
func (r *reader) response() (int, http.Header) {
	for {
		first, header, err := readHeader(r.block)
		words := strings.Fields(first)
		if len(words) < 2 || (err != nil && !errors.Is(err, io.EOF)) {
			return 0, header
		}
		status, _ := strconv.Atoi(words[1])
		if status < http.StatusContinue || status > 999 {
			return 0, header
		}
		if status >= http.StatusOK {
			return status, header
		}
	}
}

// body reads and decodes a body. Some crawlers store it decoded under the
// original headers, so each coding is undone only if the bytes bear it out.
func (r *reader) body(header http.Header, size int64) ([]byte, error) {
	transfer := strings.ToLower(header.Get("Transfer-Encoding"))
	chunked := strings.Contains(transfer, "chunked")
	codings := strings.Join(header.Values("Content-Encoding"), ",")
	if size > r.maxSize && (!chunked || size/2 > r.maxSize) { // The lengths of chunks take room too.
		return nil, unpack.ErrTooLarge
	}
	const maxTrustedSize = 16 << 20 // The length may be damaged.
	buffer := bytes.NewBuffer(make([]byte, 0, min(size, maxTrustedSize)+bytes.MinRead))
	_, err := buffer.ReadFrom(r.block)
	body := buffer.Bytes()
	if err == nil && chunked {
		body, err = dechunk(body)
	}
	if err != nil {
		return nil, err
	}
	if promised, _ := strconv.Atoi(header.Get("Content-Length")); promised > len(body) && !chunked && codings == "" {
		return nil, fmt.Errorf("%d of %d bytes are there", len(body), promised)
	}
	return unpack.Decode(body, codings+","+transfer, r.maxSize)
}

// dechunk joins chunks in place (RFC 9112 §7.1). Unlike net/http it takes any line ending,
// and a body that does not start with a chunk comes back as it is.
func dechunk(body []byte) ([]byte, error) {
	joined := body[:0]
	for rest := body; ; {
		line, data, found := bytes.Cut(rest, []byte("\n"))
		digits, _, _ := bytes.Cut(line[:min(len(line), 32)], []byte(";"))
		size, err := strconv.ParseUint(string(bytes.TrimSpace(digits)), 16, 31)
		switch {
		case len(joined) == 0 && (err != nil || !found):
			return body, nil
		case err != nil || int(size) > len(data):
			return nil, errors.New("its last chunk is missing")
		case size == 0:
			return joined, nil
		}
		joined = append(joined, data[:size]...)
		rest = bytes.TrimLeft(data[size:], "\r\n")
	}
}

func isWholeRange(header http.Header) bool {
	var last, size int64
	_, err := fmt.Sscanf(header.Get("Content-Range"), "bytes 0-%d/%d", &last, &size)
	return err == nil && last+1 == size
}
