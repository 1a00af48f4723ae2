package isolate

import (
	"errors"
	"os"
	"slices"
	"testing"
	"time"
)

func TestMain(m *testing.M) {
	Serve("test", func(int) func(string) int {
		return func(job string) int {
			var hoard [][]byte
			for job == "spin" || job == "hoard" {
				if job == "hoard" {
					hoard = append(hoard, slices.Repeat([]byte{1}, 16<<20))
				}
			}
			if job == "panic" {
				panic(len(hoard))
			}
			return os.Getpid()
		}
	})
	m.Run()
}

func TestAWorkerIsReplacedOnlyAfterAJobEndsIt(t *testing.T) {
	w := New[string, int](t.Context(), Options{Name: "test", Setup: 1, Memory: 256 << 20, Timeout: time.Minute})
	defer w.Stop()
	pid := func() int {
		pids, err := w.Run(time.Minute, "fine", "fine")
		if err != nil || pids[0] != pids[1] || pids[0] == os.Getpid() {
			t.Fatalf("got %v, %v", pids, err)
		}
		return pids[0]
	}
	for _, c := range []struct {
		job     string
		timeout time.Duration
		want    error
	}{
		{"fine", time.Minute, nil},
		{"spin", 50 * time.Millisecond, ErrTimeout},
		{"panic", time.Minute, ErrCrashed},
		{"hoard", time.Minute, ErrCrashed},
	} {
		if c.job == "hoard" && raceDetector {
			continue // There is no cap.
		}
		before := pid()
		if _, err := w.Run(c.timeout, "fine", c.job); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", c.job, err, c.want)
		}
		after := pid()
		if replaced := after != before; replaced != (c.want != nil) {
			t.Errorf("%s: the worker was %d and is %d", c.job, before, after)
		}
	}
}
