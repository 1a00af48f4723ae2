package weburl

import (
	"strings"

	"golang.org/x/net/idna"
)

// Host returns the host in a URL or name of any spelling, in lower-case ASCII and without port or final dot.
func Host(address string) string {
	_, _, host, _ := Split(address)
	host, _, _ = strings.Cut(host, `\`)
	if !isIP(host) { // The end of a bare IPv6 address is no port.
		host = hostname(host)
	}
	if strings.ContainsFunc(host, func(r rune) bool { return r > '~' }) {
		if ascii, err := idna.Lookup.ToASCII(host); err == nil {
			host = strings.TrimSuffix(ascii, ".")
		}
	}
	return strings.ToLower(host)
}
