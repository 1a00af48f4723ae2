package clean

import (
	"html"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

// A rule of the Default profile rewrites one unwrapped line. It must neither
// add nor remove a placeholder, and should not allocate if it changes nothing.
type rule struct {
	name   string
	on     string // it runs only on lines with one of these characters; a-z is a range
	apply  func(string) string
	inCode bool // it also runs on code
}

// defaultRules lists the rules in the order in which they act. For the sake of
// "on", a space at either end or after another one counts as a tab, and a stray
// byte or a character beyond U+FFFF as U+FFFD.
func defaultRules() []rule {
	return []rule{
		{name: "encoding", on: "\ufffd", apply: replaceStrayBytes, inCode: true},
		{name: "controls", on: "\x00-\x08\x0e-\x1f\x7f", apply: dropControls, inCode: true},
		{name: "entities", on: "&", apply: unescapeEntities},
		{name: "mojibake", on: "Â-ôĂĹРСЂ√¬├┬Γ", apply: func(line string) string { return repairMojibake(line, false) }},
		{name: "controls", on: "\u0080-\u009f", apply: replaceC1, inCode: true},
		substitute("invisible", "\u00ad\u200b\u2060\ufeff\u200e\u200f\u061c\u202a-\u202e\u2066-\u2069", ""),
		substitute("blanks", "\v\f\r\u00a0\u1680\u2000-\u200a\u2028\u202f\u205f\u3000", " "),
		substitute("blanks", "\u2029", "\n\n"),
		{name: "nfc", on: "\u0300-\u2001\u20d0-\ufffd", apply: norm.NFC.String},
		substitute("quotes", "‘’‚‛", "'"),
		substitute("quotes", "“”„‟", `"`),
		substitute("ellipsis", "…", "..."),
		{name: "symbols", on: symbols, apply: dropSymbols},
		{name: "references", on: "[", apply: dropReferences},
		{name: "brackets", on: "[]", apply: roundBrackets},
		{name: "underscores", on: "_", apply: dropUnderscoreRules},
		{name: "spaces", on: "\t", apply: squeezeSpaces},
	}
}

// A ruleSet has a bit for each rule.
type ruleSet uint32

// A rulebook finds, in one scan, the few rules that a line may need.
type rulebook struct {
	rules  []rule
	byRune [1 << 16]ruleSet
	inCode ruleSet
}

var defaultRulebook = sync.OnceValue(func() *rulebook {
	book := &rulebook{rules: defaultRules()}
	for i, rule := range book.rules {
		for _, span := range parseClass(rule.on) {
			for r := span.lo; r <= span.hi; r++ {
				book.byRune[r] |= 1 << i
			}
		}
		if rule.inCode {
			book.inCode |= 1 << i
		}
	}
	return book
})

func (b *rulebook) scan(line string) (needed ruleSet) {
	previous := ' '
	for _, r := range line {
		if r > 0xffff {
			r = utf8.RuneError
		}
		needed |= b.byRune[uint16(r)]
		if (r^' ')|(previous^' ') == 0 { // one test, so that single spaces cost no mispredicted branch
			needed |= b.byRune['\t']
		}
		previous = r
	}
	if previous == ' ' {
		needed |= b.byRune['\t']
	}
	return needed
}

// apply runs the allowed rules on a line from which hideCode took spans.
func (b *rulebook) apply(line string, allowed ruleSet, spans []string, log *changeLog) string {
	needed := b.scan(line) & allowed
	for i := 0; needed>>i != 0; i++ {
		if needed>>i&1 == 0 {
			continue
		}
		if changed := b.rules[i].apply(line); changed != line {
			if log != nil {
				log.add(b.rules[i].name, showCode(line, spans), showCode(changed, spans))
			}
			line, needed = changed, b.scan(changed)&allowed
		}
	}
	return line
}

func cleanCode(line string, log *changeLog) string {
	book := defaultRulebook()
	return book.apply(line, book.inCode, nil, log)
}

func cleanProse(line string, log *changeLog) string {
	if strings.IndexByte(line, '`') >= 0 {
		line = dropControls(replaceStrayBytes(line)) // first, so that no placeholder can form later
	}
	line, spans := hideCode(line)
	for i, span := range spans {
		spans[i] = cleanCode(span, log)
	}
	return showCode(defaultRulebook().apply(line, ^ruleSet(0), spans, log), spans)
}

// substitute returns the rule that replaces each character of a class.
func substitute(name, class, replacement string) rule {
	spans := parseClass(class)
	return rule{name: name, on: class, apply: func(line string) string {
		var out rewriter
		for i, r := range line {
			if (r < ' ' || r > '~') && spans.has(r) {
				out.replace(line, i, i+utf8.RuneLen(r), replacement)
			}
		}
		return out.result(line)
	}}
}

// replaceStrayBytes puts U+FFFD for each byte that is not UTF-8.
func replaceStrayBytes(line string) string {
	if utf8.ValidString(line) {
		return line
	}
	return string([]rune(line))
}

// dropControls removes control characters, and a terminal's colour and cursor commands whole.
func dropControls(line string) string {
	var out rewriter
	for i := 0; i < len(line); i++ {
		if b := line[i]; b >= ' ' && b != 0x7f || '\t' <= b && b <= '\r' {
			continue
		}
		end := i + 1
		if command, ok := strings.CutPrefix(line[i:], "\x1b["); ok {
			if rest := strings.TrimLeft(command, "0123456789;?"); rest != "" && isASCIILetter(rune(rest[0])) {
				end = len(line) - len(rest) + 1
			}
		}
		out.replace(line, i, end, "")
		i = end - 1
	}
	return out.result(line)
}

// replaceC1 removes the second block of control characters. Those that are
// quotes and dashes in Windows-1252 come from reading that as Latin-1.
func replaceC1(line string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == 0x85:
			return ' '
		case 0x91 <= r && r <= 0x97:
			return charmap.Windows1252.DecodeByte(byte(r))
		case 0x80 <= r && r <= 0x9f:
			return -1
		}
		return r
	}, repairAroundControls(line))
}

// unescapeEntities decodes the character references that are left after
// escaping twice, unless the line is about them.
func unescapeEntities(line string) string {
	const longestName = len("CounterClockwiseContourIntegral;")
	var out rewriter
	for i := 0; i < len(line); i++ {
		if line[i] != '&' {
			continue
		}
		name := i + 1
		for strings.HasPrefix(line[name:], "amp;") {
			name += len("amp;")
		}
		text, end := "&", name
		if size := strings.IndexAny(line[name:min(len(line), name+longestName)], "; &"); size > 0 && line[name+size] == ';' {
			// A longer result is a known name followed by other letters, as in "&notes;".
			decoded := html.UnescapeString("&" + line[name:name+size+1])
			if r := firstRune(decoded); len(decoded) == utf8.RuneLen(r) && r != placeholder && r != utf8.RuneError {
				text, end = strings.ReplaceAll(decoded, "\n", " "), name+size+1
			}
		}
		if end > i+1 {
			out.replace(line, i, end, text)
			i = end - 1
		}
	}
	if unescaped := out.result(line); unescaped != line && !discussesEntities(line) {
		return unescaped
	}
	return line
}

func discussesEntities(line string) bool {
	mentions := func(words ...string) bool {
		for _, word := range words {
			if strings.Contains(line, word) {
				return true
			}
		}
		return false
	}
	return mentions("ampersand", "character reference", "character entit") ||
		mentions("HTML", "XML") && mentions("entit", "Entit", "escap", "Escap", "encod", "write ", "written ")
}

const symbols = "†▼♥"

func dropSymbols(line string) string {
	var out rewriter
	for i, r := range line {
		if r > unicode.MaxASCII && strings.ContainsRune(symbols, r) {
			rest := strings.TrimLeft(line[i+utf8.RuneLen(r):], "\ufe0e\ufe0f") // variation selectors
			gap := " "
			if closesClause(rest) {
				gap = ""
			}
			out.replace(line, i, len(line)-len(rest), gap)
		}
	}
	return out.result(line)
}

// dropUnderscoreRules removes rules and blanks to fill in, but no part of a name such as __init__.
func dropUnderscoreRules(line string) string {
	if strings.Trim(line, "_ ") == "" && strings.Count(line, "_") > 1 {
		return ""
	}
	var out rewriter
	for i := 0; i < len(line); i++ {
		if line[i] != '_' {
			continue
		}
		rest := strings.TrimLeft(line[i:], "_")
		end := len(line) - len(rest)
		if inName := isWord(lastRune(line[:i])) && isWord(firstRune(rest)); end-i > 3 || end-i == 3 && !inName {
			out.remove(line, i, end)
		}
		i = end
	}
	return out.result(line)
}

func squeezeSpaces(line string) string {
	var out rewriter
	line = trimBlanks(line)
	for i := 0; i < len(line); i++ {
		if line[i] == '\t' || line[i] == ' ' && (line[i+1] == ' ' || line[i+1] == '\t') {
			end := len(line) - len(strings.TrimLeft(line[i:], " \t"))
			out.replace(line, i, end, " ")
			i = end
		}
	}
	return out.result(line)
}
