package main

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"textmill/corpus"
)

// tree serves pages that each link to two more, down to number 63.
func tree(w http.ResponseWriter, r *http.Request) {
	time.Sleep(20 * time.Millisecond)
	if number := numberOf(r); number < 32 {
		fmt.Fprint(w, article(number, fmt.Sprint("/", 2*number), fmt.Sprint("/", 2*number+1), "/1#top"))
	} else {
		fmt.Fprint(w, article(number))
	}
}

func TestACrawlSurvivesKillsAndGoesDeeperWhenAsked(t *testing.T) {
	d := newSandbox(t)
	s := serve(t, tree)
	args := []string{"build", "--delay", "0", "--crawl", "-o", "corpus.jsonl", s.URL + "/1"}
	d.run(args...)
	d.expectEachOnce("corpus.jsonl", s.urls(16)[1:], 15)

	args = append(args, "--depth", "9")
	p := d.start(args...)
	d.waitFor("progress", func() bool { return s.requests() > 50 })
	p.kill()
	d.run(args...)
	d.expectEachOnce("corpus.jsonl", s.urls(64)[1:], 63)
	d.equal("requests for the start page", s.requestsFor("/1"), 1)
}

func TestAPagesDepthIsItsShortestWay(t *testing.T) {
	d := newSandbox(t)
	links := map[int][]string{0: {"/1", "/2"}, 1: {"/4"}, 2: {"/3"}, 3: {"/4"}, 4: {"/5"}, 5: {"/6"}}
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if numberOf(r) == 1 { // The long way to 4 answers first.
			time.Sleep(500 * time.Millisecond)
		}
		fmt.Fprint(w, article(numberOf(r), links[numberOf(r)]...))
	})
	d.run("build", "--delay", "0", "--crawl", "-o", "corpus.jsonl", s.URL+"/0")
	d.expectEachOnce("corpus.jsonl", s.urls(6), 6)
}

func TestACrawlTakesEachPageOnceAndStaysOnItsSite(t *testing.T) {
	d := newSandbox(t)
	other := serve(t, numbered(0))
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/alias":
			http.Redirect(w, r, "/1", http.StatusFound)
		case "/away":
			http.Redirect(w, r, other.URL, http.StatusFound)
		default:
			fmt.Fprint(w, article(numberOf(r), "/alias", "/away", "/1", other.URL))
		}
	})
	d.run("build", "--delay", "0", "--crawl", "-o", "corpus.jsonl", s.URL+"/0")
	records, rejects := d.results("corpus.jsonl")
	d.equal("records", len(records), 2)
	d.equal("reject", []any{len(rejects), rejects[0].Reason}, []any{1, "redirects"})
	d.equal("requests to the other site", other.requests(), 0)
}

func TestMaxPagesHoldsOverReruns(t *testing.T) {
	d := newSandbox(t)
	s := serve(t, tree)
	for range 2 {
		d.run("build", "--delay", "0", "--crawl", "--max-pages", "7", "-o", "corpus.jsonl", s.URL+"/1")
		d.expectEachOnce("corpus.jsonl", s.urls(8)[1:], 7)
	}
}

// The proxy stands in for the public internet.
func TestAPublicSiteCannotLeadToAPrivateAddress(t *testing.T) {
	d := newSandbox(t)
	private := serve(t, numbered(0))
	proxy := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/redirect":
			http.Redirect(w, r, private.URL+"/1", http.StatusFound)
		case "/refresh":
			fmt.Fprintf(w, `<!doctype html><meta http-equiv="refresh" content="0; url=%s/2">`, private.URL)
		case "/image":
			fmt.Fprint(w, strings.Replace(article(3), "<p>Then", `<img width=600 height=400 src="`+private.URL+`/3"><p>Then`, 1))
		case "/warc.paths.gz":
			fmt.Fprintln(w, private.URL+"/5.warc.gz")
		case "/sitemap.xml":
			fmt.Fprintf(w, "<urlset><url><loc>%s/4</loc></url></urlset>", private.URL)
		}
	})
	d.env = append(d.env, "HTTP_PROXY="+proxy.URL)
	pages := []string{
		"build", "--delay", "0", "--save-images", "images",
		"http://public.test/redirect", "http://public.test/refresh", "http://public.test/image",
	}
	sitemap := []string{"build", "--delay", "0", "--discover", "http://public.test/sitemap.xml"}
	d.expect(d.start(pages...), exitOK, "2 private-address")
	d.expect(d.start(sitemap...), exitFailed, "1 private-address")
	d.expect(d.start("build", "http://public.test/warc.paths.gz"), exitFailed, "1 private-address")
	d.equal("requests to the private address", private.requests(), 0)

	d.run(append(pages, "--allow-private")...)
	d.run(append(sitemap, "--allow-private")...)
	d.equal("requests with --allow-private", private.requests(), 4)
}

func TestHeadersDoNotGoToTheServersThatASitemapFileNames(t *testing.T) {
	d := newSandbox(t)
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "The token is (", r.Header.Get("X-Token"), ").")
	})
	sitemap := d.write("sitemap.xml", "<urlset><url><loc>"+s.URL+"/1</loc></url></urlset>")
	out := d.run("build", "--delay", "0", "--header", "X-Token: secret", "--format", "lines", sitemap, s.URL+"/2")
	d.equal("pages that got it, and all", []int{strings.Count(out, "(secret)"), strings.Count(out, "token")}, []int{1, 2})
}

func capture(uri, page string) string {
	block := "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + page
	return fmt.Sprintf("WARC/1.1\r\nWARC-Type: response\r\nWARC-Record-ID: <urn:x:%s>\r\nWARC-Date: 2025-01-02T03:04:05Z\r\n"+
		"WARC-Target-URI: %s\r\nContent-Type: application/http; msgtype=response\r\nContent-Length: %d\r\n\r\n%s\r\n\r\n",
		uri, uri, len(block), block)
}

// archive returns a WARC of the articles from first up to end, and their addresses.
func archive(host string, first, end int) (content string, uris []string) {
	for number := first; number < end; number++ {
		uris = append(uris, fmt.Sprintf("http://%s/%d", host, number))
		content += capture(uris[len(uris)-1], article(number))
	}
	return content, uris
}

func TestAnArchiveThatBreaksOffIsReadAgainWithoutRepeats(t *testing.T) {
	d := newSandbox(t)
	content, uris := archive("archive.test", 0, 30)
	var tried atomic.Bool
	s := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", fmt.Sprint(len(content)))
		if tried.Swap(true) {
			fmt.Fprint(w, content)
		} else {
			fmt.Fprint(w, content[:len(content)/2])
		}
	})
	for range 2 {
		d.run("build", "--delay", "0", "--max-size", "10KiB", "-o", "corpus.jsonl", s.URL+"/a.warc")
		d.expectEachOnce("corpus.jsonl", uris, 30)
		d.equal("requests", s.requests(), 2)
	}
}

func TestAnArchiveThatHasGrownAddsOnlyItsNewCaptures(t *testing.T) {
	d := newSandbox(t)
	for _, end := range []int{3, 6} {
		content, uris := archive("archive.test", 0, end)
		d.run("build", "-o", "corpus.jsonl", d.write("a.warc", content))
		d.expectEachOnce("corpus.jsonl", uris, end)
	}
}

func TestPagesAreSavedWithTheirImagesFetchedOnce(t *testing.T) {
	d := newSandbox(t)
	const picture = "GIF89a\x01\x00\x01\x00\x00\x00\x00;"
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/map.gif":
			fmt.Fprint(w, picture)
		case "/gone.gif":
			http.NotFound(w, r)
		default:
			images := `<img src="/map.gif" alt="A map" width=600 height=400><img src="/gone.gif" alt="Lost" width=600 height=400>`
			fmt.Fprint(w, strings.Replace(article(numberOf(r)), "<p>Then", images+"<p>Then", 1))
		}
	})
	out := d.run(append([]string{"build", "--delay", "0", "--save-images", "images", "--save-html", "copies"}, s.urls(3)...)...)
	for _, record := range decodeLines[corpus.Document](d, []byte(out)) {
		d.equal("the saved image", string(d.read(*record.Images[0].Path)), picture)
		d.equal("the path of a missing image", *record.Images[1].Path, "")
	}
	copies, err := os.ReadDir(d.path("copies"))
	d.must(err)
	d.equal("copies that show the local image", len(slices.DeleteFunc(copies, func(entry os.DirEntry) bool {
		return !strings.Contains(string(d.read("copies/"+entry.Name())), `src="../images/`)
	})), 3)
	d.equal("requests for the image", s.requestsFor("/map.gif"), 1)
}
