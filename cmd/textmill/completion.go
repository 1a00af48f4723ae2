package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// bashEpilogue replaces the one function for which cobra's script needs the bash-completion package.
// The script evaluates the words, so a line with a redirection is left to bash: it would empty the file.
const bashEpilogue = `
__textmill_init_completion() {
    local line=${COMP_LINE:0:COMP_POINT}
    [[ $line != *[\<\>]* ]] || return
    read -ra words <<< "$line"
    [[ $line != *' ' ]] || words+=('')
    cword=$((${#words[@]} - 1))
    cur=${words[cword]}
}`

// zshPrologue starts zsh's completion system, unless the user has done so.
const zshPrologue = `(( $+functions[compdef] )) || { autoload -U compinit && compinit }`

func completionCommand() *cobra.Command {
	var flags flagGroups
	return flags.attachTo(&cobra.Command{
		Use:   "completion [flags] bash|zsh|fish",
		Short: "print a script that completes commands and flags",
		Long: `
Prints the completion script for a shell. Load it from the shell's start-up file.`,
		Example: `
  source <(textmill completion bash)
  source <(textmill completion zsh)
  textmill completion fish > ~/.config/fish/completions/textmill.fish`,
		ValidArgs: []string{"bash", "zsh", "fish"},
		RunE:      printCompletion,
	})
}

func printCompletion(cmd *cobra.Command, args []string) error {
	out := cmd.OutOrStdout()
	switch strings.Join(args, " ") {
	case "bash":
		err := cmd.Root().GenBashCompletionV2(out, false)
		fmt.Fprintln(out, bashEpilogue)
		return err
	case "zsh":
		fmt.Fprintln(out, zshPrologue)
		return cmd.Root().GenZshCompletion(out)
	case "fish":
		return cmd.Root().GenFishCompletion(out, true)
	}
	return usagef("name a shell: bash, zsh or fish")
}

// completeChoices makes the shell offer the values of the flags that list theirs.
func completeChoices(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if choices := flag.Annotations[choicesKey]; choices != nil {
			complete := cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, complete) // It fails only for a flag that is missing or has one.
		}
	})
}
