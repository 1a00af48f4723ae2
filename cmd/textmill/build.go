package main

import (
	"context"

	"github.com/spf13/cobra"

	"textmill/corpus"
	"textmill/corpus/cluster"
)

type buildOptions struct {
	config   corpus.Config
	server   cluster.Server
	cancel   bool
	messages messages
}

func buildCommand() *cobra.Command {
	var o buildOptions
	return o.flags().attachTo(&cobra.Command{
		Use:   "build [flags] INPUT...",
		Short: "make a corpus of URLs, lists, saved pages or web archives",
		Long: `
Fetches or reads pages, extracts and cleans their main text, and writes a record for each.
An input is a URL, a list of URLs (text, CSV, JSON), an HTML file, a WARC file, a folder, or -
for standard input. Each ends up in the corpus or in the rejects. Run the same command again to
carry on after an interruption.`,
		Example: `
  textmill build urls.txt -o corpus.jsonl
  textmill build --discover sites.txt --preset training --split test=0.01 -o dataset/
  textmill build --crawl https://example.org/docs/ --markdown -o docs.jsonl.zst
  textmill build crawl.warc.gz --lang de --format sentences | head`,
		RunE: o.run,
	})
}

func (o *buildOptions) flags() *flagGroups {
	f, c := &flagGroups{}, &o.config
	addOutputFlags(f, c)
	addListFlags(f, c)
	f.group("Input").StringVar(&c.ArchiveBase, "archive-base", "", "the URL or `FOLDER` that the paths in a list of archives start from")
	addTextKeyFlag(f, &c.TextKey)

	finding := f.group("Finding pages")
	finding.BoolVar(&c.Discover, "discover", false, "take the inputs as sites, and build from their feeds and sitemaps")
	finding.BoolVar(&c.Crawl, "crawl", false, "follow links within each site")
	finding.Var(count(&c.Depth, "3", orZero), "depth", "crawl up to `N` links from the start page")
	addFindingFlags(f, c)
	addFetchFlags(f, c)
	addExtractFlags(f, c)

	copies := f.group("Links and copies")
	copies.BoolVar(&c.Links, "links", false, "add the URLs in the main text as \"links\"")
	copies.BoolVar(&c.Images, "images", false, "add the images in the main text as \"images\"")
	copies.StringVar(&c.SaveImages, "save-images", "", "download the images into this `DIR`, and add their paths")
	copies.StringVar(&c.SaveHTML, "save-html", "", "keep each page in this `DIR`, for reading offline")
	copies.StringVar(&c.WARC, "warc", "", "save what is fetched to this WARC `FILE`, to rebuild from later")

	addFilterFlags(f, c)
	addClusterFlags(f, &o.server)
	f.group("Cluster").BoolVar(&o.cancel, "cancel", false, "stop the job that builds the output; the same command without this resumes it")
	addWorkersFlag(f, &c.Workers)
	o.messages.addFlags(f)
	return f
}

func (o *buildOptions) run(cmd *cobra.Command, args []string) error {
	o.config.Inputs = args
	onCluster := o.server.Address != ""
	switch {
	case o.cancel && (!onCluster || o.config.Output == ""):
		return usagef("--cancel needs --temporal and the job's -o DIR/")
	case o.cancel:
		return cluster.Cancel(cmd.Context(), o.server, o.config)
	case onCluster:
		return o.messages.runJob(cmd, o.config, o.buildOnCluster)
	}
	return o.messages.runJob(cmd, o.config, corpus.Build)
}

func (o *buildOptions) buildOnCluster(ctx context.Context, config corpus.Config) (corpus.Summary, error) {
	summary, err := cluster.Build(ctx, o.server, config)
	if ctx.Err() != nil {
		o.messages.warn("a job that has started goes on without this command; --cancel stops it")
	}
	return summary, err
}
