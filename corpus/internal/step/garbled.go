package step

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/step/lang"
	"textmill/internal/filetype"
)

// garbled rejects a text that was read in the wrong encoding, and that cleaning has not repaired.
type garbled struct{}

func newGarbled(setup *Setup) (Step, error) { return garbled{}, filetype.CheckCharset(setup.Charset) }

func (garbled) Run(d *doc.Doc) *doc.Reject {
	if d.Encoding.Charset == "" || !isGarbled(d.Plain(), d.Encoding) {
		return nil
	}
	return doc.Rejectf(doc.Garbled, "read as %s, its text is garbled; name the right encoding with --charset", d.Encoding.Charset)
}

// A text is garbled if more than this share of its characters are odd.
const maxOddShare = 0.2

func isGarbled(text string, encoding doc.Encoding) bool {
	if encoding.Fit == doc.Right {
		return isMostlyDamage(text)
	}
	odd, beyondASCII := countOdd(text)
	switch {
	case encoding.Fit == doc.Wrong:
		return true
	case odd > 1 && float64(odd) > maxOddShare*float64(beyondASCII):
		return true
	case encoding.Fit == doc.MisreadUTF8:
		return holdsMojibake(text, encoding.Charset)
	case encoding.Charset == "windows-1252":
		return isAnotherLatinPage(text)
	}
	return hasSwappedCase(text)
}

// isMostlyDamage judges a text that was read right. Any damage is the page's own, and a little is no reason to lose the rest.
func isMostlyDamage(text string) bool {
	characters := utf8.RuneCountInString(text)
	limit := int(maxOddShare * float64(characters))
	if isMostlyASCII := len(text)-characters <= limit; isMostlyASCII {
		return false
	}
	odd, _ := countOdd(text)
	return odd > limit
}

// hasSwappedCase recognizes one Cyrillic code page that was read as another: its words start small and go on in capitals.
func hasSwappedCase(text string) bool {
	balance := 0
	previous := ' '
	for _, r := range text {
		switch {
		case r < utf8.RuneSelf || previous < utf8.RuneSelf:
		case unicode.IsLower(previous) && unicode.IsUpper(r):
			balance++
		case unicode.IsUpper(previous) && unicode.IsLower(r):
			balance--
		}
		previous = r
	}
	return balance > 0
}

// countOdd counts the characters beyond ASCII, and those of them that stand where no language puts them.
func countOdd(text string) (odd, beyondASCII int) {
	const undefinedWeight = 3 // A byte that the encoding does not have is the surest sign.
	previous := ' '
	run := 0 // of Latin-1 characters
	for i, r := range text {
		if r < utf8.RuneSelf {
			previous = r
			run = 0
			continue
		}
		run++
		if r <= '\u00a0' || r > 'ÿ' {
			run = 0
		}
		next, _ := utf8.DecodeRuneInString(text[min(i+utf8.RuneLen(r), len(text)):])
		isOtherScript := run > 3 && r != previous
		if r == utf8.RuneError {
			odd += undefinedWeight
		} else if isOtherScript || isOdd(previous, r, next) {
			odd++
		}
		beyondASCII++
		previous = r
	}
	return odd, beyondASCII
}

func isOdd(previous, r, next rune) bool {
	if r <= 'ƒ' && strings.ContainsRune("¡¢£¤¥¦§¨©¬¯±³¶¸¹¼½¾¿ƒ", r) { // a sign inside a word
		return (unicode.IsLetter(previous) || previous > '»') && unicode.IsLetter(next)
	}
	isAmidLatin := isLowerASCII(previous) && isLowerASCII(next)
	return isAmidLatin && r > '\u036f' && unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) // Latin, read as another script
}

func isLowerASCII(r rune) bool { return 'a' <= r && r <= 'z' }

// holdsMojibake reports whether some characters of a text are UTF-8 that was read in the named encoding.
func holdsMojibake(text, name string) bool {
	encoding, _ := charset.Lookup(name)
	misread, _ := encoding.NewEncoder().String(text) // It escapes what it cannot encode.
	// Repair cannot bring back a byte that the encoding lacks, or one that was read as a space.
	for _, start := range []string{"\xc2", "\xc3", "\xc5", "\xce"} {
		if strings.Contains(misread, start+" ") || strings.Contains(misread, start+"\n") {
			return true
		}
	}
	return strings.ContainsRune(text, utf8.RuneError) || strings.ContainsFunc(misread, func(r rune) bool {
		// A letter and a mark, as in »Fuß«, are UTF-8 by chance, for characters in these ranges.
		byChance := ('\u0180' <= r && r <= '\u036f') || ('\u0700' <= r && r <= '\u07ff')
		return r >= utf8.RuneSelf && r != utf8.RuneError && !byChance
	})
}

// isAnotherLatinPage reports whether a text has the Western letters that its language's own code page is misread as.
func isAnotherLatinPage(text string) bool {
	misreadLetters := map[string]string{
		"cs": "èìòøùïÈØ¹¾»", "sk": "èòïåÈ¹¾»", "pl": "êæñœŸ¹³¿¶±£", "hu": "õûÕÛ", "ro": "ãþºÃÞª",
		"hr": "èæðÈÆÐ¹¾", "bs": "èæðÈÆÐ¹¾", "sl": "èÈ¹¾", "tr": "ðýþÐÝÞ", "az": "ðýþÐÝÞ",
		"lt": "àèæëáðøûþ", "lv": "âèçìîíïòðûþ", "et": "ðþÐÞ", "vi": "ðýõÌÒÞÐ",
	}[lang.Detect(text)]
	return strings.ContainsAny(text, misreadLetters)
}
