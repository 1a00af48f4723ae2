package main

import (
	"io"
	"os"

	"github.com/spf13/cobra"

	"textmill/clean"
	"textmill/internal/filetype"
)

type cleanOptions struct {
	profile clean.Profile
	charset string
}

func cleanCommand() *cobra.Command {
	o := cleanOptions{profile: clean.Default}
	var flags flagGroups
	addProfileFlag(&flags, &o.profile, "default")
	flags.group("Text").StringVar(&o.charset, "charset", "", "read the input in the encoding of this `NAME`, whatever it looks like")
	return flags.attachTo(&cobra.Command{
		Use:   "clean [flags] [FILE]",
		Short: "normalize plain text, from stdin to stdout",
		Long: `
Applies the rules that build applies to extracted text: it joins wrapped lines, repairs mojibake,
and removes reference marks and invisible characters, but leaves code alone. Input of any size streams.`,
		Example: `
  textmill clean notes.txt > notes.clean.txt
  textmill clean --charset koi8-r letter.txt
  lynx -dump page.html | textmill clean --profile lynx`,
		RunE: o.run,
	})
}

func (o *cleanOptions) run(cmd *cobra.Command, args []string) error {
	if len(args) > 1 {
		return usagef("clean takes one file; for several, use cat FILE... | textmill clean")
	}
	if err := filetype.CheckCharset(o.charset); err != nil {
		return usageError{err}
	}
	name, input := "the input", cmd.InOrStdin()
	if len(args) == 1 && args[0] != "-" {
		file, err := os.Open(args[0])
		if err != nil {
			return err
		}
		defer file.Close()
		if info := statOf(file); os.SameFile(info, statOf(cmd.OutOrStdout())) && info.Mode().IsRegular() {
			return usagef("%s is also the output; write to another file", args[0])
		}
		name, input = args[0], file
	}
	// A read cannot be cancelled, so Ctrl-C does not wait for it.
	done := make(chan error, 1)
	go func() { done <- o.copy(cmd, name, input) }()
	select {
	case err := <-done:
		return err
	case <-cmd.Context().Done():
		return cmd.Context().Err()
	}
}

// copy cleans input onto stdout. Under the default profile the text ends in a line break, as a terminal expects.
func (o *cleanOptions) copy(cmd *cobra.Command, name string, input io.Reader) (err error) {
	if o.profile == clean.Default || o.charset != "" {
		input, err = decode(cmd, name, input, o.charset)
		if err != nil {
			return err
		}
	}
	out := &watchedWriter{Writer: cmd.OutOrStdout()}
	if err := o.profile.Copy(out, input); err != nil {
		return err
	}
	if o.profile == clean.Default && out.used {
		_, err = io.WriteString(out, "\n")
	}
	return err
}

// A watchedWriter knows whether anything was written to it.
type watchedWriter struct {
	io.Writer
	used bool
}

func (w *watchedWriter) Write(p []byte) (int, error) {
	w.used = true
	return w.Writer.Write(p)
}
