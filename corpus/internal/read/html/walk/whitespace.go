package walk

import (
	"strings"

	"textmill/corpus/internal/read/html/scan"
)

// A whiteSpace is a mode that says which white space counts inside an element, like the CSS property.
// The element's descendants inherit it.
type whiteSpace uint8

const (
	collapsed    whiteSpace = iota
	keptLines               // prose whose line breaks show, as under white-space: pre-wrap
	keptIndents             // a listing with an element for each line
	preformatted            // a listing whose white space all shows
)

// whiteSpaceOfClass knows the boxes in which editors and highlighters show code without a pre element.
func whiteSpaceOfClass(class string) whiteSpace {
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

func whiteSpaceOfStyle(style string) whiteSpace {
	_, value, _ := strings.Cut(style, "white-space:")
	switch {
	case !strings.HasPrefix(scan.TrimSpace(value), "pre"):
		return collapsed
	case containsAny(style, "monospace", "Courier", "Consolas"):
		return preformatted
	}
	return keptLines
}

// setWhiteSpace sets the mode of the element just opened, unless it is in a listing. A box of code becomes a pre element.
func (t *treeBuilder) setWhiteSpace(mode whiteSpace) {
	switch e := t.current(); {
	case mode == collapsed || e.whiteSpace >= keptIndents:
		return
	case mode == keptLines:
		e.whiteSpace = mode
	case e.tag == Div || e.tag == Table:
		e.whiteSpace = mode
		t.Nodes[e.node].Tag = Pre
	}
}

// addText adds text to the current element, with the white space that counts there.
func (t *treeBuilder) addText(data scan.Span) {
	switch mode := t.current().whiteSpace; {
	case mode == preformatted || t.isOpen(Pre) || t.isOpen(Code):
		t.addTextNode(data, true)
	case mode == keptLines:
		t.addLines(data)
	default:
		mayBeIndent := mode == keptIndents && !strings.Contains(data.In(t.src), "\n")
		t.addTextNode(data, mayBeIndent)
	}
}

// addTextNode adds a text node. Unless keepBlank is set, mere white space becomes a flag of the next node instead.
func (t *treeBuilder) addTextNode(data scan.Span, keepBlank bool) {
	text := data.In(t.src)
	size := int32(len(scan.TrimSpace(text)))
	if size == 0 && !keepBlank {
		t.pendingSpace |= SpaceBefore
		if text[0] == '\n' || text[0] == '\r' {
			t.pendingSpace |= newlineBefore
		}
		return
	}
	n := t.addNode(Text, data)
	n.Size = size
	t.Nodes[n.Parent].Size += size
}

// addLines adds text with a br element for each line break.
func (t *treeBuilder) addLines(data scan.Span) {
	for data.Len() > 0 && len(t.Nodes) < MaxNodes {
		line, _, hasBreak := strings.Cut(data.In(t.src), "\n")
		end := data.From + int32(len(line))
		if line != "" {
			t.addTextNode(scan.Span{From: data.From, To: end}, false)
		}
		if !hasBreak {
			return
		}
		t.addNode(Br, scan.Span{})
		data.From = end + 1
	}
}
