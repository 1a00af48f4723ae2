package clean

import (
	"iter"
	"strings"
	"unicode"
)

// These limits keep the cost of deciding what a bracket is linear.
const (
	lookAround    = 80  // bytes of its contents, and of the text before it
	maxURL        = 320 // bytes
	maxDimensions = 8   // subscripts in a row, as in a[i][j]
)

// roundBrackets turns "[sic]" into "(sic)".
func roundBrackets(line string) string {
	var out rewriter
	for i := range proseBrackets(line) {
		round := "("
		if line[i] == ']' {
			round = ")"
		}
		out.replace(line, i, i+1, round)
	}
	return out.result(line)
}

// proseBrackets yields the position of each square bracket that is not part of code or of a URL.
func proseBrackets(line string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i < len(line); i++ {
			switch line[i] {
			case ':':
				i += lastBracketOfURL(line[i:])
			case '[':
				if size := codeBracketsSize(textBefore(line, i), line[i:]); size > 0 {
					i += size - 1
				} else if !yield(i) {
					return
				}
			case ']':
				if !yield(i) {
					return
				}
			}
		}
	}
}

func textBefore(line string, i int) string { return line[max(0, i-lookAround):i] }

// lastBracketOfURL returns the position of the last bracket that belongs to a URL, or 0.
// The text begins at the colon after the scheme.
func lastBracketOfURL(text string) (last int) {
	if !strings.HasPrefix(text, "://") {
		return 0
	}
	for i := 0; i < min(len(text), maxURL) && text[i] != ' '; i++ {
		if text[i] != ']' {
			continue
		}
		endsIPv6Host := last == 0 && strings.HasPrefix(text, "://[") // http://[::1]/
		endsQueryKey := strings.HasPrefix(text[i+1:], "=")           // ?tags[]=a
		if endsIPv6Host || endsQueryKey {
			last = i
		}
	}
	return last
}

// bracketed returns what stands between the bracket that begins text and its partner.
func bracketed(text string) (inner string, ok bool) {
	if !strings.HasPrefix(text, "[") {
		return "", false
	}
	depth := 0
	for i := range min(len(text), lookAround) {
		switch text[i] {
		case '[':
			depth++
		case ']':
			depth--
			if depth == 0 {
				return text[1:i], true
			}
		}
	}
	return "", false
}

// codeBracketsSize measures the brackets that begin text if they are code, as in a[0][i] or x = [1, 2].
// It returns 0 if they are prose.
func codeBracketsSize(before, text string) (size int) {
	beforeName := strings.TrimRightFunc(before, isIdentifierRune)
	name := before[len(beforeName):]
	isCode := endsInCall(before) || endsInEquals(before) || isVariable(beforeName, name)
	if !isCode && name == "" {
		if isSliceType(text) {
			return len("[]")
		}
		return 0
	}
	for range maxDimensions {
		inner, ok := bracketed(text[size:])
		if !ok {
			break
		}
		size += len(inner) + len("[]")
		isCode = isCode || isIndex(inner)
	}
	if isCode || startsWithOperator(text[size:]) {
		return size
	}
	return 0
}

func isIdentifierRune(r rune) bool { return r == '_' || isASCIILetter(r) || inRange(r, '0', '9') }

// endsInCall recognizes the text before the bracket in "sum([1, 2])" and "rows()[1]".
func endsInCall(text string) bool {
	function, found := strings.CutSuffix(strings.TrimSuffix(text, ")"), "(")
	return found && isASCIILetter(lastRune(function))
}

// endsInEquals recognizes the text before the bracket in "x = [1, 2]".
func endsInEquals(text string) bool { return strings.HasSuffix(strings.TrimSuffix(text, " "), "=") }

// startsWithOperator recognizes the text after the bracket in "total[5] = 6".
func startsWithOperator(text string) bool { return hasAnyPrefix(text, " = ", " == ", " += ") }

// isSliceType recognizes "[]byte".
func isSliceType(text string) bool {
	element, found := strings.CutPrefix(text, "[]")
	return found && isASCIILetter(firstRune(element))
}

// isVariable reports whether the ASCII name in front of a bracket is no word of a sentence.
func isVariable(before, name string) bool {
	previous := lastRune(before)
	endsLongerWord := isWordRune(previous) || previous == '\'' || previous == '-' // cafés[1], Bo's[1], X-ray[1]
	if name == "" || endsLongerWord {
		return false
	}
	if len(name) == 1 { // a[1]
		isUnit := previous == '/' || unicode.IsDigit(lastRune(strings.TrimSuffix(before, " "))) // km/h[1], 9 m[1]
		endsAbbreviation := previous == '.'                                                     // p.m[1]
		return isLowerLetter(name) && !isUnit && !endsAbbreviation
	}
	isSnakeCase := strings.Contains(strings.Trim(name, "_"), "_") // row_ids[1]
	hasSigil := previous == '$' && isASCIILetter(firstRune(name)) // $rows[1]
	isUsualName := isOneOf(name, "argv args arr buf dict lst nums obj ptr str tmp vec xs")
	return isSnakeCase || hasSigil || isUsualName || isCamelCase(name)
}

// isCamelCase recognizes "myList", but not "iPhone" or "macOS".
func isCamelCase(name string) bool {
	capital := strings.IndexFunc(name, unicode.IsUpper)
	return capital >= 2 && unicode.IsLower(firstRune(name[capital+1:]))
}

// isIndex reports whether the contents of a bracket after a word are code,
// and neither a reference, as in "tide[4]", nor an editor's addition, as in "sail[ed]".
func isIndex(s string) bool {
	if s == "" || isOneOf(s, "0 i j k idx index key -1") { // int[], sums[0]
		return true
	}
	isString := len(s) > 1 && hasAnyPrefix(s, `"`, "'") && s[len(s)-1] == s[0]     // d["k"]
	isExpression := strings.ContainsAny(s, "_+*=[(") && !strings.Contains(s, "  ") // rows[n + 1]
	isDifference := len(s) == 3 && isASCIILetter(rune(s[0])) && s[1] == '-'        // rows[n-1]
	isSlice := strings.Contains(s, ":") && !strings.Contains(s, " ")               // rows[1:]
	return isString || isExpression || isDifference || isSlice
}
