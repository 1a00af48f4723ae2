package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
)

// runClean runs textmill clean in this process, and returns its exit code and stderr.
func runClean(ctx context.Context, stdin io.Reader, stdout io.Writer, args ...string) (int, string) {
	var stderr strings.Builder
	root := rootCommand()
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(&stderr)
	code := execute(ctx, root, append([]string{"clean"}, args...))
	return code, stderr.String()
}

func TestCleanCommand(t *testing.T) {
	notes := filepath.Join(t.TempDir(), "notes.txt")
	if err := os.WriteFile(notes, []byte("\xff\xfeh\x00\xe9\x00\r\x00\n\x00"), 0o600); err != nil {
		t.Fatal(err)
	}
	const utf16 = "m\x00i\x00l\x00l\x00"
	long := strings.Repeat("The wheel turns.\n\n", 500) // more than decides the encoding
	for _, c := range []struct {
		name                  string
		args                  []string
		stdin, stdout, stderr string // stderr is part of its one line, or "" if there is none
		code                  int
	}{
		{name: "UTF-8", stdin: "“Low\ntide”[1]", stdout: "\"Low tide\"\n"},
		{name: "nothing"},
		{name: "one letter", stdin: "a", stdout: "a\n"},
		{name: "blanks", args: []string{"-"}, stdin: " \n"},
		{name: "UTF-16 in a file", args: []string{notes}, stdout: "hé\n"},
		{name: "a byte order mark", stdin: "\ufeffMühle", stdout: "Mühle\n"},
		{name: "U+FFFD in good UTF-8", stdin: long + "M\ufffdhle", stdout: long + "M\ufffdhle\n"},

		{name: "Windows-1252", stdin: "M\xfchle", stdout: "Mühle\n", stderr: "read as windows-1252"},
		{name: "late bad bytes", stdin: long + "M\xfchle \xfc", stdout: long + "M\ufffdhle \ufffd\n", stderr: "--charset"},
		{name: "a bad byte after a mark", stdin: "\ufeffM\xfchle", stdout: "M\ufffdhle\n", stderr: "--charset"},
		{name: "a wrong charset", args: []string{"--charset", "utf-8"}, stdin: "M\xfchle", stdout: "M\ufffdhle\n", stderr: "not utf-8"},
		{name: "a right charset", args: []string{"--charset", "koi8-r"}, stdin: "\xcd\xc5\xcc", stdout: "мел\n"},
		{name: "an unknown charset", args: []string{"--charset", "klingon"}, stderr: "is unknown", code: exitUsage},

		{name: "gzip", stdin: "\x1f\x8b\x08", stderr: "gzip", code: exitFailed},
		{name: "UTF-32", stdin: "\xff\xfe\x00\x00m\x00\x00\x00", stderr: "UTF-32 (save it as UTF-8)", code: exitFailed},
		{name: "bare UTF-16", stdin: utf16, stderr: "--charset utf-16le", code: exitFailed},
		{name: "named UTF-16", args: []string{"--charset", "utf-16le"}, stdin: utf16, stdout: "mill\n"},
		{name: "text that starts like a program", args: []string{"--charset", "utf-8"}, stdin: "MZ made bikes", stdout: "MZ made bikes\n"},

		{name: "lynx", args: []string{"--profile", "lynx"}, stdin: "low_tide \xfc", stdout: "low tide \xfc"},
		{name: "none", args: []string{"--profile", "none"}, stdin: "\x1f\x8b  ", stdout: "\x1f\x8b  "},
		{name: "none with a charset", args: []string{"--profile", "none", "--charset", "latin1"}, stdin: "\xfc  ", stdout: "ü  "},
		{name: "an unknown profile", args: []string{"--profile", "links"}, stderr: "choose default, lynx or none", code: exitUsage},
		{name: "a missing file", args: []string{notes + "\x1b[2J"}, stderr: `notes.txt\x1b[2J`, code: exitFailed},
		{name: "two files", args: []string{notes, notes}, stderr: "one file", code: exitUsage},
	} {
		var stdout strings.Builder
		code, stderr := runClean(t.Context(), strings.NewReader(c.stdin), &stdout, c.args...)
		saidOnce := strings.Contains(stderr, c.stderr) && strings.Count(stderr, "\n") == min(len(c.stderr), 1)
		if code != c.code || stdout.String() != c.stdout || !saidOnce {
			t.Errorf("%s: exit code %d, stdout %.80q, stderr %q", c.name, code, &stdout, stderr)
		}
	}
}

func TestCleanReadsAByteAtATime(t *testing.T) {
	for input, want := range map[string]string{
		"\xff\xfem\x00\xfc\x00": "mü\n",
		"abc水車 \ufffd":          "abc水車 \ufffd\n",
		"ab水車":                  "ab水車\n",
	} {
		var stdout strings.Builder
		code, stderr := runClean(t.Context(), iotest.OneByteReader(strings.NewReader(input)), &stdout)
		if code != exitOK || stdout.String() != want || stderr != "" {
			t.Errorf("%q: exit code %d, stdout %q, stderr %q", input, code, &stdout, stderr)
		}
	}
}

func TestCleanWritesAParagraphBeforeTheNextComes(t *testing.T) {
	d := newSandbox(t)
	stdin, feed, err := os.Pipe()
	d.must(err)
	defer stdin.Close()
	defer feed.Close()
	p := d.command("textmill", "clean")
	p.Stdin = stdin
	d.launch(p)
	_, err = feed.WriteString("Low\ntide.\n\n")
	d.must(err)
	d.waitFor("the first paragraph", func() bool { return p.stdout.String() == "Low tide." })
	_, err = feed.WriteString("M\xfchle.\n\n")
	d.must(err)
	d.waitFor("the warning", func() bool { return strings.Contains(p.stderr.String(), "--charset") })
	d.must(feed.Close())
	d.expect(p, exitOK)
}

func TestCleanRefusesToAppendToItsInput(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "notes.txt"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if code, stderr := runClean(t.Context(), nil, file, file.Name()); code != exitUsage {
		t.Errorf("exit code %d, stderr %q", code, stderr)
	}
}

func TestCleanIsInterruptedWhileItWaits(t *testing.T) {
	silent, feed := io.Pipe()
	defer feed.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if code, stderr := runClean(ctx, silent, io.Discard); code != exitInterrupted {
		t.Errorf("exit code %d, stderr %q", code, stderr)
	}
}
