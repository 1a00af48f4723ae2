package walk

import "strings"

// writeImage writes the text that an image stands for: a formula, a drop capital or an emoji. Any other image is a gap.
func (b *blockBuilder) writeImage(node int32) {
	switch class := b.Class(node); {
	case b.Nodes[node].has(InLink):
		b.widenGap(objectGap)
	case class == "tex" || class == "math" || containsAny(class, "latex", "math-", "equation"):
		if !b.followsFormula() {
			b.writeVerbatim(node, plainTeX(b.Attr(node, "alt")))
		}
	case !b.hasText() && b.blockTag() == P && isOneCapital(b.Attr(node, "alt")):
		b.writeDropCap(node, b.Attr(node, "alt"))
	case containsAny(class, "emoji", "smiley") && isEmoji(b.Attr(node, "alt")):
		b.write(node, b.Attr(node, "alt"))
	default:
		b.widenGap(objectGap)
	}
}

// isEmoji tells an emoji from its name, such as ":smile:".
func isEmoji(alt string) bool {
	const firstSymbol = 0x2000 // most alphabets come before it
	return alt != "" && !strings.ContainsFunc(alt, func(r rune) bool { return r < firstSymbol })
}
