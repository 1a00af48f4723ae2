package inspect

import (
	"context"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/format/rows"
	"textmill/corpus/internal/output/store"
)

const (
	shownReasons = 80
	// signature opens every report.
	signature = "<!doctype html>\n<html lang=\"en\" data-generator=\"textmill\">"
)

var (
	//go:embed report.html
	reportHTML string
	//go:embed report.css
	reportCSS string
)

var reportTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("report").Funcs(template.FuncMap{
		"number": number, "plural": plural, "share": share, "known": known, "informative": informative,
		"percent": func(size float64) string { return fmt.Sprintf("%.2f%%", size) },
	}).Parse(signature + "\n" + reportHTML))
})

// A group is the examples of one reject reason or suspicion.
type group struct {
	bar
	Meaning  string
	Examples []excerpt
	Open     bool
}

// firstOpen unfolds the first group that has examples, which shows that the others have some too.
func firstOpen(groups []group) []group {
	if i := slices.IndexFunc(groups, func(g group) bool { return len(g.Examples) > 0 }); i >= 0 {
		groups[i].Open = true
	}
	return groups
}

// WriteHTML writes the report: one page, under 2 MB, that runs no script and loads nothing.
func (s *Summary) WriteHTML(w io.Writer) error {
	inputs := s.Documents + sum(s.Rejects)
	return reportTemplate().Execute(w, map[string]any{
		"Summary": s, "Name": clip(s.name, 300), "CSS": template.CSS(reportCSS), "Size": s.size(), "Spread": s.spread(),
		"HasRejects": s.hasRejects, "Inputs": inputs, "Rejected": sum(s.Rejects), "Funnel": s.funnel(),
		"Lengths": s.lengths.bars(), "Years": yearBars(s.years, time.Now().Year()), "Dated": sum(s.years),
		"Languages": s.languageBars(), "Hosts": topBars(s.Hosts, 10, s.Documents),
		"Extractors": topBars(s.Extractors, 5, s.Documents), "Failed": topBars(s.Failed, 20, s.Documents), "Filled": s.filledBars(),
		"Samples": s.samples.items(), "Shortest": s.shortest.items(), "Longest": s.longest.items(),
		"Reasons": firstOpen(s.reasonGroups(inputs)), "Suspects": firstOpen(s.suspectGroups()),
	})
}

func (s *Summary) reasonGroups(inputs int) (groups []group) {
	reasons := slices.DeleteFunc(byCount(s.Rejects), func(reason string) bool { return reason == otherNames })
	for i, b := range topBars(s.Rejects, shownReasons, inputs) {
		g := group{bar: b}
		if !b.Minor {
			g.Meaning, g.Examples = meaningOf(reasons[i]), s.rejected.under(reasons[i], 0).items()
		}
		groups = append(groups, g)
	}
	return groups
}

func (s *Summary) suspectGroups() (groups []group) {
	for _, sign := range suspicions() {
		n := s.Suspicious[sign.name]
		b := bar{Name: sign.title, Count: n, Share: share(n, s.Documents)}
		groups = append(groups, group{bar: b, Meaning: sign.meaning, Examples: s.suspects.under(sign.name, 0).items()})
	}
	return groups
}

func meaningOf(reason string) string {
	if status, err := strconv.Atoi(strings.TrimPrefix(reason, "http-")); err == nil {
		return http.StatusText(status)
	}
	if isKindOf(reason, "filter") {
		return "Failed this quality rule"
	}
	return map[string]string{
		doc.BadInput:       "Not a URL, a readable file or a whole record",
		doc.DNS:            "The host name did not resolve",
		doc.Connect:        "The connection failed",
		doc.TLS:            "The certificate or the handshake failed",
		doc.Timeout:        "No whole answer in time",
		doc.Truncated:      "The page was cut off",
		doc.Redirects:      "Redirects that led nowhere",
		doc.PrivateAddress: "A public page led to a private address",
		doc.Robots:         "Forbidden by robots.txt",
		doc.OptOut:         "The page opts out of text mining",
		doc.TooLarge:       "Over the size limit",
		doc.NotText:        "Neither HTML nor plain text",
		doc.Killed:         "Extraction took too much time or memory",
		doc.NoText:         "The page has no main text",
		doc.BotCheck:       "A challenge came in place of the page",
		doc.Duplicate:      "Repeats a document that was kept",
		doc.Language:       "Not in a language that was asked for",
	}[reason]
}

// SaveReport summarizes a corpus and writes the HTML report to a file or an
// s3:// name, whole or not at all. It replaces an earlier report, any other
// file only with overwrite, and never a file that it reads.
func SaveReport(ctx context.Context, c Corpus, seed uint64, name string, overwrite bool) (*Summary, error) {
	r := newReader(c)
	if err := r.checkTarget(ctx, name, overwrite); err != nil {
		return nil, err
	}
	s, err := Summarize(ctx, c, seed)
	if err != nil {
		return nil, err
	}
	return s, r.files.Put(ctx, name, s.WriteHTML)
}

func (r *reader) checkTarget(ctx context.Context, name string, overwrite bool) error {
	entry, err := r.files.Stat(ctx, name)
	if err == nil && entry.Dir || strings.HasSuffix(name, "/") {
		return fmt.Errorf("%s is a folder; name a file, such as %s", name, store.Join(name, "report.html"))
	}
	if err != nil || entry.Size == 0 {
		return nil // writing will tell what is wrong, if anything
	}
	inputs, _ := rows.Files(ctx, r.files, r.Names)
	rejects, _ := r.rejectFiles(ctx)
	if slices.ContainsFunc(append(inputs, rejects...), func(input string) bool { return sameFile(input, name) }) {
		return fmt.Errorf("%s is also an input; choose another name for the report", name)
	}
	if overwrite {
		return nil
	}
	file, err := r.files.Open(ctx, name)
	if err != nil {
		return err
	}
	defer file.Close()
	if head, _ := io.ReadAll(io.LimitReader(file, int64(len(signature)))); string(head) != signature {
		return fmt.Errorf("%s exists and is not a textmill report; choose another name or pass --overwrite", name)
	}
	return nil
}

func sameFile(a, b string) bool {
	one, errOne := os.Stat(a)
	other, errOther := os.Stat(b)
	return a == b || errOne == nil && errOther == nil && os.SameFile(one, other)
}
