package run

import (
	"context"
	"encoding/json"

	"textmill/corpus/internal/config"
	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/source"
	"textmill/corpus/internal/source/discover"
)

// Discover writes the URLs that the sites' feeds and sitemaps list, one a line.
func Discover(ctx context.Context, c config.Config) (Summary, error) {
	return survey(ctx, c, func(f *finder, s *site) {
		for address, reject := range f.pagesOf(s) {
			if reject != nil {
				f.run.warnOf(reject)
			} else if first, _ := f.admit(doc.Ref{URL: address}); first {
				f.run.emit(printed([]byte(address + "\n")))
			}
		}
	})
}

// ListFeeds writes a line of JSON for each site, with its feeds and how they were found.
func ListFeeds(ctx context.Context, c config.Config) (Summary, error) {
	return survey(ctx, c, func(f *finder, s *site) {
		row := struct {
			Site   string   `json:"site"`
			Feeds  []string `json:"feeds"`
			Method string   `json:"method"`
		}{Site: s.Source, Feeds: []string{}}
		if s.Kind == source.URL {
			feeds, method, reject := discover.Feeds(f.run.ctx, s, s.Ref.URL)
			row.Feeds = append(row.Feeds, feeds...)
			row.Method = method
			if reject != nil {
				f.run.warnOf(reject)
			}
		}
		f.count(row.Method)
		f.run.emitJSON(row)
	})
}

// survey is a run that writes lines about sites to Stdout, and fetches none of their pages.
func survey(ctx context.Context, c config.Config, work func(*finder, *site)) (Summary, error) {
	c.Discover = true
	c.Output = ""
	c.Trace = nil
	plan, err := NewPlan(ctx, c)
	if err != nil {
		return Summary{}, err
	}
	inputs, err := plan.OpenInputs(ctx)
	if err != nil {
		return Summary{}, err
	}
	defer inputs.Close()
	client := plan.newClient()
	defer client.Close()
	r := newRun(ctx, plan)
	f := newFinder(r, client)
	summary, err := r.execute(func() error {
		return each(r.ctx, inputs.All(r.ctx), func(input source.Input) error {
			switch input.Kind {
			case source.URL, source.Index:
				f.start(input, func(s *site) { work(f, s) })
			case source.Bad:
				r.warnOf(input.Reject)
			default:
				const detail = "it is not a site, a list of sites, a feed or a sitemap"
				r.warnOf(&doc.Reject{Source: input.Source, Reason: doc.BadInput, Detail: detail})
			}
			return nil
		})
	})
	summary.Sites = f.coverage()
	return summary, err
}

func (r *run) emitJSON(value any) {
	encoded, _ := json.Marshal(value) // Strings and numbers cannot fail.
	r.emit(printed(append(encoded, '\n')))
}

func (r *run) warnOf(reject *doc.Reject) {
	if r.ctx.Err() == nil {
		r.say(r.Warn, "%s: %s", reject.Source, reject)
		r.emit(noted(reject))
	}
}
