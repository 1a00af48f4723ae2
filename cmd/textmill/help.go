package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const (
	helpWidth  = 100
	choicesKey = "choices" // the annotation that lists a flag's values
)

// A flagGroup is the flags under one heading of a command's help. The heading is its name.
type flagGroup struct{ *pflag.FlagSet }

// choice adds a flag whose values are listed: by its help, in place of the %s in usage, and by shell completion.
func (g flagGroup) choice(value pflag.Value, name, usage string, choices ...string) {
	flag := g.VarPF(value, name, "", fmt.Sprintf(usage, english.WordSeries(choices, "or")))
	flag.Annotations = map[string][]string{choicesKey: choices}
}

// flagGroups is a command's flags, in the order of its help.
type flagGroups []flagGroup

// group returns the flags under a heading, for more to be added.
func (f *flagGroups) group(heading string) flagGroup {
	if i := slices.IndexFunc(*f, func(g flagGroup) bool { return g.Name() == heading }); i >= 0 {
		return (*f)[i]
	}
	g := flagGroup{pflag.NewFlagSet(heading, pflag.ContinueOnError)}
	g.SortFlags = false
	*f = append(*f, g)
	return g
}

// attachTo gives cmd these flags and those that every command has, with their help and completion. It returns cmd.
func (f *flagGroups) attachTo(cmd *cobra.Command) *cobra.Command {
	general := f.group("General")
	configFile := general.String("config", "", "take flags from this TOML `FILE`; those on the command line win")
	general.BoolP("help", "h", false, "show this help")
	for _, g := range *f {
		cmd.Flags().AddFlagSet(g.FlagSet)
	}
	completeChoices(cmd)
	cmd.SetHelpFunc(f.printHelp)
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if err := applyConfigFile(cmd, *configFile); err != nil {
			return usagef("--config %s: %w", *configFile, err)
		}
		return nil
	}
	return cmd
}

func (f *flagGroups) printHelp(cmd *cobra.Command, _ []string) {
	const switchSuffix = "[=true|false]" // pflag puts it on every switch
	out := cmd.OutOrStdout()
	fmt.Fprintf(out, "Usage: %s\n%s\n", cmd.UseLine(), cmd.Long)
	for _, g := range *f {
		flags := strings.ReplaceAll(g.FlagUsagesWrapped(helpWidth), switchSuffix, strings.Repeat(" ", len(switchSuffix)))
		fmt.Fprintf(out, "\n%s:\n%s", g.Name(), flags)
	}
	fmt.Fprintf(out, "\nExamples:%s\n", cmd.Example)
}
