package run

import (
	"context"
	"fmt"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/fetch"
	"textmill/corpus/internal/fetch/robots"
	"textmill/corpus/internal/read/html"
	"textmill/corpus/internal/source"
	"textmill/corpus/internal/source/warc"
	"textmill/corpus/internal/step/judge"
)

// Explain fetches or reads the one page that a config's first input names, and
// says how its text is chosen. A second input picks a page from an archive.
func Explain(ctx context.Context, config Config) (html.Explanation, error) {
	var wanted string
	if len(config.Inputs) == 2 {
		config.Inputs, wanted = config.Inputs[:1], config.Inputs[1]
	}
	plan, err := NewPlan(ctx, config)
	if err != nil {
		return html.Explanation{}, err
	}
	raw, err := plan.onePage(ctx, wanted)
	if err != nil {
		return html.Explanation{}, err
	}
	why := html.New(plan.Process.Extract).Explain(raw)
	if why.Reject == nil {
		why.Document.Source = raw.Source
		_, why.Reject = judge.New(plan.Process.Judge).Judge(&why.Document)
	}
	return why, nil
}

func (p *Plan) onePage(ctx context.Context, wanted string) (doc.Raw, error) {
	inputs, err := p.OpenInputs(ctx)
	if err != nil {
		return doc.Raw{}, err
	}
	defer inputs.Close()
	for input, err := range inputs.All(ctx) {
		switch {
		case err != nil:
			return doc.Raw{}, err
		case input.Kind == source.Archive:
			return p.findCapture(ctx, input, wanted)
		case len(p.Inputs) > 1 || wanted != "" || input.Source != p.Inputs[0] && input.Kind != source.URL:
		case input.Kind == source.URL:
			return p.fetchPage(ctx, input.Ref)
		case input.Kind == source.Page:
			raw, reject, err := p.load(ctx, input, p.MaxSize)
			if reject != nil {
				err = failed(ctx, input.Source, reject)
			}
			return raw, err
		}
		break
	}
	return doc.Raw{}, Usagef("explain takes one URL, one HTML file, or a web archive and the URL of a page in it; a corpus no longer has the HTML")
}

func (p *Plan) fetchPage(ctx context.Context, ref doc.Ref) (doc.Raw, error) {
	client := fetch.New(p.fetching)
	defer client.Close()
	visit := client.Visit(ctx)
	defer visit.Close()
	extractor := html.New(p.Process.Extract)
	response, reject := visit.Get(fetch.Request{Ref: ref, MaxSize: p.MaxSize})
	for reject == nil {
		if reject = robots.OptOut(response.Header, p.UserAgent); reject != nil && !p.IgnoreOptOut {
			break
		}
		raw := response.Raw(ref.Source)
		next := extractor.Extract(raw).Refresh
		if next == "" || next == raw.URL {
			return raw, nil
		}
		response, reject = visit.Refresh(raw.URL, next)
	}
	return doc.Raw{}, failed(ctx, ref.Source, reject)
}

func (p *Plan) findCapture(ctx context.Context, input source.Input, wanted string) (doc.Raw, error) {
	if wanted == "" {
		return doc.Raw{}, Usagef("%s is an archive; name the page too: textmill explain %s URL", input.Source, input.Source)
	}
	file, err := p.open(ctx, input)
	if err != nil {
		return doc.Raw{}, err
	}
	defer file.Close()
	missing := fmt.Errorf("%s holds no capture of %s; give the URL as the record's source has it", input.Source, wanted)
	for capture, err := range warc.Read(file, p.MaxSize) {
		switch {
		case err != nil:
			return doc.Raw{}, err
		case capture.Raw.Source != wanted && capture.Raw.URL != wanted:
		case capture.Reject == nil:
			return capture.Raw, nil
		default:
			missing = failed(ctx, wanted, capture.Reject)
		}
	}
	return doc.Raw{}, missing
}
