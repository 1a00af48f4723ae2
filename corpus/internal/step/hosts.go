package step

import (
	"cmp"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/step/filter"
)

// newHosts fails the documents of the hosts that --block-hosts lists.
func newHosts(setup *Setup) (Step, error) {
	if len(setup.BlockedHosts) == 0 {
		return nil, nil
	}
	blocked := filter.NewHosts(setup.BlockedHosts)
	return edit(func(d *doc.Doc) {
		if host := cmp.Or(blocked.Match(d.URL), blocked.Match(d.Source)); host != "" {
			d.Failures = append(d.Failures, filter.Blocked(host))
		}
	}), nil
}
