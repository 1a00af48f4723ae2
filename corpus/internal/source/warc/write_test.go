package warc

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nlnwa/gowarc/v3"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/source/unpack"
)

func saved(packing Packing) []byte {
	return AppendExchange(AppendInfo(nil, "textmill", packing), Exchange{
		URL:           "https://me:s3cret@a.test/new?q=1",
		Source:        "https://me:s3cret@a.test/old\r\n",
		Time:          time.Date(2024, 2, 3, 4, 5, 6, 0, time.UTC),
		RequestHeader: http.Header{"User-Agent": {"textmill"}, "Authorization": {"s3cret"}, "X-Pass": {"s3cret"}},
		Status:        http.StatusOK,
		Header:        http.Header{"Content-Type": {"text/html"}, "Content-Encoding": {"gzip"}, "Set-Cookie": {"s3cret"}, "X-Pass": {"s3cret"}},
		Body:          pack(Gzip, "hello"),
	}, packing)
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	want := doc.Raw{Source: "https://a.test/old", URL: "https://a.test/new?q=1", ContentType: "text/html", Fetched: "2024-02-03T04:05:06Z"}
	for _, name := range []string{"a.warc", "a.warc.gz", "a.WARC.ZST"} {
		archive := saved(PackingOf(name))
		plain, _ := unpack.ReadAll(nil, bytes.NewReader(archive), 1<<20)
		if bytes.Contains(plain, []byte("s3cret")) || bytes.Equal(plain, archive) != (name == "a.warc") {
			t.Errorf("%s holds a secret or is wrongly packed:\n%s", name, plain)
		}
		if got := outcomes(t, archive, 100); !slices.Equal(got, []string{"hello"}) {
			t.Errorf("%s: %q", name, got)
		}
		for capture := range Read(bytes.NewReader(archive), 100, isText) {
			raw := capture.Raw
			if raw.Source != want.Source || raw.URL != want.URL || raw.ContentType != want.ContentType || raw.Fetched != want.Fetched {
				t.Errorf("%s: %+v", name, raw)
			}
		}
	}
}

// A run saves pages side by side, and needs no temporary folder for large ones.
func TestLargePagesAreSavedConcurrently(t *testing.T) {
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "missing"))
	body := strings.Repeat("mill ", 1<<20)
	archives := make([][]byte, 4)
	var group sync.WaitGroup
	for i := range archives {
		group.Go(func() {
			archives[i] = AppendExchange(nil, Exchange{URL: "http://a.test/", Status: http.StatusOK, Body: []byte(body)}, Plain)
		})
	}
	group.Wait()
	if got := outcomes(t, slices.Concat(archives...), 10<<20); !slices.Equal(got, slices.Repeat([]string{body}, len(archives))) {
		t.Errorf("got %.20q", got)
	}
}

func TestGowarcValidatesWhatIsWritten(t *testing.T) {
	for _, packing := range []Packing{Plain, Gzip} {
		in := bufio.NewReader(bytes.NewReader(saved(packing)))
		records := 0
		for unmarshaler := gowarc.NewUnmarshaler(gowarc.WithStrictValidation()); ; records++ {
			record, _, faults, err := unmarshaler.Unmarshal(in)
			if errors.Is(err, io.EOF) {
				break
			}
			if err != nil || len(faults) > 0 {
				t.Fatalf("packing %d, record %d: %v %v", packing, records, err, faults)
			}
			if faults, err := record.ValidateDigest(); err != nil || len(faults) > 0 {
				t.Errorf("packing %d, record %d: %v %v", packing, records, err, faults)
			}
			_ = record.Close()
		}
		if records != 3 {
			t.Errorf("packing %d: %d records", packing, records)
		}
	}
}

func TestAnArchiveByWget(t *testing.T) {
	if _, err := exec.LookPath("wget"); err != nil {
		t.Skip("wget is not installed")
	}
	long := strings.Repeat("<p>Long enough to be sent in chunks.</p>", 500)
	pages := http.NewServeMux()
	pages.HandleFunc("/chunked", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, long) })
	pages.HandleFunc("/packed", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		w.Header().Set("Content-Encoding", "gzip")
		_, _ = w.Write(pack(Gzip, "hello"))
	})
	pages.Handle("/moved", http.RedirectHandler("/packed", http.StatusFound))
	server := httptest.NewServer(pages)
	defer server.Close()
	name := filepath.Join(t.TempDir(), "site")
	wget := exec.Command("wget", "--no-config", "--no-proxy", "--warc-file", name, "-O", name, server.URL+"/chunked", server.URL+"/moved")
	out, err := wget.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	archive, _ := os.ReadFile(name + ".warc.gz")
	if got := outcomes(t, archive, 1<<20); !slices.Equal(got, []string{long, "http-302", "hello"}) {
		t.Errorf("got %.40q", got)
	}
}
