package html

import (
	"strings"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/read/html/walk"
)

// mainImages returns the pictures whose nearest surrounding text is mostly kept.
func mainImages(p *walk.Page, keep []bool, base string) []doc.Image {
	var images []doc.Image
	set := newURLSet(base)
	kept, all := runningSizes(p, keep)
	from, to := mainStretch(p, keep)
	inMain := make([]bool, len(p.Nodes))
	for i := walk.BodyNode; int(i) < len(p.Nodes); i++ {
		n := &p.Nodes[i]
		if n.Flags&walk.Hidden != 0 && n.Tag != walk.Noscript {
			i = n.End - 1
			continue
		}
		inMain[i] = inMain[n.Parent] && n.Tag != walk.Nav && n.Tag != walk.Aside && n.Tag != walk.Footer
		size := all[n.End] - all[i]
		onlyCaption := inMain[i] && isCaptioned(p, i, size) // A picture stays though its caption is dropped.
		if size > 0 && !onlyCaption {
			inMain[i] = 2*(kept[n.End]-kept[i]) >= size
		}
		isMainImage := n.Tag == walk.Img && inMain[i] && from < i && i < to && !isSpacer(p, i)
		if isMainImage && set.add(imageSource(p, i)) {
			alt := strings.Join(strings.Fields(strings.Clone(p.Attr(i, "alt"))), " ")
			images = append(images, doc.Image{URL: set.urls[len(set.urls)-1], Alt: alt})
		}
	}
	return images
}

// mainStretch returns the nodes between which the main text lies: those of the
// dropped links that come last before it and first after it.
func mainStretch(p *walk.Page, keep []bool) (from, to int32) {
	pageEnd := int32(len(p.Nodes))
	to = pageEnd
	started := false
	for i, b := range p.Blocks {
		isMenu := int(b.LinkSize) > b.Size()*3/4
		switch {
		case keep[i]:
			started = true
			to = pageEnd
		case isMenu && !started:
			from = b.Last
		case isMenu && to == pageEnd:
			to = b.First
		}
	}
	return from, to
}

func isCaptioned(p *walk.Page, node, size int32) bool {
	const maxCaptionSize = 500
	class := p.Class(node)
	namedFigure := strings.Contains(class, "caption") || strings.Contains(class, "figure") || strings.Contains(class, "thumb")
	return size < maxCaptionSize && (p.Nodes[node].Tag == walk.Figure || namedFigure)
}

func isSpacer(p *walk.Page, img int32) bool {
	isTiny := func(size string) bool { return size == "0" || size == "1" }
	return isTiny(p.Attr(img, "width")) && isTiny(p.Attr(img, "height")) && imageSource(p, img) == p.Attr(img, "src")
}

// imageSource returns an image's address. Where a script loads it late, src is only a placeholder.
func imageSource(p *walk.Page, img int32) string {
	names := []string{"data-src", "data-lazy-src", "data-original", "data-lazy", "data-srcset", "data-lazy-srcset", "src", "srcset"}
	for _, name := range names {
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
	kept = make([]int32, len(p.Nodes)+1)
	all = make([]int32, len(p.Nodes)+1)
	for i := range p.Blocks {
		b := &p.Blocks[i]
		all[b.First+1] += int32(b.Size())
		if keep[i] {
			kept[b.First+1] += int32(b.Size())
		}
	}
	for i := range len(p.Nodes) {
		kept[i+1] += kept[i]
		all[i+1] += all[i]
	}
	return kept, all
}
