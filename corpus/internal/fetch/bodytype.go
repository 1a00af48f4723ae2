package fetch

import (
	"bytes"
	"io"
	"net/http"
	"strings"

	"github.com/andybalholm/brotli"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/source/discover"
	"textmill/corpus/internal/source/unpack"
	"textmill/internal/filetype"
)

func isHTMLOrText(media string) bool { return media == filetype.HTML || media == filetype.Text }

// checkType refuses a body that Options.Takes does not take. Its first bytes count only if the
// server names no type: what looks binary under a text type may be UTF-16 that --charset names.
func (v *Visit) checkType(header http.Header, head []byte) *failure {
	takes := v.client.options.Takes
	found := filetype.Parse(header.Get("Content-Type"))
	isDeclared := found.Media != ""
	if v.request.AnyType || (isDeclared && takes(found.Media)) {
		return nil
	}
	head = unpackHead(head, contentEncoding(header))
	if discover.IsIndex(head) {
		return permanent(doc.NotText, "it is a feed or a sitemap; pass --discover to take the pages that it lists")
	}
	if !isDeclared {
		found = filetype.Of(head, found)
		if len(head) == 0 || takes(found.Media) { // With nothing to go by, the reader decides.
			return nil
		}
	}
	return permanent(doc.NotText, "%s", doc.RejectType(found).Detail)
}

// unpackHead undoes the Content-Encoding of the start of a body. It returns nil if that takes the whole body.
func unpackHead(head []byte, encoding string) []byte {
	if whole, err := unpack.Decode(head, encoding, unpack.HeadSize); err == nil {
		return whole
	}
	switch strings.ToLower(encoding) {
	case "gzip", "x-gzip", "zstd":
		return unpack.Peek(head)
	case "br":
		start, _ := io.ReadAll(io.LimitReader(brotli.NewReader(bytes.NewReader(head)), filetype.HeadSize))
		return start
	}
	return nil
}
