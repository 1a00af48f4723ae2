//go:build interop && unix

package main

import (
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync/atomic"
)

// freeAddress returns a loopback port that nothing listens on.
func (d *sandbox) freeAddress() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	d.must(err)
	defer listener.Close()
	return listener.Addr().String()
}

// startTemporal starts a server that keeps its state in the sandbox's folder.
func (d *sandbox) startTemporal(address string) *process {
	_, port, _ := net.SplitHostPort(address)
	server := d.launch(d.command("temporal", "server", "start-dev", "--ip", "127.0.0.1", "--port", port,
		"--headless", "--db-filename", "temporal.db"))
	d.waitFor("Temporal", func() bool {
		if server.done() {
			d.Fatalf("Temporal ended: %s", server.stderr.String())
		}
		return d.command("temporal", "operator", "namespace", "describe", "--namespace", "default", "--address", address).Run() == nil
	})
	return server
}

// startS3 serves the sandbox's folder "bucket" as s3://bucket. While the result is set, every request fails.
func (d *sandbox) startS3() *atomic.Bool {
	d.must(os.Mkdir(d.path("bucket"), 0o777))
	address := d.freeAddress()
	d.launch(d.command("rclone", "serve", "s3", ".", "--addr", address, "--auth-key", "tester,tester-secret", "--dir-cache-time", "1s"))
	d.waitFor("rclone", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
	var broken atomic.Bool
	forward := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address})
	forward.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if broken.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
		} else {
			forward.ServeHTTP(w, r)
		}
	}))
	d.Cleanup(front.Close)
	d.env = append(d.env, "AWS_ENDPOINT_URL="+front.URL, "AWS_ENDPOINT_URL_S3=", "AWS_REGION=us-east-1",
		"AWS_ACCESS_KEY_ID=tester", "AWS_SECRET_ACCESS_KEY=tester-secret", "AWS_SESSION_TOKEN=")
	return &broken
}

// histories returns all that Temporal has stored of its workflows, with the payloads readable.
func (d *sandbox) histories(address string) (all string) {
	ask := func(args ...string) string {
		p := d.command("temporal", slices.Concat([]string{"workflow"}, args, []string{"--address", address})...)
		return d.expect(d.launch(p), 0).stdout.String()
	}
	for _, row := range decodeLines[struct{ Execution struct{ WorkflowID string } }](d, []byte(ask("list", "--output", "jsonl"))) {
		all += ask("show", "--workflow-id", row.Execution.WorkflowID, "--detailed")
	}
	return strings.Join(strings.Fields(all), " ")
}
