package store

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/url"
	"os"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

// longestSilence ends a transfer on which nothing moves.
const longestSilence = time.Minute

func connect(options Options) (*minio.Client, error) {
	address, err := url.Parse(endpoint())
	if err != nil || address.Host == "" || (address.Scheme != "http" && address.Scheme != "https") {
		return nil, fmt.Errorf("AWS_ENDPOINT_URL %w: %q is not of the form https://HOST[:PORT]", ErrUnusable, endpoint())
	}
	secure := address.Scheme == "https"
	transport, err := minio.DefaultTransport(secure)
	if err != nil {
		return nil, err
	}
	dialer := net.Dialer{Timeout: 10 * time.Second}
	transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dialer.DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return watchedConn{conn}, nil
	}
	return minio.New(address.Host, &minio.Options{
		Creds:     credentials.NewChainCredentials(keySources(options)),
		Secure:    secure,
		Region:    cmp.Or(os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION")),
		Transport: transport,
	})
}

// keySources lists where keys are looked for. With none, requests are anonymous.
func keySources(options Options) []credentials.Provider {
	sources := []credentials.Provider{&credentials.EnvAWS{}, &credentials.FileAWSCredentials{}}
	if options.InstanceRole {
		sources = append(sources, &credentials.IAM{})
	}
	return sources
}

// A watchedConn fails when nothing has moved for longestSilence.
type watchedConn struct{ net.Conn }

func (c watchedConn) Read(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(longestSilence))
	return c.Conn.Read(p)
}

func (c watchedConn) Write(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(longestSilence))
	return c.Conn.Write(p)
}
