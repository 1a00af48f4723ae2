package main

import (
	"errors"

	"github.com/spf13/cobra"

	"textmill/corpus"
)

type discoverOptions struct {
	config    corpus.Config
	listFeeds bool
	messages  messages
}

func discoverCommand() *cobra.Command {
	var o discoverOptions
	f := &flagGroups{}
	f.group("Finding pages").BoolVar(&o.listFeeds, "list-feeds", false, "print a JSON line for each site: its feeds, and how they were found")
	addFindingFlags(f, &o.config)
	addListFlags(f, &o.config)
	addFetchFlags(f, &o.config)
	o.messages.addFlags(f)
	return f.attachTo(&cobra.Command{
		Use:   "discover [flags] SITE...",
		Short: "print the page URLs that feeds and sitemaps list",
		Long: `
Finds each site's feeds and sitemaps, and prints the pages in them, one a line and each once.
A site is a home page, a feed or a sitemap, as a URL or a file, or a list or OPML file of them.`,
		Example: `
  textmill discover example.org --since 2026-01-01 --include /news/
  textmill discover --list-feeds sites.txt
  textmill discover subscriptions.opml | textmill build - -o corpus.jsonl`,
		RunE: o.run,
	})
}

func (o *discoverOptions) run(cmd *cobra.Command, args []string) error {
	o.config.Inputs = args
	o.messages.connect(cmd, &o.config)
	list, unit := corpus.Discover, "page"
	if o.listFeeds {
		list, unit = corpus.ListFeeds, "site"
	}
	summary, err := list(cmd.Context(), o.config)
	if err != nil {
		return err
	}
	o.messages.print(plural(summary.Kept, unit) + " listed\n" + coverage(summary.Sites))
	if summary.Kept == 0 && len(summary.Rejects) > 0 {
		return errors.New("no page was found")
	}
	return nil
}
