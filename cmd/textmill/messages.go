package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"textmill/corpus"
	"textmill/internal/printable"
)

// messages is what a long command prints on stderr: progress, warnings and a summary.
type messages struct {
	quiet, verbose bool
	stderr         io.Writer
	bar            *progressbar.ProgressBar // nil until there is progress to show
}

func (m *messages) addFlags(f *flagGroups) {
	g := f.group("General")
	g.BoolVarP(&m.quiet, "quiet", "q", false, "print nothing but errors")
	g.BoolVarP(&m.verbose, "verbose", "v", false, "print a line for each input")
}

// connect gives config the command's streams, and sends its warnings here.
func (m *messages) connect(cmd *cobra.Command, config *corpus.Config) {
	m.stderr = cmd.ErrOrStderr()
	config.Stdin, config.Stdout = cmd.InOrStdin(), cmd.OutOrStdout()
	config.Warn = m.warn
	if m.verbose {
		config.Trace = m.trace
	}
}

// A job makes a corpus, as corpus.Build does.
type job func(context.Context, corpus.Config) (corpus.Summary, error)

// runJob does a job, and says how it went.
func (m *messages) runJob(cmd *cobra.Command, config corpus.Config, do job) error {
	m.connect(cmd, &config)
	if config.Output == "-" {
		config.Output = ""
	}
	resumable := config.Output != ""
	// Records on the same screen, perhaps by way of a pipe, would tear the bar.
	recordsShow := !resumable && (isTerminal(config.Stdout) || isPipe(config.Stdout))
	canDrawBar := isTerminal(m.stderr) && os.Getenv("TERM") != "dumb"
	if canDrawBar && !recordsShow && !m.quiet {
		config.Progress = m.showProgress
	}
	began := time.Now()
	summary, err := do(cmd.Context(), config)
	m.clearBar()
	if err == nil {
		m.print(describe(summary, config.Output, time.Since(began)))
		if summary.Kept == 0 && len(summary.Rejects) > 0 {
			return errors.New("every input was rejected; " + whereToLook(summary))
		}
		return nil
	}
	if resumable && cmd.Context().Err() != nil {
		m.warn("interrupted" + keptSoFar(summary) + "; " + howToCarryOn(config))
	}
	if resumable && isWriteError(err) {
		return fmt.Errorf("%w; make room, then %s", err, howToCarryOn(config))
	}
	return err
}

func isWriteError(err error) bool {
	failed, ok := errors.AsType[*fs.PathError](err)
	return ok && (failed.Op == "write" || failed.Op == "sync")
}

func keptSoFar(summary corpus.Summary) string {
	if summary.Kept == 0 {
		return ""
	}
	return ", with " + plural(summary.Kept, "record") + " saved"
}

func howToCarryOn(config corpus.Config) string {
	if config.Overwrite {
		return "run the same command without --overwrite to carry on"
	}
	return "run the same command to carry on"
}

// showProgress draws a bar, or a spinner while the total is 0.
func (m *messages) showProgress(done, total int) {
	const unknown, lineSpinner = -1, 9 // as package progressbar has them
	if total == 0 {
		total = unknown
	}
	sameKind := m.bar != nil && (total < 0) == (m.bar.GetMax() < 0)
	resumesAfterEnd := sameKind && m.bar.IsFinished() && done < total
	if !sameKind || resumesAfterEnd {
		m.clearBar()
		m.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(m.stderr), progressbar.OptionSetWidth(24),
			progressbar.OptionShowCount(), progressbar.OptionShowIts(), progressbar.OptionSetItsString("pages"),
			progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionSpinnerType(lineSpinner), progressbar.OptionClearOnFinish())
	} else if total > 0 && total != m.bar.GetMax() {
		m.bar.ChangeMax(total)
	}
	_ = m.bar.Set(done)
}

func (m *messages) clearBar() {
	if m.bar != nil {
		_ = m.bar.Clear()
	}
}

func (m *messages) warn(line string)  { m.print("textmill: " + line + "\n") }
func (m *messages) trace(line string) { m.print(line + "\n") }

func (m *messages) print(text string) {
	if !m.quiet {
		m.clearBar()
		fmt.Fprint(m.stderr, printable.Text(text))
	}
}

// statOf describes the file behind a stream, or returns nil if there is none.
func statOf(stream any) fs.FileInfo {
	file, _ := stream.(*os.File)
	info, _ := file.Stat() // It fails for a nil file.
	return info
}

func isPipe(w io.Writer) bool {
	info := statOf(w)
	return info != nil && info.Mode()&fs.ModeNamedPipe != 0
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
