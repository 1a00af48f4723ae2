package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// checkCommandName refuses a first argument that names no command.
func checkCommandName(cmd *cobra.Command, args []string) error {
	var names []string
	for _, command := range cmd.Root().Commands() {
		names = append(names, command.Name())
	}
	if len(args) == 0 || slices.Contains(names, args[0]) {
		return nil
	}
	if looksLikeInput := strings.ContainsAny(args[0], "./"); looksLikeInput {
		return usagef("%q is not a command; did you mean textmill build %[1]s?", args[0])
	}
	return usagef("%q is not a command; %srun textmill help to see them all", args[0], didYouMean(args[0], names, ""))
}

// checkDashes refuses a long flag with one dash, since pflag would read -output as -o utput.
func checkDashes(root *cobra.Command, args []string) error {
	cmd, _, _ := root.Find(args)
	for _, arg := range args {
		if arg == "--" {
			break
		}
		typed, _, _ := strings.Cut(arg, "=")
		if name, dashed := strings.CutPrefix(typed, "-"); dashed && cmd.Flags().Lookup(name) != nil {
			return usagef("%s needs two dashes: --%s", typed, name)
		}
	}
	return nil
}

// explainFlagError makes a usage error of one from pflag, and says which flag may have been meant.
func explainFlagError(cmd *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return usageError{err}
	}
	dashes, typed := "--", unknown.GetSpecifiedName()
	if letters := unknown.GetSpecifiedShortnames(); letters != "" {
		dashes, typed = "-", letters
	}
	hint := didYouMean(typed, flagNames(cmd), "--")
	return usagef("%s has no flag %s%s; %ssee %s --help", cmd.Name(), dashes, typed, hint, cmd.CommandPath())
}

func flagNames(cmd *cobra.Command) (names []string) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	return names
}

// didYouMean returns a question that names the closest of the known words, or "" if none is close.
func didYouMean(typed string, known []string, prefix string) string {
	const shortestPrefix = 3
	distance := func(word string) int {
		edits := levenshtein.ComputeDistance(strings.ToLower(typed), word)
		startsAlike := strings.HasPrefix(word, typed) || strings.HasPrefix(typed, word)
		if startsAlike && len(typed) >= shortestPrefix {
			return min(edits, 1)
		}
		return edits
	}
	if len(known) == 0 {
		return ""
	}
	closest := slices.MinFunc(known, func(a, b string) int { return distance(a) - distance(b) })
	if mostEdits := len(typed)/3 + 1; distance(closest) > mostEdits {
		return ""
	}
	return fmt.Sprintf("did you mean %s%s? Or ", prefix, closest)
}
