package main

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"textmill/corpus/inspect"
)

type sampleOptions struct {
	inspectOptions
	selection         inspect.Selection
	pattern           string
	shortest, longest bool
	chars             int
}

func sampleCommand() *cobra.Command {
	o := sampleOptions{selection: inspect.Selection{Size: 5}}
	return o.flags().attachTo(&cobra.Command{
		Use:   "sample [flags] CORPUS...",
		Short: "print some records of a corpus, for reading",
		Long: `
Prints random documents, or those that the flags select. A corpus is a JSONL or Parquet file,
a folder of shards, or - for stdin. Escape codes in a text are spelled out, not passed on.`,
		Example: `
  textmill sample corpus.jsonl
  textmill sample --shortest -n 20 --host example.org dataset/
  textmill sample --reason http,timeout corpus.jsonl
  textmill sample -n 100 --seed 1 --json corpus.parquet > to-label.jsonl`,
		RunE: o.run,
	})
}

func (o *sampleOptions) flags() *flagGroups {
	f, s := &flagGroups{}, &o.selection
	g := f.group("Selection")
	g.VarP(count(&s.Size, strconv.Itoa(s.Size), aboveZero), "number", "n", "print `N` records")
	g.Uint64Var(&s.Seed, "seed", 0, "the same `N` draws the same records (default random)")
	g.Var(words(&s.Hosts, ""), "host", "only from these `HOSTS` and their subdomains")
	g.Var(words(&s.Languages, ""), "lang", "only in these `LANGUAGES`, such as en,de")
	g.StringVar(&o.pattern, "match", "", "only texts in which this `REGEXP` is found; (?i) ignores case")
	g.choice(words(&s.Suspicious, ""), "suspicious", "only texts with these `SIGNS`: %s", inspect.Signs()...)
	g.BoolVar(&o.shortest, "shortest", false, "those with the fewest words, in place of random ones")
	g.BoolVar(&o.longest, "longest", false, "those with the most words")
	g.BoolVar(&s.Rejected, "rejected", false, "rejects in place of documents")
	g.Var(words(&s.Reasons, ""), "reason", "rejects with these `REASONS`, such as robots, garbled, http-404, http or filter")

	g = f.group("Output")
	g.BoolVar(&o.json, "json", false, "print whole records, as JSON lines")
	g.Var(count(&o.chars, "", orZero), "chars", "cut each text to `N` characters")
	o.addSharedFlags(f)
	return f
}

// completeSelection checks the flags against each other, and puts the rest of them into the selection.
func (o *sampleOptions) completeSelection() (err error) {
	s := &o.selection
	s.Rejected = s.Rejected || len(s.Reasons) > 0
	needsText := o.shortest || o.longest || len(s.Languages) > 0 || len(s.Suspicious) > 0
	switch {
	case o.shortest && o.longest:
		return usagef("choose one of --shortest and --longest")
	case s.Rejected && needsText:
		return usagef("a reject has no text; select rejects with --reason, --host and --match")
	case o.json && o.chars > 0:
		return usagef("--json prints whole records; leave out --chars")
	case o.shortest:
		s.Order = inspect.Shortest
	case o.longest:
		s.Order = inspect.Longest
	}
	for i, reason := range s.Reasons {
		if _, err := strconv.Atoi(reason); err == nil {
			s.Reasons[i] = "http-" + reason
		}
	}
	for _, sign := range s.Suspicious {
		if !slices.Contains(inspect.Signs(), sign) {
			return usagef("--suspicious %s: choose from %s", sign, strings.Join(inspect.Signs(), ", "))
		}
	}
	s.Pattern, err = regexp.Compile(o.pattern) // An empty one matches every text.
	if err != nil {
		return usagef("--match: %w", err)
	}
	return nil
}

func (o *sampleOptions) run(cmd *cobra.Command, args []string) error {
	if err := o.completeSelection(); err != nil {
		return err
	}
	if !cmd.Flags().Changed("seed") {
		o.selection.Seed = rand.Uint64N(1_000_000) // short enough to type again
	}
	rejectsSuffice := o.selection.Rejected && o.corpus.Rejects != ""
	if len(args) == 0 && !rejectsSuffice {
		return usagef(nameACorpus)
	}
	o.corpus.Names, o.corpus.Stdin = args, cmd.InOrStdin()
	draw, err := inspect.Sample(cmd.Context(), o.corpus, o.selection)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(cmd.OutOrStdout())
	for _, record := range draw.Records { // Flush reports an error of these writes.
		if o.json {
			_ = record.WriteJSON(out)
		} else {
			_ = record.WriteText(out, o.chars)
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return o.finish(cmd, draw.Read, draw.Damage, o.describe(draw))
}

// describe returns a line that says how many records matched, and how to draw them again.
func (o *sampleOptions) describe(draw *inspect.Draw) string {
	unit := "document"
	if o.selection.Rejected {
		unit = "reject"
	}
	line := number(len(draw.Records)) + " of " + plural(draw.Read, unit)
	if draw.Matched < draw.Read {
		line += "; " + number(draw.Matched) + " matched"
	}
	if o.selection.Order == inspect.Random && len(draw.Records) < draw.Matched {
		line += fmt.Sprintf("; --seed %d draws these again", o.selection.Seed)
	}
	return line + "\n"
}
