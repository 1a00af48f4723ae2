package run

import (
	"context"
	"encoding/json"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/fetch"
	"textmill/corpus/internal/output/journal"
	"textmill/corpus/internal/source"
	"textmill/corpus/internal/source/discover"
)

// Discover writes the URLs that the sites' feeds and sitemaps list, one a line.
func Discover(ctx context.Context, config Config) (Summary, error) {
	return survey(ctx, config, func(f *finder, s *site) {
		for address, reject := range f.pagesOf(s) {
			if reject != nil {
				f.run.warnOf(reject)
			} else if first, _ := f.admit(&f.run.out.Progress, doc.Ref{URL: address}); first {
				f.run.emit(line(address, []byte(address)))
			}
		}
	})
}

// ListFeeds writes a line of JSON for each site, with its feeds and how they were found.
func ListFeeds(ctx context.Context, config Config) (Summary, error) {
	return survey(ctx, config, func(f *finder, s *site) {
		row := struct {
			Site   string   `json:"site"`
			Feeds  []string `json:"feeds"`
			Method string   `json:"method"`
		}{Site: s.Source, Feeds: []string{}}
		if s.Kind == source.URL {
			feeds, method, reject := discover.Feeds(f.run.ctx, s, s.Ref.URL)
			if row.Feeds, row.Method = append(row.Feeds, feeds...), method; reject != nil {
				f.run.warnOf(reject)
			}
		}
		f.count(row.Method)
		encoded, _ := json.Marshal(row) // Strings cannot fail.
		f.run.emit(line(s.Source, encoded))
	})
}

// survey is a run that writes lines about sites to Stdout, and fetches none of their pages.
func survey(ctx context.Context, config Config, work func(*finder, *site)) (Summary, error) {
	config.Discover, config.Output, config.Trace = true, "", nil
	plan, err := NewPlan(ctx, config)
	if err != nil {
		return Summary{}, err
	}
	inputs, err := plan.OpenInputs(ctx)
	if err != nil {
		return Summary{}, err
	}
	defer inputs.Close()
	r, client := newRun(ctx, plan), fetch.New(plan.fetching)
	defer client.Close()
	f := newFinder(r, client)
	summary, err := r.execute(func(*journal.Entry) {}, func() error {
		for input, err := range inputs.All(r.ctx) {
			switch {
			case err != nil:
				return err
			case input.Kind == source.Bad:
				r.warnOf(input.Reject)
			case input.Kind == source.URL || input.Kind == source.Index:
				f.start(input, func(s *site) error {
					work(f, s)
					return nil
				})
			default:
				r.warnOf(&doc.Reject{Source: input.Source, Reason: doc.BadInput, Detail: "it is not a site, a list of sites, a feed or a sitemap"})
			}
		}
		return nil
	})
	summary.Sites = f.coverage()
	return summary, err
}

func line(source string, content []byte) outcome {
	return outcome{source: source, entries: []journal.Entry{{Kind: journal.Kept, Line: append(content, '\n')}}}
}

func (r *run) warnOf(reject *doc.Reject) {
	if r.ctx.Err() == nil {
		r.say(r.Warn, "%s: %s", reject.Source, reject)
		r.emit(noted(reject))
	}
}
