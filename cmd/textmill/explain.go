package main

import (
	"github.com/spf13/cobra"

	"textmill/corpus"
)

func explainCommand() *cobra.Command {
	var config corpus.Config
	f := &flagGroups{}
	addExtractFlags(f, &config)
	addFilterFlags(f, &config)
	addInstanceRoleFlag(f, &config.InstanceRole)
	addFetchFlags(f, &config)
	return f.attachTo(&cobra.Command{
		Use:   "explain [flags] URL|FILE",
		Short: "show what is kept, dropped and changed on one page, and why",
		Long: `
Prints the page's charset, extractor and metadata, each block of its text as kept, dropped
or hidden with its score, and what each cleaning rule changed. Give the flags that you gave
to build; only duplicates cannot be told from one page. If a paragraph is dropped, try --favor
recall or --comments. For a page in a web archive, name the archive and then the page's URL.`,
		Example: `
  textmill explain https://example.org/news/ferry
  textmill explain page.html --favor recall | grep dropped
  textmill explain crawl.warc.gz https://example.org/news/ferry`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usagef("name a page: textmill explain URL|FILE")
			}
			config.Inputs = args
			config.Stdin, config.Stdout = cmd.InOrStdin(), cmd.OutOrStdout()
			return corpus.Explain(cmd.Context(), config)
		},
	})
}
