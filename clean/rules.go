package clean

import (
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A rule of the Default profile rewrites one unwrapped line. It must neither
// add nor remove a placeholder, and should not allocate if it changes nothing.
type rule struct {
	name     string
	triggers string // it runs only on lines with one of these characters; a-z is a range
	apply    func(string) string
	inCode   bool // it also runs on code
}

// Two triggers stand for more than themselves.
const (
	extraSpace = '\t'           // also a space at either end of a line, or after another one
	strayByte  = utf8.RuneError // also any character beyond U+FFFF
)

// defaultRules lists the rules in the order in which they act.
func defaultRules() []rule {
	return []rule{
		{name: "encoding", triggers: string(strayByte), apply: replaceStrayBytes, inCode: true},
		{name: "controls", triggers: "\x00-\x08\x0e-\x1f\x7f", apply: dropControls, inCode: true},
		{name: "entities", triggers: "&", apply: unescapeEntities},
		{name: "mojibake", triggers: "Â-ôĂĹРСЂ√¬├┬Γ", apply: repairMojibake},
		{name: "controls", triggers: "\u0080-\u009f", apply: replaceC1Controls, inCode: true},
		substitute("invisible", "\u00ad\u200b\u2060\ufeff\u200e\u200f\u061c\u202a-\u202e\u2066-\u2069", ""),
		substitute("blanks", "\v\f\r\u00a0\u1680\u2000-\u200a\u2028\u202f\u205f\u3000", " "),
		substitute("blanks", "\u2029", "\n\n"),
		{name: "nfc", triggers: "\u0300-\u2001\u20d0-\ufffd", apply: norm.NFC.String},
		substitute("quotes", "‘’‚‛", "'"),
		substitute("quotes", "“”„‟", `"`),
		substitute("ellipsis", "…", "..."),
		{name: "symbols", triggers: symbols, apply: dropSymbols},
		{name: "references", triggers: "[", apply: dropReferences},
		{name: "brackets", triggers: "[]", apply: roundBrackets},
		{name: "underscores", triggers: "_", apply: dropUnderscoreRules},
		{name: "spaces", triggers: string(extraSpace), apply: squeezeSpaces},
	}
}

// substitute returns the rule that replaces each of some characters. They cannot be printable ASCII.
func substitute(name, chars, replacement string) rule {
	class := parseCharClass(chars)
	return rule{name: name, triggers: chars, apply: func(line string) string {
		var out rewriter
		for i, r := range line {
			if !inRange(r, ' ', '~') && class.has(r) {
				out.replace(line, i, i+utf8.RuneLen(r), replacement)
			}
		}
		return out.result(line)
	}}
}

// cleanCode runs the few rules that may touch code.
func cleanCode(line string, log *changeLog) string {
	index := defaultIndex()
	return index.apply(line, index.inCode, nil, log)
}

// cleanProse runs all rules on a line, except on its spans in backticks.
func cleanProse(line string, log *changeLog) string {
	var spans []string
	if strings.Contains(line, "`") {
		// Bad bytes go first, so that no placeholder can form later.
		line, spans = hideCode(dropControls(replaceStrayBytes(line)))
	}
	for i, span := range spans {
		spans[i] = cleanCode(span, log)
	}
	return showCode(defaultIndex().apply(line, allRules, spans, log), spans)
}

// A ruleSet has a bit for each rule.
type ruleSet uint32

const allRules = ^ruleSet(0)

// A ruleIndex finds, in one scan, the few rules that a line may need.
type ruleIndex struct {
	rules     []rule
	byTrigger [1 << 16]ruleSet
	inCode    ruleSet
}

var defaultIndex = sync.OnceValue(func() *ruleIndex {
	index := &ruleIndex{rules: defaultRules()}
	for i, rule := range index.rules {
		for _, span := range parseCharClass(rule.triggers) {
			for r := span.first; r <= span.last; r++ {
				index.byTrigger[r] |= 1 << i
			}
		}
		if rule.inCode {
			index.inCode |= 1 << i
		}
	}
	return index
})

func (x *ruleIndex) triggeredBy(line string) (triggered ruleSet) {
	previous := ' '
	for _, r := range line {
		if r > 0xffff {
			r = strayByte
		}
		triggered |= x.byTrigger[uint16(r)]
		if bothSpaces(previous, r) {
			triggered |= x.byTrigger[extraSpace]
		}
		previous = r
	}
	if previous == ' ' {
		triggered |= x.byTrigger[extraSpace]
	}
	return triggered
}

// bothSpaces makes one test of two, so that single spaces cost no mispredicted branch.
func bothSpaces[T byte | rune](a, b T) bool { return (a^' ')|(b^' ') == 0 }

// apply runs the allowed rules on a line. spans are what hideCode took from it, for the log.
func (x *ruleIndex) apply(line string, allowed ruleSet, spans []string, log *changeLog) string {
	needed := x.triggeredBy(line) & allowed
	for i := 0; needed>>i != 0; i++ {
		if needed>>i&1 == 0 {
			continue
		}
		changed := x.rules[i].apply(line)
		if changed == line {
			continue
		}
		if log != nil {
			log.add(x.rules[i].name, showCode(line, spans), showCode(changed, spans))
		}
		line = changed
		needed = x.triggeredBy(line) & allowed
	}
	return line
}

// A charClass is a set of characters.
type charClass []runeRange

type runeRange struct{ first, last rune }

// parseCharClass reads a list of characters and ranges, such as "_a-z".
func parseCharClass(list string) (class charClass) {
	for runes := []rune(list); len(runes) > 0; runes = runes[1:] {
		first := runes[0]
		if len(runes) > 2 && runes[1] == '-' {
			runes = runes[2:]
		}
		class = append(class, runeRange{first, runes[0]})
	}
	return class
}

func (c charClass) has(r rune) bool {
	for _, span := range c {
		if inRange(r, span.first, span.last) {
			return true
		}
	}
	return false
}
