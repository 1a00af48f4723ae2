package model

import (
	"strings"
	"sync"

	"textmill/corpus/internal/read/html/walk"
)

// Hints are the parts of a page that an element's tag or names say it is.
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

var hintsByWord = sync.OnceValue(func() *hintTable {
	t := new(hintTable)
	for hint, words := range map[Hints]string{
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
	} {
		for word := range strings.FieldsSeq(words) {
			hash := hashText(word)
			slot := hash >> 22
			for t[slot].hints != 0 {
				slot = (slot + 1) % uint32(len(t))
			}
			t[slot].hash, t[slot].hints = hash, hint
		}
	}
	return t
})

// A hintTable finds hints by the hash of a word, with open addressing.
type hintTable [1024]struct {
	hash  uint32
	hints Hints
}

func (t *hintTable) lookup(hash uint32) Hints {
	slot := hash >> 22
	for t[slot].hints != 0 && t[slot].hash != hash {
		slot = (slot + 1) % uint32(len(t))
	}
	return t[slot].hints
}

var hintsByTag = [256]Hints{
	walk.Nav: Navigation, walk.Footer: Footer, walk.Aside: Aside, walk.Dialog: Consent, walk.Figure: Caption,
	walk.Figcaption: Caption, walk.Button: Control, walk.Label: Control, walk.Header: Header, walk.Main: Main,
	walk.Article: Story, walk.Form: Form, walk.Li: list, walk.Dl: list, walk.Table: Table, walk.Blockquote: quote,
	walk.Details: panel, walk.Time: Byline,
}

const hashSeed = 0x811c9dc5

func mix(hash, value uint32) uint32 { return (hash ^ value) * 0x9e3779b1 }

// hashText hashes text without regard to the case of ASCII letters.
func hashText(s string) uint32 {
	hash := uint32(hashSeed)
	for i := range len(s) {
		hash = mix(hash, uint32(s[i]|0x20))
	}
	return hash
}

// A Token is the hash of a word or name, and the place of its weights in a Lexicon.
type Token = uint16

func token(hash uint32) Token { return Token((hash ^ hash>>15) * 0x85ebca6b >> 16) }

// A Range is part of a slice.
type Range struct{ From, To int32 }

// A name is what a class or id attribute comes to.
type name struct {
	tokens Range
	hints  Hints
	first  uint32 // the hash of its first class, less digits
	read   bool
}

const maxNameSize = 200

// readName adds a token for each word in a list of names, and for each name of several words.
// Digits are left out, and a capital starts a word: "postBody-12" is post, body and postbody.
func (o *Outline) readName(names string) name {
	names = names[:min(len(names), maxNameSize)]
	n := name{read: true, tokens: Range{From: int32(len(o.Tokens))}}
	whole, words := uint32(hashSeed), 0
	for i := 0; i <= len(names); {
		if i == len(names) || names[i] <= ' ' {
			if words > 1 {
				o.Tokens = append(o.Tokens, token(whole))
				n.hints |= o.hints.lookup(whole)
			}
			if n.first == 0 {
				n.first = whole
			}
			whole, words = hashSeed, 0
			i++
			continue
		}
		word, from := uint32(hashSeed), i
		for ; i < len(names) && names[i]-'A' < 26; i++ {
			word, whole = mix(word, uint32(names[i]|0x20)), mix(whole, uint32(names[i]|0x20))
		}
		for ; i < len(names) && names[i]-'a' < 26; i++ {
			word, whole = mix(word, uint32(names[i])), mix(whole, uint32(names[i]))
		}
		if i == from {
			i++
		} else if words++; i-from > 1 {
			o.Tokens = append(o.Tokens, token(word))
			n.hints |= o.hints.lookup(word)
		}
	}
	n.tokens.To = int32(len(o.Tokens))
	return n
}
