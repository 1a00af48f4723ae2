package html

import (
	"bytes"
	"net/http"
	"strings"

	"textmill/corpus/internal/doc"
)

const sniffSize = 1024

func mediaType(contentType string) string {
	name, _, _ := strings.Cut(contentType, ";")
	name, _, _ = strings.Cut(name, ",") // a header that was sent twice
	return strings.ToLower(strings.TrimSpace(name))
}

// isUnknown reports whether a media type says nothing about the content (WHATWG MIME Sniffing §7).
func isUnknown(media string) bool {
	return !strings.Contains(media, "/") || strings.HasSuffix(media, "/octet-stream") || strings.HasSuffix(media, "/unknown") || media == "*/*"
}

// refuseBinary rejects what is neither HTML nor plain text, by its label or by its first bytes.
func refuseBinary(raw doc.Raw) *doc.Reject {
	media := mediaType(raw.ContentType)
	head := raw.Body[:min(len(raw.Body), sniffSize)]
	switch {
	case media == "text/html", media == "application/xhtml+xml", media == "text/plain", isUnknown(media):
	case strings.HasSuffix(media, "/xml") && bytes.Contains(head, []byte("<html")):
	default:
		return doc.Rejectf(doc.NotText, "the content is %.80q, not HTML or plain text", media)
	}
	// Some signatures, such as "BM" and "ID3", can also start a sentence, so control bytes must bear them out.
	sniffed := mediaType(http.DetectContentType(head))
	if sniffed == "application/pdf" || sniffed == "application/postscript" || !strings.HasPrefix(sniffed, "text/") && isBinary(head, sniffed) {
		return doc.Rejectf(doc.NotText, "the content looks like %s, not HTML or plain text", sniffed)
	}
	return nil
}

func isBinary(head []byte, sniffed string) bool {
	controls, zeros := 0, [2]int{}
	for i, c := range head {
		if c < ' ' && strings.IndexByte("\t\n\f\r\x1b", c) < 0 {
			controls++
		}
		if c == 0 {
			zeros[i%2]++
		}
	}
	if !isUnknown(sniffed) {
		return controls > 0
	}
	utf16 := max(zeros[0], zeros[1]) > len(head)/4 && min(zeros[0], zeros[1]) <= len(head)/100
	return !utf16 && controls > 1 && controls > len(head)/50
}

// isPlainText reports whether a decoded body is to be read as it is. An HTML document is HTML under any label.
func isPlainText(contentType string, body []byte) bool {
	media := mediaType(contentType)
	if media != "text/plain" && !isUnknown(media) {
		return false
	}
	head := bytes.ToLower(bytes.TrimSpace(body[:min(len(body), 4*sniffSize)]))
	if media == "text/plain" {
		return !bytes.HasPrefix(head, []byte("<!doctype html")) && !bytes.HasPrefix(head, []byte("<html"))
	}
	for _, markup := range []string{"</", "<p>", "<br", "<html", "<body", "<!"} {
		if bytes.Contains(head, []byte(markup)) {
			return false
		}
	}
	return len(head) > 0 && head[0] != '<'
}
