package format

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"

	"textmill/corpus/internal/doc"
	"textmill/internal/printable"
)

// Explain writes a document and its fate for a person to read. reject is nil
// if it is kept. Nothing that a page says can steer a terminal.
func Explain(to io.Writer, d *doc.Doc, reject *doc.Reject) error {
	w := bufio.NewWriter(to)
	fact := func(name, value string) {
		if value != "" {
			fmt.Fprintf(w, "%-10s %s\n", name, oneLine(value))
		}
	}
	if reject != nil {
		fact("outcome", "rejected as "+reject.Error())
	} else {
		fact("outcome", fmt.Sprintf("kept, %d words", d.Words))
		for _, failure := range d.Failures {
			fact("failed", failure.Rule+": "+failure.Detail)
		}
	}
	fact("url", d.URL)
	fact("refresh", d.Refresh)
	fact("title", d.Title)
	fact("author", d.Author)
	fact("date", d.Date)
	fact("language", d.Language)
	fact("charset", d.Encoding.Charset)
	fact("extractor", d.Extractor)
	for _, field := range d.Fields {
		fact(field.Name, fmt.Sprint(field.Value))
	}

	if len(d.Blocks) > 0 {
		fmt.Fprintln(w, "\nBlocks")
	}
	for _, b := range d.Blocks {
		explainBlock(w, b)
	}
	if len(d.Changes) > 0 {
		fmt.Fprintln(w, "\nCleaning")
	}
	for _, change := range d.Changes {
		fmt.Fprintf(w, "  %-16s %q -> %q\n", change.Rule, change.Before, change.After)
	}
	return w.Flush()
}

func explainBlock(w io.Writer, b doc.Block) {
	origin := cmp.Or(b.Origin, &doc.Origin{Score: -1})
	verdict, rule := "dropped", origin.Rule
	switch {
	case b.Kind == doc.Title:
		rule = "headline, written only under --markdown"
	case b.DroppedBy == "":
		verdict = "kept"
	case b.DroppedBy == doc.Hidden:
		verdict = "hidden"
	case b.DroppedBy != doc.NotMainText:
		rule = b.DroppedBy
	}
	score := ""
	if origin.Score >= 0 {
		score = fmt.Sprintf("%.2f", origin.Score)
	}
	if rule != "" {
		rule = "(" + rule + ") "
	}
	fmt.Fprintf(w, "  %-7s %4s  %-20.20s %s%s\n", verdict, score, oneLine(origin.Element), rule, oneLine(b.Text))
}

func oneLine(text string) string { return printable.Line(strings.ReplaceAll(text, "\n", "⏎")) }
