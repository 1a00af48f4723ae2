package fetch

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/source/discover"
	"textmill/corpus/internal/source/unpack"
	"textmill/corpus/internal/source/warc"
)

// headSize is enough of a body to tell an archive from a page.
const headSize = 4 << 10

// exchange makes a request and reads its answer.
func (v *Visit) exchange(target *url.URL) (response *Response, location string, f *failure) {
	c, f := v.send(target, "gzip, deflate, br, zstd")
	if f != nil {
		return nil, "", f
	}
	defer c.close()
	switch status := c.StatusCode; {
	case isRedirect(status):
		c.drain()
		location, f = c.location()
		return nil, location, f
	case status < 200 || status > 299:
		c.drain()
		return nil, "", statusFailure(c.Response)
	case status == http.StatusPartialContent && !wholeRange(c.Response):
		return nil, "", transient(doc.Truncated, "the server sent only a part of the page")
	}
	response = &Response{
		URL: withoutCredentials(target.String()), Time: time.Now(), Status: c.StatusCode,
		Header: c.Header, RequestHeader: c.Request.Header, Trail: v.request.Trail,
	}
	if f = v.readBody(c, response); f != nil {
		return nil, "", f
	}
	return response, "", nil
}

func wholeRange(response *http.Response) bool {
	_, total, _ := strings.Cut(response.Header.Get("Content-Range"), "/")
	return total != "" && total == response.Header.Get("Content-Length")
}

func (v *Visit) readBody(c *call, response *Response) *failure {
	limit := v.request.MaxSize
	var wire bytes.Buffer
	wire.Grow(int(min(max(c.ContentLength, 0), 1<<20, limit)) + bytes.MinRead)
	_, err := wire.ReadFrom(io.LimitReader(c.Body, headSize))
	if err == nil && unpack.IsZstd(wire.Bytes()) { // It gives nothing before a whole block.
		_, err = wire.ReadFrom(io.LimitReader(c.Body, unpack.HeadSize))
	}
	if err != nil {
		return bodyFailure(c.ctx, err)
	}
	contentType := c.Header.Get("Content-Type")
	switch {
	case v.request.Archive != nil && warc.Sniff(wire.Bytes()):
		response.Streamed = true
		return v.stream(c, wire.Bytes())
	case !v.request.AnyType && !doc.MayBeText(contentType) && discover.IsIndex(wire.Bytes()):
		return permanent(doc.NotText, "it is a feed or a sitemap; pass --discover to take the pages that it lists")
	case !v.request.AnyType && !doc.MayBeText(contentType):
		return permanent(doc.NotText, "its type is %.100s, not HTML or plain text", contentType)
	case c.ContentLength > limit:
		return tooLarge(limit)
	}
	if _, err := wire.ReadFrom(io.LimitReader(c.Body, limit+1-int64(wire.Len()))); err != nil {
		return bodyFailure(c.ctx, err)
	}
	if int64(wire.Len()) > limit {
		return tooLarge(limit)
	}
	body, err := unpack.Decode(wire.Bytes(), contentEncoding(c.Header), limit)
	if errors.Is(err, unpack.ErrTooLarge) {
		return tooLarge(limit)
	} else if err != nil {
		return transient(doc.Truncated, "the compressed body is cut or damaged: %v", err)
	}
	response.Wire, response.Body = wire.Bytes(), body
	return nil
}

func contentEncoding(header http.Header) string {
	return strings.Join(header.Values("Content-Encoding"), ",")
}

func tooLarge(limit int64) *failure {
	return &failure{Reject: *doc.RejectSize(limit)}
}

// stream hands over an archive. It has no deadline, and --timeout holds for each pause.
func (v *Visit) stream(c *call, head []byte) *failure {
	c.timer.Stop()
	err := v.request.Archive(io.MultiReader(bytes.NewReader(head), pauseLimit{c, v.client.options.Timeout}))
	v.deadline = time.Now().Add(v.client.options.Deadline)
	if err != nil {
		return bodyFailure(c.ctx, err)
	}
	return nil
}

type pauseLimit struct {
	call    *call
	timeout time.Duration
}

// errBrokenOff stands for a cut transfer, which a reader must not take for an archive that ends early.
var errBrokenOff = errors.New("the connection closed before the end")

func (p pauseLimit) Read(buffer []byte) (int, error) {
	p.call.timer.Reset(p.timeout)
	defer p.call.timer.Stop()
	n, err := p.call.Body.Read(buffer)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errBrokenOff
	}
	return n, err
}
