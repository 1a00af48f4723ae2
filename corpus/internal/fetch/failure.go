package fetch

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"time"

	"textmill/corpus/internal/doc"
)

// A failure is a request that went wrong. Retryable marks a transient one.
type failure struct {
	doc.Reject
	retryAfter time.Duration
	unanswered bool // no HTTP response came
	notSent    bool // no request was made
}

func permanent(reason, format string, args ...any) *failure {
	return &failure{Reject: *doc.Rejectf(reason, format, args...)}
}

func transient(reason, format string, args ...any) *failure {
	f := permanent(reason, format, args...)
	f.Retryable = true
	return f
}

func notSent(f *failure) *failure {
	f.notSent = true
	return f
}

func tooLarge(limit int64) *failure { return &failure{Reject: *doc.RejectSize(limit)} }

// reject turns the failure that ends a visit into its reject.
func (v *Visit) reject(f *failure) *doc.Reject {
	reject := f.Reject
	reject.Source = v.request.Ref.Source
	reject.Attempts = v.attempts
	return &reject
}

func statusFailure(response *http.Response) *failure {
	status := response.StatusCode
	f := &failure{Reject: *doc.RejectStatus(status)}
	if status == http.StatusRequestTimeout || status == http.StatusTooManyRequests || status >= 500 {
		f.Retryable = true
		f.retryAfter = retryAfter(response.Header, time.Now())
	}
	return f
}

// connectionFailure names the cause of a request that got no response.
func connectionFailure(ctx context.Context, host string, err error) *failure {
	f := cmp.Or(timeoutFailure(ctx), classify(host, err))
	f.unanswered = true
	return f
}

// bodyFailure names the cause of a body that did not arrive whole.
func bodyFailure(ctx context.Context, err error) *failure {
	return cmp.Or(timeoutFailure(ctx), transient(doc.Truncated, "the body broke off: %.200v", err))
}

// timeoutFailure returns nil unless the request's timer ended it.
func timeoutFailure(ctx context.Context) *failure {
	if cause, ok := errors.AsType[timeoutError](context.Cause(ctx)); ok {
		return transient(doc.Timeout, "%s", cause)
	}
	return nil
}

func classify(host string, err error) *failure {
	operation, _ := errors.AsType[*net.OpError](err)
	lookup, _ := errors.AsType[*net.DNSError](err)
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	network, _ := errors.AsType[net.Error](err)
	tlsAlert := operation != nil && operation.Op == "remote error"
	switch {
	case errors.Is(err, errPrivate):
		return privateFailure(host)
	case operation != nil && operation.Op == "proxyconnect":
		return transient(doc.Connect, "the proxy could not be reached: %v", operation.Err)
	case lookup != nil && lookup.IsNotFound:
		return permanent(doc.DNS, "there is no host named %s", lookup.Name)
	case lookup != nil:
		return transient(doc.DNS, "looking up %s failed: %s", lookup.Name, lookup.Err)
	case notTLS:
		return permanent(doc.TLS, "%s does not speak HTTPS", host)
	case badCertificate || tlsAlert:
		return permanent(doc.TLS, "no secure connection to %s: %v", host, err)
	case network != nil && network.Timeout():
		return transient(doc.Timeout, "%s did not answer in time: %v", host, err)
	}
	return transient(doc.Connect, "no answer from %s: %.200v", host, err)
}

func privateFailure(host string) *failure {
	return permanent(doc.PrivateAddress, "a public page leads to the private address of %s; pass --allow-private to follow it", host)
}
