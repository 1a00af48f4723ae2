//go:build unix

package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const root = "../.."

func manualPages(t *testing.T) []string {
	pages, err := filepath.Glob(root + "/docs/*.md")
	if err != nil || len(pages) == 0 {
		t.Fatalf("no pages: %v", err)
	}
	return append(pages, root+"/README.md")
}

// blocks returns a page's fenced blocks in one language.
func (d *sandbox) blocks(page, language string) (found []string) {
	content, err := os.ReadFile(page)
	d.must(err)
	for _, match := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```$").FindAllSubmatch(content, -1) {
		found = append(found, string(match[1]))
	}
	return found
}

// setUpExamples writes the files that examples name, and serves behind a proxy the web that they lead to.
func (d *sandbox) setUpExamples() {
	d.must(os.CopyFS(d.path("testdata/pages"), os.DirFS(root+"/testdata/pages")))
	content, uris := archive("example.org", 1, 3)
	content += capture("http://example.org/empty", "")
	d.write("crawl.warc.gz", content)
	d.write("urls.txt", uris...)
	d.write("sites.txt", "example.org")
	d.write("links.csv", "Name;Link", "First;"+uris[0])
	d.write("warc.paths.gz", "crawl-data/1.warc.gz")
	web := serve(d.T, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method == http.MethodConnect:
			w.WriteHeader(http.StatusBadGateway)
		case r.URL.Path == "/sitemap.xml":
			fmt.Fprint(w, "<urlset><url><loc>http://example.org/1</loc></url></urlset>")
		case strings.HasSuffix(r.URL.Path, ".warc.gz"):
			fmt.Fprint(w, content)
		default:
			http.ServeFile(w, r, root+"/testdata/pages/sourdough.html")
		}
	})
	d.env = append(d.env, "HTTP_PROXY="+web.URL, "HTTPS_PROXY="+web.URL)
}

// runExamples runs a page's shell blocks in order. The web of these tests has no TLS.
func (d *sandbox) runExamples(page string, replacements ...string) {
	replacements = append(replacements, "go run ./cmd/textmill", "textmill", "make test", "", "https://", "http://")
	for _, block := range d.blocks(page, "sh") {
		d.expect(d.launch(d.command("sh", "-ec", strings.NewReplacer(replacements...).Replace(block))), exitOK)
	}
}

func TestTheManualsExamplesRun(t *testing.T) {
	t.Parallel()
	for _, page := range manualPages(t) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			d := newSandbox(t)
			for _, block := range d.blocks(page, "text") {
				if regexp.MustCompile(`(?m)^textmill [a-z]+ `).MatchString(block) {
					t.Errorf("this example would not be run; mark it as sh:\n%s", block)
				}
			}
			if filepath.Base(page) != "cluster.md" { // It needs servers, and is among the interop tests.
				d.setUpExamples()
				d.runExamples(page)
			}
		})
	}
}

func TestTheReadmeShowsARealRecord(t *testing.T) {
	d := newSandbox(t)
	d.setUpExamples()
	shown := decodeLines[map[string]any](d, []byte(strings.ReplaceAll(d.blocks(root+"/README.md", "json")[0], "\n", "")))[0]
	made := decodeLines[map[string]any](d, []byte(d.run("build", shown["source"].(string))))[0]
	made["text"] = made["text"].(string)[:len(shown["text"].(string))]
	d.equal("the record", shown, made)
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	for _, page := range manualPages(t) {
		content, _ := os.ReadFile(page)
		for _, link := range regexp.MustCompile(`\]\(([\w/.-]+\.(?:md|svg))`).FindAllSubmatch(content, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), string(link[1]))); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}
