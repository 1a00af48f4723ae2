package meta

import (
	"slices"
	"strings"

	"textmill/corpus/internal/read/html/walk"
)

// maxHeadings bounds the headings that are considered for the title.
const maxHeadings = 60

// A heading scores its likeness to a declared title, from 0 to 1, and a bonus if it is an h1.
const (
	h1Bonus  = 0.6
	h1Decay  = 0.05 // for each earlier h1, up to four
	related  = 0.1  // the likeness at which a heading agrees with a title
	alike    = 0.8  // and at which a lower heading can be the title
	minScore = 0.35
	unbeaten = 1.5
)

// findHeading returns the text of the heading that shows the title, and whether it
// has words in common with a declared one. It notes the block.
func (r *reader) findHeading(titles []string) (best string, agrees bool) {
	var titleWords [][]string
	for _, title := range titles {
		titleWords = append(titleWords, words(title))
	}
	bestScore, seen, seenH1, previous := 0.0, 0, 0, int32(-1)
	for i := range r.Blocks {
		node := r.headingAround(r.Blocks[i].Node)
		if node < 0 || node == previous || r.Nodes[node].Size > 2*maxTitle || r.Nodes[node].End-node > 200 {
			continue
		}
		previous = node
		isH1 := r.Nodes[node].Tag == walk.H1
		if seen++; seen > maxHeadings && !isH1 || !isH1 && bestScore >= 1 {
			continue
		}
		text := r.headingText(node, i)
		if len(text) > maxTitle || key(text) == "" || r.isSite(text) {
			continue
		}
		like := likeness(text, titles, titleWords)
		if like < 1 && like > alike/2 {
			if part := r.partThatIsTitle(node, titles); part != "" {
				text, like = part, 1
			}
		}
		score := like
		if isH1 {
			score += h1Bonus - h1Decay*float64(min(seenH1, 4))
			if seenH1++; score < 1 && r.isFurniture(node, &r.Blocks[i]) {
				score -= h1Bonus
			}
		}
		if score > max(bestScore, minScore) && (isH1 || like >= alike) {
			best, agrees, bestScore, r.heading = text, like > related, score, i
		}
		if bestScore >= unbeaten || seenH1 > maxHeadings {
			break
		}
	}
	return best, agrees
}

// likeness compares a heading with the titles, whose words are given too.
func likeness(heading string, titles []string, titleWords [][]string) (best float64) {
	headingWords := words(heading)
	for i, title := range titles {
		best = max(best, overlap(headingWords, titleWords[i]))
		if len(headingWords) < 4 && firstRune(heading) >= 'ก' && strings.Contains(title, heading) {
			best = max(best, alike) // in Thai and the scripts after it, spaces say little about words
		}
	}
	return best
}

// partThatIsTitle returns the part of a heading that is a declared title, if
// markup sets it apart from a kicker, a subtitle, a date or a button.
func (r *reader) partThatIsTitle(heading int32, titles []string) string {
	for node := heading + 1; node < min(r.Nodes[heading].End, heading+24); node++ {
		if n := &r.Nodes[node]; n.Size == r.Nodes[heading].Size || 3*n.Size < r.Nodes[heading].Size {
			continue
		}
		text := r.Text(node)
		if part := key(text); slices.ContainsFunc(titles, func(title string) bool { return key(title) == part }) {
			return text
		}
	}
	return ""
}

// blockThatReads returns the last of the first few blocks with just this text, or -1. The others are breadcrumbs.
func (r *reader) blockThatReads(text string) int {
	found := -1
	for i := range r.Blocks {
		if found >= 0 && i > found+blocksAfter {
			break
		}
		if r.BlockText(&r.Blocks[i]) == text {
			found = i
		}
	}
	return found
}

// headingAround returns the heading element that is or closely holds node, or -1.
func (r *reader) headingAround(node int32) int32 {
	for range 3 {
		if tag := r.Nodes[node].Tag; tag >= walk.H1 && tag <= walk.H4 {
			return node
		}
		if node = r.Nodes[node].Parent; node < 0 {
			break
		}
	}
	return -1
}

// headingText joins the blocks of a heading, from its first.
func (r *reader) headingText(node int32, block int) string {
	text := r.BlockText(&r.Blocks[block])
	for block++; block < len(r.Blocks) && r.Contains(node, r.Blocks[block].Node); block++ {
		text += " " + r.BlockText(&r.Blocks[block])
	}
	return strings.TrimRight(tidy(text), " ¶§\u200b")
}

// isFurniture reports whether a heading is the site's logo, or heads a menu or a box.
func (r *reader) isFurniture(node int32, block *walk.Block) bool {
	return int(block.LinkSize) >= block.Size() || r.inside(node, walk.Nav, walk.Aside, walk.Footer, walk.Dialog) ||
		r.hints(node)&hintLogo != 0
}

// overlap returns the share of words that two lists have in common.
func overlap(a, b []string) float64 {
	shared := 0
	for _, word := range a {
		if slices.Contains(b, word) {
			shared++
		}
	}
	return 2 * float64(min(shared, len(b))) / float64(max(len(a)+len(b), 1))
}
