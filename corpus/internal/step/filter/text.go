package filter

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"textmill/corpus/internal/doc/segment"
)

// A text is the document being measured. What several measures need is worked
// out once, when the first of them asks.
type text struct {
	body, language string
	enough         float64 // a count may stop once it has reached this

	shared *segment.Words
	count  int // of words, or -1
	lines  layout
	grams  grams
	seen   counter
}

// A layout is the lines of a text that are not blank, and how much of it is repeated.
type layout struct {
	known                     bool
	all                       []string
	paragraphs, chars         int
	lineRepeats, blockRepeats repeats // of lines, and of paragraphs
	labelChars                int     // in repeated lines of one or two words
}

// repeats counts what is the same as something before it.
type repeats struct{ count, chars int }

func (t *text) reset(body, language string, words *segment.Words) {
	t.body = body
	t.language = language
	t.shared = words
	t.count = -1
	t.lines = layout{all: t.lines.all[:0]}
	t.grams.size = 0
}

func (t *text) words() *segment.Words {
	t.shared.Scan(t.body)
	return t.shared
}

func (t *text) isEnglish() bool {
	if t.language != "" {
		return t.language == "en"
	}
	return t.words().NonASCII*10 < t.words().Visible
}

func (t *text) isUnspaced() bool { return t.words().Unspaced*4 > t.words().Visible }

func (t *text) layout() *layout {
	l := &t.lines
	if l.known {
		return l
	}
	l.known = true
	t.seen.reset(2 * (strings.Count(t.body, "\n") + 1))
	var paragraph uint64
	paragraphChars := 0
	endParagraph := func() {
		if paragraphChars > 0 {
			l.paragraphs++
			if t.seen.add(paragraph).count > 1 {
				l.blockRepeats.count++
				l.blockRepeats.chars += paragraphChars
			}
		}
		paragraph, paragraphChars = 0, 0
	}
	for line := range strings.SplitSeq(t.body, "\n") {
		line = strings.TrimSpace(line)
		if line == "" {
			endParagraph()
			continue
		}
		hash := xxhash.Sum64String(line)
		chars := utf8.RuneCountInString(line)
		l.all = append(l.all, line)
		l.chars += chars
		if t.seen.add(hash).count > 1 {
			l.lineRepeats.count++
			l.lineRepeats.chars += chars
			if hasFewerWords(line, 3) {
				l.labelChars += chars
			}
		}
		paragraph = extend(paragraph, hash)
		paragraphChars += chars
	}
	endParagraph()
	return l
}

func ratio(part, whole int) float64 {
	if whole == 0 {
		return math.NaN()
	}
	return float64(part) / float64(whole)
}

func (t *text) wordCount() float64 {
	if t.count < 0 {
		t.count = segment.CountWords(t.body)
	}
	return float64(t.count)
}

func (t *text) perWord(count int) float64 { return ratio(count, int(t.wordCount())) }

func (t *text) repeatedLines() float64 {
	return ratio(t.layout().lineRepeats.count, len(t.layout().all))
}

func (t *text) repeatedLineChars() float64 {
	return ratio(t.layout().lineRepeats.chars, t.layout().chars)
}

// repeatedPhraseChars leaves out labels such as "Pros" and "Cons". FineWeb set
// its strict limit for text from which C4 had removed such lines.
func (t *text) repeatedPhraseChars() float64 {
	l := t.layout()
	return ratio(l.lineRepeats.chars-l.labelChars, l.chars)
}

func (t *text) repeatedParagraphs() float64 {
	return ratio(t.layout().blockRepeats.count, t.layout().paragraphs)
}

func (t *text) repeatedParagraphChars() float64 {
	return ratio(t.layout().blockRepeats.chars, t.layout().chars)
}

// breaksPerWord counts a blank line and the break before it as one.
func (t *text) breaksPerWord() float64 { return t.perWord(len(t.layout().all) - 1) }

func (t *text) meanWordLength() float64 {
	w := t.words()
	if len(w.Hashes) == 0 {
		return math.NaN()
	}
	return ratio(w.Length(0, len(w.Hashes)), len(w.Hashes))
}

func (t *text) wordsWithLetter() float64 {
	w := t.words()
	return ratio(len(w.Hashes)-w.Numbers, max(1, len(w.Hashes)+w.Symbols))
}

func (t *text) hashesPerWord() float64 { return t.perWord(strings.Count(t.body, "#")) }

// ellipsesPerWord counts a longer run of dots once: Chinese writes six.
func (t *text) ellipsesPerWord() float64 {
	count := 0
	for _, ellipsis := range [...]string{"...", "…"} {
		for _, rest, found := strings.Cut(t.body, ellipsis); found; _, rest, found = strings.Cut(rest, ellipsis) {
			count++
			rest = strings.TrimLeft(rest, ellipsis)
		}
	}
	return t.perWord(count)
}

func (t *text) stopWords() float64 {
	missing := []string{"the", "be", "to", "of", "and", "that", "have", "with"}
	found := 0.0
	for word := range strings.FieldsSeq(t.body) {
		word = strings.Trim(word, `.,;:!?"'()`)
		isWord := func(stop string) bool { return len(stop) == len(word) && strings.EqualFold(stop, word) }
		if i := slices.IndexFunc(missing, isWord); i >= 0 {
			missing = slices.Delete(missing, i, i+1)
			found++
		}
		if found >= t.enough {
			break
		}
	}
	return found
}

func (t *text) loremIpsums() float64 {
	return float64(strings.Count(strings.ToLower(t.body), "lorem ipsum"))
}

func (t *text) curlyBrackets() float64 { return float64(strings.Count(t.body, "{")) }

func (t *text) sentenceCount() float64 {
	count := 0.0
	for sentence := range segment.Sentences(t.body) {
		if lacksFullStops(sentence) { // There a space ends a sentence.
			count += float64(strings.Count(sentence, " "))
		}
		count++
		if count >= t.enough {
			break
		}
	}
	return count
}

func shareOfLines(is func(line string) bool) func(*text) float64 {
	return func(t *text) float64 {
		count := 0
		for _, line := range t.layout().all {
			if is(line) {
				count++
			}
		}
		return ratio(count, max(1, len(t.layout().all)))
	}
}
