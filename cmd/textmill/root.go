package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"textmill/corpus"
)

const overview = `Usage: textmill COMMAND [flags] ARGUMENT...

Commands:{{range .Root.Commands}}{{if .IsAvailableCommand}}
  {{rpad .Name .NamePadding}} {{.Short}}{{end}}{{end}}

textmill COMMAND --help lists a command's flags, and textmill --version names the release.

Examples:
  textmill build urls.txt -o corpus.jsonl
  textmill sample corpus.jsonl
`

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "textmill",
		Long:          "textmill turns web pages into a text corpus.",
		SilenceErrors: true, // execute prints them
		SilenceUsage:  true,
		Args:          checkCommandName,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cmd.PrintErr(cmd.UsageString())
			return usagef("name a command")
		},
	}
	root.AddCommand(
		buildCommand(), discoverCommand(), refineCommand(), explainCommand(), cleanCommand(),
		sampleCommand(), reportCommand(), workerCommand(), completionCommand(),
		&cobra.Command{Use: "version", Hidden: true, DisableFlagParsing: true, RunE: printVersion},
	)
	root.SetUsageTemplate(overview)
	root.SetFlagErrorFunc(explainFlagError)
	root.Flags().SetInterspersed(false) // A misspelt command is the mistake, not the flags after it.
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Args = checkCommandName
	help.Flags().SetInterspersed(false)
	return root
}

// spellAsCommand turns a leading --help or --version into that command, so that what follows is its argument.
func spellAsCommand(args []string) []string {
	commands := map[string]string{"-h": "help", "--help": "help", "--version": "version"}
	if len(args) > 0 && commands[args[0]] != "" {
		return append([]string{commands[args[0]]}, args[1:]...)
	}
	return args
}

func printVersion(cmd *cobra.Command, _ []string) error {
	_, err := fmt.Fprintln(cmd.OutOrStdout(), "textmill", corpus.Version)
	return err
}
