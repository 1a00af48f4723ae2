package step

import (
	"fmt"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/step/dedup"
)

// The values of --dedup.
const (
	Exact = "exact"
	Near  = "near"
)

// newSignature signs a document for --dedup and --against. Only the run sees every signature, so it finds the duplicates.
func newSignature(setup *Setup) (Step, error) {
	switch {
	case setup.Dedup == Exact:
		return edit(func(d *doc.Doc) { d.Signature = dedup.Exact(d.Plain()) }), nil
	case setup.Dedup != Near && setup.Dedup != "":
		return nil, fmt.Errorf("--dedup: unknown method %q; choose %s or %s", setup.Dedup, Exact, Near)
	case setup.Dedup == "" && len(setup.Against) == 0:
		return nil, nil
	}
	var sketcher dedup.Sketcher
	return edit(func(d *doc.Doc) {
		text := d.Plain()
		d.Signature = sketcher.Near(text, &setup.words)
		if len(text) > maxKeptText {
			sketcher = dedup.Sketcher{}
		}
	}), nil
}
