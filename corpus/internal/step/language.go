package step

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/step/lang"
)

// language names a document's language, and fails those that --lang does not list.
type language struct {
	wanted []string
}

func newLanguage(setup *Setup) (Step, error) {
	var step language
	for _, given := range setup.Languages {
		code := strings.ToLower(strings.TrimSpace(given))
		switch {
		case code == "no": // Norwegian has two written forms.
			step.wanted = append(step.wanted, "nb", "nn")
		case slices.Contains(lang.Codes(), code):
			step.wanted = append(step.wanted, code)
		default:
			return nil, fmt.Errorf("--lang: unknown language %q; choose from %s", given, strings.Join(lang.Codes(), ", "))
		}
	}
	return step, nil
}

func (l language) Run(d *doc.Doc) *doc.Reject {
	d.Language = lang.Detect(d.Plain())
	if len(l.wanted) == 0 {
		return nil
	}
	if d.Row != nil && !d.Row.JSON.Has("language") {
		d.Add("language", d.Language)
	}
	if !slices.Contains(l.wanted, d.Language) {
		d.Failf(doc.Language, "the language is %s, and --lang keeps %s", cmp.Or(d.Language, "unknown"), strings.Join(l.wanted, ", "))
	}
	return nil
}
