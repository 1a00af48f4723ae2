package step

import "textmill/corpus/internal/doc"

// newTemplate removes the lines that a site repeats around its pages, under --strip-repeated.
func newTemplate(setup *Setup) (Step, error) {
	if setup.Repeats == nil {
		return nil, nil
	}
	return edit(func(d *doc.Doc) { setup.Repeats.Strip(d) }), nil
}
