package run

import "textmill/corpus/internal/output"

// A Summary counts what an output holds after a run, earlier runs included.
type Summary struct {
	Kept      int            // records
	Words     int            // in them
	Rejects   map[string]int // by reason
	Retryable int            // of the rejects, those that a rerun tries again
	Earlier   int            // of all these, the ones that earlier runs did
	Skipped   int            // files in folders that are neither pages nor archives
	// Sites counts those searched for feeds and sitemaps, by what first found
	// something: "link", "text", "probe", "sitemap", or "" for nothing.
	Sites       map[string]int
	RejectsFile string // "" if there is none
}

// Summarize returns the summary of an output's totals.
func Summarize(totals output.Totals) Summary {
	kept := totals.Kept.Total()
	return Summary{Kept: kept.Documents, Words: kept.Words, Rejects: totals.Rejects, Retryable: totals.Retryable}
}

// WarnOfEmptySplits warns of each held-out split that a loader will not find.
func (p *Plan) WarnOfEmptySplits(totals output.Totals) {
	if p.Warn == nil || totals.Kept.Total().Documents == 0 {
		return
	}
	for _, split := range p.Writing.Layout.Splits {
		if totals.Kept.Splits[split].Documents == 0 {
			p.Warn("no document fell into the split " + split + "; textmill refine --split divides a corpus anew without fetching")
		}
	}
}
