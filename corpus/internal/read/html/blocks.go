package html

import (
	"strings"
	"unicode"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/read/html/walk"
)

// keptBlocks returns the blocks of the main text, and the title.
func (c *choice) keptBlocks() []doc.Block {
	count := 1 // for the title
	for _, kept := range c.keep {
		if kept {
			count++
		}
	}
	blocks := make([]doc.Block, 0, count)
	places := locator{page: c.page}
	for i, kept := range c.keep {
		if kept || i == c.title {
			blocks = append(blocks, c.block(i, &places))
		}
	}
	return blocks
}

// allBlocks also returns what is dropped and what is hidden, and the origin of each block.
func (c *choice) allBlocks() []doc.Block {
	blocks := make([]doc.Block, 0, len(c.keep))
	places := locator{page: c.page}
	next := 0
	for node := walk.BodyNode; int(node) < len(c.page.Nodes); node++ {
		for ; next < len(c.keep) && c.page.Blocks[next].First <= node; next++ {
			block := c.block(next, &places)
			block.Origin = c.originOf(next)
			blocks = append(blocks, block)
		}
		if c.page.Nodes[node].Flags&walk.Hidden == 0 {
			continue
		}
		if text := c.page.Text(node); text != "" {
			origin := &doc.Origin{Element: describe(c.page, node), Score: -1}
			blocks = append(blocks, doc.Block{Text: text, DroppedBy: doc.Hidden, Origin: origin})
		}
		node = c.page.Nodes[node].End - 1
	}
	return blocks
}

func (c *choice) originOf(block int) *doc.Origin {
	origin := &doc.Origin{Element: describe(c.page, c.page.Blocks[block].Node), Score: -1}
	if c.scores != nil {
		origin.Score = c.scores[block]
	}
	if c.rules != nil {
		origin.Rule = c.rules[block]
	}
	return origin
}

func describe(page *walk.Page, node int32) string {
	name := page.Nodes[node].Tag.String()
	for class := range strings.FieldsSeq(page.Class(node)) {
		return name + "." + class
	}
	return name
}

// block copies one of the walker's blocks, whose memory the next page will reuse.
func (c *choice) block(i int, places *locator) doc.Block {
	walked := &c.page.Blocks[i]
	block := doc.Block{Place: places.locate(walked)}
	block.Kind = c.kindOf(i, &block.Place)
	if !c.keep[i] && block.Kind != doc.Title {
		block.Drop(doc.NotMainText)
	}
	if walked.Code {
		block.Text = strings.Clone(c.page.BlockText(walked))
		block.Syntax = syntaxOf(c.page, walked.Node)
		return block
	}
	var text doc.BlockText
	for part, isVerbatim := range c.page.Parts(walked) {
		if isVerbatim {
			writeVerbatim(&text, part)
		} else {
			writeProse(&text, part)
		}
	}
	block.SetText(&text)
	return block
}

func (c *choice) kindOf(block int, place *doc.Place) doc.Kind {
	switch {
	case c.page.Blocks[block].Code:
		return doc.Code
	case place.Row != 0:
		return doc.Cell
	case block == c.title:
		return doc.Title
	case place.Level != 0:
		return doc.Heading
	case c.isFormula(&c.page.Blocks[block]):
		return doc.Formula
	case len(place.Items) > 0 && c.page.Nodes[place.InnerItem().ID].Tag == walk.Dt:
		return doc.Term
	case len(place.Items) > 0:
		return doc.Item
	case place.Quotes > 0:
		return doc.Quote
	}
	return doc.Paragraph
}

func (c *choice) isFormula(b *walk.Block) bool {
	before, formula, after := cutTeX(c.page.BlockText(b))
	isTeX := formula != "" && before == "" && after == ""
	return isTeX || c.page.IsFormula(b)
}

// writeProse sets apart the formulas in TeX that a page leaves in its prose, for a script to typeset.
func writeProse(text *doc.BlockText, prose string) {
	for prose != "" {
		before, formula, after := cutTeX(prose)
		text.Write(before, false)
		if formula != "" {
			writeVerbatim(text, formula)
		}
		prose = after
	}
}

func writeVerbatim(text *doc.BlockText, part string) {
	text.Write(strings.ReplaceAll(part, "\n", " "), true)
}

// syntaxOf returns the language that a listing's class names, as the HTML standard suggests in §4.5.15.
func syntaxOf(page *walk.Page, pre int32) string {
	isUnsafe := func(r rune) bool { return r == '`' || unicode.IsControl(r) }
	for _, node := range []int32{pre + 1, pre} {
		for class := range strings.FieldsSeq(page.Class(node)) {
			prefix, name, _ := strings.Cut(class, "-")
			namesLanguage := prefix == "language" || prefix == "lang"
			if namesLanguage && !strings.ContainsFunc(name, isUnsafe) {
				return strings.Clone(name)
			}
		}
	}
	return ""
}
