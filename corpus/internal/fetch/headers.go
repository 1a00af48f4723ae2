package fetch

import (
	"context"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/doc/weburl"
)

// newRequest returns a GET with our headers, the user's and the visit's cookies.
func (v *Visit) newRequest(ctx context.Context, target *url.URL, encodings string) *http.Request {
	request := &http.Request{Method: http.MethodGet, URL: target, Header: http.Header{
		"User-Agent":      {v.client.options.UserAgent},
		"Accept":          {"text/html,application/xhtml+xml,text/plain;q=0.9,*/*;q=0.8"},
		"Accept-Encoding": {encodings},
	}}
	if target.User != nil {
		password, _ := target.User.Password()
		request.SetBasicAuth(target.User.Username(), password)
	}
	if header := v.client.options.Header; len(header) > 0 && v.request.Trail.isListed(target.String()) {
		maps.Copy(request.Header, header.Clone())
		request.Host = header.Get("Host")
	}
	if v.cookies != nil {
		for _, cookie := range v.cookies.Cookies(target) {
			request.AddCookie(cookie)
		}
	}
	return request.WithContext(ctx)
}

// keepCookies holds them for this visit only: some sites need one within a chain of redirects.
func (v *Visit) keepCookies(target *url.URL, cookies []*http.Cookie) {
	if len(cookies) == 0 {
		return
	}
	if v.cookies == nil {
		v.cookies, _ = cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List})
	}
	v.cookies.SetCookies(target, cookies)
}

func isSuccess(status int) bool { return status >= 200 && status <= 299 }

func isRedirect(status int) bool { return slices.Contains([]int{301, 302, 303, 307, 308}, status) }

// isPartial reports whether an answer holds a range that is not the whole body.
func isPartial(answer *http.Response) bool {
	_, total, _ := strings.Cut(answer.Header.Get("Content-Range"), "/")
	isWhole := total != "" && total == answer.Header.Get("Content-Length")
	return answer.StatusCode == http.StatusPartialContent && !isWhole
}

func contentEncoding(header http.Header) string {
	return strings.Join(header.Values("Content-Encoding"), ",")
}

// redirectTarget returns the normal form of an answer's Location.
func redirectTarget(answer *http.Response) (string, *failure) {
	location := answer.Header.Get("Location")
	if location == "" {
		return "", permanent(doc.Redirects, "the server answered %d without saying where to go", answer.StatusCode)
	}
	address, ok := weburl.Resolve(answer.Request.URL.String(), location)
	if !ok {
		return "", permanent(doc.Redirects, "it redirects to %.200q, which is not an http(s) URL", location)
	}
	return address, nil
}
