package clean

import (
	"bufio"
	"io"
	"math"
	"regexp"
	"slices"
	"sync"
	"unicode"
	"unicode/utf8"
)

type lynxStep struct {
	name        string
	pattern     *regexp.Regexp
	replacement string
}

// lynxSteps define the Lynx profile, and serve to explain it. A lynxPass does
// the same in one pass, many times as fast.
var lynxSteps = sync.OnceValue(func() []lynxStep {
	return []lynxStep{
		{"quotes", regexp.MustCompile(`[‘’]`), `'`},
		{"quotes", regexp.MustCompile(`[“”]`), `"`},
		{"symbols", regexp.MustCompile(`[†…▼♥]`), " "},
		{"lines", regexp.MustCompile(`([^\r\n])\r?\n([^\r\n])`), "$1 $2"},
		{"references", regexp.MustCompile(`\[\p{Nd}+\]`), ""},
		{"brackets", regexp.MustCompile(`\[`), "("},
		{"brackets", regexp.MustCompile(`\]`), ")"},
		{"blanks", regexp.MustCompile(`[\f\r\t_]`), " "},
		{"spaces", regexp.MustCompile(` {2,}`), " "},
	}
})

// lynxBytes maps each byte to its replacement, or to needsContext if that depends on what follows.
var lynxBytes = sync.OnceValue(func() *[256]byte {
	var table [256]byte
	for b := range table {
		switch b {
		case '\f', '\t', '_':
			table[b] = ' '
		case ']':
			table[b] = ')'
		case '\r', '\n', '[', punctuationLead:
			table[b] = needsContext
		default:
			table[b] = byte(b)
		}
	}
	return &table
})

const (
	needsContext    = 0
	punctuationLead = 0xe2 // the first byte of each quote and symbol that the profile replaces
)

// lynxByRegexps runs the steps one after another.
func lynxByRegexps(text string, log *changeLog) string {
	for _, step := range lynxSteps() {
		cleaned := step.pattern.ReplaceAllString(text, step.replacement)
		log.add(step.name, text, cleaned)
		text = cleaned
	}
	return text
}

func lynxText(text string) string {
	var pass lynxPass
	_, out, _ := pass.split([]byte(text), true)
	return string(out)
}

func lynxCopy(dst *bufio.Writer, src io.Reader) error {
	in := bufio.NewScanner(src)
	// The digits after a "[" must be held, however many, to see whether a "]" follows.
	in.Buffer(make([]byte, bufferSize), math.MaxInt)
	in.Split(new(lynxPass).split)
	for in.Scan() {
		if _, err := dst.Write(in.Bytes()); err != nil {
			return err
		}
	}
	return in.Err()
}

// A lynxPass carries the state of the Lynx profile from one buffer to the next.
type lynxPass struct {
	out      []byte
	last     byte // the last byte written
	joinable bool // the character before the buffer can begin a join of two lines
	joinEnd  int  // where in the buffer the last join ends: matches do not overlap
	digits   int  // bytes of digits already seen after the "[" that begins the buffer
}

// split is a [bufio.SplitFunc] whose tokens are cleaned text.
func (p *lynxPass) split(src []byte, atEOF bool) (advance int, token []byte, err error) {
	p.out = slices.Grow(p.out[:0], len(src))[:len(src)]
	table := lynxBytes()
	read, written := 0, 0
	for {
		read, written = p.translate(table, src, read, written)
		if read == len(src) {
			break
		}
		// b replaces size bytes. A size of 0 means that more input is needed to tell.
		b, size := src[read], 1
		switch b {
		case '\r', '\n':
			b, size = p.lineBreak(src, read, atEOF)
		case '[':
			b, size = '(', p.bracketSize(src[read:], atEOF)
			if size > 1 { // a reference mark, which nothing replaces
				read += size
				continue
			}
		case punctuationLead:
			b, size = lynxPunctuation(src[read:], atEOF)
		}
		if size == 0 {
			break
		}
		if !bothSpaces(p.last, b) {
			p.out[written] = b
			written++
		}
		p.last = b
		read += size
	}
	if read == 0 {
		return 0, nil, nil
	}
	p.joinable = p.canJoin(src, read)
	p.joinEnd -= read
	return read, p.out[:written], nil
}

// translate maps src to the output, with one space for many, up to a byte that needs context.
// It takes and returns the positions in both.
func (p *lynxPass) translate(table *[256]byte, src []byte, read, written int) (int, int) {
	out, last := p.out, p.last
	for ; read < len(src); read++ {
		b := table[src[read]]
		if b == needsContext {
			break
		}
		out[written] = b
		if !bothSpaces(last, b) {
			written++
		}
		last = b
	}
	p.last = last
	return read, written
}

// canJoin reports whether the character before src[i] is no line break, and no part of an earlier join.
func (p *lynxPass) canJoin(src []byte, i int) bool {
	if i == 0 {
		return p.joinable
	}
	return i != p.joinEnd && !isLineBreak(src[i-1])
}

// lineBreak returns what replaces the CR, LF or CRLF at src[i].
func (p *lynxPass) lineBreak(src []byte, i int, atEOF bool) (b byte, size int) {
	end := i + 1
	if src[i] == '\r' && end < len(src) && src[end] == '\n' {
		end++
	}
	next := src[end:]
	if !atEOF && !utf8.FullRune(next) {
		return 0, 0
	}
	textFollows := len(next) > 0 && !isLineBreak(next[0])
	if src[end-1] == '\n' && textFollows && p.canJoin(src, i) {
		_, nextSize := utf8.DecodeRune(next)
		p.joinEnd = end + nextSize
		return ' ', end - i
	}
	if src[i] == '\r' {
		return ' ', 1
	}
	return '\n', 1
}

// bracketSize measures the reference mark, such as "[12]", or else the lone bracket that begins src.
func (p *lynxPass) bracketSize(src []byte, atEOF bool) int {
	end := skipDigits(src, len("[")+p.digits)
	p.digits = 0
	if !atEOF && !utf8.FullRune(src[end:]) {
		p.digits = end - len("[")
		return 0
	}
	if end > len("[") && end < len(src) && src[end] == ']' {
		return end + 1
	}
	return 1
}

// lynxPunctuation returns what replaces the quote or symbol that may begin src.
func lynxPunctuation(src []byte, atEOF bool) (b byte, size int) {
	if !atEOF && !utf8.FullRune(src) {
		return 0, 0
	}
	switch r, size := utf8.DecodeRune(src); r {
	case '‘', '’':
		return '\'', size
	case '“', '”':
		return '"', size
	case '†', '…', '▼', '♥':
		return ' ', size
	}
	return src[0], 1
}

func skipDigits(src []byte, i int) int {
	for {
		r, size := utf8.DecodeRune(src[i:])
		if !unicode.IsDigit(r) {
			return i
		}
		i += size
	}
}
