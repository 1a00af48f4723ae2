package unpack

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"math"
	"testing"
	"testing/iotest"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

func sample() (text []byte) {
	for n := range 3000 {
		text = fmt.Appendf(text, "<p>Line %d of the ledger.</p>\n", n*n)
	}
	return text
}

func pack(format string, data []byte) []byte {
	var out bytes.Buffer
	var w io.WriteCloser
	switch format {
	case "gzip":
		w = gzip.NewWriter(&out)
	case "zlib":
		w = zlib.NewWriter(&out)
	case "deflate":
		w, _ = flate.NewWriter(&out, flate.DefaultCompression)
	case "br":
		w = brotli.NewWriter(&out)
	case "zstd":
		w, _ = zstd.NewWriter(&out)
	default:
		return bytes.Clone(data)
	}
	_, _ = w.Write(data)
	_ = w.Close()
	return out.Bytes()
}

func TestDecode(t *testing.T) {
	text := sample()
	for format, label := range map[string]string{"gzip": "X-Gzip", "zlib": "deflate", "deflate": "deflate", "br": "br", "zstd": "zstd"} {
		packed := pack(format, text)
		size := int64(len(text))
		for name, c := range map[string]struct {
			body  []byte
			label string
			limit int64
			err   error
		}{
			"whole":      {packed, label, size, nil},
			"no limit":   {packed, label, math.MaxInt64, nil},
			"with junk":  {append(bytes.Clone(packed), "\r\n<!-- cached -->"...), label, size, nil},
			"not packed": {text, label, size, nil},
			"stacked":    {pack("gzip", packed), label + ", identity, gzip", size, nil},
			"cut":        {packed[:len(packed)/2], label, size, ErrTruncated},
			"too large":  {packed, label, size - 1, ErrTooLarge},
		} {
			got, err := Decode(c.body, c.label, c.limit)
			if !errors.Is(err, c.err) || (err == nil && !bytes.Equal(got, text)) {
				t.Errorf("%s, %s: got %d bytes and %v, want %v", format, name, len(got), err, c.err)
			}
		}
	}
}

func TestTextUnderAnyLabelIsKept(t *testing.T) {
	for _, label := range []string{"br", "deflate", "gzip", "zstd", "utf-8", ""} {
		for first := byte(' '); first <= '~'; first++ {
			text := append([]byte{first}, "<!doctype html><p>A short page about the harbour."...)
			if got, err := Decode(text, label, 1<<20); err != nil || !bytes.Equal(got, text) {
				t.Errorf("%q as %s: got %q, %v", text[:3], label, got, err)
			}
		}
	}
}

func TestFilesAreToldByContent(t *testing.T) {
	text := sample()
	for _, format := range []string{"gzip", "zstd", "plain"} {
		packed := append(pack(format, text[:20_000]), pack(format, text[20_000:])...)
		got, err := ReadAll([]byte("kept"), iotest.HalfReader(bytes.NewReader(packed)), int64(len(text)))
		if err != nil || string(got) != "kept"+string(text) {
			t.Errorf("ReadAll of %s: %d bytes, %v", format, len(got), err)
		}
		if head := Peek(packed[:min(len(packed), HeadSize)]); len(head) < peekSize || !bytes.HasPrefix(text, head) {
			t.Errorf("Peek of %s: %.20q", format, head)
		}
		r, err := NewReader(bytes.NewReader(packed))
		if err != nil {
			t.Fatal(err)
		}
		if err := errors.Join(iotest.TestReader(r, text), r.Close(), r.Close()); err != nil {
			t.Errorf("NewReader of %s: %v", format, err)
		}
		broken := errors.New("the disk failed")
		if _, err := ReadAll(nil, io.MultiReader(bytes.NewReader(packed[:500]), iotest.ErrReader(broken)), 1<<20); !errors.Is(err, broken) {
			t.Errorf("a failing reader under %s gave %v", format, err)
		}
	}
	if head := Peek(pack("gzip", text)[:400]); len(head) < 400 || !bytes.HasPrefix(text, head) {
		t.Errorf("Peek of a little gzip gave %q", head)
	}
}

func TestBombsAreLeftUnread(t *testing.T) {
	for name, unit := range map[string][]byte{"zeros": pack("gzip", make([]byte, 1<<20)), "empty members": pack("gzip", nil)} {
		bomb := bytes.NewReader(bytes.Repeat(unit, 4<<20/len(unit)))
		if _, err := ReadAll(nil, bomb, 100_000); !errors.Is(err, ErrTooLarge) || bomb.Len() < 3<<20 {
			t.Errorf("%s: %v with %d bytes left", name, err, bomb.Len())
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, format := range []string{"gzip", "deflate", "br", "zstd"} {
		f.Add(pack(format, []byte("<p>one two one two</p>")), format)
	}
	f.Fuzz(func(t *testing.T, body []byte, label string) {
		if got, _ := Decode(body, label, 1000); len(got) > 1000 {
			t.Errorf("%d bytes passed the limit", len(got))
		}
	})
}
