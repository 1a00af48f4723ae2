package walk

import (
	"strings"

	"textmill/corpus/internal/read/html/scan"
)

// A spacing says which white space counts inside an element. Its descendants inherit it.
type spacing uint8

const (
	collapsed    spacing = iota
	keptLines            // prose whose line breaks show, as under white-space: pre-wrap
	keptIndents          // a listing with an element for each line
	preformatted         // a listing whose white space all shows
)

// classSpacing knows the boxes in which editors and highlighters show code without a pre element.
func classSpacing(class string) spacing {
	for name := range strings.FieldsSeq(class) {
		switch name {
		case "cm-content", "CodeMirror-code", "view-lines", "ace_text-layer", "syntaxhighlighter",
			"crayon-pre", "urvanov-syntax-highlighter-pre", "js-file-line-container":
			return keptIndents
		case "whitespace-pre-wrap", "whitespace-pre-line":
			return keptLines
		}
	}
	return collapsed
}

func styleSpacing(style string) spacing {
	_, value, _ := strings.Cut(style, "white-space:")
	switch value = scan.TrimSpace(value); {
	case !strings.HasPrefix(value, "pre"):
		return collapsed
	case containsAny(style, "monospace", "Courier", "Consolas"):
		return preformatted
	}
	return keptLines
}

// setSpacing gives the element just opened its own spacing. A box of code becomes a pre element.
func (t *treeBuilder) setSpacing(own spacing) {
	switch e := t.top(); {
	case e.spacing >= keptIndents:
	case own == keptLines:
		e.spacing = own
	case e.tag == Div || e.tag == Table:
		e.spacing, t.Nodes[e.node].Tag = own, Pre
	}
}

// addLines adds text with a br element for each line break.
func (t *treeBuilder) addLines(data scan.Span) {
	for data.Len() > 0 && len(t.Nodes) < MaxNodes {
		line, _, broken := strings.Cut(data.In(t.src), "\n")
		end := data.From + int32(len(line))
		if line != "" {
			t.addRun(scan.Span{From: data.From, To: end}, false)
		}
		if !broken {
			return
		}
		t.add(Br, scan.Span{})
		data.From = end + 1
	}
}
