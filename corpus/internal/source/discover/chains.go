package discover

// A chain is a run of URLs of one shape, each of which leads only to the next. If its pages are
// generated, all may have new text, so it is told from a series of lists by leading nowhere else.
const (
	maxChain      = 900 // pages
	minChainDepth = 400 // levels that they span; a forum's many short threads are no chain
	branchCredit  = 3   // pages that a link to another shape makes up for
)

type chain struct{ pages, firstDepth int }

type chains struct {
	byShape map[uint64]*chain
	cut     map[string]bool // links past the end of a chain

	// The last page, and the new links on it.
	shape          uint64
	depth          int
	onward, others int
}

func newChains() chains { return chains{byShape: map[uint64]*chain{}, cut: map[string]bool{}} }

// observe settles the last page, whose links are now known, and starts on the next.
func (c *chains) observe(shape uint64) {
	switch current := c.byShape[c.shape]; {
	case c.onward > 0 && c.others == 0 && current == nil:
		c.byShape[c.shape] = &chain{pages: 1, firstDepth: c.depth}
	case c.onward > 0 && c.others == 0:
		current.pages++
	case current != nil: // It is a dead end, or leads to something else.
		if current.pages -= max(1, branchCredit*c.others); current.pages <= 0 {
			delete(c.byShape, c.shape)
		}
	}
	c.shape, c.onward, c.others = shape, 0, 0
}

// meet takes note of a new link on the last page.
func (c *chains) meet(url string, shape uint64, depth int) {
	if shape != c.shape {
		c.others++
		return
	}
	c.onward, c.depth = c.onward+1, depth
	if current := c.byShape[shape]; current != nil && current.pages >= maxChain && depth-current.firstDepth >= minChainDepth {
		c.cut[url] = true
	}
}
