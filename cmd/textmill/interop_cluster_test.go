//go:build interop && unix

package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"textmill/corpus"
)

// A clusterJob is a Temporal server, an S3 server, and a job of 150 slow pages on one host.
type clusterJob struct {
	*sandbox
	address  string
	temporal *process
	broken   *atomic.Bool
	site     *site
	urls     []string
	job      []string
}

func newClusterJob(t *testing.T) *clusterJob {
	f := &clusterJob{sandbox: newSandbox(t), site: serve(t, numbered(60*time.Millisecond))}
	f.address = f.freeAddress()
	f.broken = f.startS3()
	f.urls = f.site.urls(150)
	f.temporal = f.startTemporal(f.address)
	list := f.write("urls.txt", f.urls...)
	f.job = []string{"build", "--temporal", f.address, "--delay", "0", "--per-host", "1", "--dedup", "exact", list, "-o", "s3://bucket/out/"}
	return f
}

func (f *clusterJob) worker() *process { return f.start("worker", "--temporal", f.address) }

// halfWay waits until the job is past a checkpoint.
func (f *clusterJob) halfWay() {
	f.waitFor("progress", func() bool { return f.site.requests() > 90 })
}

func (f *clusterJob) expectWhole(submitter *process) {
	f.Helper()
	f.expect(submitter, exitOK, "135 kept", "15 http-404")
	f.expectEachOnce("bucket/out/", f.urls, 135)
	f.equal("requests for the first page, which a checkpoint held", f.site.requestsFor("/0"), 1)
}

func (f *clusterJob) waitToHear(p *process, words string) {
	f.waitFor(words, func() bool { return strings.Contains(p.stderr.String(), words) })
}

func TestInteropAKilledWorkerAndSubmitterAreReplaced(t *testing.T) {
	f := newClusterJob(t)
	f.job = append(f.job, "--header", "Authorization: Bearer open-sesame")
	submitter := f.start(f.job...)
	f.waitToHear(submitter, "no worker")
	first := f.worker()
	f.halfWay()
	first.kill()
	submitter.kill()
	f.expect(f.start(append(f.job, "--redact")...), exitFailed, "other inputs or options")
	submitter = f.start(f.job...)
	f.waitToHear(submitter, "attached")
	f.worker()
	f.expectWhole(submitter)

	history := f.histories(f.address)
	f.equal("the history can be read", strings.Contains(history, "s3://bucket/out/"), true)
	for _, secret := range []string{"open-sesame", "tester-secret", f.site.URL} {
		f.equal("the history holds "+secret, strings.Contains(history, secret), false)
	}
	f.equal("exit code of a search of the output for the header", exitCodeOf(f.command("grep", "-r", "open-sesame", "bucket").Run()), 1)
}

func TestInteropAFrozenWorkerComesBack(t *testing.T) {
	f := newClusterJob(t)
	frozen := f.worker()
	submitter := f.start(f.job...)
	f.halfWay()
	f.must(frozen.Process.Signal(syscall.SIGSTOP))
	f.worker()
	before := f.site.requests()
	began := time.Now()
	f.waitFor("the takeover", func() bool { return f.site.requests() > before+10 })
	t.Log("taken over after", time.Since(began))
	f.must(frozen.Process.Signal(syscall.SIGCONT))
	f.expectWhole(submitter)
}

func TestInteropTheServerRestarts(t *testing.T) {
	f := newClusterJob(t)
	f.worker()
	submitter := f.start(f.job...)
	f.halfWay()
	f.temporal.kill()
	f.waitToHear(submitter, "lost Temporal")
	f.startTemporal(f.address)
	f.expectWhole(submitter)
}

func TestInteropStorageFailsForAWhile(t *testing.T) {
	f := newClusterJob(t)
	f.worker()
	submitter := f.start(f.job...)
	f.halfWay()
	f.broken.Store(true)
	f.waitToHear(submitter, "trying again after")
	f.broken.Store(false)
	f.expectWhole(submitter)
}

func TestInteropAJobIsCancelledResumedAndExtended(t *testing.T) {
	f := newClusterJob(t)
	f.worker()
	submitter := f.start(f.job...)
	f.halfWay()
	f.run(append(f.job, "--cancel")...)
	f.expect(submitter, exitFailed, "cancelled")
	f.equal("exit code of a search of the output for the options", exitCodeOf(f.command("grep", "-r", "PerHost", "bucket").Run()), 1)
	f.expect(f.start(append(f.job, "--cancel")...), exitFailed, "no job")
	f.expectWhole(f.start(f.job...))

	// A page on another host repeats one that is kept already.
	copied := strings.Replace(f.urls[1], "127.0.0.1", "localhost", 1)
	f.write("urls.txt", copied, f.site.URL+"/150")
	f.expect(f.start(f.job...), exitOK, "136 kept", "1 duplicate")
	_, rejects := f.results("bucket/out/")
	f.equal("the copy is the duplicate", slices.ContainsFunc(rejects, func(r corpus.Reject) bool { return r.Source == copied }), true)
	f.expect(f.start("build", "urls.txt", "--dedup", "exact", "-o", "s3://bucket/out/"), exitFailed, "with --temporal")
}

func TestInteropAClusterGivesWhatOneMachineGives(t *testing.T) {
	f := newClusterJob(t)
	var paths []string
	for n := range 5 {
		content, _ := archive(fmt.Sprintf("mirror%d.test", n), 10*n, 10*n+25)
		path := fmt.Sprintf("crawl/%d.warc", n)
		f.write("bucket/"+path, content+capture("http://empty.test/", ""))
		paths = append(paths, path)
	}
	f.write("bucket/crawl/warc.paths", paths...)
	f.worker()
	f.worker()
	args := []string{"build", "s3://bucket/crawl/warc.paths", "--dedup", "near", "--split", "test=0.2", "--format", "parquet", "-o"}
	f.run(append(args, "local/")...)
	f.run(append(args, "shared/", "--temporal", f.address)...)

	sorted := func(output string) string {
		records, rejects := f.results(output)
		var lines []string
		for _, record := range records {
			lines = append(lines, fmt.Sprintf("%#v", record))
		}
		for _, reject := range rejects {
			lines = append(lines, fmt.Sprintf("%#v", reject))
		}
		return strings.Join(slices.Sorted(slices.Values(lines)), "\n")
	}
	f.equal("records and rejects", sorted("shared/"), sorted("local/"))
	records, rejects := f.results("shared/")
	f.equal("counts", []int{len(records), len(rejects)}, []int{65, 65})
	f.equal("the card counts them", strings.Contains(string(f.read("shared/README.md")), "Documents: 65"), true)
}

func TestInteropWhatIsMissingIsNamed(t *testing.T) {
	f := newClusterJob(t)
	nowhere := f.freeAddress()
	f.expect(f.start("worker", "--temporal", nowhere), exitFailed, nowhere)
	f.expect(f.start(append(f.job, "-o", "s3://absent/out/")...), exitFailed, "absent", "no such bucket")
	f.env = append(f.env, "TEMPORAL_NAMESPACE=elsewhere")
	f.expect(f.start(f.job...), exitFailed, `namespace "elsewhere"`)
	f.expect(f.worker(), exitFailed, "elsewhere")
	f.env = append(f.env, "AWS_SECRET_ACCESS_KEY=wrong-secret")
	f.expect(f.start("build", "urls.txt", "-o", "s3://bucket/out/"), exitFailed, "AWS_SECRET_ACCESS_KEY")
	f.equal("requests", f.site.requests(), 0)
}

func TestInteropS3WithoutAClusterSurvivesAKill(t *testing.T) {
	t.Parallel()
	for _, output := range []string{"out/", "corpus.jsonl.gz"} {
		t.Run(output, func(t *testing.T) {
			d := newSandbox(t)
			d.startS3()
			// The keys come from the credentials file.
			d.write("credentials", "[mine]", "aws_access_key_id = tester", "aws_secret_access_key = tester-secret")
			d.env = append(d.env, "AWS_ACCESS_KEY_ID=", "AWS_SECRET_ACCESS_KEY=", "AWS_PROFILE=mine",
				"AWS_SHARED_CREDENTIALS_FILE="+d.path("credentials"))
			s := serve(t, numbered(100*time.Millisecond))
			urls := s.urls(120)
			args := []string{"build", "--delay", "0", "--per-host", "1", d.write("urls.txt", urls...), "-o", "s3://bucket/" + output}
			first := d.start(args...)
			d.waitFor("a request", func() bool { return s.requests() > 0 })
			d.expect(d.start(args...), exitFailed, "another textmill run")
			d.waitFor("progress", func() bool { return s.requests() > 60 })
			first.kill()
			d.run(args...)
			d.expectEachOnce("bucket/"+output, urls, 108)
			d.equal("requests for the first page", s.requestsFor("/0"), 1)
			d.equal("rows read back", strings.Count(d.run("refine", "s3://bucket/"+output), "\n"), 108)

			d.run("build", urls[0], "--overwrite", "-o", "s3://bucket/"+output)
			d.expectEachOnce("bucket/"+output, urls[:1], 1)
		})
	}
}

func TestInteropTheClusterPagesExamplesRun(t *testing.T) {
	f := newClusterJob(t)
	f.setUpExamples()
	page, err := os.ReadFile(root + "/testdata/pages/sourdough.html")
	f.must(err)
	f.write("bucket/crawl/1.warc", capture("http://example.org/", string(page)))
	f.write("bucket/crawl/warc.paths", "crawl/1.warc")
	f.runExamples(root+"/docs/cluster.md", "HOST:7233 &", f.address+` & trap "kill $!" EXIT`, "HOST:7233", f.address)
	f.expectEachOnce("bucket/snapshot/", []string{"http://example.org/"}, 1)
}
