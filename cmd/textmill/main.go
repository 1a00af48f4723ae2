// Textmill turns web pages into a text corpus. Run "textmill help" for its commands.
//
// This package parses flags, prints, and chooses the exit code. The work is done
// in packages corpus and clean.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"

	"textmill/corpus"
	"textmill/internal/printable"
)

// The exit codes.
const (
	exitOK          = 0
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// A usageError is a mistake on the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second Ctrl-C ends the process at once.
	signal.Ignore(syscall.SIGPIPE)
	cobra.MousetrapHelpText = "" // On Windows, cobra would otherwise refuse to run from a shortcut.
	os.Exit(execute(ctx, rootCommand(), os.Args[1:]))
}

// execute runs a command line, prints its error if it has one, and returns the exit code.
func execute(ctx context.Context, root *cobra.Command, args []string) int {
	err := checkDashes(root, args)
	if err == nil {
		root.SetArgs(spellAsCommand(args))
		err = root.ExecuteContext(ctx)
	}
	if err == nil || isClosedPipe(err) {
		return exitOK
	}
	canceled := errors.Is(err, context.Canceled) || errors.Is(err, context.Cause(ctx))
	if canceled && ctx.Err() != nil {
		return exitInterrupted
	}
	warnf(root, "%v", err)
	if _, isUsage := errors.AsType[usageError](err); isUsage || errors.Is(err, corpus.ErrUsage) {
		return exitUsage
	}
	return exitFailed
}

// warnf prints a line on stderr. It may hold a file's name or a server's words, so it is escaped.
func warnf(cmd *cobra.Command, format string, args ...any) {
	cmd.PrintErrln("textmill:", printable.Text(fmt.Sprintf(format, args...)))
}

// isClosedPipe reports whether the reader of our output has gone, as head does.
func isClosedPipe(err error) bool {
	if failed, ok := errors.AsType[*os.PathError](err); !ok || failed.Op != "write" {
		return false
	}
	if runtime.GOOS == "windows" {
		const brokenPipe, noData = syscall.Errno(109), syscall.Errno(232)
		return errors.Is(err, brokenPipe) || errors.Is(err, noData)
	}
	return errors.Is(err, syscall.EPIPE)
}
