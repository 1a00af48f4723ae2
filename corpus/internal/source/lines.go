package source

import (
	"bufio"
	"errors"
	"io"
	"slices"
	"strings"
)

const (
	maxLine     = 64 << 10
	longStart   = 1000    // bytes that are kept of a longer line; the key of its reject depends on it
	sampleLines = 200     // that decide a list's form
	sampleSize  = 1 << 20 // or fewer, once they have this many bytes
	bom         = "\ufeff"
)

type line struct {
	number int
	text   string
	long   bool // over maxLine, and text is only its start
}

// lines reads text with any line ending, and can look ahead.
type lines struct {
	r       *bufio.Reader
	ahead   []line
	number  int // of the last line that was read
	afterCR bool
	buffer  []byte
	err     error

	rowBuffer bufio.Reader // or encoding/csv would make one for each row
}

// at returns the line i places ahead, without consuming it.
func (l *lines) at(i int) (line, bool) {
	for len(l.ahead) <= i {
		if !l.read() {
			return line{}, false
		}
	}
	return l.ahead[i], true
}

func (l *lines) drop(n int) { l.ahead = l.ahead[n:] }

// all consumes and yields the lines that are left.
func (l *lines) all(yield func(line) bool) {
	for len(l.ahead) > 0 || l.read() {
		next := l.ahead[0]
		l.drop(1)
		if !yield(next) {
			return
		}
	}
}

// sample returns the first lines, without consuming them.
func (l *lines) sample() []line {
	for size := 0; len(l.ahead) < sampleLines && size < sampleSize && l.read(); {
		size += len(l.ahead[len(l.ahead)-1].text)
	}
	return l.ahead
}

// readByte returns the next byte, unless it sets l.err. The CR of CRLF ends the line, so that nobody waits for the LF.
func (l *lines) readByte() (c byte, endsLine bool) {
	c, l.err = l.r.ReadByte()
	endsLine = c == '\r' || (c == '\n' && !l.afterCR)
	l.afterCR = c == '\r'
	return c, endsLine
}

// read adds a line to those ahead, if there is one.
func (l *lines) read() bool {
	l.buffer = l.buffer[:0]
	for l.err == nil {
		c, endsLine := l.readByte()
		if endsLine || l.err != nil {
			break
		}
		if c != '\n' && len(l.buffer) <= maxLine {
			l.buffer = append(l.buffer, c)
		}
	}
	// A line that a failure cuts short could be a URL, and the wrong one.
	if l.err != nil && (len(l.buffer) == 0 || l.failure() != nil) {
		return false
	}
	l.number++
	next := line{number: l.number, long: len(l.buffer) > maxLine}
	if next.long {
		next.text = strings.ToValidUTF8(string(l.buffer[:longStart]), "")
	} else {
		next.text = strings.TrimPrefix(string(l.buffer), bom) // Files that were joined have several.
	}
	l.ahead = append(l.ahead, next)
	return true
}

// failure returns the error that ended the lines early.
func (l *lines) failure() error {
	if errors.Is(l.err, io.EOF) {
		return nil
	}
	return l.err
}

func isBlank(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > ' ' && !strings.ContainsRune("\u00a0\u200b\u3000"+bom, r) })
}

func isComment(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text), "#") || isDecoration(text)
}

// isDecoration reports whether a line only frames a list.
func isDecoration(text string) bool {
	isRule := strings.Contains(text, "---") && strings.Trim(text, "-+:| \t") == ""
	isFence := strings.HasPrefix(text, "```") && !strings.Contains(text, ".")
	return isRule || isFence || text == "[InternetShortcut]"
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
