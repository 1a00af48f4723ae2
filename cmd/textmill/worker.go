package main

import (
	"github.com/spf13/cobra"

	"textmill/corpus/cluster"
)

func workerCommand() *cobra.Command {
	var server cluster.Server
	var config cluster.WorkerConfig
	var m messages
	f := &flagGroups{}
	addClusterFlags(f, &server)
	g := f.group("Cluster")
	g.Var(count(&config.Partitions, "one for each CPU, at least 4", aboveZero), "partitions", "work on `N` partitions at a time")
	g.Var(count(&config.Workers, "2", aboveZero), "workers", "process `N` documents at once in each partition")
	m.addFlags(f)
	return f.attachTo(&cobra.Command{
		Use:   "worker [flags]",
		Short: "do the work of builds that run on a Temporal cluster",
		Long: `
Runs until it is stopped. Start one on each machine, then submit a job with textmill build
--temporal. The namespace, TLS and the API key come from Temporal's own variables.`,
		Example: `
  textmill worker --temporal localhost:7233
  textmill build --temporal localhost:7233 urls.txt -o s3://bucket/corpus/`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return usagef("worker takes no arguments; did you mean --temporal %s?", args[0])
			}
			m.stderr = cmd.ErrOrStderr()
			config.Warn = m.warn
			if m.verbose {
				config.Trace = m.trace
			}
			return cluster.Work(cmd.Context(), server, config)
		},
	})
}

func addClusterFlags(f *flagGroups, server *cluster.Server) {
	g := f.group("Cluster")
	g.StringVar(&server.Address, "temporal", "", "the Temporal server's `HOST:PORT`")
	g.StringVar(&server.TaskQueue, "task-queue", "textmill", "the `NAME` that a job and its workers share")
}
