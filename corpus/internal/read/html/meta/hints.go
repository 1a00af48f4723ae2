package meta

import (
	"strings"
	"sync"
)

// Hints are what an element's class and id say about it.
type hints uint16

const (
	hintAuthor hints = 1 << iota
	hintName
	hintNotName // another part of an author's box
	hintDate
	hintAside  // teasers, comments and other text that is not the page's own
	hintLogo   // the site's name, a dialog or a widget
	hintsKnown // set in every cached value, so that none is 0
)

func (h hints) has(hint hints) bool { return h&hint != 0 }

// These bound, in bytes, what is read of a class or an id, and of all the attributes of an element.
const (
	maxClass      = 300
	maxAttributes = 600
)

// hintWords count wherever they stand in a name. Each has at least windowSize bytes.
func hintWords() map[hints]string {
	return map[hints]string{
		hintAuthor:  "author byline username autor auteur writer",
		hintName:    "name",
		hintNotName: "avatar date -bio _bio descr label role -job _job authori typewriter image title position social share",
		hintDate:    "date publish posted time datum byline meta created fecha",
		hintAside:   "related comments comment-list commentlist sidebar recommend popular recent teaser review testimonial site-footer",
		hintLogo:    "logo site-title site-name sitename brand modal widget",
	}
}

type hintWord struct {
	text  string
	hints hints
}

// A hintIndex holds the words by a hash of their first bytes, to find them all in one pass.
type hintIndex [1 << slotBits][]hintWord

const (
	slotBits   = 10
	windowSize = 4
)

// A window holds the last windowSize bytes that were read, without their case.
type window uint32

func (w window) push(b byte) window { return w<<8 | window(foldCase(b)) }

// slot is a multiplicative hash.
func (w window) slot() window { return w * 0x9e3779b1 >> (32 - slotBits) }

// foldCase gives an ASCII letter in lower case. It changes other bytes too, so it only rules matches out.
func foldCase(b byte) byte { return b | 0x20 }

var hintsBySlot = sync.OnceValue(func() *hintIndex {
	var index hintIndex
	for hint, list := range hintWords() {
		for word := range strings.FieldsSeq(list) {
			var start window
			for i := range windowSize {
				start = start.push(word[i])
			}
			index[start.slot()] = append(index[start.slot()], hintWord{word, hint})
		}
	}
	return &index
})

// hintsIn returns the hints of all the words in a class or an id.
func hintsIn(names string) (found hints) {
	index := hintsBySlot()
	var last window
	for i := range min(len(names), maxClass) {
		last = last.push(names[i])
		for _, word := range index[last.slot()] {
			from := i + 1 - windowSize
			if from >= 0 && strings.EqualFold(truncate(names[from:], len(word.text)), word.text) {
				found |= word.hints
			}
		}
	}
	return found
}

func (r *reader) hints(node int32) hints {
	if r.classHints == nil {
		r.classHints = make([]hints, len(r.Classes))
	}
	cached := &r.classHints[r.Nodes[node].Class]
	if *cached == 0 {
		*cached = hintsIn(r.Class(node)) | hintsKnown
	}
	if id := r.ID(node); id != "" {
		return *cached | hintsIn(id)
	}
	return *cached
}
