package discover

// A chain is a run of URLs of one shape, each of which leads only to the next. If its pages are
// generated, all may have new text, so it is told from a series of lists by leading nowhere else.
const (
	maxChain      = 900 // pages
	minChainDepth = 400 // levels that they span; a forum's many short threads are no chain
	branchCredit  = 3   // pages that a link to another shape makes up for
)

type chain struct{ pages, firstDepth int }

// A chainDetector finds the links at which a chain has become too long.
type chainDetector struct {
	byShape map[uint64]chain
	cut     map[string]bool // links past the end of a chain

	// The last page's shape, and the new links on it.
	shape                 uint64
	sameShape, otherShape int
	linkDepth             int
}

// observePage counts the last page, whose links are now known, and starts on the next.
func (c *chainDetector) observePage(shape uint64) {
	current, exists := c.byShape[c.shape]
	if !exists {
		current.firstDepth = c.linkDepth
	}
	if c.sameShape > 0 && c.otherShape == 0 {
		current.pages++
	} else { // It is a dead end, or leads to something else.
		current.pages -= max(1, branchCredit*c.otherShape)
	}
	if current.pages > 0 {
		c.byShape[c.shape] = current
	} else {
		delete(c.byShape, c.shape)
	}
	c.shape = shape
	c.sameShape, c.otherShape = 0, 0
}

// observeLink takes note of a new link on the last page.
func (c *chainDetector) observeLink(url string, shape uint64, depth int) {
	if shape != c.shape {
		c.otherShape++
		return
	}
	c.sameShape++
	c.linkDepth = depth
	if current := c.byShape[shape]; current.pages >= maxChain && depth-current.firstDepth >= minChainDepth {
		c.cut[url] = true
	}
}
