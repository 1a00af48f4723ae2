package main

import (
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"textmill/corpus/inspect"
	"textmill/internal/printable"
)

// inspectOptions is what report shares with sample.
type inspectOptions struct {
	corpus      inspect.Corpus
	json, quiet bool
}

type reportOptions struct {
	inspectOptions
	output    string
	overwrite bool
	seed      uint64
}

func reportCommand() *cobra.Command {
	var o reportOptions
	f := &flagGroups{}
	g := f.group("Output")
	g.StringVarP(&o.output, "output", "o", "", "write the HTML report to this `FILE`; local, s3://, or - for stdout")
	g.BoolVar(&o.overwrite, "overwrite", false, "replace that file even if it is not an earlier report")
	for _, name := range []string{"output", "overwrite"} { // At the top of a config file, these mean the corpus.
		g.Lookup(name).Annotations = map[string][]string{ownTableKey: {"true"}}
	}
	g.BoolVar(&o.json, "json", false, "print all counts as a JSON object")
	g.Uint64Var(&o.seed, "seed", 1, "another `N` shows other examples in the HTML report")
	o.addSharedFlags(f)
	return f.attachTo(&cobra.Command{
		Use:   "report [flags] CORPUS...",
		Short: "count what a corpus holds, as a table or an HTML page",
		Long: `
Counts documents, words, languages, hosts, extractors and suspicious texts, and the rejects beside
the corpus. With -o it writes one self-contained page, with charts and examples to read.`,
		Example: `
  textmill report corpus.jsonl
  textmill report -o report.html dataset/
  textmill report --json --text-key content theirs.parquet`,
		RunE: o.run,
	})
}

func (o *reportOptions) run(cmd *cobra.Command, args []string) (err error) {
	bothToStdout := o.json && o.output == "-"
	if bothToStdout || filepath.Ext(o.output) == ".json" {
		return usagef("-o writes HTML; for JSON in a file, run textmill report --json CORPUS > FILE")
	}
	if len(args) == 0 {
		return usagef(nameACorpus)
	}
	o.corpus.Names, o.corpus.Stdin = args, cmd.InOrStdin()
	savesFile := o.output != "" && o.output != "-"
	var summary *inspect.Summary
	if savesFile {
		summary, err = inspect.SaveReport(cmd.Context(), o.corpus, o.seed, o.output, o.overwrite)
	} else {
		summary, err = inspect.Summarize(cmd.Context(), o.corpus, o.seed)
	}
	if err != nil {
		return err
	}
	switch {
	case o.json:
		err = summary.WriteJSON(cmd.OutOrStdout())
	case o.output == "-":
		err = summary.WriteHTML(cmd.OutOrStdout())
	case o.output == "":
		err = summary.WriteText(cmd.OutOrStdout())
	}
	if err != nil {
		return err
	}
	var lastLine string
	if savesFile {
		lastLine = "report on " + plural(summary.Documents, "document") + " -> " + printable.Line(o.output) + "\n"
	}
	return o.finish(cmd, summary.Documents, summary.Damage, lastLine)
}

const nameACorpus = "name a corpus: a JSONL or Parquet file, a folder of shards, or - for stdin"

func (o *inspectOptions) addSharedFlags(f *flagGroups) {
	addTextKeyFlag(f, &o.corpus.TextKey)
	f.group("Input").StringVar(&o.corpus.Rejects, "rejects", "", "the `FILE` of rejects (default beside the corpus)")
	addInstanceRoleFlag(f, &o.corpus.InstanceRole)
	f.group("General").BoolVarP(&o.quiet, "quiet", "q", false, "print nothing on stderr but errors")
}

// finish names the damaged lines on stderr, and then prints lastLine. It fails if there was nothing but damage.
func (o *inspectOptions) finish(cmd *cobra.Command, read int, damage inspect.Damage, lastLine string) error {
	if !o.quiet {
		for _, line := range damage.First {
			warnf(cmd, "skipped %s", line)
		}
		if more := damage.Lines - len(damage.First); more > 0 {
			warnf(cmd, "skipped %s", plural(more, "more damaged line"))
		}
		cmd.PrintErr(lastLine)
	}
	if read == 0 && damage.Lines > 0 {
		return errors.New("no record could be read")
	}
	return nil
}
