package source

import "strings"

// jsonItems yields each JSON value at a depth as if it were a line. It goes by brackets and quotes
// alone, and leaves the parsing to the library. The library cannot find the items itself: it stops
// for good at a comment or a bad item, and holds a value of any size in memory.
func jsonItems(text *lines, depth int) func(yield func(line) bool) {
	return func(yield func(line) bool) {
		s := splitter{itemDepth: depth, inArray: depth == 0}
		for text.number = 1; ; {
			c, endsLine := text.readByte()
			if text.err != nil {
				break
			}
			if endsLine {
				text.number++
			}
			if s.add(c, text.number) && !yield(s.take()) {
				return
			}
		}
		if text.failure() == nil {
			yield(s.take())
		}
	}
}

// A splitter gathers the bytes of one item after another.
type splitter struct {
	itemDepth int
	depth     int
	inArray   bool // the bracket around the items is that of an array
	inString  bool
	escaped   bool
	inComment bool
	previous  byte
	item      []byte
	firstLine int // of item
}

// add reports whether c, which stands on the given line, ends an item.
func (s *splitter) add(c byte, line int) (ends bool) {
	belongs := s.inArray && s.depth >= s.itemDepth
	switch {
	case c == '\n' || c == '\r': // A quote that is never closed costs only its line.
		s.inString, s.escaped, s.inComment = false, false, false
	case s.inString:
		s.inString = s.escaped || c != '"'
		s.escaped = !s.escaped && c == '\\'
	case s.inComment, s.previous <= ' ' && (c == '#' || c == '/' || c == '`'):
		s.inComment = true
		belongs = false
	case c == '"':
		s.inString = true
	case c == '{' || c == '[':
		s.depth++
		if s.depth == s.itemDepth {
			s.inArray = c == '['
		}
	case c == '}' || c == ']':
		s.depth = max(s.depth-1, 0)
		belongs = belongs && s.depth >= s.itemDepth
		ends = s.depth <= s.itemDepth
	case c == ',' && s.depth == s.itemDepth:
		belongs = false
		ends = true
	}
	s.previous = c
	if len(s.item) == 0 {
		s.firstLine = line
		belongs = belongs && c > ' '
	}
	if belongs && len(s.item) <= maxLine {
		s.item = append(s.item, c)
	}
	return ends
}

// take returns the item, which may be empty, and starts the next.
func (s *splitter) take() line {
	item := line{number: s.firstLine, text: strings.TrimSpace(string(s.item)), long: len(s.item) > maxLine}
	s.item = s.item[:0]
	return item
}
