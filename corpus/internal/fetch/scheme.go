package fetch

import (
	"strings"

	"textmill/corpus/internal/doc/weburl"
)

// schemeIsGuessed reports whether the address was listed without a scheme, so that https is only a guess.
func (v *Visit) schemeIsGuessed() bool { return v.request.Ref.Guess && len(v.redirects) == 0 }

// mayBeWrongScheme reports whether a failure may only mean that the host has no https.
func (v *Visit) mayBeWrongScheme(f *failure) bool {
	return f != nil && f.unanswered && v.schemeIsGuessed()
}

// hopWithoutTLS tries the address as http, and stays with that if a server answers.
func (v *Visit) hopWithoutTLS() (*Response, *failure) {
	plain, _ := weburl.Resolve(v.address, "http"+strings.TrimPrefix(v.address, "https"))
	original := v.request
	v.request.Ref.Guess = false
	if original.Trail.Origin == weburl.Origin(v.address) {
		v.request.Trail.Origin = weburl.Origin(plain)
	}
	response, f := v.hop(plain)
	if f != nil && f.unanswered {
		v.request = original
	} else {
		v.address = plain
	}
	return response, f
}
