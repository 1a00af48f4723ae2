package discover

import (
	"path"
	"slices"
	"strings"

	"textmill/corpus/internal/doc/weburl"
)

// Limits of a link that a crawl follows.
const (
	maxLinkLength = 2048
	maxSegments   = 20
	maxRepeats    = 3 // of one path segment
	maxParameters = 12
)

// fileExtensions are those of files that are not worth a request.
var fileExtensions = strings.Fields(`
	.7z .apk .atom .avi .avif .bin .bmp .bz2 .css .csv .deb .dmg .doc .docx .eot .epub .exe .flac .flv .gif .gz .heic .ico .ics .iso
	.jar .jpeg .jpg .js .json .m4a .m4v .mjs .mkv .mov .mp3 .mp4 .mpeg .mpg .msi .odp .ods .odt .ogg .otf .pdf .png .ppt .pptx .ps
	.rar .rpm .rss .svg .swf .tar .tgz .tif .tiff .ttf .wasm .wav .webm .webp .whl .wmv .woff .woff2 .xls .xlsx .xml .xz .zip .zst`)

// The parameters that name a campaign or a session.
var (
	trackingPrefixes = []string{"utm_", "mtm_", "pk_campaign", "pk_kwd", "aspsessionid"}
	trackingNames    = strings.Fields(`
		fbclid gclid gclsrc dclid gbraid wbraid msclkid yclid twclid ttclid igshid srsltid gad_source mc_cid mc_eid mkt_tok
		_ga _gl _hsenc _hsmi ref_src replytocom phpsessid jsessionid sessionid session_id sessid cfid cftoken oscsid zenid`)
)

// A Scope is the policy of a crawl. It is not safe for concurrent use.
type Scope struct {
	maxDepth int
	options  Options
	traps    *trapDetector
}

// NewScope returns the policy for following links to the given depth.
func NewScope(depth int, options Options) *Scope {
	return &Scope{maxDepth: depth, options: options, traps: newTrapDetector()}
}

// Admit returns the URL under which to queue an absolute link at a depth, if it belongs to the
// crawl from start. The link is taken to be on the page that was last passed to Observe.
func (s *Scope) Admit(start, link string, depth int) (url string, ok bool) {
	url, ok = weburl.Resolve("", link)
	if !ok || depth > s.maxDepth || len(url) > maxLinkLength || !SameSite(start, url) {
		return "", false
	}
	// Spelled as the start is, so that one page does not get four addresses.
	scheme, userinfo, host, _ := weburl.Split(start)
	_, _, _, target := weburl.Split(withoutTracking(url))
	url = scheme + userinfo + host + target
	if !isPageTarget(target) || !s.options.Wants(url) {
		return "", false
	}
	s.traps.observeLink(url, depth)
	return url, true
}

// Allow reports whether a queued URL is still worth a request, and is called just before it.
func (s *Scope) Allow(url string) bool { return s.traps.allow(url) }

// Observe takes note of a crawled page and the Fingerprint of its text.
// To resume a crawl, repeat the calls of Observe and Admit in their order.
func (s *Scope) Observe(url string, fingerprint uint64) { s.traps.observePage(url, fingerprint) }

// SameSite reports whether two URLs in normal form have one host and port, with www or without.
func SameSite(a, b string) bool { return siteOf(a) == siteOf(b) }

func siteOf(url string) string {
	_, _, host, _ := weburl.Split(url)
	return strings.TrimPrefix(host, "www.")
}

// isPageTarget reports whether a path and query look like those of a page, and are within the limits.
func isPageTarget(target string) bool {
	name, query, _ := strings.Cut(target, "?")
	isWikiPage := strings.Contains(name, "/wiki/") // Its title may end like a file's name.
	if !isWikiPage && slices.Contains(fileExtensions, strings.ToLower(path.Ext(name))) {
		return false
	}
	segments := strings.Split(name[1:], "/")
	slices.Sort(segments)
	for i := maxRepeats; i < len(segments); i++ {
		if segments[i] == segments[i-maxRepeats] && segments[i] != "" {
			return false
		}
	}
	return len(segments) <= maxSegments && strings.Count(query, "&") < maxParameters
}

// withoutTracking drops the parameters that name a campaign or a session, and keeps the others as they are.
func withoutTracking(url string) string {
	address, query, _ := strings.Cut(url, "?")
	if at := strings.LastIndexByte(address, ';'); at >= 0 && isTracking(address[at+1:]) {
		address = address[:at]
	}
	query = strings.Join(slices.DeleteFunc(strings.Split(query, "&"), isTracking), "&")
	if query == "" {
		return address
	}
	return address + "?" + query
}

func isTracking(parameter string) bool {
	name, value, _ := strings.Cut(strings.ToLower(parameter), "=")
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	isSessionID := name == "sid" && len(value) == 32 // A short sid is a story's id.
	return isSessionID || slices.Contains(trackingNames, name) || slices.ContainsFunc(trackingPrefixes, hasPrefix)
}
