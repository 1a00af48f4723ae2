// Baseline is what the benchmarks measure textmill against: the plainest Go
// program for each job.
//
//	baseline pages DIR   gunzip each page, call go-readability, write JSON lines
//	baseline clean FILE  apply the lynx profile's rules as regular expressions
package main

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: baseline pages DIR | baseline clean FILE")
	}
	out := bufio.NewWriter(os.Stdout)
	job := extractPages
	if os.Args[1] == "clean" {
		job = cleanText
	}
	if err := job(os.Args[2], out); err != nil {
		log.Fatal(err)
	}
	if err := out.Flush(); err != nil {
		log.Fatal(err)
	}
}

func extractPages(dir string, out io.Writer) error {
	names, err := filepath.Glob(filepath.Join(dir, "*.html.gz"))
	if err != nil {
		return err
	}
	for _, name := range names {
		packed, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		page, err := gzip.NewReader(bytes.NewReader(packed))
		if err != nil {
			return err
		}
		if err := json.NewEncoder(out).Encode(map[string]string{"source": name, "text": mainText(page)}); err != nil {
			return err
		}
	}
	return nil
}

// mainText takes the page as UTF-8, which spares the baseline the library's slow guess at a charset.
func mainText(page io.Reader) string {
	document, err := html.Parse(page)
	if err != nil {
		return ""
	}
	parser := readability.NewParser()
	article, err := parser.ParseAndMutate(document, nil)
	if err != nil || article.Node == nil {
		return ""
	}
	var text strings.Builder
	_ = article.RenderText(&text) // A Builder cannot fail.
	return text.String()
}

func cleanText(name string, out io.Writer) error {
	text, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	for _, rule := range []struct{ pattern, replacement string }{
		{`[‘’]`, `'`}, {`[“”]`, `"`}, {`[†…▼♥]`, ` `}, {`([^\r\n])\r?\n([^\r\n])`, `$1 $2`},
		{`\[\p{Nd}+\]`, ``}, {`\[`, `(`}, {`\]`, `)`}, {`[\f\r\t_]`, ` `}, {` +`, ` `},
	} {
		text = regexp.MustCompile(rule.pattern).ReplaceAll(text, []byte(rule.replacement))
	}
	_, err = out.Write(text)
	return err
}
