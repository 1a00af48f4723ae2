//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// serve starts so many hosts, each on a loopback address of its own.
func serve(hosts int, handler http.HandlerFunc) (origins []string, stop func()) {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
	for n := range hosts {
		listener := must(net.Listen("tcp", fmt.Sprintf("127.1.%d.%d:0", n/250, 1+n%250)))
		origins = append(origins, "http://"+listener.Addr().String())
		go func() { _ = server.Serve(listener) }()
	}
	return origins, func() { _ = server.Close() }
}

func paragraph(name string) string {
	return "<p>The survey of " + name + " was made in calm weather, and its soundings agree with those of the older chart.</p>"
}

func smallPage(w http.ResponseWriter, r *http.Request) {
	fmt.Fprint(w, "<!doctype html><title>A survey</title><article>", strings.Repeat(paragraph(r.Host+r.URL.Path), 5), "</article>")
}

// list writes so many URLs, sorted by host, and returns the file's name.
func (b *bench) list(origins []string, urls int) string {
	var lines bytes.Buffer
	for n := range urls {
		fmt.Fprintf(&lines, "%s/page/%d\n", origins[n*len(origins)/urls], n)
	}
	check(os.WriteFile(b.path("urls.txt"), lines.Bytes(), 0o666))
	return b.path("urls.txt")
}

func (b *bench) fetchSmall(origins []string, urls int) cost {
	c := b.watch(b.build("--delay", "0", b.list(origins, urls))...)
	b.expectRecords(urls)
	return c
}

func (b *bench) memory() {
	origins, stop := serve(100, smallPage)
	defer stop()
	first := b.fetchSmall(origins, 100_000)
	more := b.fetchSmall(origins, 400_000)
	b.atMost("100,000 pages on 100 hosts, peak MB", first.peak, 300)
	b.atMost("bytes for each of 300,000 further pages", (more.peak-first.peak)*1e6/300_000, 100)
}

// hosts compares a run with one in which every slot is busy all the time.
func (b *bench) hosts() {
	const (
		hosts       = 10_000
		stalled     = 2 * hosts / 250 // those whose address ends in 7 or 77
		pages       = 3               // on each host
		concurrency = 256
		latency     = 0.2 // seconds
		timeout     = 2.0
	)
	origins, stop := serve(hosts, func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.Host, ".7:") || strings.Contains(r.Host, ".77:") {
			<-r.Context().Done()
			return
		}
		time.Sleep(time.Duration(latency * float64(time.Second)))
		smallPage(w, r)
	})
	defer stop()
	ideal := ((hosts-stalled)*(pages+1)*latency + stalled*pages*timeout) / concurrency // The 1 is robots.txt.
	list := b.list(origins, hosts*pages)
	build := b.build("--concurrency", fmt.Sprint(concurrency), "--timeout", fmt.Sprint(timeout), "--retries", "0", list)
	for _, limit := range []struct{ name, value string }{{"as is", "$(ulimit -n)"}, {"1024", "1024"}} {
		c := b.run(with([]string{"sh", "-c", "ulimit -n " + limit.value + ` && exec "$@"`, "sh"}, build...)...)
		b.expectRecords((hosts - stalled) * pages)
		b.atLeast("10,000 hosts, % of the throughput allowed, with ulimit -n "+limit.name, 100*ideal/c.wall, 80)
	}
}

// served checks that a page gives the same text from a server as from its file.
func (b *bench) served() {
	origins, stop := serve(1, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		w.Header().Set("Content-Encoding", "gzip")
		http.ServeFile(w, r, filepath.Join(b.sets, r.URL.Path))
	})
	defer stop()
	files := htmlPages(filepath.Join(b.sets, "*", "pages"))
	var urls []string
	for _, file := range files {
		urls = append(urls, origins[0]+strings.TrimPrefix(file, b.sets))
	}
	saved := b.texts(files)
	fetched := b.texts(urls)
	differ := 0
	for _, file := range files {
		if name := pageName(file); saved[name] != fetched[name] {
			differ++
			fmt.Println("  differs:", name)
		}
	}
	b.show("pages that give a record from their files", float64(len(saved)))
	b.atMost(fmt.Sprintf("pages of %d whose text differs when they are fetched", len(files)), float64(differ), 0)
}

// texts builds from benchmark pages, and returns the text of each by its pageName.
func (b *bench) texts(inputs []string) map[string]string {
	// A page may lead on to its real host. Such a request ends at this proxy.
	proxies, stop := serve(1, http.NotFound)
	defer stop()
	proxied := []string{"env", "HTTP_PROXY=" + proxies[0], "HTTPS_PROXY=" + proxies[0], "NO_PROXY=", "no_proxy="}
	b.run(slices.Concat(proxied, b.build("--delay", "0", "--ignore-robots"), inputs)...)
	found := map[string]string{}
	for line := range bytes.Lines(must(os.ReadFile(b.path("corpus.jsonl")))) {
		var record struct{ Source, Text string }
		check(json.Unmarshal(line, &record))
		found[pageName(record.Source)] = record.Text
	}
	return found
}

// pageName returns SET/FILE for the path or URL of SET/pages/FILE.
func pageName(source string) string {
	return path.Base(path.Dir(path.Dir(source))) + "/" + path.Base(source)
}
