//go:build linux

package main

import (
	"bufio"
	"bytes"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"time"

	"textmill/corpus/internal/source/unpack"
	"textmill/corpus/internal/source/warc"
)

// writeArchives writes the benchmark pages as WARC files of about this size each, over and over if need be.
func (b *bench) writeArchives(count, size int, packing warc.Packing) (names []string, pages int) {
	for n := range count {
		names = append(names, b.path(fmt.Sprintf("%d.warc", n)))
		file := must(os.Create(names[n]))
		w := bufio.NewWriter(file)
		for written := 0; written < size; pages++ {
			gzipped := must(os.ReadFile(b.pages[pages%len(b.pages)]))
			body := must(unpack.ReadAll(nil, bytes.NewReader(gzipped), 1<<30))
			written += must(w.Write(warc.AppendExchange(nil, warc.Exchange{
				URL: fmt.Sprint("http://archive.test/", pages), Time: time.Now(), Status: http.StatusOK,
				Header: http.Header{"Content-Type": {"text/html"}}, Body: body,
			}, packing)))
		}
		check(w.Flush())
		check(file.Close())
	}
	return names, pages
}

// archive builds from 100 MB of pages, and from ten archives' worth of the same
// pages in one. A worker's peak is set by the largest page that it meets, so there
// is one worker, which meets the same pages in both.
func (b *bench) archive() {
	names, pages := b.writeArchives(1, 100e6, warc.PackingOf(".warc"))
	small := b.watch(b.build(names[0], "--extractor", "fast", "--workers", "1")...)
	content := must(os.ReadFile(names[0]))
	file := must(os.Create(b.path("large.warc")))
	for n := range 10 { // Each copy gets a host of its own, with a name of the same length.
		must(file.Write(bytes.ReplaceAll(content, []byte("http://archive.test/"), fmt.Appendf(nil, "http://archiv%d.test/", n))))
	}
	check(file.Close())
	large := b.watch(b.build(file.Name(), "--extractor", "fast", "--workers", "1")...)
	b.show(fmt.Sprintf("a 100 MB archive of %d pages, peak MB", pages), small.peak)
	// The garbage collector's timing moves the peak by a tenth.
	b.atMost("a 1 GB archive, times that", large.peak/small.peak, 1.1)
}

// cluster compares the CPU of a worker and a submitter with that of a local build.
func (b *bench) cluster() {
	if !installed("temporal") {
		return
	}
	archives, pages := b.writeArchives(4, 60e6, warc.PackingOf(".warc.gz"))
	server, address := b.startTemporal()
	for _, extractor := range []string{"auto", "fast"} {
		build := with([]string{b.textmill, "build", "--overwrite", "--extractor", extractor, "--preset", "training"}, archives...)
		local := b.run(with(build, "-o", b.path("local")+"/")...)
		worker := b.launch(b.textmill, "worker", "--temporal", address)
		submitter := b.run(with(build, "-o", b.path("shared")+"/", "--temporal", address)...)
		clusterCPU := submitter.cpu + worker.stop().cpu
		b.show(fmt.Sprintf("%s on a cluster, ms of CPU for each of %d archived pages", extractor, pages), 1000*clusterCPU/float64(pages))
		b.atMost(extractor+" on a cluster, % more CPU than on one machine", 100*(clusterCPU/local.cpu-1), 15)
	}
	b.show("Temporal's own server, seconds of CPU, with its start", server.stop().cpu)
}

// startTemporal starts a server on a free port, and waits up to a minute for it to answer.
func (b *bench) startTemporal() (server *process, address string) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	address = listener.Addr().String()
	check(listener.Close())
	_, port, _ := net.SplitHostPort(address)
	server = b.launch("temporal", "server", "start-dev", "--ip", "127.0.0.1", "--port", port, "--headless")
	for range 60 {
		if exec.Command("temporal", "operator", "namespace", "describe", "--namespace", "default", "--address", address).Run() == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return server, address
}
