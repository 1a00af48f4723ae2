package clean

import (
	"slices"
	"strings"
	"unicode"
)

// markCode marks the lines of a paragraph that are code without a fence.
func markCode(lines []string, kinds []lineKind) {
	statements := make([]bool, len(lines))
	for i, line := range lines {
		statements[i] = isStatement(trimBlanks(line))
		if statements[i] && isIndented(line) {
			kinds[i] = codeLine
		}
	}
	from := introductionSize(lines, statements)
	for i := range listingSize(lines[from:], statements[from:]) {
		kinds[from+i] = codeLine
	}
}

// introductionSize counts the lines of prose, such as "Run this:", that code may follow without a blank line.
func introductionSize(lines []string, statements []bool) int {
	endsInColon := func(line string) bool { return strings.HasSuffix(trimBlanks(line), ":") }
	first := slices.Index(statements, true)
	if first > 0 && (endsInColon(lines[first-1]) || endsOrIntroduces(lines[first-1])) {
		return first
	}
	if !statements[0] && endsInColon(lines[0]) && !isIndented(lines[0]) {
		return 1
	}
	return 0
}

// listingSize counts how many lines, from the first on, are code.
func listingSize(lines []string, statements []bool) int {
	if len(lines) > 1 && atLeastHalf(statements) {
		return len(lines)
	}
	indented := 0
	for indented < len(lines) && isIndented(lines[indented]) {
		indented++
	}
	if atLeastHalf(statements[:indented]) {
		return indented
	}
	// Indentation also marks the first line of a paragraph, and quotations.
	if indented == len(lines) && !readsAsProse(lines) {
		return indented
	}
	return 0
}

func isIndented(line string) bool {
	spaces := countLeading(line, " ")
	return spaces >= 4 || strings.HasPrefix(line[spaces:], "\t")
}

func atLeastHalf(facts []bool) bool {
	n := 0
	for _, fact := range facts {
		if fact {
			n++
		}
	}
	return 2*n >= len(facts)
}

// isStatement reports whether a line looks like one of a program or of a terminal session.
func isStatement(line string) bool {
	word, rest, _ := strings.Cut(line, " ")
	last := lastRune(line)
	switch {
	case listMarker(line) != "" && word != ">>>": // - x = 1
		return false
	case last == '{', isOneOf(word, "} }; }); $ >>> #include #define //"):
		return true
	case last == ';': // "free(p);", but not "the tide rose;"
		return strings.Contains(line, "=") || hasCall(line) || word == "return"
	case last == ':' && isOneOf(word, "def class if elif for while with"): // "if done:", but not "for these and other reasons:"
		return strings.ContainsAny(line, "([=<>_") || isFewWords(line)
	case last == '.', last == ',':
		return false
	}
	secondWord, _, hasMoreWords := strings.Cut(rest, " ")
	isAssignment := isOneOf(secondWord, "= := += -= <-") // x = 1
	isCall := last == ')' && hasCall(word)               // print(x, y)
	isImport := word == "import" && !hasMoreWords        // import os
	return isAssignment || isCall || isImport
}

// hasCall looks for a parenthesis directly after a name: "f(x)", but not "page(s)".
func hasCall(line string) bool {
	name, arguments, found := strings.Cut(line, "(")
	last := lastRune(name)
	return found && last <= unicode.MaxASCII && isWordRune(last) && !strings.HasPrefix(arguments, "s)")
}

// readsAsProse tells an indented quotation, verse or list from commands and data.
func readsAsProse(lines []string) bool {
	const proseWordsPerLine = 8
	first, last := trimBlanks(lines[0]), lines[len(lines)-1]
	if listMarker(first) != "" && first[0] != '>' { // ">" may be a prompt
		return true
	}
	words := 0
	for _, line := range lines {
		if hasCodeSyntax(line) {
			return false
		}
		words += len(strings.Fields(line))
	}
	isRule := consistsOf(first, "_ ")
	hasLongLines := words >= proseWordsPerLine*len(lines)
	hasFullStop := words > 2 && strings.HasSuffix(last, ".") && !strings.HasSuffix(last, " .") // not "git add ."
	return startsLikeSentence(first) || isRule || hasLongLines || hasFullStop
}

func hasCodeSyntax(line string) bool {
	hasOption := strings.Contains(line, " --") && !strings.Contains(line, " -- ") // "ls --all", but not a dash
	return hasOption || strings.ContainsAny(line, `={}<\|`) || hasCall(line)
}

// startsLikeSentence recognizes "The boat", "(The boat" and "船は", but not "make all" or "SELECT name".
func startsLikeSentence(line string) bool {
	line = strings.TrimLeft(line, `"'([`)
	isCapitalized := len(line) > 1 && unicode.IsUpper(rune(line[0])) && !unicode.IsUpper(rune(line[1]))
	return isCapitalized || firstRune(line) > unicode.MaxASCII
}
