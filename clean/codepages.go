package clean

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// A codePage is a one-byte encoding in which UTF-8 may have been read. Encoding
// the mojibake in it again gives valid UTF-8, but so do some pairs in correct text
// (the É” of “CAFÉ”), so each page has a test for what nobody would have written.
type codePage struct {
	charmap  *charmap.Charmap
	triggers string // a line without any of these characters is not tried; "" tries all
	isSure   func(garble) bool
}

func codePages() [5]codePage {
	return [...]codePage{
		{charmap.Windows1250, "ĂĹ", isSureInCentralEuropean},
		{charmap.Windows1252, "", isSureInWestern},
		{charmap.Windows1251, "РСЂ", isSureInCyrillic},
		{charmap.Macintosh, "√‚¬", isSureInMacRoman},
		{charmap.CodePage437, "├┬Γ", isSureAmongSymbols},
	}
}

// isSureInCentralEuropean recognizes "moĹľe" for "može": a capital follows a small letter.
func isSureInCentralEuropean(g garble) bool {
	return unicode.IsLower(lastRune(g.before)) && isLatin(firstRune(g.repair))
}

// isSureInWestern recognizes "cafÃ©", and several garbled characters in a row, as in "Ð´Ð°" for "да".
func isSureInWestern(g garble) bool {
	r, size := utf8.DecodeRuneInString(g.repair)
	if size < len(g.repair) {
		// Only Czech and Slovak chain accented letters like this: "TÚŽÍŠ".
		return !consistsOf(g.text, "ÁÉÍÓÚÝÄÔŠŽáéíóúýäôšž")
	}
	return g.hasControl() || (occursInLatinText(r) && !couldBeWritten(g))
}

// isSureInCyrillic recognizes "вЂ™" for "’", and whole words such as "РјРѕСЂРµ" for "море".
func isSureInCyrillic(g garble) bool {
	if strings.HasPrefix(g.text, "вЂ") {
		return true
	}
	inWord := unicode.Is(unicode.Cyrillic, lastRune(g.before)) || unicode.Is(unicode.Cyrillic, firstRune(g.after))
	letters := strings.Count(g.text, "Р") + strings.Count(g.text, "С") // a garbled letter begins with one of these
	return !inWord && letters >= 3
}

// isSureInMacRoman recognizes "caf√©". The garble of "ù" is left, since it is also the root of pi.
func isSureInMacRoman(g garble) bool { return isSureAmongSymbols(g) && g.text != "√π" }

// isSureAmongSymbols serves the code pages in which a garble looks like mathematics or a drawing.
// It recognizes "ΓÇÖ" for "’" and "caf├⌐" for "café", but not "2√∞" or "├─bin".
func isSureAmongSymbols(g garble) bool {
	r := firstRune(g.repair)
	if inRange(r, '–', '…') { // dashes and quotes
		return true
	}
	lettersBefore := len(g.before) - len(strings.TrimRightFunc(g.before, isASCIILetter))
	lettersAfter := len(g.after) - len(strings.TrimLeftFunc(g.after, isASCIILetter))
	inWord := lettersBefore+lettersAfter >= 2
	return inWord && inRange(r, 'À', 'ÿ') && !strings.ContainsAny(g.text, "─│")
}

// wouldSpoilWord reports whether a repair would put a foreign letter in a sound word: "NESCAFÉ®" would become "NESCAFɮ".
func wouldSpoilWord(g garble) bool {
	inLatinWord := isASCIILetter(lastRune(g.before)) || isASCIILetter(firstRune(g.after))
	return inLatinWord && !isLatin(firstRune(g.repair)) && couldBeWritten(g)
}

// couldBeWritten reports whether a short garble also reads as a letter of a word and what may follow that, as in «IRMÃ».
func couldBeWritten(g garble) bool {
	const mayFollowLetter = "”’“‘»«›‹…–—™®†\u00a0\u00adŠŽšž"
	letter, size := utf8.DecodeRuneInString(g.text)
	tail := g.text[size:]
	previous, next := lastRune(g.before), firstRune(g.after)
	capitalAfterSmall := unicode.IsUpper(letter) && unicode.IsLower(previous) // cafÃ©
	if capitalAfterSmall || strings.HasPrefix(g.text, "â€") || !consistsOf(tail, mayFollowLetter) {
		return false
	}
	quoted := strings.ContainsRune("“„‘‚«»‹›", lastRune(strings.TrimSuffix(g.before, "\u00a0"))) // «É»
	beginsNoWord := letter == 'Ã' || letter == 'Â' || unicode.IsLower(letter)
	if beginsNoWord && !unicode.IsLetter(previous) && !quoted {
		return false
	}
	switch lastRune(tail) {
	case '\u00ad': // a soft hyphen inside a word, as after the Ä of "OPÄTOV"; after Ã it is mostly a garbled í
		return unicode.IsUpper(next) || (letter != 'Ã' && unicode.IsLower(next))
	case '\u00a0': // a no-break space, as after the É of "CAFÉ !"; nobody adds a space to it
		return quoted || (next != ' ' && letter != 'Â')
	case 'Š', 'Ž', 'š', 'ž': // "VÝŠKA"; no language has them after Ã or Å
		return letter != 'Ã' && letter != 'Å'
	case '’', '–', '—', '…': // "PERÚ—CHILE"
		return true
	}
	// A quote or a sign ends the word: "MAÇÃ®". After Â it is mostly that sign, garbled: "ACMEÂ®".
	return !unicode.IsLetter(next) && (letter != 'Â' || quoted)
}

// isLatin covers the letters and signs of languages that are written in the Latin script.
func isLatin(r rune) bool {
	isEuropean := inRange(r, 0xa0, 0x17f)
	isVietnamese := inRange(r, 0x1ea0, 0x1ef9)
	return isEuropean || isVietnamese || strings.ContainsRune("ƠơƯưȘșȚțə", r)
}

// occursInLatinText adds the other characters that stand singly in such text.
func occursInLatinText(r rune) bool {
	isAccent := r == 'ʼ' || r == 'ʻ' || inRange(r, 0x300, 0x30c)
	isGreek := inRange(r, 'Α', 'ω')                       // 5 μm
	isSymbol := inRange(r, 0x2000, 0x3002) || r >= 0xfb00 // also punctuation, ligatures and emoji
	return isLatin(r) || isAccent || isGreek || isSymbol || isMisreadPunctuation(r)
}
