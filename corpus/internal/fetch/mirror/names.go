// Package mirror makes copies of pages and their images for reading offline.
// Files are named by hashes, so that nothing in a page decides where one goes.
package mirror

import (
	"textmill/corpus/internal/doc"
	"textmill/internal/filetype"
)

// imageExtensions holds the types of image that are saved.
var imageExtensions = map[string]string{
	"image/jpeg": ".jpg", "image/png": ".png", "image/apng": ".png", "image/gif": ".gif", "image/webp": ".webp", "image/svg+xml": ".svg",
	"image/avif": ".avif", "image/heic": ".heic", "image/jxl": ".jxl", "image/tiff": ".tif", "image/bmp": ".bmp", "image/x-icon": ".ico",
}

// PageName returns the file name for the copy of a page.
func PageName(key doc.Key) string { return key.String() + ".html" }

// ImageName returns the file name for the image at url, or false if body is no image.
func ImageName(url string, body []byte) (string, bool) {
	extension, isImage := imageExtensions[filetype.Sniff(body).Media]
	if !isImage {
		return "", false
	}
	return doc.KeyOf("image", url).String() + extension, true
}
