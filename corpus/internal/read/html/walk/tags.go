package walk

import (
	"sync"

	"textmill/corpus/internal/read/html/scan"
)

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

type traits uint16

const (
	block      traits = 1 << iota // starts and ends a block of text
	special                       // §13.2.4.2: the end tag of an inline element does not close it
	scope                         // §13.2.4.2: no end tag reaches past it
	formatting                    // §13.2.4.3: its end tag counts even when misnested
	closesP                       // its start tag ends an open paragraph
	void                          // has no content
	raw                           // its content is not markup
	unread                        // its content is not part of the running text
	code                          // inline code
)

var tags = [256]struct {
	name   string
	traits traits
}{
	Text:       {"#text", 0},
	HTML:       {"html", block | special | scope},
	Head:       {"head", 0},
	Body:       {"body", block | special},
	A:          {"a", formatting},
	Abbr:       {"abbr", 0},
	Address:    {"address", block | special | closesP},
	Annotation: {"annotation", 0},
	Area:       {"area", void},
	Article:    {"article", block | special | closesP},
	Aside:      {"aside", block | special | closesP},
	Audio:      {"audio", unread},
	B:          {"b", formatting},
	Base:       {"base", void},
	Bdi:        {"bdi", 0},
	Big:        {"big", formatting},
	Blockquote: {"blockquote", block | special | closesP},
	Br:         {"br", void},
	Button:     {"button", special},
	Canvas:     {"canvas", unread},
	Caption:    {"caption", block | special | scope},
	Center:     {"center", block | special | closesP},
	Cite:       {"cite", 0},
	Code:       {"code", formatting | code},
	Col:        {"col", void},
	Datalist:   {"datalist", unread},
	Dd:         {"dd", block | special | closesP},
	Del:        {"del", 0},
	Details:    {"details", block | special | closesP},
	Dialog:     {"dialog", block | special | closesP},
	Div:        {"div", block | special | closesP},
	Dl:         {"dl", block | special | closesP},
	Dt:         {"dt", block | special | closesP},
	Em:         {"em", formatting},
	Embed:      {"embed", void},
	Fieldset:   {"fieldset", block | special | closesP},
	Figcaption: {"figcaption", block | special | closesP},
	Figure:     {"figure", block | special | closesP},
	Font:       {"font", formatting},
	Footer:     {"footer", block | special | closesP},
	Form:       {"form", block | special | closesP},
	Frame:      {"frame", void},
	H1:         {"h1", block | special | closesP},
	H2:         {"h2", block | special | closesP},
	H3:         {"h3", block | special | closesP},
	H4:         {"h4", block | special | closesP},
	H5:         {"h5", block | special | closesP},
	H6:         {"h6", block | special | closesP},
	Header:     {"header", block | special | closesP},
	Hgroup:     {"hgroup", block | special | closesP},
	Hr:         {"hr", block | void | closesP},
	I:          {"i", formatting},
	Iframe:     {"iframe", raw},
	Img:        {"img", void},
	Input:      {"input", void},
	Kbd:        {"kbd", code},
	Label:      {"label", 0},
	Legend:     {"legend", block},
	Li:         {"li", block | special | closesP},
	Link:       {"link", void},
	Main:       {"main", block | special | closesP},
	Math:       {"math", 0},
	Menu:       {"menu", block | special | closesP},
	Meta:       {"meta", void},
	Nav:        {"nav", block | special | closesP},
	Nobr:       {"nobr", formatting},
	Noembed:    {"noembed", raw},
	Noframes:   {"noframes", 0},
	Noscript:   {"noscript", 0},
	Object:     {"object", special | scope},
	Ol:         {"ol", block | special | closesP},
	Option:     {"option", unread},
	P:          {"p", block | special | closesP},
	Param:      {"param", void},
	Picture:    {"picture", 0},
	Pre:        {"pre", block | special | closesP},
	Q:          {"q", 0},
	Rb:         {"rb", 0},
	Rp:         {"rp", unread},
	Rt:         {"rt", unread},
	Rtc:        {"rtc", unread},
	Ruby:       {"ruby", 0},
	S:          {"s", formatting},
	Samp:       {"samp", code},
	Script:     {"script", raw},
	Section:    {"section", block | special | closesP},
	Select:     {"select", special | unread},
	Small:      {"small", formatting},
	Source:     {"source", void},
	Span:       {"span", 0},
	Strike:     {"strike", formatting},
	Strong:     {"strong", formatting},
	Style:      {"style", raw},
	Sub:        {"sub", 0},
	Summary:    {"summary", block | special | closesP},
	Sup:        {"sup", 0},
	SVG:        {"svg", 0},
	Table:      {"table", block | special | closesP | scope},
	Tbody:      {"tbody", block | special},
	Td:         {"td", block | special | scope},
	Template:   {"template", special | scope},
	Textarea:   {"textarea", raw},
	Tfoot:      {"tfoot", block | special},
	Th:         {"th", block | special | scope},
	Thead:      {"thead", block | special},
	Time:       {"time", 0},
	Title:      {"title", raw},
	Tr:         {"tr", block | special},
	Track:      {"track", void},
	Tt:         {"tt", formatting | code},
	U:          {"u", formatting},
	Ul:         {"ul", block | special | closesP},
	Video:      {"video", unread},
	Wbr:        {"wbr", void},
	Xmp:        {"xmp", block | special | closesP},

	AnnotationXML: {"annotation-xml", 0},
	Mfrac:         {"mfrac", 0},
	Msqrt:         {"msqrt", 0},
	Msub:          {"msub", 0},
	Msubsup:       {"msubsup", 0},
	Msup:          {"msup", 0},
	Mtd:           {"mtd", 0},
	Mtr:           {"mtr", 0},
}

// String returns the element's name, or "" for one that has no tag of its own.
func (t Tag) String() string { return tags[t].name }

// IsHeading reports whether t is one of H1 to H6.
func (t Tag) IsHeading() bool { return H1 <= t && t <= H6 }

// IsBlock reports whether t starts and ends a block of text.
func (t Tag) IsBlock() bool { return t.is(block) }

func (t Tag) is(wanted traits) bool { return tags[t].traits&wanted != 0 }

// A tagTable finds tags by name, with open addressing.
type tagTable [1024]Tag

var tagsByName = sync.OnceValue(func() *tagTable {
	table := new(tagTable)
	for tag := HTML; tags[tag].name != ""; tag++ {
		slot := hashName(tags[tag].name)
		for table[slot] != Text {
			slot = (slot + 1) % uint32(len(table))
		}
		table[slot] = tag
	}
	return table
})

func (t *tagTable) lookup(name string) Tag {
	hash := hashName(name)
	for slot := hash; t[slot] != Text; slot = (slot + 1) % uint32(len(t)) {
		if scan.Is(name, tags[t[slot]].name) {
			return t[slot]
		}
	}
	return firstCustom | Tag(hash)
}

func hashName(name string) uint32 {
	var hash uint32
	for i := range len(name) {
		hash = (hash + uint32(name[i]|0x20)) * 0x9e3779b1
	}
	return hash >> 22
}
