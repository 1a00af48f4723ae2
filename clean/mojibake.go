package clean

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// A garble is a run of characters whose bytes in some code page are UTF-8.
// In "cafÃ©s", its text is "Ã©" and its repair "é".
type garble struct {
	before, text, after string // the parts of the line
	repair              string
}

func (g garble) hasControl() bool { return strings.ContainsFunc(g.text, unicode.IsControl) }

// repairMojibake mends UTF-8 that was read in a one-byte code page: "cafÃ©" becomes "café".
func repairMojibake(line string) string {
	// It may have been garbled several times. Each repair at least halves a garble, so the rounds are few.
	for wasGarbled := false; ; wasGarbled = true {
		original := line
		for _, page := range codePages() {
			if page.triggers == "" || containsAnyRune(line, page.triggers) {
				line = page.repair(line)
			}
		}
		if line == original {
			return repairLostBytes(line, wasGarbled)
		}
	}
}

// containsAnyRune is [strings.ContainsAny], but fast for a few characters beyond ASCII.
func containsAnyRune(s, chars string) bool {
	for _, r := range chars {
		if strings.ContainsRune(s, r) {
			return true
		}
	}
	return false
}

// repair mends the sure garbles. If there are some, and nothing in the line beyond ASCII is intact, it mends doubtful ones too.
func (p codePage) repair(line string) string {
	anySure := false
	garbled := 0
	for g := range p.garbles(line) {
		anySure = anySure || p.isSure(g)
		garbled += countNonASCII(g.text)
	}
	if !anySure {
		return line
	}
	garbledThroughout := garbled == countNonASCII(line)
	var out rewriter
	for g := range p.garbles(line) {
		if p.isSure(g) || (garbledThroughout && !wouldSpoilWord(g)) {
			out.replace(line, len(g.before), len(line)-len(g.after), g.repair)
		}
	}
	return out.result(line)
}

// repairAroundControls mends the garbles that hold a control character. It is safe
// even in code, where to drop that character would leave them beyond repair.
func repairAroundControls(line string) string {
	western := codePage{charmap: charmap.Windows1252}
	var out rewriter
	for g := range western.garbles(line) {
		if g.hasControl() {
			out.replace(line, len(g.before), len(line)-len(g.after), g.repair)
		}
	}
	if repaired := out.result(line); repaired != line {
		return repairAroundControls(repaired)
	}
	return line
}

// firstLeadByte is the lowest byte with which UTF-8 begins a character beyond ASCII.
const firstLeadByte = 0xc2

func (p codePage) garbles(line string) iter.Seq[garble] {
	return func(yield func(garble) bool) {
		for i := 0; i < len(line); i++ {
			if line[i] < firstLeadByte {
				continue
			}
			var repair []byte
			end := i
			for {
				r, size := p.ungarble(line[end:])
				if size == 0 {
					break
				}
				repair = utf8.AppendRune(repair, r)
				end += size
			}
			if end == i {
				continue
			}
			if !yield(garble{line[:i], line[i:end], line[end:], string(repair)}) {
				return
			}
			i = end - 1
		}
	}
}

// ungarble returns the character that the first size bytes of text are a garble of; size is 0 if there is none.
func (p codePage) ungarble(text string) (r rune, size int) {
	encoded := make([]byte, 0, utf8.UTFMax)
	for !utf8.FullRune(encoded) {
		shown, width := utf8.DecodeRuneInString(text[size:])
		if shown < utf8.RuneSelf {
			return 0, 0
		}
		b, ok := p.charmap.EncodeRune(shown)
		if shown < 0xa0 {
			b, ok = byte(shown), true // Latin-1 shows these bytes as controls, and so do the gaps in other pages.
		}
		if !ok {
			return 0, 0
		}
		encoded = append(encoded, b)
		size += width
	}
	r, width := utf8.DecodeRune(encoded)
	if width == 1 || r == placeholder || !occursInText(r) {
		return 0, 0
	}
	return r, size
}

// occursInText leaves out such characters as the unassigned and the private ones.
func occursInText(r rune) bool {
	return unicode.IsGraphic(r) || unicode.In(r, unicode.Cf, unicode.Cc, unicode.Zl)
}

func countNonASCII(s string) (n int) {
	for i := range len(s) {
		if s[i] >= firstLeadByte {
			n++
		}
	}
	return n
}

// repairLostBytes mends garbles whose last byte was lost. wasGarbled says that the line had others.
func repairLostBytes(line string, wasGarbled bool) string {
	if !containsAnyRune(line, "ÃÂ€") {
		return line
	}
	var out rewriter
	for i, r := range line {
		var broken, repair string
		switch r {
		case 'â':
			broken, repair = brokenPunctuation(line[i:])
		case 'Ã', 'Â':
			broken, repair = brokenBySpace(lastRune(line[:i]), r, line[i+utf8.RuneLen(r):], wasGarbled)
		}
		if broken != "" {
			out.replace(line, i, i+len(broken), repair)
		}
	}
	return out.result(line)
}

// brokenPunctuation returns the remains of a dash or a closing quote that begin text, or "", and their repair.
func brokenPunctuation(text string) (broken, repair string) {
	rest, found := strings.CutPrefix(text, "â€")
	switch {
	case !found:
		return "", ""
	case strings.HasPrefix(rest, `"`): // the ” of "â€”" was straightened
		return `â€"`, "—"
	case strings.HasPrefix(rest, "\ufffd"): // Windows-1252 lacks 0x9D, the last byte of ”
		return "â€\ufffd", "”"
	case rest == "" || rest[0] < utf8.RuneSelf: // that byte was dropped
		return "â€", "”"
	}
	return "", ""
}

// brokenBySpace is the same for a letter Ã or Â whose second byte, a no-break space, was made a space or trimmed.
// With that byte, Ã stood for "à" and Â for a no-break space.
func brokenBySpace(previous, letter rune, after string, wasGarbled bool) (broken, repair string) {
	endsWord := after == "" || after[0] == ' '
	twoSpaces := strings.HasPrefix(after, "  ")           // the lost byte, and a real space
	inCapitals := unicode.IsUpper(previous) && !twoSpaces // AMANHÃ É DIA
	if !endsWord || inCapitals {
		return "", ""
	}
	isSuspect := wasGarbled || unicode.IsLower(previous)                                                     // voilÃ
	if letter == 'Â' && (isSuspect || unicode.IsDigit(previous) || strings.ContainsRune(".,!?", previous)) { // "It sank.Â Nobody"
		return "Â", ""
	}
	if letter == 'Ã' && (isSuspect || twoSpaces || strings.HasPrefix(after, " la ")) { // "Ã la carte"
		if hasAnyPrefix(after, " .", " ,", " -") { // In "voilÃ , oui", the space is only the lost byte.
			return "Ã ", "à"
		}
		return "Ã", "à"
	}
	return "", ""
}
