package main

import (
	"context"

	"textmill/corpus"
	"textmill/corpus/cluster"
)

func buildCommand() command {
	return command{
		name: "build", arguments: "INPUT...", summary: "make a corpus of URLs, lists, saved pages or web archives",
		about: `
Fetches or reads pages, extracts and cleans their main text, and writes a record for each.
An input is a URL, a list of URLs (text, CSV, JSON), an HTML file, a WARC file, a folder, or -
for standard input. Each ends up in the corpus or in the rejects. Run the same command again to
carry on after an interruption.`,
		examples: []string{
			"textmill build urls.txt -o corpus.jsonl",
			"textmill build --discover sites.txt --preset training --split test=0.01 -o dataset/",
			"textmill build --crawl https://example.org/docs/ --markdown -o docs.jsonl.zst",
			"textmill build crawl.warc.gz --lang de --format sentences | head",
		},
		setup: func(f *flagGroups) action {
			var config corpus.Config
			addBuildFlags(f, &config)
			server := addClusterFlags(f)
			cancel := f.group("Cluster").Bool("cancel", false, "stop the job that is building the output; the same command without this resumes it")
			voice := addVoiceFlags(f)
			return func(ctx context.Context, con console, args []string) error {
				config.Inputs = args
				switch {
				case *cancel && (server.Address == "" || config.Output == ""):
					return usagef("--cancel needs --temporal and the job's -o DIR/")
				case *cancel:
					return cluster.Cancel(ctx, *server, config)
				case server.Address != "":
					return voice.run(ctx, con, config, buildOn(*server))
				}
				return voice.run(ctx, con, config, corpus.Build)
			}
		},
	}
}

func addBuildFlags(f *flagGroups, c *corpus.Config) {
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

	addJudgeFlags(f, c)
	addWorkersFlag(f, &c.Workers)
}
