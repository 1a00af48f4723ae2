package walk

import "strings"

// writeFormula writes one notation of a formula: its TeX source if the page has it.
func (b *blockBuilder) writeFormula(node int32) {
	if b.Nodes[node].Tag == Script && b.formula == int32(len(b.text)) {
		return // the source of the formula just written
	}
	if b.Attr(node, "display") == "block" {
		b.widen(wordGap)
	}
	if b.writeVerbatim(node, b.formulaText(node)); b.Nodes[node].Tag != Script {
		b.formula = int32(len(b.text))
	}
}

func (b *blockBuilder) writeVerbatim(node int32, text string) {
	f := b.top()
	inCode := f.code
	f.code = true
	b.write(node, text)
	if f.code = inCode; !inCode {
		b.endCode()
	}
}

func (b *blockBuilder) formulaText(node int32) string {
	math := int32(0)
	for i := node; i < b.Nodes[node].End; i++ {
		switch tag := b.Nodes[i].Tag; {
		case tag == Math && math == 0:
			math = i
		case tag == Annotation && strings.Contains(b.Attr(i, "encoding"), "tex"):
			return plainTeX(b.Text(i))
		}
	}
	if math == 0 {
		return b.Text(node)
	}
	if tex := b.Attr(math, "alttext"); tex != "" {
		return plainTeX(tex)
	}
	return string(b.appendMathML(nil, math, 0))
}

func plainTeX(tex string) string {
	for _, wrapper := range []string{`{\displaystyle `, `{\textstyle `} {
		if inner, ok := strings.CutPrefix(tex, wrapper); ok {
			return strings.TrimSpace(strings.TrimSuffix(inner, "}"))
		}
	}
	return tex
}

const maxMathDepth = 32

// appendMathML writes MathML on one line, with the signs that its layout stands for.
func (b *blockBuilder) appendMathML(dst []byte, node int32, depth int) []byte {
	n := &b.Nodes[node]
	if n.Tag == Text || depth == maxMathDepth {
		return append(dst, b.Text(node)...)
	}
	signs := "" // that come before the second and third child
	switch n.Tag {
	case Annotation, AnnotationXML:
		return dst
	case Msup:
		signs = "^"
	case Msub:
		signs = "_"
	case Msubsup:
		signs = "_^"
	case Mfrac:
		signs = "/"
	case Msqrt:
		dst = append(dst, "√("...)
	case Mtr, Mtd:
		dst = append(dst, ' ')
	}
	for child, place := node+1, 0; child < n.End; child, place = b.Nodes[child].End, place+1 {
		if 0 < place && place <= len(signs) {
			dst = append(dst, signs[place-1])
		}
		if signs != "" && b.Nodes[child].End-child > 3 {
			dst = append(b.appendMathML(append(dst, '('), child, depth+1), ')')
		} else {
			dst = b.appendMathML(dst, child, depth+1)
		}
	}
	if n.Tag == Msqrt {
		dst = append(dst, ')')
	}
	return dst
}
