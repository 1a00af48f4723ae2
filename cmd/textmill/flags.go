package main

import (
	"textmill/clean"
	"textmill/corpus"
)

// Each flag that several commands take is declared once, here, so it means the same in all.

func addListFlags(f *flagGroups, c *corpus.Config) {
	f.group("Input").StringVar(&c.Column, "column", "", "the `NAME` of the URL column, in a table that has several")
	addInstanceRoleFlag(f, &c.InstanceRole)
}

func addInstanceRoleFlag(f *flagGroups, instanceRole *bool) {
	f.group("Input").BoolVar(instanceRole, "instance-role", false, "use this machine's role for S3, if AWS's variables and file hold no keys")
}

func addTextKeyFlag(f *flagGroups, key *string) {
	f.group("Input").StringVar(key, "text-key", "text", "the `KEY` of the text in a corpus that is read")
}

func addOutputFlags(f *flagGroups, c *corpus.Config) {
	g := f.group("Output")
	g.StringVarP(&c.Output, "output", "o", "", "a `FILE` (.jsonl, .gz, .zst, .parquet) or DIR/ for shards; local or s3:// (default stdout)")
	g.BoolVar(&c.Overwrite, "overwrite", false, "start again; otherwise a rerun resumes")
	g.StringVar(&c.Rejects, "rejects", "", "the `FILE` that says why each missing input is missing (default beside the output)")
	g.choice(word(&c.Format, "jsonl"), "format", "the `FORMAT`: %s", "jsonl", "text", "lines", "sentences", "parquet")
	g.Var(size(&c.ShardSize, "256MiB"), "shard-size", "the `SIZE` of a shard, before compression")
	g.choice(word(&c.Compress, ""), "compress", "compress shards by this `METHOD`: %s", "gzip", "zstd")
	g.Var(numbers(&c.Split, "test=0.01"), "split", "hold out a share of the documents, as `NAME=SHARE`,...")
}

func addFetchFlags(f *flagGroups, c *corpus.Config) {
	g := f.group("Fetching")
	g.Var(duration(&c.Timeout, "60s", aboveZero), "timeout", "the `TIME` for one request, to its last byte")
	g.Var(duration(&c.Deadline, "5m", aboveZero), "deadline", "the `TIME` for one page, over all its attempts")
	g.Var(count(&c.Retries, "3", orZero), "retries", "try up to `N` more times after a transient failure")
	g.Var(duration(&c.Delay, "1s", orZero), "delay", "the `TIME` between requests to one host; a longer Crawl-delay wins")
	g.Var(count(&c.Concurrency, "64", aboveZero), "concurrency", "have up to `N` requests in flight")
	g.Var(count(&c.PerHost, "2", aboveZero), "per-host", "and up to `N` of them to one host")
	g.Var(size(&c.MaxSize, "16MiB"), "max-size", "the largest `SIZE` of a page, packed or unpacked")
	g.Var(word(&c.UserAgent, "textmill/"+corpus.Version), "user-agent", "the `NAME` to go by; its first token chooses the robots.txt group")
	g.Var(header(&c.Header), "header", "send this `'NAME: VALUE'` to the listed sites only; may be repeated")
	g.BoolVar(&c.IgnoreRobots, "ignore-robots", false, "do not read robots.txt")
	g.BoolVar(&c.AllowPrivate, "allow-private", false, "let a public page lead to a private address")
}

func addFindingFlags(f *flagGroups, c *corpus.Config) {
	g := f.group("Finding pages")
	g.choice(words(&c.Via, "feeds,sitemaps"), "via", "the `WAYS` to discover pages: %s", "feeds", "sitemaps")
	g.Var(date(&c.Since), "since", "drop entries dated before this `DATE`; undated ones stay")
	g.StringArrayVar(&c.Include, "include", nil, "keep only the found URLs that match this `REGEXP`; may be repeated")
	g.StringArrayVar(&c.Exclude, "exclude", nil, "drop the found URLs that match this `REGEXP`; may be repeated")
	g.Var(count(&c.MaxPages, "", aboveZero), "max-pages", "stop after finding `N` pages in all")
}

func addExtractFlags(f *flagGroups, c *corpus.Config) {
	g := f.group("Text")
	c.Extractor = "auto"
	g.choice(word(&c.Extractor, c.Extractor), "extractor", "its `NAME`: %s", "auto", "fast", "readability", "shiori", "walker")
	g.choice(word(&c.Favor, ""), "favor", "lean towards one `SIDE`: %s", "precision", "recall")
	g.BoolVar(&c.Comments, "comments", false, "keep the reader comments under an article")
	g.BoolVar(&c.Markdown, "markdown", false, "keep headings, lists, tables and code as Markdown")
	g.BoolVar(&c.IgnoreOptOut, "ignore-opt-out", false, "keep pages that opt out of text mining")
	g.StringVar(&c.Charset, "charset", "", "read pages in the encoding of this `NAME`, whatever they claim")
	g.Var(duration(&c.ExtractTimeout, "10s", aboveZero), "extract-timeout", "after this `TIME`, kill a page's worker and use the walker")
	addProfileFlag(f, &c.Profile, "default")
}

func addProfileFlag(f *flagGroups, to *clean.Profile, shown string) {
	f.group("Text").choice(profile(to, shown), "profile", "the cleaning `RULES`: %s", "default", "lynx", "none")
}

func addFilterFlags(f *flagGroups, c *corpus.Config) {
	g := f.group("Filtering")
	g.choice(word(&c.Preset, ""), "preset", "a `NAME` for several flags: %s is --filter gopher,fineweb --dedup near --redact", "training")
	g.Var(words(&c.Languages, ""), "lang", "keep only these languages, as ISO 639-1 `CODES` such as en,de")
	g.choice(words(&c.Filters, ""), "filter", "apply these `SETS` of quality rules, with commas between: %s", "gopher", "c4", "fineweb")
	g.Var(numbers(&c.Thresholds, "bullet-lines=0.95"), "threshold", "move a rule's threshold, as `RULE=VALUE`,...")
	g.IntVar(&c.MinWords, "min-words", 0, "drop documents of fewer than `N` words")
	g.StringVar(&c.BlockHosts, "block-hosts", "", "drop the hosts that this `FILE` lists, with their subdomains")
	g.choice(word(&c.Dedup, ""), "dedup", "drop later copies, by this `MATCH`: %s", "exact", "near")
	g.StringArrayVar(&c.Against, "against", nil, "drop what this `CORPUS` already holds; may be repeated")
	g.BoolVar(&c.Redact, "redact", false, "replace e-mail addresses, phone numbers and public IP addresses")
	g.BoolVar(&c.Annotate, "annotate", false, "keep every document, and list the rules that it fails under \"failed\"")
}

func addWorkersFlag(f *flagGroups, workers *int) {
	f.group("General").Var(count(workers, "one for each CPU", aboveZero), "workers", "process `N` documents at once")
}
