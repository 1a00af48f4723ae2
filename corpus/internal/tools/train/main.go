// Train makes the extractor's model from the benchmarks, and measures extraction on them.
//
//	train model [-o FILE] BENCHMARKS                 writes the model
//	train eval [--worst N] [--texts DIR] BENCHMARKS  scores main text by cross-validation
//	train metadata [--misses FIELD] BENCHMARKS       scores titles, authors and dates
//
// Training is seeded. The boosting is our own so that the trees can be oblivious,
// which LightGBM's are not, and so that retraining needs nothing but Go.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/pflag"
)

const usage = "usage: train model|eval|metadata [flags] BENCHMARKS"

func main() {
	if err := run(os.Stdout, os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "train:", err)
		os.Exit(1)
	}
}

func run(w io.Writer, args []string) error {
	flags := pflag.NewFlagSet("train", pflag.ContinueOnError)
	output := flags.StringP("output", "o", "corpus/internal/read/html/model/model.bin", "where model writes the model")
	worst := flags.Int("worst", 0, "eval lists this many of the worst pages of each set")
	texts := flags.String("texts", "", "eval writes the extracted texts to this folder, as SET-EXTRACTOR.jsonl")
	misses := flags.String("misses", "", "metadata lists the mistakes in this field: title, author, date, unsigned, undated or wall")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() != 2 {
		return errors.New(usage)
	}
	switch dir := flags.Arg(1); flags.Arg(0) {
	case "model":
		return writeModel(dir, *output)
	case "eval":
		return evalText(w, dir, *worst, *texts)
	case "metadata":
		return evalMetadata(w, dir, *misses)
	}
	return errors.New(usage)
}
