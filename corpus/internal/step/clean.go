package step

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"textmill/clean"
	"textmill/corpus/internal/doc"
)

// A cleaner applies --profile to prose. Code and formulas only lose their control characters.
type cleaner struct {
	profile clean.Profile
	explain bool
}

func newClean(setup *Setup) (Step, error) {
	profile, err := clean.ParseProfile(string(setup.Profile))
	return cleaner{profile: profile, explain: setup.Explain}, err
}

func (c cleaner) Run(d *doc.Doc) *doc.Reject {
	switch {
	case d.Row != nil && c.profile == clean.None:
	case d.Row != nil:
		d.SetText(c.clean(d, d.Plain()))
	case d.FromText:
		// Only the layout of plain text shows its structure, so the profile has to see all of it.
		d.SetText(strings.TrimSpace(c.clean(d, d.Plain())))
	default:
		d.Title = c.profile.Text(d.Title)
		d.Author = c.profile.Text(d.Author)
		for b := range d.Kept() {
			c.cleanBlock(d, b)
		}
	}
	return nil
}

func (c cleaner) clean(d *doc.Doc, text string) string {
	if c.explain {
		d.Changes = append(d.Changes, c.profile.Changes(text)...)
	}
	return c.profile.Text(text)
}

func (c cleaner) cleanBlock(d *doc.Doc, b *doc.Block) {
	var cleaned string
	var verbatim []string
	if b.Kind == doc.Code {
		cleaned = withoutControls(b.Text)
	} else {
		var masked string
		masked, verbatim = mask(b)
		cleaned = c.cleanLines(d, masked, b.Row != 0 || b.Level != 0)
	}
	switch {
	case cleaned == "":
		b.Drop("cleaning")
	case len(verbatim) > 0:
		unmask(b, cleaned, verbatim)
	default:
		b.Text = cleaned
	}
}

// cleanLines cleans a block's prose. A line break stays only between sentences, and never if oneLine is set.
func (c cleaner) cleanLines(d *doc.Doc, text string, oneLine bool) string {
	if !strings.Contains(text, "\n") {
		return strings.TrimSpace(c.clean(d, text))
	}
	var lines []string
	for _, line := range unwrap(text, oneLine) {
		if cleaned := strings.TrimSpace(c.clean(d, line)); cleaned != "" {
			lines = append(lines, cleaned)
		}
	}
	return strings.Join(lines, "\n")
}

// placeholder stands for a verbatim part while a block is cleaned. The profiles treat it as a letter.
const placeholder = "\ufffc"

// mask returns a block's text with a placeholder for each verbatim part, and those parts.
func mask(b *doc.Block) (masked string, verbatim []string) {
	if len(b.Verbatim) == 0 {
		return strings.ReplaceAll(b.Text, placeholder, ""), nil
	}
	var text strings.Builder
	for part, isVerbatim := range b.Parts() {
		if isVerbatim {
			verbatim = append(verbatim, withoutControls(part))
			text.WriteString(placeholder)
		} else {
			text.WriteString(strings.ReplaceAll(part, placeholder, ""))
		}
	}
	return text.String(), verbatim
}

// unmask gives a block the masked text, with the verbatim parts back in their places.
func unmask(b *doc.Block, masked string, verbatim []string) {
	var to doc.BlockText
	for _, part := range verbatim {
		before, after, found := strings.Cut(masked, placeholder)
		if !found {
			break
		}
		to.Write(before, false)
		to.Write(part, true)
		masked = after
	}
	to.Write(masked, false)
	b.SetText(&to)
	if b.Text == "" {
		b.Drop("cleaning")
	}
}

// withoutControls takes the control characters out of code. One from U+0080 up may be part
// of mojibake that is beyond repair without it, so such a line is first cleaned as code in a fence.
func withoutControls(code string) string {
	isControl := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
	if !strings.ContainsFunc(code, isControl) {
		return code
	}
	if strings.ContainsFunc(code, func(r rune) bool { return r >= utf8.RuneSelf && isControl(r) }) {
		const before, after = "```\n|", "|\n```"
		lines := strings.Split(code, "\n")
		for i, line := range lines {
			if strings.ContainsFunc(line, isControl) {
				fenced := clean.Default.Text(before + line + after)
				lines[i] = strings.TrimSuffix(strings.TrimPrefix(fenced, before), after)
			}
		}
		code = strings.Join(lines, "\n")
	}
	return strings.Join(strings.FieldsFunc(code, isControl), "")
}
