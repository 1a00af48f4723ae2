package html

import (
	"strings"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/read/html/walk"
)

// mainImages returns the pictures whose nearest surrounding text is mostly kept.
func mainImages(p *walk.Page, keep []bool, base string) []doc.Image {
	kept, all := runningSizes(p, keep)
	inMain := make([]bool, len(p.Nodes))
	from, to := mainStretch(p, keep)
	set, images := newURLSet(base), []doc.Image{}
	for i := walk.BodyNode; int(i) < len(p.Nodes); i++ {
		n := &p.Nodes[i]
		if n.Flags&walk.Hidden != 0 && n.Tag != walk.Noscript {
			i = n.End - 1
			continue
		}
		// A picture stays though its caption is dropped.
		inMain[i] = inMain[n.Parent] && n.Tag != walk.Nav && n.Tag != walk.Aside && n.Tag != walk.Footer
		if size := all[n.End] - all[i]; size > 0 && (!inMain[i] || !isCaptioned(p, i, size)) {
			inMain[i] = 2*(kept[n.End]-kept[i]) >= size
		}
		if n.Tag == walk.Img && inMain[i] && from < i && i < to && !isSpacer(p, i) && set.add(imageSource(p, i)) {
			alt := strings.Join(strings.Fields(strings.Clone(p.Attr(i, "alt"))), " ")
			images = append(images, doc.Image{URL: set.urls[len(set.urls)-1], Alt: alt})
		}
	}
	return images
}

// mainStretch returns the nodes between which the main text lies: those of the
// dropped links that come last before it and first after it.
func mainStretch(p *walk.Page, keep []bool) (from, to int32) {
	to = int32(len(p.Nodes))
	started, ended := false, false
	for i, b := range p.Blocks {
		switch isMenu := int(b.LinkSize) > b.Size()*3/4; {
		case keep[i]:
			started, ended, to = true, false, int32(len(p.Nodes))
		case isMenu && !started:
			from = b.Last
		case isMenu && !ended:
			ended, to = true, b.First
		}
	}
	return from, to
}

const maxCaptionSize = 500

func isCaptioned(p *walk.Page, node, size int32) bool {
	class := p.Class(node)
	return size < maxCaptionSize && (p.Nodes[node].Tag == walk.Figure || strings.Contains(class, "caption") || strings.Contains(class, "figure") || strings.Contains(class, "thumb"))
}

func isSpacer(p *walk.Page, img int32) bool {
	tiny := func(name string) bool { size := p.Attr(img, name); return size == "0" || size == "1" }
	return tiny("width") && tiny("height") && imageSource(p, img) == p.Attr(img, "src")
}

// imageSource returns an image's address. Where a script loads it late, src is only a placeholder.
func imageSource(p *walk.Page, img int32) string {
	for _, name := range []string{"data-src", "data-lazy-src", "data-original", "data-lazy", "data-srcset", "data-lazy-srcset", "src", "srcset"} {
		value := strings.TrimSpace(p.Attr(img, name))
		if value == "" || strings.HasPrefix(value, "data:") {
			continue
		}
		if strings.HasSuffix(name, "srcset") {
			return strings.TrimSuffix(strings.Fields(value)[0], ",")
		}
		return value
	}
	return ""
}

// runningSizes returns running totals: the text of the kept blocks that start before each node, and of all blocks.
func runningSizes(p *walk.Page, keep []bool) (kept, all []int32) {
	kept, all = make([]int32, len(p.Nodes)+1), make([]int32, len(p.Nodes)+1)
	for i := range p.Blocks {
		b := &p.Blocks[i]
		if all[b.First+1] += int32(b.Size()); keep[i] {
			kept[b.First+1] += int32(b.Size())
		}
	}
	for i := range len(p.Nodes) {
		kept[i+1] += kept[i]
		all[i+1] += all[i]
	}
	return kept, all
}
