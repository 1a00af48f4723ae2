package lang

import (
	_ "embed"
	"slices"
	"unicode"
	"unicode/utf8"

	"textmill/corpus/internal/step/lang/ngram"
)

var (
	//go:embed tables/latin.bin
	latinTable string
	//go:embed tables/cyrillic.bin
	cyrillicTable string
	//go:embed tables/arabic.bin
	arabicTable string
	//go:embed tables/devanagari.bin
	devanagariTable string
)

type script int

const (
	noScript script = iota // digits, punctuation and symbols
	otherScript
	latin
	cyrillic
	arabic
	devanagari
	han
	kana
	hangul
	greek
	armenian
	hebrew
	bengali
	gurmukhi
	gujarati
	tamil
	telugu
	thai
	georgian
	scriptCount
)

// languages returns the codes of the languages written in s, and if they are several, their table.
func (s script) languages() (codes, table string) {
	switch s {
	case latin:
		return ngram.Latin, latinTable
	case cyrillic:
		return ngram.Cyrillic, cyrillicTable
	case arabic:
		return ngram.Arabic, arabicTable
	case devanagari:
		return ngram.Devanagari, devanagariTable
	}
	return soleLanguage[s], ""
}

var soleLanguage = [scriptCount]string{
	han: "zh", kana: "ja", hangul: "ko", greek: "el", armenian: "hy", hebrew: "he", bengali: "bn",
	gurmukhi: "pa", gujarati: "gu", tamil: "ta", telugu: "te", thai: "th", georgian: "ka",
}

// blocks has the Unicode blocks of each script, in ascending order.
var blocks = [...]struct {
	first, last rune
	script      script
}{
	{0x00C0, 0x02AF, latin}, {0x0370, 0x03FF, greek}, {0x0400, 0x052F, cyrillic}, {0x0531, 0x058F, armenian},
	{0x0591, 0x05FF, hebrew}, {0x0620, 0x06FF, arabic}, {0x0900, 0x0963, devanagari}, {0x0980, 0x09FF, bengali},
	{0x0A00, 0x0A7F, gurmukhi}, {0x0A80, 0x0AFF, gujarati}, {0x0B80, 0x0BFF, tamil}, {0x0C00, 0x0C7F, telugu},
	{0x0E01, 0x0E7F, thai}, {0x10A0, 0x10FF, georgian}, {0x1100, 0x11FF, hangul}, {0x1E00, 0x1EFF, latin},
	{0x1F00, 0x1FFF, greek}, {0x3041, 0x30FA, kana}, {0x3400, 0x9FFF, han}, {0xAC00, 0xD7AF, hangul}, {0xFF66, 0xFF9F, kana},
}

func isASCIILetter(r rune) bool {
	lower := r | 0x20
	return 'a' <= lower && lower <= 'z'
}

func scriptOf(r rune) script {
	if r < utf8.RuneSelf {
		if isASCIILetter(r) {
			return latin
		}
		return noScript
	}
	for i := range blocks {
		block := &blocks[i]
		if r < block.first {
			break
		}
		if r <= block.last {
			return block.script
		}
	}
	if unicode.IsLetter(r) {
		return otherScript
	}
	return noScript
}

// scriptSizes counts bytes, not letters. That favours the other scripts over
// Latin, in which all of them write names, addresses and code.
type scriptSizes [scriptCount]int

func (sizes *scriptSizes) add(text string) {
	for _, r := range text {
		if r >= utf8.RuneSelf {
			sizes[scriptOf(r)] += utf8.RuneLen(r)
		} else if isASCIILetter(r) {
			sizes[latin]++
		}
	}
}

// dominant returns the script with the most bytes. Japanese and Korean use Han too,
// so Han is counted with kana or Hangul if there is over a sixth as much of that.
func (sizes *scriptSizes) dominant() script {
	for _, partner := range [...]script{kana, hangul} {
		if sizes[partner]*6 > sizes[han] {
			sizes[partner] += sizes[han]
			sizes[han] = 0
		}
	}
	letters := sizes[otherScript:]
	return otherScript + script(slices.Index(letters, slices.Max(letters)))
}
