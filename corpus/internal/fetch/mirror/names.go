// Package mirror makes copies of pages and their images for reading offline.
// Files are named by hashes, so that nothing in a page decides where one goes.
package mirror

import (
	"bytes"
	"net/http"
	"strings"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/source/feed"
)

// PageName returns the file name for the copy of a page.
func PageName(key doc.Key) string { return key.String() + ".html" }

// ImageName returns the file name for the image at url, or false if body is no image.
func ImageName(url string, body []byte) (string, bool) {
	extension := imageExtension(body)
	if extension == "" {
		return "", false
	}
	return doc.KeyOf("image", url).String() + "." + extension, true
}

func imageExtension(body []byte) string {
	switch format, isImage := strings.CutPrefix(http.DetectContentType(body), "image/"); {
	case format == "jpeg":
		return "jpg"
	case format == "x-icon":
		return "ico"
	case isImage:
		return format
	case feed.Root(body) == "svg":
		return "svg"
	}
	for _, kind := range []struct {
		offset           int
		magic, extension string
	}{{4, "ftypavi", "avif"}, {4, "ftyphei", "heic"}, {4, "JXL ", "jxl"}, {0, "\xff\x0a", "jxl"}, {0, "II*\x00", "tif"}, {0, "MM\x00*", "tif"}} {
		if bytes.HasPrefix(body[min(kind.offset, len(body)):], []byte(kind.magic)) {
			return kind.extension
		}
	}
	return ""
}
