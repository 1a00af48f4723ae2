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
	case setup.Dedup != Exact && setup.Dedup != Near && setup.Dedup != "":
		return nil, fmt.Errorf("--dedup: unknown method %q; choose %s or %s", setup.Dedup, Exact, Near)
	case setup.Dedup == "" && len(setup.Against) == 0:
		return nil, nil
	}
	return edit(func(d *doc.Doc) { d.Signature = setup.sign(d.Plain()) }), nil
}

func (s *Setup) sign(text string) dedup.Signature {
	if s.Dedup == Exact {
		return dedup.Exact(text)
	}
	return s.sketcher.Near(text, &s.words)
}

// Sign returns the signature of a text as it stands.
func (c *Chain) Sign(text string) dedup.Signature {
	defer c.release()
	return c.setup.sign(text)
}
