package clean

import (
	"bufio"
	"errors"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// noise strings together the pieces that rules care about.
func noise(seed uint64, pieces int) string {
	alphabet := []string{
		"a", "B", "tide", "é", "船", "7", "٤", " ", " ", "  ", "    ", "\t", "\n", "\n", "\n\n", "\r", "\r\n", "\f", "\x00", "\xe2", "\x80",
		"[", "]", "[3]", "(", ")", "_", "___", ".", ",", ":", ";", " = ", "{", "-", "- ", "1. ", "# ", "|", "`", "```", "~~~",
		"&", "amp;", "&#10;", "‘", "”", "…", "†", "♥", "Ã", "Â", "©", "â€",
		"\u00a0", "\u00ad", "\u0301", "\u0085", "\u2029", "\ufeff", "\ufffc",
	}
	random := rand.New(rand.NewPCG(seed, 0))
	var text strings.Builder
	for range pieces {
		text.WriteString(alphabet[random.IntN(len(alphabet))])
	}
	return text.String()
}

func copied(t *testing.T, p Profile, src io.Reader) string {
	t.Helper()
	var out strings.Builder
	if err := p.Copy(&out, src); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// checkProperties tests what holds for any text.
func checkProperties(t *testing.T, text string) {
	t.Helper()
	once := Default.Text(text)
	if twice := Default.Text(once); twice != once {
		t.Fatalf("not idempotent on %q:\n once %q\ntwice %q", text, once, twice)
	}
	if !utf8.ValidString(once) || strings.ContainsAny(once, "\x00\x1b\r") {
		t.Fatalf("Text(%q) = %q, which is no clean UTF-8", text, once)
	}
	if utf8.ValidString(text) && strings.Count(once, "\ufffc") != strings.Count(text, "\ufffc") {
		t.Fatalf("Text(%q) = %q, with other placeholders", text, once)
	}
	if got, want := Lynx.Text(text), lynxByRegexps(text, nil); got != want {
		t.Fatalf("Lynx.Text(%q)\n got %q\nwant %q", text, got, want)
	}
	isUTF16 := strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff")
	for _, p := range []Profile{Default, Lynx, None} {
		if p == Default && isUTF16 {
			continue // Only Copy decodes it.
		}
		if got, want := copied(t, p, iotest.OneByteReader(strings.NewReader(text))), p.Text(text); got != want {
			t.Fatalf("%s: Copy(%q)\n got %q\nwant %q", p, text, got, want)
		}
	}
}

func TestProperties(t *testing.T) {
	for seed := range uint64(3000) {
		checkProperties(t, noise(seed, int(seed%60)))
	}
}

func FuzzProperties(f *testing.F) {
	for seed := range uint64(20) {
		f.Add(noise(seed, 20))
	}
	f.Fuzz(checkProperties)
}

func TestLynx(t *testing.T) {
	for text, want := range map[string]string{
		"w\nx\ny\nz":          "w x\ny z",
		"ab\r\ncd\r\n\r\nef":  "ab cd \n \nef",
		"[[7]8] [٤] [x] []":   "(8) (x) ()",
		"‘a_b’\t“c”…†▼♥\fd\n": "'a b' \"c\" d\n",
	} {
		if got := Lynx.Text(text); got != want {
			t.Errorf("Lynx.Text(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestOverlongParagraphs(t *testing.T) {
	const n = 100_000
	repeat := strings.Repeat
	fenced := "```\n" + repeat("a  [1]\n", n) + repeat("b  ", n) + "\n```"
	for name, c := range map[string]struct{ text, want string }{
		"one line":   {repeat("Bo’s café[1], ", n) + "end", repeat("Bo's café, ", n) + "end"},
		"wrapped":    {repeat("the tide\r\n", n) + "end", repeat("the tide ", n) + "end"},
		"no spaces":  {repeat("船は出た", n), repeat("船は出た", n)},
		"list":       {repeat("-  rope\n", n), repeat("- rope\n", n-1) + "- rope"},
		"fenced":     {fenced, fenced},
		"only space": {"a" + repeat(" ", 9*n) + "b", "a b"},
		"brackets":   {repeat("[", 4*n), repeat("(", 4*n)},
	} {
		if Default.Text(c.text) != c.want || copied(t, Default, iotest.HalfReader(strings.NewReader(c.text))) != c.want {
			t.Errorf("%s: wrong result", name)
		}
	}
	digits := "a [" + repeat("1", 3*n) + "] b"
	if got := copied(t, Lynx, strings.NewReader(digits)); got != "a b" {
		t.Errorf("Lynx kept %d bytes of a long reference mark", len(got))
	}
}

// A heapWatcher discards text and notes the most memory that was in use meanwhile.
type heapWatcher struct{ peak uint64 }

func (w *heapWatcher) Write(p []byte) (int, error) {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	w.peak = max(w.peak, stats.HeapAlloc)
	return len(p), nil
}

func TestCopyHoldsLittleOfAnEndlessLine(t *testing.T) {
	part := strings.Repeat("the tide ", 1<<17)
	for _, p := range []Profile{Default, Lynx} {
		var parts []io.Reader
		for range 32 {
			parts = append(parts, strings.NewReader(part))
		}
		runtime.GC()
		var heap heapWatcher
		if err := p.Copy(&heap, io.MultiReader(parts...)); err != nil || heap.peak > 24<<20 {
			t.Errorf("%s: %d MB in use, error %v", p, heap.peak>>20, err)
		}
	}
}

// markedEncodings write a byte order mark.
func markedEncodings() map[string]encoding.Encoding {
	return map[string]encoding.Encoding{
		"UTF-8 with a mark": unicode.UTF8BOM,
		"UTF-16LE":          unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":          unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	}
}

func TestCopyWritesBeforeTheInputEnds(t *testing.T) {
	encodings := markedEncodings()
	encodings["UTF-8"] = unicode.UTF8
	for name, enc := range encodings {
		t.Run(name, func(t *testing.T) {
			src, feed := io.Pipe()
			result, dst := io.Pipe()
			go func() { dst.CloseWithError(Default.Copy(dst, src)) }()
			go func() { _, _ = io.WriteString(enc.NewEncoder().Writer(feed), "first\npart.\n\n") }()
			defer feed.Close()
			watchdog := time.AfterFunc(time.Minute, func() { result.Close() })
			defer watchdog.Stop()
			if got, err := bufio.NewReader(result).ReadString('.'); got != "first part." {
				t.Errorf("read %q, %v", got, err)
			}
		})
	}
}

func TestCopyFollowsAByteOrderMark(t *testing.T) {
	for name, enc := range markedEncodings() {
		saved, err := enc.NewEncoder().String("“Zürich”\r\n🚢\r\n")
		if err != nil {
			t.Fatal(err)
		}
		if got := copied(t, Default, iotest.OneByteReader(strings.NewReader(saved))); got != `"Zürich" 🚢` {
			t.Errorf("%s: got %q", name, got)
		}
		if got := copied(t, None, strings.NewReader(saved)); got != saved {
			t.Errorf("%s: the profile none gave %q", name, got)
		}
	}
}

func TestCopyReportsErrors(t *testing.T) {
	broken := errors.New("broken")
	for _, p := range []Profile{Default, Lynx, None} {
		failing := io.MultiReader(strings.NewReader("some text"), iotest.ErrReader(broken))
		if err := p.Copy(io.Discard, failing); !errors.Is(err, broken) {
			t.Errorf("%s: reading gave %v", p, err)
		}
		closed, dst := io.Pipe()
		closed.CloseWithError(broken)
		if err := p.Copy(dst, strings.NewReader("some text")); !errors.Is(err, broken) {
			t.Errorf("%s: writing gave %v", p, err)
		}
	}
}

func TestChanges(t *testing.T) {
	const text = "So `a[1]` isn’t\nhere[2] today."
	for p, want := range map[Profile][]Change{
		Default: {{"lines", "isn’t\nhere[2]", "isn’t here[2]"}, {"quotes", "isn’t", "isn't"}, {"references", "here[2]", "here"}},
		Lynx: {
			{"quotes", "isn’t", "isn't"},
			{"lines", "isn't\nhere[2]", "isn't here[2]"},
			{"references", "`a[1]` isn't here[2]", "`a` isn't here"},
		},
		None: nil,
	} {
		if got := p.Changes(text); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", p, got, want)
		}
	}
}

func TestParseProfile(t *testing.T) {
	for name, want := range map[string]Profile{"": Default, "default": Default, "lynx": Lynx, "none": None, "links": ""} {
		if got, err := ParseProfile(name); got != want || (err != nil) != (want == "") {
			t.Errorf("ParseProfile(%q) = %q, %v", name, got, err)
		}
	}
}

func lynxDump() string {
	return strings.Repeat("   The ferry’s first crossing[12] of the year was late, and the crew\n"+
		"   blamed a spring tide that had moved the sandbank by forty metres.\n"+
		"   Passengers waited in the old customs shed until well after noon.\n\n", 1000)
}

// BenchmarkLynx reports how many times as fast the profile is as its steps run as regexps.
func BenchmarkLynx(b *testing.B) {
	text := lynxDump()
	var ours, baseline time.Duration
	for b.Loop() {
		start := time.Now()
		Lynx.Text(text)
		ours += time.Since(start)
		start = time.Now()
		lynxByRegexps(text, nil)
		baseline += time.Since(start)
	}
	b.ReportMetric(float64(baseline)/float64(ours), "x-regexps")
}

func BenchmarkDefault(b *testing.B) {
	for name, text := range map[string]string{
		"clean-line": "Passengers waited in the old customs shed until well after noon.",
		"wrapped":    lynxDump(),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				Default.Text(text)
			}
		})
	}
}
