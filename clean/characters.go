package clean

import (
	"html"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// replaceStrayBytes puts U+FFFD for each byte that is not UTF-8.
func replaceStrayBytes(line string) string {
	if utf8.ValidString(line) {
		return line
	}
	return string([]rune(line))
}

// dropControls removes the control characters of ASCII but for white space, and a terminal's commands whole.
func dropControls(line string) string {
	var out rewriter
	for i := 0; i < len(line); i++ {
		r := rune(line[i])
		isControl := r < ' ' || r == '\x7f'
		if !isControl || inRange(r, '\t', '\r') {
			continue
		}
		size := max(1, terminalCommandSize(line[i:]))
		out.replace(line, i, i+size, "")
		i += size - 1
	}
	return out.result(line)
}

// terminalCommandSize measures the colour or cursor command, such as "\x1b[1;31m", that begins text, or returns 0.
func terminalCommandSize(text string) int {
	parameters, found := strings.CutPrefix(text, "\x1b[")
	if !found {
		return 0
	}
	rest := strings.TrimLeft(parameters, "0123456789;?")
	if !isASCIILetter(firstRune(rest)) {
		return 0
	}
	return len(text) - len(rest) + 1
}

// replaceC1Controls removes the control characters from U+0080 to U+009F, except those that stand for something.
func replaceC1Controls(line string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\u0085': // next line
			return ' '
		case isMisreadPunctuation(r):
			return charmap.Windows1252.DecodeByte(byte(r))
		case inRange(r, 0x80, 0x9f):
			return -1
		}
		return r
	}, repairAroundControls(line))
}

// isMisreadPunctuation recognizes what the quotes and dashes of Windows-1252 become when it is read as Latin-1.
func isMisreadPunctuation(r rune) bool { return inRange(r, 0x91, 0x97) }

// unescapeEntities decodes the character references that are left after
// escaping twice, unless the line is about them.
func unescapeEntities(line string) string {
	var out rewriter
	for i := 0; i < len(line); i++ {
		if line[i] != '&' {
			continue
		}
		if decoded, size := decodeEntity(line[i:]); size > len("&") {
			out.replace(line, i, i+size, decoded)
			i += size - 1
		}
	}
	if unescaped := out.result(line); unescaped != line && !discussesEntities(line) {
		return unescaped
	}
	return line
}

// decodeEntity returns what the first size bytes of text stand for, however often they were escaped:
// "<" for "&amp;amp;lt;". The text begins with "&", which may stand for itself.
func decodeEntity(text string) (decoded string, size int) {
	const longestName = len("CounterClockwiseContourIntegral;")
	size = len("&")
	for strings.HasPrefix(text[size:], "amp;") {
		size += len("amp;")
	}
	name := text[size:min(len(text), size+longestName)]
	end := strings.IndexAny(name, "; &")
	if end <= 0 || name[end] != ';' {
		return "&", size
	}
	name = name[:end+1]
	decoded = html.UnescapeString("&" + name)
	r := firstRune(decoded)
	isOneCharacter := len(decoded) == utf8.RuneLen(r) // not so for "&notes;", which gives "¬es;"
	if !isOneCharacter || r == placeholder || r == utf8.RuneError {
		return "&", size
	}
	return strings.ReplaceAll(decoded, "\n", " "), size + len(name)
}

// discussesEntities recognizes "In HTML, write &lt; for a less-than sign."
func discussesEntities(line string) bool {
	if containsAny(line, "ampersand", "character reference", "character entit") {
		return true
	}
	return containsAny(line, "HTML", "XML") && containsAny(line, "entit", "Entit", "escap", "Escap", "encod", "write ", "written ")
}

const symbols = "†▼♥"

// dropSymbols puts a space for each of the symbols, or nothing before punctuation, as in "Bo†."
func dropSymbols(line string) string {
	const variationSelectors = "\ufe0e\ufe0f"
	var out rewriter
	for i, r := range line {
		if r <= unicode.MaxASCII || !strings.ContainsRune(symbols, r) {
			continue
		}
		end := i + utf8.RuneLen(r)
		end += countLeading(line[end:], variationSelectors)
		gap := " "
		if closesClause(line[end:]) {
			gap = ""
		}
		out.replace(line, i, end, gap)
	}
	return out.result(line)
}

// dropUnderscoreRules removes rules and blanks to fill in, as in "Name: ____", but no part of "__init__" or "a___b".
func dropUnderscoreRules(line string) string {
	if consistsOf(line, "_ ") && strings.Count(line, "_") > 1 {
		return ""
	}
	var out rewriter
	for i := 0; i < len(line); i++ {
		if line[i] != '_' {
			continue
		}
		end := i + countLeading(line[i:], "_")
		shortestBlank := 3
		if isWordRune(lastRune(line[:i])) && isWordRune(firstRune(line[end:])) {
			shortestBlank = 4
		}
		if end-i >= shortestBlank {
			out.remove(line, i, end)
		}
		i = end
	}
	return out.result(line)
}

// squeezeSpaces leaves one space for each run of spaces and tabs, and none at the ends.
func squeezeSpaces(line string) string {
	var out rewriter
	line = trimBlanks(line)
	for i := 0; i < len(line); i++ {
		startsRun := line[i] == ' ' && (line[i+1] == ' ' || line[i+1] == '\t')
		if startsRun || line[i] == '\t' {
			end := i + countLeading(line[i:], " \t")
			out.replace(line, i, end, " ")
			i = end
		}
	}
	return out.result(line)
}
