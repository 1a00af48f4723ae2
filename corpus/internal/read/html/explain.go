package html

import (
	"strings"

	"textmill/clean"
	"textmill/corpus/internal/charset"
	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/read/html/walk"
)

// An Explanation says how a page's Result came about. Its text is the page's own, control characters and all.
type Explanation struct {
	Result
	Charset charset.Finding
	Scored  bool // the blocks have scores
	Blocks  []Block
	Changes []clean.Change
}

// A Block is a piece of a page's text, before cleaning.
type Block struct {
	Element string // its tag and first class, such as "p.lead"
	Text    string
	Score   float32 // from 0 to 1
	Kept    bool
	Rule    string // the rule that overrode the score, if any
	Hidden  bool   // no reader sees it, so it was never a candidate
}

// Explain is like Extract, and also says why.
func (e *Extractor) Explain(raw doc.Raw) Explanation {
	var why Explanation
	cleanText := e.renderer.Clean
	e.explaining = true
	defer func() { e.renderer.Clean, e.explaining = cleanText, false }()
	e.renderer.Clean = func(text string) string {
		why.Changes = append(why.Changes, e.options.Profile.Changes(text)...)
		return cleanText(text)
	}
	why.Result = e.extract(raw, &why)
	return why
}

// addBlocks lists a page's blocks and hidden elements in document order.
func (why *Explanation) addBlocks(chosen choice) {
	p := chosen.page
	why.Scored = chosen.scores != nil
	next := 0
	for node := walk.BodyNode; int(node) < len(p.Nodes); node++ {
		for ; next < len(p.Blocks) && p.Blocks[next].First <= node; next++ {
			b := &p.Blocks[next]
			block := Block{Element: describe(p, b.Node), Text: strings.Clone(p.BlockText(b)), Kept: chosen.keep[next]}
			if why.Scored {
				block.Score = chosen.scores[next]
			}
			if chosen.rules != nil {
				block.Rule = chosen.rules[next]
			}
			why.Blocks = append(why.Blocks, block)
		}
		if n := &p.Nodes[node]; n.Flags&walk.Hidden != 0 {
			if text := p.Text(node); text != "" {
				why.Blocks = append(why.Blocks, Block{Element: describe(p, node), Text: text, Hidden: true})
			}
			node = n.End - 1
		}
	}
}

func describe(p *walk.Page, node int32) string {
	name := p.Nodes[node].Tag.String()
	for class := range strings.FieldsSeq(p.Class(node)) {
		return name + "." + class
	}
	return name
}
