package html

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode"

	"textmill/corpus/internal/doc/segment"
)

// Print writes the explanation for a person to read. Nothing in it can steer a terminal.
func (why *Explanation) Print(to io.Writer) error {
	w, doc := bufio.NewWriter(to), &why.Document
	outcome := fmt.Sprintf("kept, %d words", segment.CountWords(doc.Text))
	if why.Reject != nil {
		outcome = "rejected as " + why.Reject.Error()
	}
	for _, fact := range [][2]string{
		{"outcome", outcome}, {"url", doc.URL}, {"refresh", why.Refresh}, {"title", doc.Title}, {"author", doc.Author},
		{"date", doc.Date}, {"charset", why.describeCharset()}, {"extractor", doc.Extractor},
	} {
		if fact[1] != "" {
			fmt.Fprintf(w, "%-10s %s\n", fact[0], printable(fact[1]))
		}
	}
	if len(why.Blocks) > 0 {
		fmt.Fprintln(w, "\nBlocks")
	}
	for _, b := range why.Blocks {
		verdict, score := "dropped", ""
		switch {
		case b.Hidden:
			verdict = "hidden"
		case b.Kept:
			verdict = "kept"
		}
		if why.Scored && !b.Hidden {
			score = fmt.Sprintf("%.2f", b.Score)
		}
		note := ""
		if b.Rule != "" {
			note = "(" + b.Rule + ") "
		}
		fmt.Fprintf(w, "  %-7s %4s  %-20.20s %s%s\n", verdict, score, printable(b.Element), note, printable(b.Text))
	}
	if len(why.Changes) > 0 {
		fmt.Fprintln(w, "\nCleaning")
	}
	for _, change := range why.Changes {
		fmt.Fprintf(w, "  %-16s %q -> %q\n", change.Rule, change.Before, change.After)
	}
	return w.Flush()
}

func (why *Explanation) describeCharset() string {
	if why.Charset.Name == "" {
		return ""
	}
	methods := map[string]string{
		"bom": "from its byte order mark", "bytes": "from the bytes themselves", "header": "from the Content-Type header",
		"meta": "from a meta tag", "xml": "from the XML declaration", "detection": "by statistical detection", "default": "by default",
	}
	return why.Charset.Name + ", " + cmp.Or(methods[why.Charset.Method], why.Charset.Method)
}

// printable puts a page's text on one line, without control characters.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n':
			return '⏎'
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
