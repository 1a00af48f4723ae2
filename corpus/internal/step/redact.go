package step

import (
	"strings"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/step/redact"
)

// newRedact replaces personal data with placeholders, under --redact.
func newRedact(setup *Setup) (Step, error) {
	if !setup.Redact {
		return nil, nil
	}
	return edit(redactDoc), nil
}

func redactDoc(d *doc.Doc) {
	d.Title = redact.Text(d.Title)
	d.Author = redact.Text(d.Author)
	var last *doc.Block
	before := "" // the end of the text so far
	for b := range d.Kept() {
		if b.Kind == doc.Title {
			redactBlock(b, "")
			continue
		}
		before += doc.Gap(last, b)
		redactBlock(b, before)
		before = lastWords(before + b.Text)
		last = b
	}
}

// lastWords returns as much of the end of a text as can hold the label of a number, such as "Phone:".
func lastWords(text string) string {
	const reach = 48
	if len(text) <= reach {
		return text
	}
	_, words, _ := strings.Cut(text[len(text)-reach:], " ")
	return words
}

// redactBlock redacts a block that follows the text before.
func redactBlock(b *doc.Block, before string) {
	whole, ok := strings.CutPrefix(redact.Text(before+b.Text), before)
	if !ok {
		whole = redact.Text(b.Text)
	}
	if whole == b.Text {
		return
	}
	var parts doc.BlockText
	for part, isVerbatim := range b.Parts() {
		parts.Write(redact.Text(part), isVerbatim)
	}
	b.SetText(&parts)
	if b.Text != whole { // A match needs more than one part, so they can no longer be told apart.
		b.Text = whole
		b.Verbatim = nil
	}
}
