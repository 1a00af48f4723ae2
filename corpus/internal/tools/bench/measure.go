//go:build linux

package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// A cost is what a command took, with all its processes.
type cost struct {
	wall, cpu float64 // seconds
	peak      float64 // MB resident, summed; only from watch
}

// A process is a command that has been started. Its stdout goes to the scratch file "out".
type process struct {
	*exec.Cmd
	began  time.Time
	stderr bytes.Buffer
}

func (b *bench) launch(args ...string) *process {
	out := must(os.Create(b.path("out")))
	defer out.Close()
	p := &process{Cmd: exec.Command(args[0], args[1:]...), began: time.Now()}
	p.Stdout = out
	p.Stderr = &p.stderr
	p.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	check(p.Start())
	return p
}

func (p *process) cost() cost {
	return cost{wall: time.Since(p.began).Seconds(), cpu: (p.ProcessState.UserTime() + p.ProcessState.SystemTime()).Seconds()}
}

func (p *process) wait() cost {
	if err := p.Wait(); err != nil {
		log.Fatalf("%.200s: %v\n%s", p, err, &p.stderr)
	}
	return p.cost()
}

// stop ends a server.
func (p *process) stop() cost {
	check(p.Process.Signal(os.Interrupt))
	_ = p.Wait() // An interrupted server need not exit with 0.
	return p.cost()
}

func (b *bench) run(args ...string) cost { return b.launch(args...).wait() }

// output runs a command and returns its stdout.
func (b *bench) output(args ...string) []byte {
	b.run(args...)
	return must(os.ReadFile(b.path("out")))
}

// watch is run that also samples memory, which takes some CPU from the command.
func (b *bench) watch(args ...string) cost {
	p := b.launch(args...)
	ended := make(chan cost)
	go func() { ended <- p.wait() }()
	for peak := 0.0; ; {
		select {
		case c := <-ended:
			c.peak = peak
			return c
		case <-time.After(20 * time.Millisecond):
			peak = max(peak, resident(p.Process.Pid))
		}
	}
}

// resident returns the MB of a process and its children. Pages that they share count for each.
func resident(pid int) float64 {
	var size, pages float64
	statm, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	_, _ = fmt.Sscan(string(statm), &size, &pages) // One that has ended counts 0.
	total := pages * float64(os.Getpagesize()) / 1e6
	for _, list := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))) {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			total += resident(must(strconv.Atoi(child)))
		}
	}
	return total
}

// rounds runs the commands in turn, several times over, and returns their costs round by round.
func (b *bench) rounds(count int, commands ...[]string) (all [][]cost) {
	for range count {
		var round []cost
		for _, command := range commands {
			round = append(round, b.run(command...))
		}
		all = append(all, round)
	}
	return all
}

// median returns the middle one of a figure from each round. A machine's speed
// drifts, so a ratio is taken between runs that followed each other.
func median(rounds [][]cost, figure func(round []cost) float64) float64 {
	var figures []float64
	for _, round := range rounds {
		figures = append(figures, figure(round))
	}
	slices.Sort(figures)
	return figures[len(figures)/2]
}

// These compare a round's first command with its second.
func cpuRatio(round []cost) float64  { return round[0].cpu / round[1].cpu }
func wallRatio(round []cost) float64 { return round[0].wall / round[1].wall }
func peakRatio(round []cost) float64 { return round[0].peak / round[1].peak }

// with returns a command with more arguments.
func with(command []string, args ...string) []string { return slices.Concat(command, args) }

// build returns the command of a build into a file, with two workers unless args say otherwise.
func (b *bench) build(args ...string) []string {
	return append([]string{b.textmill, "build", "--ignore-opt-out", "--workers", "2", "--overwrite", "-o", b.path("corpus.jsonl")}, args...)
}

// expectRecords keeps a run that skipped its work from passing for a fast one.
func (b *bench) expectRecords(count int) {
	if got := bytes.Count(must(os.ReadFile(b.path("corpus.jsonl"))), []byte("\n")); got != count {
		log.Fatalf("the corpus has %d records, want %d", got, count)
	}
}

func installed(program string) bool {
	_, err := exec.LookPath(program)
	if err != nil {
		fmt.Printf("  left out: %s is not installed\n", program)
	}
	return err == nil
}
