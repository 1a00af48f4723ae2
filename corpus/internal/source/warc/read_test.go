package warc

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/zstd"
)

func record(kind, uri, block string, fields ...string) string {
	return fmt.Sprintf("WARC/1.0\r\nWARC-Type: %s\r\nWARC-Record-ID: <urn:x:%s>\r\nWARC-Date: 2023-05-06T09:00:00+02:00\r\n"+
		"WARC-Target-URI: %[2]s\r\n%sContent-Length: %d\r\n\r\n%s\r\n\r\n",
		kind, uri, strings.Join(append(fields, ""), "\r\n"), len(block), block)
}

func response(header, body string, fields ...string) string {
	return record("response", "http://a.test/", "HTTP/1.1 200 OK\r\n"+header+"\r\n\r\n"+body, fields...)
}

func pack(packing Packing, text string) []byte { return packing.appendPacked(nil, []byte(text)) }

// samplePages returns n different pages, and a record for each.
func samplePages(n int) (bodies, records []string) {
	random := rand.New(rand.NewPCG(3, 4))
	for i := range n {
		var body strings.Builder
		for range 100 {
			fmt.Fprintf(&body, "<p>Entry %d of page %d</p>", random.Uint32(), i)
		}
		bodies = append(bodies, body.String())
		records = append(records, record("response", fmt.Sprint("http://a.test/", i), "HTTP/1.1 200 OK\r\n\r\n"+body.String()))
	}
	return bodies, records
}

// outcomes returns each capture's body, or its reason.
func outcomes(t *testing.T, archive []byte, maxSize int64) (got []string) {
	t.Helper()
	ids := map[string]bool{}
	for capture, err := range Read(bytes.NewReader(archive), maxSize, isText) {
		if err != nil || ids[capture.ID] {
			t.Fatalf("capture %q: a repeated ID, or %v", capture.ID, err)
		}
		ids[capture.ID] = true
		if capture.Reject != nil {
			got = append(got, capture.Reject.Reason)
		} else {
			got = append(got, string(capture.Raw.Body))
		}
	}
	return got
}

func TestRecords(t *testing.T) {
	const chunked, zipped = "Transfer-Encoding: chunked", "Content-Encoding: gzip"
	hello := string(pack(Gzip, "hello"))
	for _, c := range [][2]string{
		{response("Content-Type:\r\n text/html\r\nno field", "hello"), "hello"},
		{response(chunked, "2;x=y\r\nhe\r\n3\r\nllo\r\n0\r\nTrailer: 1\r\n\r\n"), "hello"},
		{response(chunked+"\r\n"+zipped, fmt.Sprintf("%x\r\n%s\r\n0\r\n\r\n", len(hello), hello)), "hello"},
		{response(chunked+"\r\n"+zipped+"\r\nContent-Length: 25", "hello"), "hello"},
		{response("Server: x", "WARC/1.0\r\n"), "WARC/1.0\r\n"},
		{record("response", "http://a.test/", "HTTP/1.1 100 Continue\n\nHTTP/2 200\n\nhello"), "hello"},
		{record("response", "http://a.test/", "hello"), "hello"},
		{record("response", "http://a.test/", "HTTP/1.1 206 Partial\nContent-Range: bytes 0-4/5\n\nhello"), "hello"},
		{record("resource", "https://a.test/", "hello", "Content-Type: text/html"), "hello"},
		{record("conversion", "https://a.test/", "hello", "Content-Type: text/plain"), "hello"},
		{record("response", "http://a.test/", "HTTP/1.1 206 Partial\nContent-Range: bytes 0-4/9\n\nhello"), "truncated"},
		{response(chunked, "5\r\nhel"), "truncated"},
		{response(chunked, "5\r\nhello\r\n"), "truncated"},
		{response(zipped, hello[:15]), "truncated"},
		{response("Content-Length: 9", "hello"), "truncated"},
		{response("Server: x", "hello", "WARC-Truncated: time"), "truncated"},
		{response("Server: x", strings.Repeat("a", 101)), "too-large"},
		{response(zipped, string(pack(Gzip, strings.Repeat("a", 101)))), "too-large"},
		{response("Content-Type: Image/PNG", "hello"), "not-text"},
		{record("response", "http://a.test/robots.txt", "HTTP/1.1 200 OK\r\n\r\nUser-agent: *"), "not-text"},
		{record("response", "http://a.test/", "HTTP/1.1 301 Moved\r\n"), "http-301"},
		{record("response", "http://a.test/", "HTTP/1.1 OK\r\n\r\n"), "bad-input"},
		{record("response", "dns:a.test", "hello"), ""},
		{record("resource", "metadata://gnu.org/wget.log", "hello", "Content-Type: text/plain"), ""},
		{record("revisit", "http://a.test/", "HTTP/1.1 200 OK\r\n\r\n"), ""},
	} {
		if got := strings.Join(outcomes(t, []byte(c[0]), 100), "|"); got != c[1] {
			t.Errorf("got %q, want %q, from\n%s", got, c[1], c[0])
		}
	}
	for capture := range Read(strings.NewReader(record("response", "<http://a.test/>", "hello")), 100, isText) {
		if raw := capture.Raw; raw.Source != "http://a.test/" || raw.URL != raw.Source || raw.Fetched != "2023-05-06T07:00:00Z" {
			t.Errorf("got %+v", raw)
		}
	}
}

func TestLayouts(t *testing.T) {
	bodies, records := samplePages(60)
	whole := strings.Join(records, "")
	layouts := map[string][]byte{}
	for _, packing := range []Packing{Plain, Gzip, Zstd} {
		var each, blocks []byte
		for _, text := range records {
			each = append(each, pack(packing, text)...)
		}
		for block := range slices.Chunk([]byte(whole), 1000) {
			blocks = append(blocks, pack(packing, string(block))...)
		}
		layouts[fmt.Sprint("by record, padded ", packing)] = append(each, make([]byte, 512)...)
		layouts[fmt.Sprint("in blocks ", packing)] = blocks
		layouts[fmt.Sprint("whole ", packing)] = pack(packing, whole)
	}
	dictionary, err := zstd.BuildDict(zstd.BuildDictOptions{
		ID: 40000, History: []byte(records[0]), Contents: [][]byte{[]byte(whole[:100_000])}, Offsets: [3]int{1, 4, 8},
	})
	if err != nil {
		t.Fatal(err)
	}
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderDict(dictionary))
	for _, packing := range []Packing{Plain, Zstd} {
		stored := pack(packing, string(dictionary))
		archive := append(binary.LittleEndian.AppendUint32([]byte(dictionaryMagic), uint32(len(stored))), stored...)
		for _, text := range records {
			archive = encoder.EncodeAll([]byte(text), archive)
		}
		layouts[fmt.Sprint("with a dictionary ", packing)] = archive
	}
	for name, archive := range layouts {
		if got := outcomes(t, archive, 1<<20); !Sniff(archive) || !slices.Equal(got, bodies) {
			t.Errorf("%s: sniffed %t, read %.20q", name, Sniff(archive), got)
		}
	}
	if Sniff([]byte("WARC/ is how they start")) || Sniff(pack(Gzip, "<html>")) {
		t.Error("other files are taken for archives")
	}
}

func TestDamageCostsOneRecord(t *testing.T) {
	bodies, records := samplePages(5)
	random := rand.New(rand.NewPCG(5, 6))
	for round := range 900 {
		packing := Packing(round % 3)
		victim := 1 + random.IntN(4)
		var archive []byte
		for i, text := range records {
			member := pack(packing, text)
			if at := 8 + random.IntN(len(member)-60); i == victim {
				switch round / 3 % 3 {
				case 0:
					member = member[:at]
				case 1:
					member = slices.Delete(member, at, at+20)
				default:
					if packing == Plain {
						at = 0 // Only its header can show damage.
					}
					copy(member[at:], "0123456789")
				}
			}
			archive = append(archive, member...)
		}
		got := outcomes(t, archive, 1<<20)
		want := slices.Replace(slices.Clone(bodies), victim, victim+1, "bad-input")
		if !slices.Equal(got, want) && !slices.Equal(got, bodies) { // Harm to a field that is not read is no loss.
			t.Errorf("round %d, packing %d, record %d: got %.12q", round, packing, victim, got)
		}
	}
}

func TestALossBeyondRewindingIsReported(t *testing.T) {
	_, records := samplePages(1)
	archive := strings.Replace(records[0], "Content-Length: ", "Content-Length: 99999", 1) + strings.Repeat(records[0], 1000)
	var details []string
	for capture := range Read(strings.NewReader(archive), 1<<20, isText) {
		if capture.Reject != nil {
			details = append(details, capture.Reject.Detail)
		}
	}
	if len(details) != 1 || !strings.Contains(details[0], "are lost with it") {
		t.Errorf("got %q", details)
	}
}

func TestAFailingReaderIsNoDamage(t *testing.T) {
	_, records := samplePages(2)
	broken := errors.New("connection reset")
	for _, packing := range []Packing{Plain, Gzip, Zstd} {
		archive := append(pack(packing, records[0]), pack(packing, records[1])[:300]...)
		var got []error
		for capture, err := range Read(io.MultiReader(bytes.NewReader(archive), iotest.ErrReader(broken)), 1<<20, isText) {
			got = append(got, err)
			if capture.Reject != nil {
				t.Errorf("packing %d: %v", packing, capture.Reject)
			}
		}
		if !slices.Equal(got, []error{nil, broken}) {
			t.Errorf("packing %d: %v", packing, got)
		}
	}
}

func TestRewindingIsBounded(t *testing.T) {
	archive := strings.Repeat("WARC/1.0\r\nWARC-Type: metadata\r\nContent-Length: 500003\r\n\r\nx", 20_000)
	plain := newRecorder(strings.NewReader(archive))
	for plain.offset() < int64(len(archive)) {
		start := plain.offset()
		_, _ = plain.Discard(500_000)
		plain.rewind(start + 1)
	}
	if plain.rewound > int64(len(archive))+4*maxRewind {
		t.Errorf("%d bytes were read again", plain.rewound)
	}
}

func isText(media string) bool { return media == "text/html" || media == "text/plain" }

func FuzzRead(f *testing.F) {
	for _, packing := range []Packing{Plain, Gzip, Zstd} {
		f.Add(pack(packing, response("Transfer-Encoding: chunked", "2\r\nhi\r\n0\r\n\r\n")))
	}
	f.Fuzz(func(t *testing.T, archive []byte) { outcomes(t, archive, 1000) })
}

// BenchmarkRead shows that the heap does not grow with the archive.
func BenchmarkRead(b *testing.B) {
	bodies, _ := samplePages(35)
	text := response("Content-Type: text/html", strings.Join(bodies, ""))
	member := pack(Gzip, text)
	for _, megabytes := range []int{100, 1000} {
		b.Run(fmt.Sprint(megabytes, "MB"), func(b *testing.B) {
			count := megabytes * 1e6 / len(member)
			var peak uint64
			b.SetBytes(int64(count * len(text)))
			for b.Loop() {
				seen := 0
				for range Read(&repeater{data: member, left: count * len(member)}, 1<<20, isText) {
					seen++
					if seen%2000 == 0 {
						var stats runtime.MemStats
						runtime.GC()
						runtime.ReadMemStats(&stats)
						peak = max(peak, stats.HeapAlloc)
					}
				}
			}
			b.ReportMetric(float64(peak)/1e6, "live-MB")
		})
	}
}

// A repeater reads data over and over.
type repeater struct {
	data     []byte
	at, left int
}

func (r *repeater) Read(p []byte) (int, error) {
	if r.left == 0 {
		return 0, io.EOF
	}
	n := copy(p, r.data[r.at:])
	r.at = (r.at + n) % len(r.data)
	r.left -= n
	return n, nil
}

func TestDatesOfAnyGranularity(t *testing.T) {
	for date, want := range map[string]string{
		"2016-01-11T23:24:25.412030Z": "2016-01-11T23:24:25.41203Z",
		"2016-01-11T23:24Z":           "2016-01-11T23:24:00Z",
		"2016-01":                     "2016-01-01T00:00:00Z",
		"soon":                        "",
	} {
		if got := describe(map[string][]string{"Warc-Date": {date}}).Fetched; got != want {
			t.Errorf("%s gave %q", date, got)
		}
	}
}
