package inspect

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"time"
)

// signature opens every report.
const signature = "<!doctype html>\n<html lang=\"en\" data-generator=\"textmill\">"

var (
	//go:embed report.html
	reportHTML string
	//go:embed report.css
	reportCSS string
)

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
	const nameSize, shownExtractors, shownRules = 300, 5, 20
	page := template.New("report").Funcs(template.FuncMap{
		"number": number, "plural": plural, "share": share, "percentOf": percentOf, "distinct": distinct, "informative": informative,
		"percent": func(size float64) string { return fmt.Sprintf("%.2f%%", size) },
	})
	return template.Must(page.Parse(signature+"\n"+reportHTML)).Execute(w, map[string]any{
		"Summary": s, "Name": clip(s.name, nameSize), "CSS": template.CSS(reportCSS), "Size": s.size(),
		"HasRejects": s.hasRejects, "Inputs": s.inputs(), "Rejected": sum(s.Rejects), "Funnel": s.funnel(),
		"Lengths": s.lengths.bars(), "Spread": s.spread(),
		"Years": yearBars(s.years, time.Now().Year()), "Dated": sum(s.years),
		"Samples": s.samples.items(), "Shortest": s.shortest.items(), "Longest": s.longest.items(),

		"Languages":  s.languageBars(),
		"Hosts":      topBars(s.Hosts, shownNames, s.Documents),
		"Extractors": topBars(s.Extractors, shownExtractors, s.Documents),
		"Failed":     topBars(s.Failed, shownRules, s.Documents),
		"Filled":     s.filledBars(),
		"Reasons":    firstOpen(s.reasonGroups()),
		"Suspects":   firstOpen(s.suspectGroups()),
	})
}

func (s *Summary) reasonGroups() (groups []group) {
	reasons := slices.DeleteFunc(byCount(s.Rejects), func(reason string) bool { return reason == otherNames })
	for i, b := range topBars(s.Rejects, shownReasons, s.inputs()) {
		g := group{bar: b}
		if !b.Minor {
			_, g.Meaning = explainReason(reasons[i])
			g.Examples = s.rejected.under(reasons[i], 0).items()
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
