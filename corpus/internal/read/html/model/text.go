package model

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// textStats describe the text of a block in a way that suits any script.
type textStats struct {
	size             int32 // in Latin letters, or what would take as many
	words            int32
	stops, commas    int32
	digits, capitals int32
	symbols, lines   int32
	inTitle, inBlurb int32 // words that the title and the description have too
	long             int32 // words long enough to count for those
	hash             uint32
	first, last      uint8
	tokens           Range
}

// Kinds of character. The trees cut this scale, so like kinds are neighbours.
const (
	charSpace = iota
	charStop
	charQuote
	charColon
	charComma
	charDash
	charEllipsis
	charSymbol
	charDigit
	charUpper
	charLower
	charWide // a character that is about a word
	charKinds
)

func asciiKinds() (kinds [utf8.RuneSelf]uint8) {
	for c := range kinds {
		kinds[c] = kindOf(rune(c))
	}
	return kinds
}

func kindOf(r rune) uint8 {
	switch {
	case r <= ' ':
		return charSpace
	case unicode.IsUpper(r):
		return charUpper
	case 0x3040 <= r && r < 0xa000:
		return charWide
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return charLower
	case unicode.IsDigit(r):
		return charDigit
	case r == '…':
		return charEllipsis
	case r == ':' || r == '：':
		return charColon
	case strings.ContainsRune(`"'‘’“”„«»()「」`, r):
		return charQuote
	case strings.ContainsRune(",;،、，", r):
		return charComma
	case unicode.Is(unicode.Sentence_Terminal, r):
		return charStop
	case unicode.Is(unicode.Pd, r):
		return charDash
	}
	return charSymbol
}

// A wordSet is a Bloom filter of words.
type wordSet [64]uint64

func (s *wordSet) has(t Token) int32 { return int32(s[t>>6&63] >> (t & 63) & 1) }

func (o *Outline) wordsOf(text string) (set wordSet) {
	stats := o.readText(text)
	for _, t := range o.Tokens[stats.tokens.From:stats.tokens.To] {
		set[t>>6&63] |= 1 << (t & 63)
	}
	return set
}

// Of a longer block only this much is read, and the counts are scaled up.
const maxTextRead = 240

// readText measures a text, and adds tokens for its words and signs.
func (o *Outline) readText(text string) textStats {
	s := textStats{hash: uint32(len(text)), tokens: Range{From: int32(len(o.Tokens))}}
	var kinds [charKinds]int32
	i, end := 0, min(len(text), maxTextRead)
	for i < end {
		word, from, kind := uint32(hashSeed), i, uint8(charSpace)
		for i < end {
			r, width := rune(text[i]), 1
			if r < utf8.RuneSelf {
				kind = o.ascii[r]
			} else {
				r, width = utf8.DecodeRuneInString(text[i:])
				kind = kindOf(r)
			}
			if kind < charDigit || kind == charWide {
				if i == from {
					i, word = i+width, mix(word, uint32(r))
					kinds[kind]++
				} else {
					kind = charLower
				}
				break
			}
			if kind == charDigit {
				s.hash, r = mix(s.hash, uint32(r)), '0'
			}
			i, word = i+width, mix(word, uint32(r|0x20))
			kinds[kind]++
		}
		if kind != charSpace {
			o.addWord(&s, word, kind, i-from)
		}
		if i < end && text[i] == ' ' {
			i++
			kinds[charSpace]++
		}
	}
	var chars int32
	for _, n := range kinds {
		chars += n
	}
	scale := float32(len(text)) / float32(max(i, 1))
	scaled := func(n int32) int32 { return int32(float32(n) * scale) }
	s.size, s.words = max(scaled(chars+2*kinds[charWide]), 1), scaled(s.words)
	s.stops, s.commas = scaled(kinds[charStop]), scaled(kinds[charComma])
	s.digits, s.capitals, s.symbols = scaled(kinds[charDigit]), scaled(kinds[charUpper]), scaled(kinds[charSymbol])
	s.lines = int32(strings.Count(text, "\n"))
	first, _ := utf8.DecodeRuneInString(text)
	last, _ := utf8.DecodeLastRuneInString(text)
	if s.first, s.last = o.kind(first), o.kind(last); strings.HasSuffix(text, "...") || strings.HasSuffix(text, "…]") {
		s.last = charEllipsis
	}
	if from := s.tokens.From; int(from) < len(o.Tokens) {
		// How a block opens says more than the same words elsewhere.
		opening := mix(hashSeed, uint32(o.Tokens[from])<<8)
		o.Tokens = append(o.Tokens, token(opening))
		if int(from)+2 < len(o.Tokens) {
			o.Tokens = append(o.Tokens, token(mix(opening, uint32(o.Tokens[from+1]))))
		}
	}
	s.tokens.To = int32(len(o.Tokens))
	return s
}

func (o *Outline) addWord(s *textStats, hash uint32, kind uint8, size int) {
	t := token(hash)
	o.Tokens, s.hash = append(o.Tokens, t), mix(s.hash, hash)
	if kind >= charDigit {
		s.words++
	}
	if size > 3 || kind == charWide {
		s.long++
		s.inTitle += o.title.has(t)
		s.inBlurb += o.blurb.has(t)
	}
}

func (o *Outline) kind(r rune) uint8 {
	if r < utf8.RuneSelf {
		return o.ascii[r]
	}
	return kindOf(r)
}
