package run

import (
	"context"

	"textmill/corpus/internal/config"
	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/run/pipeline"
)

// Process takes one page that is at hand through the pipeline, in the calling goroutine.
func Process(body []byte, url string, c config.Config) (doc.Record, error) {
	plan, err := NewPlan(context.Background(), c)
	if err != nil {
		return doc.Record{}, err
	}
	result := plan.pipeline.Process(pipeline.Job{
		ID:  doc.KeyOf("page", url, string(body)).String(),
		Raw: doc.Raw{Source: url, URL: url, Body: body},
	})
	if result.Reject != nil {
		result.Reject.Source = url
		return doc.Record{}, result.Reject
	}
	return pipeline.Record(result.Doc, &plan.Settings), nil
}
