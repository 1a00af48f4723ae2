package main

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestKillsLoseAndRepeatNothing(t *testing.T) {
	t.Parallel()
	for _, flags := range [][]string{
		{"-o", "corpus.jsonl", "--dedup", "near"},
		{"-o", "corpus.jsonl.zst", "--warc", "saved.warc.gz"},
		{"-o", "corpus.parquet"},
		{"-o", "shards/", "--shard-size", "20KiB", "--split", "test=0.3", "--compress", "gzip"},
	} {
		t.Run(flags[1], func(t *testing.T) {
			d := newSandbox(t)
			s := serve(t, numbered(25*time.Millisecond))
			urls := s.urls(240)
			random := rand.New(rand.NewPCG(1, 2))
			args := slices.Concat([]string{"build", "--delay", "0", d.write("urls.txt", urls...)}, flags)
			for _, more := range []int{3, 70, 10, 70} {
				goal := s.requests() + more
				p := d.start(args...)
				d.waitFor("progress", func() bool { return s.requests() >= goal || p.done() })
				time.Sleep(time.Duration(random.IntN(20)) * time.Millisecond)
				p.kill()
			}
			d.run(args...)
			d.expectEachOnce(flags[1], urls, 216)

			before := s.requests()
			d.run(args...)
			d.equal("requests of a rerun", s.requests(), before)
			d.expectEachOnce(flags[1], urls, 216)
			if slices.Contains(flags, "--warc") {
				d.run("build", "saved.warc.gz", "-o", "rebuilt.jsonl")
				d.expectEachOnce("rebuilt.jsonl", slices.DeleteFunc(urls, func(url string) bool { return strings.HasSuffix(url, "9") }), 216)
			}
		})
	}
}

func TestARerunRetriesWhatMayPassEvenIfItIsNoLongerListed(t *testing.T) {
	d := newSandbox(t)
	var mended atomic.Bool
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if numberOf(r) == 1 && !mended.Load() {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		numbered(0)(w, r)
	})
	urls := s.urls(12)
	args := []string{"build", "--delay", "0", "--retries", "0", "-o", "corpus.jsonl"}
	d.expect(d.start(append(args, urls[:10]...)...), exitOK, "1 http-502", "run again to retry 1")
	d.expectEachOnce("corpus.jsonl", urls[:10], 8)

	mended.Store(true)
	d.must(os.Remove(d.path("corpus.jsonl.rejects")))
	d.run(append(args, urls[5:]...)...)
	d.expectEachOnce("corpus.jsonl", urls, 11)
	d.equal("requests", s.requests(), 13)
}

func TestBrokenPagesDoNotKeepAHostsOthersFromARerun(t *testing.T) {
	d := newSandbox(t)
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if numberOf(r) < 20 {
			w.WriteHeader(http.StatusInternalServerError)
		} else {
			fmt.Fprint(w, article(numberOf(r)))
		}
	})
	urls := s.urls(40)
	args := []string{"build", "--delay", "0", "--retries", "0", "--per-host", "1", "-o", "corpus.jsonl", d.write("urls.txt", urls...)}
	d.expect(d.start(args...), exitFailed, "40 http-500")
	d.equal("requests before the host is left alone", s.requests(), 14)
	d.run(args...)
	d.expectEachOnce("corpus.jsonl", urls, 20)
}

func TestASecondRunOnOneOutputIsRefused(t *testing.T) {
	d := newSandbox(t)
	release := make(chan struct{})
	s := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		<-release
		fmt.Fprint(w, article(1))
	})
	args := []string{"build", s.URL, "-o", "corpus.jsonl"}
	first := d.start(args...)
	d.waitFor("a request", func() bool { return s.requests() > 0 })
	d.expect(d.start(append(args, "--overwrite")...), exitFailed, "another textmill run")
	close(release)
	d.expect(first, exitOK)
	d.expectEachOnce("corpus.jsonl", []string{s.URL}, 1)
}

func TestLocalInputsComeOutInOrderForAnyWorkers(t *testing.T) {
	d := newSandbox(t)
	var names []string
	for number := 40; number > 0; number-- {
		filler := strings.Repeat("<p>Filler for some pages.</p>", number%5*300)
		names = append(names, d.write(fmt.Sprintf("%d.html", number), article(number), filler))
	}
	one := d.run(append([]string{"build", "--workers", "1"}, names...)...)
	d.equal("the output of three workers", d.run(append([]string{"build", "--workers", "3"}, names...)...), one)
	var sources []string
	for _, row := range decodeLines[struct{ Source string }](d, []byte(one)) {
		sources = append(sources, row.Source)
	}
	d.equal("order", sources, names)
}

func TestAClosedPipeEndsTheRunQuietly(t *testing.T) {
	d := newSandbox(t)
	reader, writer, err := os.Pipe()
	d.must(err)
	d.must(reader.Close())
	defer writer.Close()
	p := d.command("textmill", "build", d.write("page.html", article(1)))
	p.Stdout = writer
	d.equal("stderr", d.expect(d.launch(p), exitOK).stderr.String(), "")
}
