package fetch

import (
	"fmt"
	"net"
	"strings"
	"testing"

	"textmill/corpus/internal/doc"
)

func TestWhichAddressesArePrivate(t *testing.T) {
	for want, addresses := range map[bool]string{
		true: `127.0.0.1 127.9.9.9 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 169.254.169.254 100.64.0.1 192.0.0.8
			198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 fe80::1%eth0 fd00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1
			64:ff9b::a00:1 64:ff9b:1::1 2002:7f00:1:: 2001:db8::1`,
		false: `1.1.1.1 172.15.0.1 172.32.0.1 100.63.0.1 100.128.0.1 198.20.0.1 2606:4700::1111 ::ffff:1.1.1.1 64:ff9b::101:101 2002:101:101::`,
	} {
		for address := range strings.FieldsSeq(addresses) {
			expect(t, address, refusePrivate("tcp", net.JoinHostPort(address, "80"), nil) != nil, want)
			expect(t, address+" as a name", isPrivateName(address), want)
		}
	}
	for name, want := range map[string]bool{"localhost": true, "app.localhost.": true, "localhost.example": false} {
		expect(t, name, isPrivateName(name), want)
	}
}

func TestOnlyAPublicPageMayNotLeadToAPrivateAddress(t *testing.T) {
	s := serve(t, routes{"/": fine()})
	for from, want := range map[string]string{"": "fine", "http://localhost/": "fine", "http://public.test/": "private-address 1"} {
		request := Request{Ref: doc.Ref{URL: s.URL + "/"}, Trail: TrailFrom(from)}
		expect(t, from, outcome(ask(t, newClient(t, Options{}), request)), want)
		expect(t, from+" when allowed", outcome(ask(t, newClient(t, Options{AllowPrivate: true}), request)), "fine")
	}
}

// A name that resolves to a private address gets past isPrivateName, and is stopped here.
func TestTheGuardedPoolRefusesBeforeItConnects(t *testing.T) {
	s := serve(t, nil)
	_, err := newClient(t, Options{}).publicOnly.DialContext(t.Context(), "tcp", s.Listener.Addr().String())
	expect(t, fmt.Sprint(err), classify("host", err).Reason, doc.PrivateAddress)
}

func TestAMissingNameIsNotRetried(t *testing.T) {
	for _, missing := range []bool{true, false} {
		f := classify("host", &net.OpError{Op: "dial", Err: &net.DNSError{Name: "host", IsNotFound: missing, IsTimeout: !missing}})
		expect(t, "reason", f.Reason, doc.DNS)
		expect(t, "retryable", f.Retryable, !missing)
	}
}
