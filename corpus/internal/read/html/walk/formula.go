package walk

import "strings"

// writeFormula writes one notation of a formula: its TeX source if the page has it.
func (b *blockBuilder) writeFormula(node int32) {
	isScript := b.Nodes[node].Tag == Script
	if isScript && b.followsFormula() {
		return // the source of the formula just written
	}
	if b.Attr(node, "display") == "block" {
		b.widenGap(spaceGap)
	}
	b.writeVerbatim(node, b.formulaText(node))
	if !isScript {
		b.formulaEnd = b.position()
	}
}

// IsFormula reports whether a block is one formula and nothing else.
func (p *Page) IsFormula(b *Block) bool { return b.First == b.Last && p.Nodes[b.First].has(isFormula) }

// followsFormula reports whether the text ends in a formula, of which a script or an image that comes next is a copy.
func (b *blockBuilder) followsFormula() bool { return b.formulaEnd == b.position() }

// writeVerbatim writes text as if it were inline code.
func (b *blockBuilder) writeVerbatim(node int32, text string) {
	f := b.current()
	wasCode := f.code
	f.code = true
	b.write(node, text)
	f.code = wasCode
	if !wasCode {
		b.endCode()
	}
}

// formulaText returns the first that a formula has of a TeX annotation, alttext, MathML and plain text.
func (p *Page) formulaText(node int32) string {
	math := int32(0)
	for i := node; i < p.Nodes[node].End; i++ {
		switch tag := p.Nodes[i].Tag; {
		case tag == Math && math == 0:
			math = i
		case tag == Annotation && strings.Contains(p.Attr(i, "encoding"), "tex"):
			return plainTeX(p.Text(i))
		}
	}
	if math == 0 {
		return p.Text(node)
	}
	if tex := p.Attr(math, "alttext"); tex != "" {
		return plainTeX(tex)
	}
	return string(p.appendMathML(nil, math, 0))
}

// plainTeX removes the style command that is wrapped around a whole formula.
func plainTeX(tex string) string {
	for _, wrapper := range []string{`{\displaystyle `, `{\textstyle `} {
		if inner, ok := strings.CutPrefix(tex, wrapper); ok {
			return strings.TrimSpace(strings.TrimSuffix(inner, "}"))
		}
	}
	return tex
}

const (
	maxMathDepth        = 32 // deeper MathML is written as plain text
	maxBareOperandNodes = 3  // a larger operand is put in parentheses
)

// appendMathML writes MathML on one line, with the operators that its layout stands for.
func (p *Page) appendMathML(dst []byte, node int32, depth int) []byte {
	n := &p.Nodes[node]
	if n.Tag == Text || depth == maxMathDepth {
		return append(dst, p.Text(node)...)
	}
	operators := "" // that come before the second and third child
	switch n.Tag {
	case Annotation, AnnotationXML:
		return dst
	case Msup:
		operators = "^"
	case Msub:
		operators = "_"
	case Msubsup:
		operators = "_^"
	case Mfrac:
		operators = "/"
	case Msqrt:
		dst = append(dst, "√("...)
	case Mtr, Mtd:
		dst = append(dst, ' ')
	}
	index := 0
	for child := node + 1; child < n.End; child = p.Nodes[child].End {
		if 0 < index && index <= len(operators) {
			dst = append(dst, operators[index-1])
		}
		if operators != "" && p.nodeCount(child) > maxBareOperandNodes {
			dst = append(dst, '(')
			dst = p.appendMathML(dst, child, depth+1)
			dst = append(dst, ')')
		} else {
			dst = p.appendMathML(dst, child, depth+1)
		}
		index++
	}
	if n.Tag == Msqrt {
		dst = append(dst, ')')
	}
	return dst
}
