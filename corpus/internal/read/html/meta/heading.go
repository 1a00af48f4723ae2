package meta

import (
	"iter"
	"slices"
	"strings"

	"textmill/corpus/internal/read/html/walk"
)

// These bound the search for the heading that shows the title.
const (
	maxHeadings     = 60 // of level 1, and as many of any level
	maxHeadingNodes = 200
)

// A heading scores its similarity to a declared title, from 0 to 1, and a bonus if it is an h1.
const (
	related   = 0.1 // above this similarity, a heading agrees with a title
	similar   = 0.8 // from this one on, a heading below h1 can be the title
	identical = 1.0

	h1Bonus   = 0.6
	h1Decay   = 0.05 // for each earlier h1, up to four
	minScore  = 0.35
	sureScore = 1.5 // ends the search
)

// findHeading returns the text of the heading that shows the title, and whether it
// has words in common with a declared one. It sets titleBlock.
func (r *reader) findHeading(titles []string) (best string, agrees bool) {
	var titleWords [][]string
	for _, title := range titles {
		titleWords = append(titleWords, words(title))
	}
	bestScore := minScore
	seen, seenH1 := 0, 0
	for block, node := range r.headings() {
		seen++
		isH1 := r.Nodes[node].Tag == walk.H1
		if !isH1 && (seen > maxHeadings || bestScore >= identical) {
			continue
		}
		text := r.headingText(node, block)
		if len(text) > maxTitle || comparisonKey(text) == "" || r.isSite(text) {
			continue
		}
		text, match := r.matchHeading(node, text, titles, titleWords)
		score := match
		if isH1 {
			score = r.scoreH1(node, block, match, seenH1)
			seenH1++
		} else if match < similar {
			continue
		}
		if score > bestScore {
			best, bestScore = text, score
			agrees = match > related
			r.titleBlock = block
		}
		if bestScore >= sureScore || seenH1 > maxHeadings {
			break
		}
	}
	return best, agrees
}

// headings yields the first block and the element of each heading that is small enough to be a title.
func (r *reader) headings() iter.Seq2[int, int32] {
	return func(yield func(int, int32) bool) {
		previous := int32(-1)
		for i := range r.Blocks {
			node := r.headingAround(r.Blocks[i].Node)
			if node < 0 || node == previous || r.Nodes[node].Size > 2*maxTitle || r.nodeCount(node) > maxHeadingNodes {
				continue
			}
			previous = node
			if !yield(i, node) {
				return
			}
		}
	}
}

// headingAround returns the element from h1 to h4 that is node, its parent or its grandparent, or -1.
func (r *reader) headingAround(node int32) int32 {
	for level := 0; level < 3 && node >= 0; level++ {
		if tag := r.Nodes[node].Tag; walk.H1 <= tag && tag <= walk.H4 {
			return node
		}
		node = r.Nodes[node].Parent
	}
	return -1
}

// headingText joins the blocks of a heading, from its first, and drops the sign of a permalink.
func (r *reader) headingText(node int32, first int) string {
	text := r.BlockText(&r.Blocks[first])
	for i := first + 1; i < len(r.Blocks) && r.Contains(node, r.Blocks[i].Node); i++ {
		text += " " + r.BlockText(&r.Blocks[i])
	}
	return strings.TrimRight(tidy(text), " ¶§\u200b")
}

// matchHeading returns a heading's text, or the part of it that is a declared title, and its similarity to the closest title.
func (r *reader) matchHeading(node int32, text string, titles []string, titleWords [][]string) (part string, match float64) {
	headingWords := words(text)
	// In Thai and the scripts after it in Unicode, spaces say little about words.
	isUnsegmented := len(headingWords) < 4 && firstRune(text) >= 'ก'
	for i, title := range titles {
		match = max(match, overlap(headingWords, titleWords[i]))
		if isUnsegmented && strings.Contains(title, text) {
			match = max(match, similar)
		}
	}
	if similar/2 < match && match < identical {
		if part := r.partThatIsTitle(node, titles); part != "" {
			return part, identical
		}
	}
	return text, match
}

// partThatIsTitle returns the part of a heading that is a declared title, if
// markup sets it apart from a kicker, a subtitle, a date or a button.
func (r *reader) partThatIsTitle(heading int32, titles []string) string {
	const maxNodes = 24
	whole := r.Nodes[heading].Size
	for node := heading + 1; node < min(r.Nodes[heading].End, heading+maxNodes); node++ {
		if size := r.Nodes[node].Size; size == whole || 3*size < whole {
			continue
		}
		text := r.Text(node)
		key := comparisonKey(text)
		if slices.ContainsFunc(titles, func(title string) bool { return comparisonKey(title) == key }) {
			return text
		}
	}
	return ""
}

// scoreH1 adds the bonus to an h1's similarity, unless that is low and the h1 is a logo or heads a menu or a box.
func (r *reader) scoreH1(node int32, block int, match float64, earlier int) float64 {
	bonus := h1Bonus - h1Decay*float64(min(earlier, 4))
	score := match + bonus
	if score >= identical {
		return score
	}
	isLink := int(r.Blocks[block].LinkSize) >= r.Blocks[block].Size()
	if isLink || r.inside(node, walk.Nav, walk.Aside, walk.Footer, walk.Dialog) || r.hints(node).has(hintLogo) {
		return score - h1Bonus
	}
	return score
}

// overlap returns the share of words that two lists have in common (their Dice coefficient).
func overlap(a, b []string) float64 {
	shared := 0
	for _, word := range a {
		if slices.Contains(b, word) {
			shared++
		}
	}
	return 2 * float64(min(shared, len(b))) / float64(max(len(a)+len(b), 1))
}

// blockWithText returns the last of the first few blocks with just this text, or -1. The others are breadcrumbs.
func (r *reader) blockWithText(text string) int {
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
