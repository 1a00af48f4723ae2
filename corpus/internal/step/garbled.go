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

func isGarbled(text string, encoding doc.Encoding) bool {
	const maxOddShare = 0.2
	odd, beyondASCII := countOdd(text)
	switch {
	case encoding.ValidUTF8 && encoding.Charset == filetype.UTF8:
		// Any damage is the page's own, and a little of it is no reason to lose the rest.
		return float64(odd) > maxOddShare*float64(utf8.RuneCountInString(text))
	case float64(odd) > maxOddShare*float64(beyondASCII):
		return true
	case encoding.ValidUTF8:
		return holdsMojibake(text, encoding.Charset)
	}
	return encoding.Charset == "windows-1252" && isAnotherLatinPage(text)
}

// countOdd counts the characters beyond ASCII, and those of them that stand where no language puts them.
func countOdd(text string) (odd, beyondASCII int) {
	previous := ' '
	run := 0 // of Latin-1 characters
	for i, r := range text {
		run++
		if r <= '\u00a0' || r > 'ÿ' {
			run = 0
		}
		if r >= utf8.RuneSelf {
			next, _ := utf8.DecodeRuneInString(text[min(i+utf8.RuneLen(r), len(text)):])
			isOtherScript := run > 3 && r != previous
			if isOtherScript || isOdd(previous, r, next) {
				odd++
			}
			beyondASCII++
		}
		previous = r
	}
	return odd, beyondASCII
}

func isOdd(previous, r, next rune) bool {
	switch {
	case r == utf8.RuneError, '\ue000' <= r && r <= '\uf8ff': // undefined, or for private use
		return true
	case r <= 'ƒ' && strings.ContainsRune("¡¢£¤¥¦§¨©¬¯±³¶¸¹¼½¾¿ƒ", r): // a sign inside a word
		return (unicode.IsLetter(previous) || previous > '»') && unicode.IsLetter(next)
	case isLowerASCII(previous) && isLowerASCII(next) && r > '\u036f': // Latin, read as another script
		return unicode.IsLetter(r)
	}
	return r < '\u0530' && unicode.IsUpper(r) && unicode.IsLower(previous) // one Cyrillic code page, read as another
}

func isLowerASCII(r rune) bool { return 'a' <= r && r <= 'z' }

// holdsMojibake reports whether some characters of a text are UTF-8 that was read in the named encoding.
func holdsMojibake(text, name string) bool {
	encoding, _ := charset.Lookup(name)
	misread, _ := encoding.NewEncoder().String(text) // It escapes what it cannot encode.
	return strings.ContainsFunc(misread, func(r rune) bool {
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
		"lt": "àèæëáðøûþ", "lv": "âèçìîíïòðûþ", "et": "ðþ", "vi": "ðýõÌÒÞÐ",
	}[lang.Detect(text)]
	count := 0
	for _, r := range misreadLetters {
		count += strings.Count(text, string(r))
	}
	const bytesPerLetter = 300 // A foreign name has such a letter too, but they are not this frequent.
	return count*bytesPerLetter > len(text)
}
