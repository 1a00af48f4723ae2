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
	hintNotName // a part of an author's box
	hintDate
	hintAside // teasers, comments and other text that is not the page's own
	hintLogo
	hintsKnown
)

// maxNames bounds, in bytes, what is read of a class or an id.
const maxNames = 300

// hintWords count wherever they stand in a name. Each has at least four letters.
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

// A hintIndex holds the words by a hash of their first four bytes, to find them all in one pass.
type hintIndex [1 << 10][]hintWord

func slot(window uint32) uint32 { return window * 0x9e3779b1 >> 22 }

// slide moves a window of four bytes on by one, ignoring case.
func slide(window uint32, b byte) uint32 { return window<<8 | uint32(b|0x20) }

var hintsBySlot = sync.OnceValue(func() *hintIndex {
	var index hintIndex
	for hint, list := range hintWords() {
		for word := range strings.FieldsSeq(list) {
			at := slot(slide(slide(slide(slide(0, word[0]), word[1]), word[2]), word[3]))
			index[at] = append(index[at], hintWord{word, hint})
		}
	}
	return &index
})

func hintsIn(names string) (found hints) {
	index, window := hintsBySlot(), uint32(0)
	for i := range min(len(names), maxNames) {
		window = slide(window, names[i])
		for _, word := range index[slot(window)] {
			if from := i - 3; from >= 0 && from+len(word.text) <= len(names) && strings.EqualFold(names[from:from+len(word.text)], word.text) {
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
	found := &r.classHints[r.Nodes[node].Class]
	if *found == 0 {
		*found = hintsIn(r.Class(node)) | hintsKnown
	}
	if id := r.ID(node); id != "" {
		return *found | hintsIn(id)
	}
	return *found
}
