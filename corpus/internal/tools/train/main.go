// Train makes the extractor's model from the benchmarks, or measures it by cross-validation.
//
//	go run ./corpus/internal/tools/train model BENCHMARKS
//	go run ./corpus/internal/tools/train eval [--worst N] [--texts DIR] BENCHMARKS
//
// Both are seeded. The boosting is our own so that the trees can be oblivious,
// which LightGBM's are not, and so that retraining needs nothing but Go.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/pflag"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "train:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	flags := pflag.NewFlagSet("train", pflag.ContinueOnError)
	output := flags.StringP("output", "o", "corpus/internal/read/html/model/model.bin", "where model writes the model")
	worst := flags.Int("worst", 0, "eval lists this many of the worst pages of each set")
	texts := flags.String("texts", "", "eval writes the extracted texts to this folder, as SET-EXTRACTOR.jsonl")
	if err := flags.Parse(args); err != nil {
		return err
	}
	command := flags.Arg(0)
	if flags.NArg() != 2 || command != "model" && command != "eval" {
		return errors.New("usage: train model|eval [flags] BENCHMARKS")
	}
	samples, err := load(flags.Arg(1))
	if err != nil {
		return err
	}
	if command == "model" {
		return os.WriteFile(*output, fit(samples).Encode(), 0o644)
	}
	crossValidate(samples)
	if *texts != "" {
		if err := writeTexts(*texts, samples); err != nil {
			return err
		}
	}
	listWorst(os.Stdout, samples, *worst)
	return report(os.Stdout, samples)
}
