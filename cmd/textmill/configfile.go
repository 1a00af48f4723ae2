package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/BurntSushi/toml"
	"github.com/spf13/cobra"

	"textmill/internal/filetype"
)

// ownTableKey is the annotation of a flag that a config file sets only from its command's table.
const ownTableKey = "own-table"

// applyConfigFile sets the flags that the command line left alone, if a file is named. One file can serve several
// commands, so a key that belongs to another is passed over, and a table such as [build] is for that command alone.
func applyConfigFile(cmd *cobra.Command, name string) error {
	if name == "" {
		return nil
	}
	content, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	content, _ = filetype.Type{Charset: filetype.UTF8}.Decode(content) // or UTF-16, with a byte order mark
	var shared map[string]any
	if err := toml.Unmarshal(content, &shared); err != nil {
		return fmt.Errorf("%w; write a flag on each line, as in delay = \"2s\"", err)
	}
	own, _ := shared[cmd.Name()].(map[string]any)
	var allFlags []string
	for _, command := range cmd.Root().Commands() {
		allFlags = append(allFlags, flagNames(command)...)
		if _, isTable := shared[command.Name()].(map[string]any); isTable {
			delete(shared, command.Name())
		}
	}
	maps.DeleteFunc(shared, func(key string, _ any) bool {
		flag := cmd.Flags().Lookup(key)
		return flag != nil && flag.Annotations[ownTableKey] != nil
	})
	if err := applySettings(cmd, own, flagNames(cmd)); err != nil {
		return err
	}
	return applySettings(cmd, shared, allFlags)
}

// applySettings sets those of cmd's flags that are not set yet. A key that is not known is an error.
func applySettings(cmd *cobra.Command, settings map[string]any, known []string) error {
	known = slices.DeleteFunc(known, func(name string) bool { return name == "config" || name == "help" })
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		if !slices.Contains(known, key) {
			return fmt.Errorf("%q is not a flag; %ssee %s --help", key, didYouMean(key, known, ""), cmd.CommandPath())
		}
		if flag := cmd.Flags().Lookup(key); flag == nil || flag.Changed {
			continue
		}
		for _, value := range asArguments(settings[key]) {
			if err := cmd.Flags().Set(key, value); err != nil {
				return err
			}
		}
	}
	return nil
}

// asArguments spells a value as it would be typed, once for each time that the flag is given.
func asArguments(value any) (arguments []string) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			arguments = append(arguments, asArguments(item)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			arguments = append(arguments, fmt.Sprintf("%s=%v", key, value[key]))
		}
	case time.Time:
		arguments = []string{value.Format(time.DateOnly)}
	default:
		arguments = []string{fmt.Sprint(value)}
	}
	return arguments
}
