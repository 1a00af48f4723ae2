package walk

import "textmill/corpus/internal/read/html/scan"

// A Tag is a kind of node. Elements that are not named here share the tags from
// firstCustom up, by a hash of their name.
type Tag uint8

const (
	Text Tag = iota // not an element
	HTML
	Head
	Body
	A
	Abbr
	Address
	Annotation
	Area
	Article
	Aside
	Audio
	B
	Base
	Bdi
	Big
	Blockquote
	Br
	Button
	Canvas
	Caption
	Center
	Cite
	Code
	Col
	Datalist
	Dd
	Del
	Details
	Dialog
	Div
	Dl
	Dt
	Em
	Embed
	Fieldset
	Figcaption
	Figure
	Font
	Footer
	Form
	Frame
	H1
	H2
	H3
	H4
	H5
	H6
	Header
	Hgroup
	Hr
	I
	Iframe
	Img
	Input
	Kbd
	Label
	Legend
	Li
	Link
	Main
	Math
	Menu
	Meta
	Nav
	Nobr
	Noembed
	Noframes
	Noscript
	Object
	Ol
	Option
	P
	Param
	Picture
	Pre
	Q
	Rb
	Rp
	Rt
	Rtc
	Ruby
	S
	Samp
	Script
	Section
	Select
	Small
	Source
	Span
	Strike
	Strong
	Style
	Sub
	Summary
	Sup
	SVG
	Table
	Tbody
	Td
	Template
	Textarea
	Tfoot
	Th
	Thead
	Time
	Title
	Tr
	Track
	Tt
	U
	Ul
	Video
	Wbr
	Xmp

	// MathML
	AnnotationXML
	Mfrac
	Msqrt
	Msub
	Msubsup
	Msup
	Mtd
	Mtr

	firstCustom Tag = 128
)

// tagNames has the name of every Tag above.
var tagNames = [256]string{
	Text: "#text", HTML: "html", Head: "head", Body: "body", A: "a", Abbr: "abbr", Address: "address",
	Annotation: "annotation", Area: "area", Article: "article", Aside: "aside", Audio: "audio", B: "b", Base: "base",
	Bdi: "bdi", Big: "big", Blockquote: "blockquote", Br: "br", Button: "button", Canvas: "canvas",
	Caption: "caption", Center: "center", Cite: "cite", Code: "code", Col: "col", Datalist: "datalist", Dd: "dd",
	Del: "del", Details: "details", Dialog: "dialog", Div: "div", Dl: "dl", Dt: "dt", Em: "em", Embed: "embed",
	Fieldset: "fieldset", Figcaption: "figcaption", Figure: "figure", Font: "font", Footer: "footer", Form: "form",
	Frame: "frame", H1: "h1", H2: "h2", H3: "h3", H4: "h4", H5: "h5", H6: "h6", Header: "header", Hgroup: "hgroup",
	Hr: "hr", I: "i", Iframe: "iframe", Img: "img", Input: "input", Kbd: "kbd", Label: "label", Legend: "legend",
	Li: "li", Link: "link", Main: "main", Math: "math", Menu: "menu", Meta: "meta", Nav: "nav", Nobr: "nobr",
	Noembed: "noembed", Noframes: "noframes", Noscript: "noscript", Object: "object", Ol: "ol", Option: "option",
	P: "p", Param: "param", Picture: "picture", Pre: "pre", Q: "q", Rb: "rb", Rp: "rp", Rt: "rt", Rtc: "rtc",
	Ruby: "ruby", S: "s", Samp: "samp", Script: "script", Section: "section", Select: "select", Small: "small",
	Source: "source", Span: "span", Strike: "strike", Strong: "strong", Style: "style", Sub: "sub",
	Summary: "summary", Sup: "sup", SVG: "svg", Table: "table", Tbody: "tbody", Td: "td", Template: "template",
	Textarea: "textarea", Tfoot: "tfoot", Th: "th", Thead: "thead", Time: "time", Title: "title", Tr: "tr",
	Track: "track", Tt: "tt", U: "u", Ul: "ul", Video: "video", Wbr: "wbr", Xmp: "xmp",

	AnnotationXML: "annotation-xml", Mfrac: "mfrac", Msqrt: "msqrt", Msub: "msub", Msubsup: "msubsup", Msup: "msup",
	Mtd: "mtd", Mtr: "mtr",
}

// traits say how an element is parsed and laid out. Sections are those of the HTML standard.
type traits uint16

const (
	block      traits = 1 << iota // starts and ends a block of text
	special                       // §13.2.4.2: the end tag of an inline element does not close it
	scope                         // §13.2.4.2: no end tag reaches past it
	formatting                    // §13.2.4.3: its end tag counts even when misnested
	closesP                       // its start tag ends an open paragraph
	void                          // has no content
	raw                           // its content is not markup
	notText                       // its content is not part of the running text
	inlineCode                    // its content is code within a line
)

var tagTraits = traitsByTag(map[traits][]Tag{
	block: {
		HTML, Body, Address, Article, Aside, Blockquote, Caption, Center, Dd, Details, Dialog, Div, Dl, Dt, Fieldset,
		Figcaption, Figure, Footer, Form, H1, H2, H3, H4, H5, H6, Header, Hgroup, Hr, Legend, Li, Main, Menu, Nav, Ol, P,
		Pre, Section, Summary, Table, Tbody, Td, Tfoot, Th, Thead, Tr, Ul, Xmp,
	},
	special: {
		HTML, Body, Address, Article, Aside, Blockquote, Button, Caption, Center, Dd, Details, Dialog, Div, Dl, Dt,
		Fieldset, Figcaption, Figure, Footer, Form, H1, H2, H3, H4, H5, H6, Header, Hgroup, Li, Main, Menu, Nav, Object,
		Ol, P, Pre, Section, Select, Summary, Table, Tbody, Td, Template, Tfoot, Th, Thead, Tr, Ul, Xmp,
	},
	scope:      {HTML, Caption, Object, Table, Td, Template, Th},
	formatting: {A, B, Big, Code, Em, Font, I, Nobr, S, Small, Strike, Strong, Tt, U},
	closesP: {
		Address, Article, Aside, Blockquote, Center, Dd, Details, Dialog, Div, Dl, Dt, Fieldset, Figcaption, Figure,
		Footer, Form, H1, H2, H3, H4, H5, H6, Header, Hgroup, Hr, Li, Main, Menu, Nav, Ol, P, Pre, Section, Summary,
		Table, Ul, Xmp,
	},
	void:       {Area, Base, Br, Col, Embed, Frame, Hr, Img, Input, Link, Meta, Param, Source, Track, Wbr},
	raw:        {Iframe, Noembed, Script, Style, Textarea, Title},
	notText:    {Audio, Canvas, Datalist, Option, Rp, Rt, Rtc, Select, Video},
	inlineCode: {Code, Kbd, Samp, Tt},
})

func traitsByTag(tagsByTrait map[traits][]Tag) (table [256]traits) {
	for trait, tags := range tagsByTrait {
		for _, tag := range tags {
			table[tag] |= trait
		}
	}
	return table
}

// String returns the element's name, or "" for one that has no tag of its own.
func (t Tag) String() string { return tagNames[t] }

// IsHeading reports whether t is one of H1 to H6.
func (t Tag) IsHeading() bool { return H1 <= t && t <= H6 }

// IsBlock reports whether t starts and ends a block of text.
func (t Tag) IsBlock() bool { return t.is(block) }

func (t Tag) is(wanted traits) bool { return tagTraits[t]&wanted != 0 }

const (
	tagHashBits = 10
	tagSlots    = 1 << tagHashBits
)

// tagsByHash is a hash table with open addressing, in which Text marks a free slot.
// Unlike a map, it finds a name in any case without copying it.
var tagsByHash = func() (table [tagSlots]Tag) {
	for tag := HTML; tagNames[tag] != ""; tag++ {
		slot := hashTagName(tagNames[tag])
		for table[slot] != Text {
			slot = (slot + 1) % tagSlots
		}
		table[slot] = tag
	}
	return table
}()

// tagNamed returns the tag of an element's name, which may be in any case.
func tagNamed(name string) Tag {
	hash := hashTagName(name)
	for slot := hash; tagsByHash[slot] != Text; slot = (slot + 1) % tagSlots {
		if tag := tagsByHash[slot]; scan.Is(name, tagNames[tag]) {
			return tag
		}
	}
	return firstCustom | Tag(hash)
}

// hashTagName is a multiplicative hash that ignores the case of ASCII letters.
func hashTagName(name string) uint32 {
	const caseBit, multiplier = 0x20, 0x9e3779b1
	var hash uint32
	for i := range len(name) {
		hash = (hash + uint32(name[i]|caseBit)) * multiplier
	}
	return hash >> (32 - tagHashBits)
}
