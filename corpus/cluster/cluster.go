// Package cluster builds a corpus on many machines, with Temporal as the engine.
//
// Each machine calls [Work], and one calls [Build]. They share the output: a
// folder in S3, or one that all of them mount at the same path. Temporal is sent
// only the output's name and numbers: pages, URLs and headers go through storage.
//
// The namespace, TLS and the API key come from Temporal's own variables and
// profile, such as TEMPORAL_NAMESPACE and TEMPORAL_API_KEY.
package cluster

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.temporal.io/sdk/log"
)

const requestTimeout = 10 * time.Second

// A Server says where Temporal is. Fields will be added, so set them by name.
type Server struct {
	Address   string // HOST:PORT; TEMPORAL_ADDRESS if ""
	TaskQueue string // "textmill" if ""
}

func (s Server) queue() string { return cmp.Or(s.TaskQueue, "textmill") }

// dial returns a client and the address that it used.
func (s Server) dial(ctx context.Context) (client.Client, string, error) {
	options, err := envconfig.LoadDefaultClientOptions()
	if err != nil {
		return nil, "", fmt.Errorf("reading the TEMPORAL_ variables and profile: %w", err)
	}
	options.HostPort = cmp.Or(s.Address, options.HostPort, client.DefaultHostPort)
	options.Logger = log.NewStructuredLogger(slog.New(slog.DiscardHandler))
	limited, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	connection, err := client.DialContext(limited, options)
	if err != nil {
		return nil, "", cmp.Or(ctx.Err(), fmt.Errorf("cannot reach Temporal at %s; start one with \"temporal server start-dev\", "+
			"or check --temporal, TEMPORAL_TLS and TEMPORAL_API_KEY: %w", options.HostPort, err))
	}
	return connection, options.HostPort, nil
}
