package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// stateOf returns the fields of a process's status that follow its name, or nil once it is dead.
func stateOf(pid int) []string {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	fields := strings.Fields(string(status[strings.LastIndexByte(string(status), ')')+1:]))
	if len(fields) == 0 || fields[0] == "Z" {
		return nil
	}
	return fields
}

func isAlive(pid int) bool { return stateOf(pid) != nil }

func (p *process) children() (pids []int) {
	folders, _ := filepath.Glob("/proc/[0-9]*")
	for _, folder := range folders {
		pid, _ := strconv.Atoi(filepath.Base(folder))
		if state := stateOf(pid); state != nil && state[1] == strconv.Itoa(p.Process.Pid) {
			pids = append(pids, pid)
		}
	}
	return pids
}

// underWay starts a build of 100 pages, and returns once its workers have done some.
func (d *sandbox) underWay(flags ...string) (p *process, args, urls []string) {
	s := serve(d.T, numbered(20*time.Millisecond))
	urls = s.urls(100)
	args = append([]string{"build", "--delay", "0", "--workers", "2", "-o", "corpus.jsonl", d.write("urls.txt", urls...)}, flags...)
	p = d.start(args...)
	d.waitFor("progress", func() bool { return s.requests() > 20 })
	return p, args, urls
}

func TestAnInterruptIsResumable(t *testing.T) {
	d := newSandbox(t)
	p, args, urls := d.underWay()
	d.must(p.Process.Signal(os.Interrupt))
	d.expect(p, exitInterrupted, "same command")
	d.run(args...)
	d.expectEachOnce("corpus.jsonl", urls, 90)
}

func TestAnInterruptEndsTheWaitForStdin(t *testing.T) {
	d := newSandbox(t)
	reader, writer, err := os.Pipe()
	d.must(err)
	defer reader.Close()
	defer writer.Close()
	p := d.command("textmill", "build", "-")
	p.Stdin = reader
	d.launch(p)
	d.waitFor("a worker", func() bool { return len(p.children()) > 0 })
	d.must(p.Process.Signal(os.Interrupt))
	d.expect(p, exitInterrupted)
}

func TestFrozenWorkersAreKilledAndReplaced(t *testing.T) {
	d := newSandbox(t)
	p, _, urls := d.underWay("--extract-timeout", "3s")
	frozen := p.children()
	for _, pid := range frozen {
		d.must(syscall.Kill(pid, syscall.SIGSTOP))
	}
	d.expect(p, exitOK)
	d.expectEachOnce("corpus.jsonl", urls, 90)
	d.equal("a frozen worker lives", len(frozen) == 0 || slices.ContainsFunc(frozen, isAlive), false)
	if !strings.Contains(string(d.read("corpus.jsonl")), `"extractor":"walker"`) {
		t.Error("no record says that the walker took over")
	}
}

func TestNoWorkerOutlivesAKilledParent(t *testing.T) {
	d := newSandbox(t)
	p, _, _ := d.underWay()
	workers := p.children()
	d.must(syscall.Kill(workers[0], syscall.SIGSTOP)) // This one cannot even notice.
	p.kill()
	d.waitFor("the workers' end", func() bool { return !slices.ContainsFunc(workers, isAlive) })
}

func TestAFullDiskIsNamedAndResumable(t *testing.T) {
	d := newSandbox(t)
	urls := serve(t, numbered(0)).urls(100)
	args := []string{"build", "--delay", "0", "-o", "corpus.jsonl", d.write("urls.txt", urls...)}
	limited := d.command("sh", append([]string{"-c", `ulimit -f 60 && exec textmill "$@"`, "sh"}, args...)...)
	d.expect(d.launch(limited), exitFailed, "corpus.jsonl", "same command")
	d.run(args...)
	d.expectEachOnce("corpus.jsonl", urls, 90)
}

func TestProgressShowsOnATerminalOnly(t *testing.T) {
	d := newSandbox(t)
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	d.must(err)
	defer screen.Close()
	d.must(unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPTN)
	d.must(err)
	terminal, err := os.OpenFile(fmt.Sprintf("/dev/pts/%d", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	d.must(err)

	d.env = append(d.env, "TERM=xterm")
	args := append([]string{"build", "--delay", "150ms", "--overwrite", "-o", "corpus.jsonl"}, serve(t, numbered(0)).urls(8)...)
	p := d.command("textmill", args...)
	p.Stderr = terminal
	d.launch(p)
	d.must(terminal.Close())
	shown, _ := io.ReadAll(screen) // It ends in an error when the terminal's last writer is gone.
	if text := string(shown); !strings.Contains(text, "/8") || !strings.Contains(text, "pages/") || !strings.Contains(text, "8 kept") {
		t.Errorf("the terminal shows %q", text)
	}
	if log := d.expect(d.start(args...), exitOK).stderr.String(); strings.ContainsAny(log, "\r\x1b") {
		t.Errorf("a log holds %q", log)
	}
}
