package source

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/output/store"
)

// expand writes out the URLs that the cases abbreviate.
func expand(text string) string {
	return strings.NewReplacer("$A", "https://a.org/1", "$B", "https://b.org/2").Replace(text)
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

// listed returns what a list gives, on one line: URLs, paths, the details of rejects, and the error.
func listed(t *testing.T, name, content string, options Options) string {
	t.Helper()
	options.Store, options.Stdin = store.New(store.Options{}), strings.NewReader(content)
	if name != "-" {
		if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	inputs, err := Open(t.Context(), []string{name}, options)
	if err != nil {
		return err.Error()
	}
	defer inputs.Close()
	var got []string
	for input, err := range inputs.All(t.Context()) {
		switch {
		case err != nil:
			got = append(got, err.Error())
		case input.Kind == Bad:
			_, detail, _ := strings.Cut(input.Reject.Detail, ", ")
			got = append(got, "("+detail+")")
		default:
			got = append(got, input.Ref.URL+input.Path)
		}
	}
	return strings.Join(got, " ")
}

// Each of these names $A and $B, and nothing else.
var (
	plainForms = []string{
		"$A\n$B", "$A\r$B\r", "\ufeff$A\r\n\ufeff$B\r\n\x1a", "$A\u2028$B", "$A $B", "$A\n$B;",
		"# to read\n\n '$A' \n\u00a0\n\t<$B>\t\n", "<$A>\n<$B>", "<a.org/1>\nb.org/2#x", "\"$A\",\n\"$B\",\n",
		"$A  # good\n$B\tfine", "$A - one\n$B  two", "  1. $A\n- $B", "```\n$A\n$B\n```", "#EXTM3U\n$A\n$B",
		"URL\n$A\n$B", "Url\n---\n$A  \n$B", "Reading\n\n\"Link\"\n\"$A\"\n\"\"\n\"$B\"",
		"# Links\n- [One]($A)\n- [Two, too]($B \"2\") is good", "URL:$A\n($B)", "[InternetShortcut]\nURL=$A\n<URL:$B>",
	}
	tableForms = []string{
		"id,url\n1,$A\n,\n2,$B", "#,Seite\n#1,$A\n# 3,$A\n2,$B", "1,a.org/1\n2,b.org/2", "$A,one thing\n$B,2", "MZ,$A\nNA,$B",
		"url,note\n$A\nurl,note\n$B,", "From,https://c.org/\nurl,n\n$A,1\n$B,2", "n\turl\n1\t$A\n2\t$B", "$A\t1\n$B\t2",
		"sep=;\nMy pages;;\n;;\nNr;Wo;Gr\xf6\xdfe\n1;$A;2,5\n2;$B;3", "domain,page,file\na.org,$A,a.md\nb.org,$B,b.md",
		"n | url\n1 | $A\n2 | $B", "| n | url |\n|---|:---|\n| 1 | $A |\n| 2 | $B |", "```csv\nn,url\n1,$A\n2,$B\n```",
		"n,link\n1,\"$A\n$B\"", "n,where\n1,'$A\n2,\"=HYPERLINK(\"\"$B\"\",\"\"x\"\")\"", "url,html\n$A,<html></p>\n$B,<body>",
		"note,url\n\"two\nlines, \"\"quoted\"\"\",$A\n\"never closed,$B", "note,url\n\"never closed,$A\n\"closed\",$B",
		"a,b,url\n5\" disk,\"x, y\",$A\n\"x, y\",\"Best\" mills,$B", "\"a\" , \"url\"\n \"x, y\" , \"$A\" \n\"z\" , \"$B\"",
	}
	jsonForms = []string{
		`["$A","$B"]`, `{"url":["$A","$B"]}`, `[["$A",1],["x","$B"]]`, `[{"a":"]\"}","url":"$A"},{"link":"$B"},]`,
		"```json\n[\"$A\",\n\"$B\"]\n```", "[\n // first\n {\n  \"url\": \"$A\"\n },\n \"$B\"\n]\n",
		`{"n":{"m":1},"urls":["$A","$B"]}`, `{"data":{"rows":[{"url":"$A"},{"url":"$B"}]},"z":{"y":{"x":1}}}`,
		`{"url":"$A","n":NaN}` + "\n" + `{"n":[1,],"url":"$B",}`,
		`{"url":"$A","images":[{"url":"x"}]}` + "\n\n" + `{"n":1,"URL":"$B"}`,
		`{"url":"$A","n":1,"n":2}` + "\n" + `{"half":"\ud83d","url":"$B"}`,
		"{\n \"url\": \"$A\"\n}\n{\n \"url\": \"$B\"\n}", `{"url":"$A"}{"url":"$B"}`,
	}
	outlineForms = []string{
		`<!DOCTYPE NETSCAPE-Bookmark-file-1><TITLE>x</TITLE><DL><p><DT><A HREF="$A">a</A><DT><A HREF="$B">b</A></DL>`,
		`<?xml version="1.0"?><opml><body><outline text="a & b"><outline xmlUrl="$A" htmlUrl="https://a.org/"/></outline>` +
			`<outline htmlUrl="$B"/>`,
	}
)

func TestFormsOfOneList(t *testing.T) {
	t.Chdir(t.TempDir())
	forms := slices.Concat(plainForms, tableForms, jsonForms, outlineForms)
	for _, form := range forms {
		text := expand(form)
		saved := map[string]string{"as is": text, "gzip": gzipped(text)}
		valid := strings.ToValidUTF8(strings.TrimPrefix(text, bom), "?")
		saved["UTF-16LE"], _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(valid)
		saved["UTF-16BE"], _ = unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(valid)
		for how, content := range saved {
			for _, name := range []string{"list", "list.csv", "-"} {
				if got := listed(t, name, content, Options{}); got != expand("$A $B") {
					t.Errorf("%q (%s, %s) gave %s", form, how, name, got)
				}
			}
		}
	}
}

func TestLists(t *testing.T) {
	t.Chdir(t.TempDir())
	const amongWords = "a URL stands among other words; give it a line or a column of its own"
	long := strings.Repeat("a", maxLine)
	for _, c := range []struct {
		name, content string
		options       Options
		want          string
	}{
		{"a.txt", "", Options{}, ""},
		{"a.txt", "hello there\r\n$A\r\n\r\n/etc/hosts\r\nfile:///a", Options{},
			"(line 1: not a URL) $A (line 4: not a URL) (line 5: not an http or https URL, but file)"},
		{"a.txt", "$A\n$A" + long + "\n$B", Options{}, "$A (line 2: longer than 64 KiB) $B"},
		{"a.txt", "$A,2,x.html\n$B,3,y.html", Options{}, "$A,2,x.html $B,3,y.html"},
		{"a.txt", "$A,2\n$B,3", Options{Column: "1"}, "$A $B"},
		{"a.csv", "$A,2\n$B,3", Options{}, "$A $B"},
		{"a.csv", "url\n$A,2\n$B,3", Options{}, "$A,2 $B,3"},
		{"a.csv", "Seiten\n$A", Options{}, "$A"},
		{"a.txt", "$A/New York\n$A/x - y.html\n$B/ two words\n$B.html (2)", Options{}, "$A/New%20York $A/x%20-%20y.html $B/ $B.html"},
		{"a.txt", "see $A\n$A or $B", Options{}, "(line 1: " + amongWords + ") (line 2: " + amongWords + ")"},
		{"a.json", `{"url":{"0":"$A"}}`, Options{}, `(line 1: the URL is an object; from pandas, save with orient="records")`},
		{"a.opml", `<opml><outline text="x"><outline xmlUrl="htp://a"/><outline xmlUrl="$A"/>`, Options{}, "() $A"},
		{"a.html", "$A\n$B", Options{}, "$A $B"},
		{"a.txt", "feed://a.org/1", Options{Sites: true}, "http://a.org/1"},
		{"a.csv", "n,url\n1,soon\n2,\n3,$A", Options{}, "(line 2: not a URL) (line 3: the URL column is empty) $A"},
		{"a.csv", "url,copy\n$A,$B", Options{}, `a.csv has several URL columns ("url", "copy"); choose one with --column`},
		{"a.txt", "$A,$B", Options{}, "a.txt has several URL columns (1, 2); choose one with --column"},
		{"a.csv", "url,copy\n$A,$B", Options{Column: "Copy"}, "$B"},
		{"a.csv", "url,copy\n$A,$B", Options{Column: "3"}, `a.csv has no column "3"; give --column one of "url", "copy"`},
		{"a.json", `{"url":"$A","copy":"$B"}`, Options{Column: "copy"}, "$B"},
		{"a.json", "{\"url\":\"cut\n{\"url\":1}\n{\"url\":\"$A\"}", Options{},
			`(line 1: not valid JSON) (line 2: no URL under the key "url"; --column names another) $A`},
		{"a.json", "[\n{oops},\n\"" + long + "\",\n\"$A\",\n\"$B", Options{},
			"(line 2: not valid JSON) (line 3: longer than 64 KiB) $A (line 5: not valid JSON)"},
		{"a.csv", "n,url\n\"1" + strings.Repeat("\n", maxRowLines-1) + "\",$A", Options{Column: "url"}, "$A"},
		{"a.csv", "n,url\n\"1,$A" + strings.Repeat("\n", maxRowLines) + "\",$B", Options{}, "$A $B"},
		{"a.csv", "n,url\n\"1,$A\n" + long[10:] + "\n\",$B", Options{}, "$A (line 3: not a URL) $B"},
		{"a.paths", "x/1.warc.gz", Options{}, "a.paths " + errNoBase.Error()},
		{"a.paths", "x/1.warc.gz\ns3://b/2.wet", Options{ArchiveBase: "$A/"}, "$A/x/1.warc.gz s3://b/2.wet"},
		{"a.paths", "x/1.warc.gz\n../2.warc", Options{ArchiveBase: "s3://b/c"},
			"s3://b/c/x/1.warc.gz (line 2: not a URL, nor a path below --archive-base)"},
		{"a.txt", "$A\n1.warc", Options{}, "$A (line 2: not a URL; for an archive's relative path, pass --archive-base)"},
	} {
		c.options.ArchiveBase = expand(c.options.ArchiveBase)
		if got := listed(t, c.name, expand(c.content), c.options); got != expand(c.want) {
			t.Errorf("%.60q gave\n%.200s, want\n%s", c.content, got, expand(c.want))
		}
	}
}

func TestEncodingsOfLists(t *testing.T) {
	t.Chdir(t.TempDir())
	wide := func(text string) string { return strings.Join(strings.Split(expand(text), ""), "\x00") + "\x00" }
	undecodable := "(line 2: " + errUndecodable.Error() + ")"
	for _, c := range []struct{ name, content, column, want string }{
		{"Excel", "Gr\xf6\xdfe;Kopie\r\n$A/gr\xfcn;$B\r\n", "Größe", "$A/gr%C3%BCn"},
		{"Excel, with a late umlaut", strings.Repeat("# a remark\r\n", 5000) + "$A/caf\xe9\r\n", "", "$A/caf%C3%A9"},
		{"a stray byte after a mark", "\ufeff$A/grün\n$B/gr\xfcn\n", "", "$A/gr%C3%BCn " + undecodable},
		{"the same in JSON", "\ufeff[\"$A\",\n\"$B/gr\xfcn\"]", "", "$A " + undecodable},
		{"two encodings", "$A/gr\xfcn\n$B/grün\n", "", "$A/gr%C3%BCn " + undecodable},
		{"UTF-16 without a mark", wide("$A\n$B\n"), "", "UTF-16 without a byte order mark (save such text as UTF-8)"},
		{"UTF-32", "\xff\xfe\x00\x00" + wide(wide("$A\n")), "", "is text in UTF-32 (save it as UTF-8)"},
	} {
		for _, name := range []string{"list.csv", "-"} {
			if got := listed(t, name, expand(c.content), Options{Column: c.column}); !strings.HasSuffix(got, expand(c.want)) {
				t.Errorf("%s (%s) gave %s, want %s", c.name, name, got, expand(c.want))
			}
		}
	}
}

func TestUndecodableLinesAreRejectedOneByOne(t *testing.T) {
	_, got := collect(t, Options{Stdin: strings.NewReader(expand("\ufeff$A/\xe4\n$A/\xf6\n"))}, "-")
	if len(got) != 2 || got[0].Key == got[1].Key {
		t.Errorf("got %+v", got)
	}
}

// Journals hold these keys, so they may never change.
func TestKeysOfBadLines(t *testing.T) {
	for content, text := range map[string]string{
		" oops, \r\n":                  "oops",
		"n,url\n1,$A\n2,\"so\xf6n\"\n": "soön",
		"n,url\n1,$A\n2,\n":            "2,",
		"{\"n\": 1},\n":                `{"n": 1}`,
		"[\"$A\",\r\n{\"n\":\r\n1,":    "{\"n\":\r\n1,",
	} {
		_, got := collect(t, Options{Stdin: strings.NewReader(expand(content))}, "-")
		if last := got[len(got)-1]; last.Key != doc.KeyOf("bad", "-", text) {
			t.Errorf("%q has the key of %q, not of %q", content, last.Source, text)
		}
	}
}

func TestACutListIsAnError(t *testing.T) {
	packed := gzipped(expand("$A\n$B/cut"))
	if got := listed(t, "-", packed[:len(packed)-6], Options{}); !strings.HasPrefix(got, expand("$A reading standard input after line 1: ")) {
		t.Error(got)
	}
}

func TestAFetchedListOfArchives(t *testing.T) {
	content := gzipped("crawl/1.warc.gz\ns3://private/2.warc.gz\n")
	var got []string
	for input, err := range ArchiveList(strings.NewReader(content), "https://a.org/crawl/warc.paths.gz", Options{}) {
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, input.Ref.URL+input.Path)
	}
	if !slices.Equal(got, []string{"https://a.org/crawl/1.warc.gz", ""}) {
		t.Errorf("got %q", got)
	}
	if base := new(Options).archiveBase("s3://bucket/crawl/warc.paths.gz"); base != "s3://bucket" {
		t.Errorf("a list in S3 starts from %s", base)
	}
}

func TestTablesByEncodingCSV(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		var out strings.Builder
		w := csv.NewWriter(&out)
		w.Comma = rapid.SampledFrom([]rune(",;\t")).Draw(r, "separator")
		w.UseCRLF = rapid.Bool().Draw(r, "CRLF")
		urls := rapid.SliceOfN(rapid.StringMatching(`https://a\.org/[a-z,;]{0,4}`), 1, 5).Draw(r, "URLs")
		note := rapid.StringMatching(`[a ,;"\t\né]{0,6}`)
		_ = w.Write([]string{"title", "url", "note"})
		for _, url := range urls {
			_ = w.Write([]string{note.Draw(r, "title"), url, note.Draw(r, "note")})
		}
		w.Flush()
		if got := listed(t, "-", out.String(), Options{}); got != strings.Join(urls, " ") {
			r.Errorf("%q gave %s", out.String(), got)
		}
	})
}

func FuzzList(f *testing.F) {
	for _, seed := range []string{"a;url\n\"b\n\";$A", `{"a":[{"url":"$A"}]}`, "- $A # b\rx.warc"} {
		f.Add(expand(seed))
	}
	f.Fuzz(func(t *testing.T, content string) {
		inputs, err := Open(t.Context(), []string{"-"}, Options{Stdin: strings.NewReader(content)})
		if err != nil {
			return
		}
		for input, err := range inputs.All(t.Context()) {
			hasBadURL := input.Kind == URL && !isURL(input.Ref.URL)
			namesLocalFile := input.Path != "" && !store.IsRemote(input.Path)
			if err == nil && (input.Source == "" || hasBadURL || namesLocalFile) {
				t.Errorf("got %+v", input)
			}
		}
	})
}
