package model

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// textStats describe the text of a block in a way that suits any script.
type textStats struct {
	size                int32 // in Latin letters, or what would take as many
	words               int32
	stops, commas       int32
	digits, capitals    int32
	symbols, lineBreaks int32
	longWords           int32 // words long enough to be compared with the title and the description
	titleWords          int32 // those that the title has too
	descriptionWords    int32
	hash                uint32 // the same for a repeat of the text
	firstChar, lastChar charKind
}

// A charKind is a kind of character. It is a feature too, so like kinds are neighbours.
type charKind uint8

const (
	charSpace charKind = iota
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

// inWord reports whether characters of this kind join into words. One of any other kind is a token by itself.
func (k charKind) inWord() bool { return charDigit <= k && k <= charLower }

var asciiKinds = func() (kinds [utf8.RuneSelf]charKind) {
	for c := range kinds {
		kinds[c] = classify(rune(c))
	}
	return kinds
}()

// kindOf is classify, made fast for ASCII.
func kindOf(r rune) charKind {
	if r < utf8.RuneSelf {
		return asciiKinds[r]
	}
	return classify(r)
}

func classify(r rune) charKind {
	switch {
	case r <= ' ':
		return charSpace
	case unicode.IsUpper(r):
		return charUpper
	case 0x3040 <= r && r < 0xa000: // from kana to the end of the CJK ideographs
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
type wordSet [4096]bool

func (s *wordSet) has(t Token) bool { return s[int(t)%len(s)] }

func (o *Outline) wordsOf(text string) (set wordSet) {
	_, words := o.readText(text)
	for _, t := range o.tokensIn(words) {
		set[int(t)%len(set)] = true
	}
	return set
}

const (
	maxTextRead     = 240 // of a longer text only so many bytes are read, and the counts are scaled up
	wideCharSize    = 3   // in Latin letters
	minLongWordSize = 4   // in bytes
)

// readText measures a text, and adds tokens for its words and signs, which it returns.
func (o *Outline) readText(text string) (textStats, Range) {
	s := textStats{hash: uint32(len(text))}
	from := len(o.Tokens)
	counts, bytesRead := o.readWords(&s, text)
	o.addOpeningTokens(o.Tokens[from:])

	size := (wideCharSize - 1) * counts[charWide]
	for _, n := range counts {
		size += n
	}
	scale := float32(len(text)) / float32(max(bytesRead, 1))
	scaled := func(n int32) int32 { return int32(float32(n) * scale) }
	s.size = max(scaled(size), 1)
	s.words = scaled(s.words)
	s.stops = scaled(counts[charStop])
	s.commas = scaled(counts[charComma])
	s.digits = scaled(counts[charDigit])
	s.capitals = scaled(counts[charUpper])
	s.symbols = scaled(counts[charSymbol])
	s.lineBreaks = int32(strings.Count(text, "\n"))

	first, _ := utf8.DecodeRuneInString(text)
	last, _ := utf8.DecodeLastRuneInString(text)
	s.firstChar = kindOf(first)
	s.lastChar = kindOf(last)
	if strings.HasSuffix(text, "...") || strings.HasSuffix(text, "…]") {
		s.lastChar = charEllipsis
	}
	return s, Range{int32(from), int32(len(o.Tokens))}
}

// readWords adds a token for each word and sign at the start of text, and counts its characters by kind.
func (o *Outline) readWords(s *textStats, text string) (counts [charKinds]int32, bytesRead int) {
	wordHash := hashSeed
	wordStart, at := 0, 0
	for end := min(len(text), maxTextRead); at < end; {
		r, width := rune(text[at]), 1
		if r >= utf8.RuneSelf {
			r, width = utf8.DecodeRuneInString(text[at:])
		}
		kind := kindOf(r)
		counts[kind]++
		if kind == charDigit {
			// Numbers of one length share a token, but texts that differ in a digit are no repeats.
			s.hash = mix(s.hash, uint32(r))
			r = '0'
		}
		if kind.inWord() {
			wordHash = mix(wordHash, uint32(r|caseBit))
			at += width
			continue
		}
		if at > wordStart {
			o.addTextToken(s, wordHash, charLower, at-wordStart)
		}
		if kind != charSpace {
			o.addTextToken(s, mix(hashSeed, uint32(r)), kind, width)
		}
		at += width
		wordHash, wordStart = hashSeed, at
	}
	if at > wordStart {
		o.addTextToken(s, wordHash, charLower, at-wordStart)
	}
	return counts, at
}

// addTextToken adds the token of a word or sign of some bytes. The kind of any word is charLower.
func (o *Outline) addTextToken(s *textStats, hash uint32, kind charKind, size int) {
	t := token(hash)
	o.Tokens = append(o.Tokens, t)
	s.hash = mix(s.hash, hash)
	if kind == charLower || kind == charWide {
		s.words++
	}
	if size >= minLongWordSize || kind == charWide {
		s.longWords++
		s.titleWords += int32(flag(o.title.has(t)))
		s.descriptionWords += int32(flag(o.description.has(t)))
	}
}

// addOpeningTokens adds a token for the first word of a text, and one for its first two.
// How a block opens says more than the same words elsewhere.
func (o *Outline) addOpeningTokens(words []Token) {
	if len(words) == 0 {
		return
	}
	opening := mix(hashSeed, uint32(words[0])<<8)
	o.Tokens = append(o.Tokens, token(opening))
	if len(words) > 1 {
		o.Tokens = append(o.Tokens, token(mix(opening, uint32(words[1]))))
	}
}
