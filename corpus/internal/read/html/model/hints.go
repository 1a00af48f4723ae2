package model

import (
	"strings"

	"textmill/corpus/internal/read/html/walk"
)

// Hints are the parts of a page that an element's tag or names say it is. Each is a feature too.
type Hints uint32

const (
	Navigation Hints = 1 << iota
	Footer
	Aside
	Comments
	Consent
	Promotion
	Caption
	Control
	Header
	Related
	Byline
	Main
	Story // an article element
	Form
	Table
	content
	list
	quote
	panel
	card
	folded
	ariaHidden

	hintCount = iota
)

// hintsByWordHash has the words in class names and ids that give a hint.
var hintsByWordHash = indexByWordHash(map[Hints]string{
	Navigation: "nav navbar navigation menu submenu breadcrumb breadcrumbs pagination pager toc",
	Footer:     "footer foot colophon copyright contentinfo",
	Aside:      "sidebar aside complementary rail",
	Comments:   "comment comments commentlist kommentar kommentare disqus respond commentaires comentarios",
	Consent:    "cookie cookies consent gdpr onetrust modal popup dialog alertdialog",
	Promotion:  "ad ads advert advertisement sponsor sponsored promo newsletter subscribe signup share sharing social cta",
	Caption:    "caption figcaption credit credits",
	Header:     "header masthead banner",
	Related:    "related recommended recommendations popular trending recent latest similar teaser",
	Byline:     "author byline meta date bio tags signature",
	content:    "articlebody entry prose richtext rte wysiwyg markdown description",
	panel:      "accordion faq faqs tabpanel",
	card:       "card tile item",
})

func indexByWordHash(wordsByHint map[Hints]string) map[uint32]Hints {
	index := map[uint32]Hints{}
	for hint, words := range wordsByHint {
		for word := range strings.FieldsSeq(words) {
			index[hashText(word)] = hint
		}
	}
	return index
}

var hintsByTag = [256]Hints{
	walk.Nav: Navigation, walk.Footer: Footer, walk.Aside: Aside, walk.Dialog: Consent, walk.Figure: Caption,
	walk.Figcaption: Caption, walk.Button: Control, walk.Label: Control, walk.Header: Header, walk.Main: Main,
	walk.Article: Story, walk.Form: Form, walk.Li: list, walk.Dl: list, walk.Table: Table, walk.Blockquote: quote,
	walk.Details: panel, walk.Time: Byline,
}

// markupHints returns the hints that an element gives by other means than names.
func markupHints(n *walk.Node) Hints {
	hints := hintsByTag[n.Tag]
	if n.Flags&walk.Revealed != 0 {
		hints |= folded
	}
	if n.Flags&walk.AriaHidden != 0 {
		hints |= ariaHidden
	}
	return hints
}
