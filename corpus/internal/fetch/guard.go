package fetch

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"

	"textmill/corpus/internal/doc"
)

var errPrivate = errors.New("private address")

// mustStayPublic reports whether a public page led to an address, which then may not be a private one.
func (v *Visit) mustStayPublic(address string) bool {
	return v.request.Trail.Public && !v.client.options.AllowPrivate && !v.request.Trail.isListed(address)
}

// parseTarget parses an address, and refuses it if it must be public and its name alone shows that it is not.
func (v *Visit) parseTarget(address string) (*url.URL, *failure) {
	target, err := url.Parse(address)
	if err != nil {
		return nil, permanent(doc.BadInput, "this address cannot be requested: %.200v", err)
	}
	if v.mustStayPublic(address) && isPrivateName(target.Hostname()) {
		return nil, privateFailure(target.Host)
	}
	return target, nil
}

func (v *Visit) transportFor(target *url.URL) *http.Transport {
	if proxy, _ := v.client.proxy(target); proxy == nil && v.mustStayPublic(target.String()) {
		return v.client.publicOnly
	}
	return v.client.anywhere
}

// traceServer returns a context for a request, and whether its server is public, which is known once it has answered.
func (v *Visit) traceServer(ctx context.Context, target *url.URL) (context.Context, *atomic.Bool) {
	var isPublic atomic.Bool
	isPublic.Store(!isPrivateName(target.Hostname()))
	if proxy, _ := v.client.proxy(target); proxy != nil { // The server's address is not known, and its name has to do.
		return ctx, &isPublic
	}
	trace := &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) {
		remote, err := netip.ParseAddrPort(got.Conn.RemoteAddr().String())
		isPublic.Store(err != nil || !isPrivate(remote.Addr()))
	}}
	return httptrace.WithClientTrace(ctx, trace), &isPublic
}

// refusePrivate runs between the lookup and the connection, so a name cannot
// resolve one way for the check and another way for the request.
func refusePrivate(_, address string, _ syscall.RawConn) error {
	if target, err := netip.ParseAddrPort(address); err != nil || isPrivate(target.Addr()) {
		return errPrivate
	}
	return nil
}

// isPrivateName reports whether a host is a private address or localhost. It makes no lookup.
func isPrivateName(hostname string) bool {
	if address, err := netip.ParseAddr(hostname); err == nil {
		return isPrivate(address)
	}
	hostname = strings.TrimSuffix(hostname, ".")
	return hostname == "localhost" || strings.HasSuffix(hostname, ".localhost")
}

// isPrivate reports whether an address is off the public internet (the IANA
// special-purpose registries, RFC 6890), also when wrapped in an IPv6 one.
func isPrivate(address netip.Addr) bool {
	address = address.Unmap().WithZone("")
	within := func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(address) }
	bytes := address.As16()
	switch {
	case !address.IsGlobalUnicast() || address.IsPrivate():
		return true
	case address.Is4():
		return slices.ContainsFunc([]string{"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "192.0.2.0/24",
			"198.18.0.0/15", "198.51.100.0/24", "203.0.113.0/24", "240.0.0.0/4"}, within)
	case within("64:ff9b::/96"): // NAT64
		return isPrivate(netip.AddrFrom4([4]byte(bytes[12:])))
	case within("2002::/16"): // 6to4
		return isPrivate(netip.AddrFrom4([4]byte(bytes[2:6])))
	}
	return !within("2000::/3") || within("2001:db8::/32")
}
