package filetype

import (
	"io"
	"strings"
	"testing"
	"unicode/utf8"
)

const page = "<!doctype html><title>Mill</title><p>The wheel turns."

func wide(text string) string {
	return strings.Join(strings.Split(text, ""), "\x00") + "\x00"
}

func TestOf(t *testing.T) {
	for _, c := range []struct{ name, contentType, content, want string }{
		{"a saved page", "", page, HTML},
		{"a fragment", "", "The wheel <i>turns</i>.", HTML},
		{"a page after a warning", "", "Warning: no session\n" + page, HTML},
		{"XHTML", "", `<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"><p>Mill</p></html>`, HTML},
		{"a page with a stray control", "", page + "\x00", HTML},
		{"a page in UTF-16", "", "\xff\xfe" + wide(page), HTML},
		{"UTF-16 that the server names", "text/html; charset=UTF-16LE", wide(page), HTML},
		{"UTF-16 that nobody names", "text/html", wide(page), Binary},
		{"UTF-32", "text/html", "\xff\xfe\x00\x00" + wide(wide(page)), UTF32},
		{"a page served as text", "text/plain", page, HTML},
		{"a page served as bytes", "application/octet-stream", page, HTML},
		{"a header sent twice", "Text/HTML, text/html", "Mill", HTML},
		{"a header with a bad parameter", "text/html; charset", "Mill", HTML},
		{"text about tags", "text/plain", "Close it with </p>.", Text},
		{"prose with a comma in each line", "", "Slowly, it turns.\nAt night, it rests.\n", Text},
		{"prose that starts like a picture", "text/plain", "BMW makes no water wheels.", Text},
		{"prose that starts like music", "text/plain", "ID3 tags name the song.", Text},
		{"a table that starts like a program", "", "MZ,Mozambique\nNA,Namibia\n", Text},
		{"a page about PDF", "text/html", page + " A file starts with %PDF-1.7.", HTML},
		{"a PDF that starts as text", "", "%PDF-1.4\n1 0 obj\n<< /Type /Catalog >>\n", "application/pdf"},
		{"MHTML", "", "From: <Saved by Blink>\r\nSubject: Mill\r\n", MHTML},
		{"ARC", "", "filedesc://a.arc 0.0.0.0 20080430204825 text/plain 77\n", ARC},
		{"what man prints", "", "N\bNA\bAM\bME\bE\n     m\bmi\bil\bll\bl - grind", Text},
		{"subtitles", "", "WEBVTT\n\n00:01.000 --> 00:02.000\nIt turns.", "text/vtt"},
		{"vertical tabs", "text/html", "<p>" + strings.Repeat("Mill\v", 12), HTML},
		{"mail", "text/plain", "MIME-Version: 1.0\nSubject: the mill", Text},
		{"TeX about PDF", "text/plain", "% Files start with %PDF-1.7, as here.\x01", Text},
		{"JSON", "", `{"text": "<p>Mill</p>"}`, "application/json"},
		{"PDF served as a page", "text/html", "%PDF-1.7\n", "application/pdf"},
		{"a picture served as a page", "text/html", "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "image/png"},
		{"what the server calls a picture", "image/png", page, "image/png"},
	} {
		if got := Of([]byte(c.content), Parse(c.contentType)); got.Media != c.want {
			t.Errorf("%s is %+v, want %s", c.name, got, c.want)
		}
	}
}

func TestDecode(t *testing.T) {
	late := "<!doctype html><!--" + strings.Repeat(" ", 2000) + "-->"
	for _, c := range []struct{ name, contentType, content, want, charset string }{
		{"UTF-8 that is never declared", "", late + "мельница", "мельница", UTF8},
		{"the same from a server", "text/html", late + "мельница", "мельница", UTF8},
		{"a late meta tag", "", late + "<meta http-equiv=Content-Type content='text/html; charset=koi8-r'>\xcd\xc5\xcc", "мел", "koi8-r"},
		{"a meta tag after a comment", "", "<!--[1]--><html><meta charset=koi8-r>\xcd\xc5\xcc", "мел", "koi8-r"},
		{"late Western text", "", late + "M\xfchle", "Mühle", "windows-1252"},
		{"a page that was saved anew as UTF-8", "", "<html><meta charset=koi8-r>мел", "мел", UTF8},
		{"the same from UTF-16", "", "<html><meta charset=utf-16>мел", "мел", UTF8},
		{"a header with a bad parameter", "text/html;; charset=\"koi8-r; x", "\xcd\xc5\xcc", "мел", "koi8-r"},
		{"a header sent twice", "text/html, text/html; charset=koi8-r", "\xcd\xc5\xcc", "мел", "koi8-r"},
		{"a false meta tag first", "", "<!-- <meta charset=utf-8> --><meta charset=no><meta charset=koi8-r>\xcd\xc5\xcc", "мел", "koi8-r"},
		{"ISO-2022-JP", "", "<html><meta charset=iso-2022-jp>\x1b$B?e<V\x1b(B", "水車", "iso-2022-jp"},
		{"a meta tag", "text/html", "<html><meta charset=koi8-r>\xcd\xc5\xcc", "мел", "koi8-r"},
		{"a header before a meta tag", "text/html; charset=cp1251", "<html><meta charset=koi8-r>\xec\xe5\xeb", "мел", "windows-1251"},
		{"a header that names nothing", "text/html; charset=none", late + "мел", "мел", UTF8},
		{"a byte order mark before a header", "text/html; charset=latin1", "\ufeffмел", "мел", UTF8},
		{"UTF-16", "", "\xff\xfe" + wide("mill"), "mill", "utf-16le"},
		{"Western text", "", "<p>M\xfchle \x84gro\xdf\x93", "Mühle „groß“", "windows-1252"},
		{"a stray byte", "text/html; charset=utf-8", "M\xfchle", "M\ufffdhle", UTF8},
	} {
		content := []byte(c.content)
		text, charset := Of(content, Parse(c.contentType)).Decode(content)
		if !strings.HasSuffix(string(text), c.want) || strings.HasPrefix(string(text), "\ufeff") || charset != c.charset {
			t.Errorf("%s gives %.40q in %s, want %q in %s", c.name, text, charset, c.want, c.charset)
		}
	}
}

func TestNewReader(t *testing.T) {
	rows := strings.Repeat("mill,1\n", 200)
	for content, want := range map[string]string{
		rows + "M\xfchle,2\n":       rows + "Mühle,2\n",
		rows + "Mühle,2\n":          rows + "Mühle,2\n",
		"mill,1\ncaf\xe9,2":         "mill,1\ncafé,2",
		"\ufeffM\xfchle,2\n":        "M\ufffdhle,2\n",
		"\ufeffMühle,2\n":           "Mühle,2\n",
		"\xff\xfe" + wide("mill,1"): "mill,1",
	} {
		text, err := io.ReadAll(Sniff([]byte(content)).NewReader(strings.NewReader(content)))
		if string(text) != want || err != nil {
			t.Errorf("%q gives %q, %v", content, text, err)
		}
	}
}

func TestTheCharsetOfAListOrAFeed(t *testing.T) {
	late := strings.Repeat("mill\n", 2000)
	rss := func(label string) string { return `<?xml version="1.0" encoding="` + label + `"?><rss>` + late }
	for _, c := range []struct{ name, content, want string }{
		{"late Western text", late + "caf\xe9\n", "café\n"},
		{"late UTF-8", late + "café", "café"},
		{"UTF-16", "\xff\xfe" + wide(late), "mill\n"},
		{"a declared encoding", rss("windows-1251") + "\xec\xe5\xeb", "мел"},
		{"UTF-8 that is declared as Western", rss("ISO-8859-1") + "café", "café"},
		{"Western text that is declared as UTF-16", rss("utf-16") + "caf\xe9.", "café."},
		{"a stray byte in declared UTF-8", rss("utf-8") + "caf\xe9 café", "caf\ufffd café"},
	} {
		content := []byte(c.content)
		if text, _ := Sniff(content).Decode(content); !strings.HasSuffix(string(text), c.want) {
			t.Errorf("%s ends in %q, want %q", c.name, text[len(text)-20:], c.want)
		}
	}
}

func TestMisread(t *testing.T) {
	for _, c := range []struct {
		charset, text string
		want          bool
	}{
		{"latin1", "mill", false},
		{"latin1", "Mühle", false},
		{"latin1", "MÃ¼hle", true},
		{UTF8, "MÃ¼hle", false},
		{UTF8, "M\ufffdhle", true},
		{"", "M\xfchle", true},
	} {
		if got := (Type{Charset: c.charset}).Misread(c.text); got != c.want {
			t.Errorf("%q in %s: %t", c.text, c.charset, got)
		}
	}
}

func TestAnExtensionOnlyNamesAContainer(t *testing.T) {
	for content, want := range map[string]string{"PK\x03\x04": DOCX, page: HTML} {
		if got := Sniff([]byte(content)).WithExtension(".docx"); got.Media != want {
			t.Errorf("%q is %s, want %s", content, got.Media, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(page), "text/html; charset=gbk")
	f.Add([]byte("\xff\xfe\x00\xd8"), "")
	f.Fuzz(func(t *testing.T, content []byte, contentType string) {
		if text, _ := Of(content, Parse(contentType)).Decode(content); !utf8.Valid(text) {
			t.Errorf("%q is not UTF-8", text)
		}
	})
}
