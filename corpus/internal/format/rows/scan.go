package rows

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// maxDepth limits the nesting of a row.
const maxDepth = 1000

// A scanner checks JSON by RFC 8259, but also takes NaN and Infinity.
type scanner struct {
	data []byte
	at   int
	err  error
}

// A member is a key and its value, both as they were written.
type member struct {
	name       string
	key, value []byte
}

func (s *scanner) fail() {
	switch {
	case s.err != nil:
	case s.at >= len(s.data):
		s.err = errors.New("the JSON is cut off")
	default:
		r, _ := utf8.DecodeRune(s.data[s.at:])
		s.err = fmt.Errorf("not valid JSON: unexpected %+q at byte %d", r, s.at+1)
	}
}

// peek skips white space and returns the next byte, or 0 at the end.
func (s *scanner) peek() byte {
	for ; s.at < len(s.data); s.at++ {
		if !isSpace(s.data[s.at]) {
			return s.data[s.at]
		}
	}
	return 0
}

func isSpace(b byte) bool { return b == ' ' || b == '\n' || b == '\r' || b == '\t' }

// take consumes the next byte if it is one of set.
func (s *scanner) take(set string) bool {
	for i := 0; i < len(set) && s.at < len(s.data); i++ {
		if set[i] == s.data[s.at] {
			s.at++
			return true
		}
	}
	return false
}

func (s *scanner) expect(set string) {
	if !s.take(set) {
		s.fail()
	}
}

// more steps to the next item of the list or object that ends with closer.
// The first call consumes the opening bracket.
func (s *scanner) more(first bool, closer byte) bool {
	if first {
		s.at++
	}
	if s.err != nil {
		return false
	}
	if s.peek() == closer {
		s.at++
		return false
	}
	if !first {
		s.expect(",")
	}
	return s.err == nil
}

// pair consumes a key and its value.
func (s *scanner) pair(depth int) (key, value []byte) {
	if s.peek() != '"' {
		s.fail()
	}
	key = s.value(depth)
	s.peek()
	s.expect(":")
	return key, s.value(depth)
}

// value consumes a value and returns its bytes.
func (s *scanner) value(depth int) []byte {
	first := s.peek()
	start := s.at
	switch {
	case s.err != nil:
	case depth > maxDepth:
		s.err = fmt.Errorf("the JSON is nested more than %d deep", maxDepth)
	case first == '"':
		s.quoted()
	case first == '{':
		for more := s.more(true, '}'); more; more = s.more(false, '}') {
			s.pair(depth + 1)
		}
	case first == '[':
		for more := s.more(true, ']'); more; more = s.more(false, ']') {
			s.value(depth + 1)
		}
	case !s.word():
		s.number()
	}
	return s.data[start:s.at:s.at]
}

func (s *scanner) word() bool {
	for _, word := range [...]string{"null", "true", "false", "NaN", "Infinity", "-Infinity"} {
		if rest := s.data[s.at:]; len(rest) >= len(word) && string(rest[:len(word)]) == word {
			s.at += len(word)
			return true
		}
	}
	return false
}

func (s *scanner) number() {
	s.take("-")
	if !s.take("0") {
		s.digits()
	}
	if s.take(".") {
		s.digits()
	}
	if s.take("eE") {
		s.take("+-")
		s.digits()
	}
}

func (s *scanner) digits() {
	s.expect("0123456789")
	for s.at < len(s.data) && '0' <= s.data[s.at] && s.data[s.at] <= '9' {
		s.at++
	}
}

func (s *scanner) quoted() {
	for s.at++; s.err == nil; {
		s.at = skipOrdinary(s.data, s.at)
		for s.at < len(s.data) && s.data[s.at] >= utf8.RuneSelf {
			s.at++
		}
		switch {
		case s.at == len(s.data) || s.data[s.at] < ' ':
			s.fail()
		case s.take(`"`):
			return
		case !s.take(`\`):
		case s.take("u"):
			for range 4 {
				s.expect("0123456789abcdefABCDEF")
			}
		default:
			s.expect(`n"\/bfrt`)
		}
	}
}

// members yields the members of the object that the scanner is at.
func (s *scanner) members() iter.Seq[member] {
	return func(yield func(member) bool) {
		for more := s.more(true, '}'); more; more = s.more(false, '}') {
			key, value := s.pair(1)
			if s.err != nil || !yield(member{unquote(key), key, value}) {
				return
			}
		}
	}
}

// membersOf yields the members of a valid object.
func membersOf(object []byte) iter.Seq[member] { return (&scanner{data: object}).members() }

// itemsOf yields the items of a valid list.
func itemsOf(list []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		s := scanner{data: list}
		for more := s.more(true, ']'); more && yield(s.value(1)); {
			more = s.more(false, ']')
		}
	}
}

// unquote decodes a valid JSON string. Half a surrogate pair becomes U+FFFD.
func unquote(quoted []byte) string {
	rest := quoted[1 : len(quoted)-1]
	var out strings.Builder
	out.Grow(len(rest))
	for {
		plain, escaped, found := bytes.Cut(rest, []byte{'\\'})
		out.Write(plain)
		if !found {
			return out.String()
		}
		if escaped[0] != 'u' {
			out.WriteByte(unescape(escaped[0]))
			rest = escaped[1:]
			continue
		}
		r := hexRune(escaped[1:5])
		rest = escaped[5:]
		if utf16.IsSurrogate(r) && bytes.HasPrefix(rest, []byte(`\u`)) {
			if pair := utf16.DecodeRune(r, hexRune(rest[2:6])); pair != utf8.RuneError {
				r, rest = pair, rest[6:]
			}
		}
		out.WriteRune(r)
	}
}

func unescape(letter byte) byte {
	switch letter {
	case 'b':
		return '\b'
	case 'f':
		return '\f'
	case 'n':
		return '\n'
	case 'r':
		return '\r'
	case 't':
		return '\t'
	}
	return letter
}

func hexRune(digits []byte) rune {
	n, _ := strconv.ParseUint(string(digits), 16, 16)
	return rune(n)
}
