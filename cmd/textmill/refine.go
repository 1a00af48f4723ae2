package main

import (
	"github.com/spf13/cobra"

	"textmill/corpus"
)

func refineCommand() *cobra.Command {
	var config corpus.Config
	var m messages
	f := &flagGroups{}
	addOutputFlags(f, &config)
	addTextKeyFlag(f, &config.TextKey)
	addInstanceRoleFlag(f, &config.InstanceRole)
	addProfileFlag(f, &config.Profile, "none")
	f.group("Text").BoolVar(&config.StripRepeated, "strip-repeated", false, "remove the lines that many pages of one site share")
	addFilterFlags(f, &config)
	addWorkersFlag(f, &config.Workers)
	m.addFlags(f)
	return f.attachTo(&cobra.Command{
		Use:   "refine [flags] CORPUS...",
		Short: "filter, deduplicate or convert an existing corpus",
		Long: `
Reads JSONL or Parquet with a text column, from textmill or not, and keeps the other keys as they
are. Nothing is dropped or cleaned unless a flag asks for it. A rerun resumes.`,
		Example: `
  textmill refine corpus.jsonl --preset training -o dataset/
  textmill refine theirs.parquet --text-key content --lang en --against test.jsonl -o mine.parquet
  textmill refine corpus.jsonl --format sentences | head`,
		RunE: func(cmd *cobra.Command, args []string) error {
			config.Inputs = args
			return m.runJob(cmd, config, corpus.Refine)
		},
	})
}
