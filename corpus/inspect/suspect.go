package inspect

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	shortDocument = 25  // words
	repeatedLine  = 20  // bytes from which a repeated line counts
	repeatedShare = 0.2 // of the text's bytes
)

// A suspicion is a sign that a document's text went wrong.
type suspicion struct {
	name, title, meaning string
	// find returns the part of text that shows it.
	find func(text string, words int) (start, end int, found bool)
}

var suspicions = sync.OnceValue(func() []suspicion {
	const tag = `(?:a|b|i|p|br|div|span|img|li|ul|ol|td|tr|table|h[1-6]|em|strong|script|style|iframe|font)`
	const entity = `&(?:amp|lt|gt|quot|nbsp|[lr][sd]quo|[mn]dash|hellip|#\d{2,5}|#x[\da-f]{2,5});`
	const markup = `(?i)</` + tag + `>|<br ?/?>|<` + tag + ` [a-z-]+=["'][^<>\n]{0,80}>?|` + entity
	// tail is what Windows-1252 shows for a UTF-8 continuation byte, but for the no-break space: French has it after letters.
	const tail = `[\x{80}-\x{9F}\x{A1}-\x{BF}€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]`
	const mojibake = `(?:[ÃÂ]` + tail + `|â€` + tail + `?|(?:[Ä-Ù]` + tail + `){2}|(?:[à-ð]` + tail + `{2,3}){2}|ðŸ` + tail + `+|\x{FFFD})+`
	return []suspicion{
		{"markup", "Leftover markup", "HTML tags or entities in the text. On a page about code they may belong there.", finder(markup, "<&")},
		{"mojibake", "Mojibake", "UTF-8 that was read in another charset, or characters lost in decoding.", finder(mojibake, "\xC3\xEF")},
		{"control-characters", "Control characters", "Escape codes, binary data or overrides of the writing direction.", findControl},
		{"repeated-lines", "Repeated lines", "Over a fifth of the text repeats earlier lines, as menus and lists of teasers do.", findRepeated},
		{"very-short", "Very short", "Under 25 words: often a notice or a stub in place of the page.",
			func(_ string, words int) (int, int, bool) { return 0, 0, words < shortDocument }},
	}
})

const anySign = "any"

// Signs returns the names that Selection.Suspicious takes.
func Signs() []string {
	names := []string{anySign}
	for _, sign := range suspicions() {
		names = append(names, sign.name)
	}
	return names
}

func suspicionsNamed(names []string) ([]suspicion, error) {
	for _, name := range names {
		if !slices.Contains(Signs(), name) {
			return nil, fmt.Errorf("no suspicious sign is called %q; choose from %s", name, strings.Join(Signs(), ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(suspicions()), func(sign suspicion) bool {
		return !slices.Contains(names, sign.name) && !slices.Contains(names, anySign)
	}), nil
}

func showsAny(r *Record, signs []suspicion) bool {
	words := r.words()
	return slices.ContainsFunc(signs, func(sign suspicion) bool {
		_, _, found := sign.find(r.Text, words)
		return found
	})
}

// finder tries pattern only at the bytes that a match can start with, which is much faster than a search.
func finder(pattern, firstBytes string) func(string, int) (int, int, bool) {
	const longestMatch = 200
	anchored := regexp.MustCompile(`^(?:` + pattern + `)`)
	return func(text string, _ int) (int, int, bool) {
		for _, first := range []byte(firstBytes) {
			for at := 0; ; at++ {
				skipped := strings.IndexByte(text[at:], first)
				if skipped < 0 {
					break
				}
				at += skipped
				if match := anchored.FindStringIndex(text[at:runeStart(text, min(at+longestMatch, len(text)))]); match != nil {
					return at, at + match[1], true
				}
			}
		}
		return 0, 0, false
	}
}

func findControl(text string, _ int) (start, end int, found bool) {
	for at := range len(text) {
		b := text[at]
		isControl := b < ' ' || b == '\x7f'
		if isControl && b != '\n' && b != '\t' && b != '\r' {
			return at, at + 1, true
		}
	}
	for _, override := range []string{"\u202D", "\u202E"} {
		if at := strings.Index(text, override); at >= 0 {
			return at, at + len(override), true
		}
	}
	return 0, 0, false
}

// findRepeated points at the line that is repeated most.
func findRepeated(text string, _ int) (start, end int, found bool) {
	seen := map[string]int{}
	var at, repeated, most int
	for line := range strings.SplitSeq(text, "\n") {
		if len(line) >= repeatedLine {
			times := seen[line]
			seen[line]++
			if times > 0 {
				repeated += len(line)
			}
			if times > most {
				start, end = at, at+len(line)
				most = times
			}
		}
		at += len(line) + 1
	}
	return start, end, float64(repeated) > repeatedShare*float64(len(text))
}
