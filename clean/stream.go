package clean

import (
	"bufio"
	"bytes"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxPiece     = 32 << 10  // a longer line is read in pieces
	maxParagraph = 256 << 10 // a longer paragraph is cleaned in parts
	maxOverlap   = 4 << 10   // how much of one part is cleaned again with the next

	byteOrderMark = "\ufeff"
)

func defaultText(text string, log *changeLog) string {
	text = strings.TrimPrefix(text, byteOrderMark)
	isOnePiece := len(text) < maxPiece && strings.IndexByte(text, '\n') < 0 && strings.IndexByte(text, '\r') < 0
	if isOnePiece {
		text, _ = cleanUntilStable(text, "", log)
		return text
	}
	var out strings.Builder
	s := stream{out: &out, log: log}
	for rest := []byte(text); len(rest) > 0; {
		size := pieceSize(rest, true)
		s.push(rest[:size])
		rest = rest[size:]
	}
	s.endParagraph()
	return out.String()
}

func defaultCopy(dst *bufio.Writer, src io.Reader) error {
	// The decoder asks for 4 KB at a time, and each read of src flushes the output.
	src = bufio.NewReaderSize(src, bufferSize)
	in := bufio.NewScanner(transform.NewReader(src, xunicode.BOMOverride(transform.Nop)))
	in.Buffer(make([]byte, bufferSize), bufferSize)
	in.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		if size := pieceSize(data, atEOF); size > 0 {
			return size, data[:size], nil
		}
		return 0, nil, nil
	})
	s := stream{out: dst}
	for in.Scan() {
		s.push(in.Bytes())
	}
	s.endParagraph()
	return in.Err()
}

// pieceSize returns the size of the first line with its line break, or of the
// first piece of a long line, or 0 if that depends on text yet to be read.
func pieceSize(text []byte, atEOF bool) int {
	line, _, hasLF := bytes.Cut(text[:min(len(text), maxPiece)], []byte("\n"))
	if cr := bytes.IndexByte(line, '\r'); cr >= 0 {
		switch {
		case bytes.HasPrefix(text[cr:], []byte("\r\n")):
			return cr + 2
		case cr+1 == len(text) && !atEOF: // an LF may follow
			return 0
		}
		return cr + 1
	}
	switch {
	case hasLF:
		return len(line) + 1
	case len(text) > maxPiece:
		return cutOfLongLine(text)
	case atEOF:
		return len(text)
	}
	return 0
}

// cutOfLongLine returns where the first piece of a long line ends: before a space, or else between characters.
func cutOfLongLine(text []byte) int {
	if space := bytes.LastIndexByte(text[:maxPiece+1], ' '); space > maxPiece/2 {
		return space
	}
	for i := maxPiece; i > maxPiece-utf8.UTFMax; i-- {
		if utf8.RuneStart(text[i]) {
			return i
		}
	}
	return maxPiece
}

// A stream cleans the pieces that are pushed to it, a paragraph at a time.
type stream struct {
	out io.StringWriter // keeps its own errors
	log *changeLog

	paragraph []byte
	midLine   bool   // the last piece had no line break
	fence     string // what opened the code block that the output ends in
	started   bool   // there has been output
	breaks    int    // line breaks to write before more output
}

func (s *stream) push(piece []byte) {
	line := bytes.TrimRight(piece, "\r\n")
	endsLine := len(line) < len(piece)
	isBlankLine := endsLine && !s.midLine && len(bytes.TrimSpace(line)) == 0
	if isBlankLine {
		s.endParagraph()
		s.breaks++
		return
	}
	if len(s.paragraph) > maxParagraph {
		s.endPart()
	}
	s.paragraph = append(s.paragraph, line...)
	if endsLine {
		s.paragraph = append(s.paragraph, '\n')
	}
	s.midLine = !endsLine
}

func (s *stream) endParagraph() {
	if len(s.paragraph) == 0 {
		return
	}
	text, fence := s.takeCleaned()
	s.write(text)
	s.fence = fence
	s.breaks++
}

// endPart writes most of an overlong paragraph. Its end stays, so that the
// rules see both sides of the cut.
func (s *stream) endPart() {
	text, fence := s.takeCleaned()
	cut := strings.LastIndexByte(text, '\n') + 1
	if fence != "" || openingFence(text[cut:]) != "" {
		cut = len(text) // Code needs no overlap, and a fence must not be read twice.
	} else if len(text)-cut > maxOverlap {
		cut = overlapStart(text)
	}
	s.write(text[:cut])
	s.fence = fence
	s.paragraph = append(s.paragraph, text[cut:]...)
	if s.midLine {
		return
	}
	// Put back the line break that cleaning took off the end.
	if len(s.paragraph) > 0 {
		s.paragraph = append(s.paragraph, '\n')
	} else {
		s.breaks++
	}
}

// overlapStart returns the start of a word, or else of a character, near the end of a long text.
func overlapStart(text string) int {
	from := len(text) - maxOverlap
	for !utf8.RuneStart(text[from]) {
		from++
	}
	for i, r := range text[from:] {
		if unicode.IsLetter(r) && text[from+i-1] == ' ' {
			return from + i
		}
	}
	return from
}

// takeCleaned empties the paragraph, and returns it cleaned, with the fence that is open after it.
func (s *stream) takeCleaned() (text, fence string) {
	text = strings.TrimSuffix(string(s.paragraph), "\n")
	s.paragraph = s.paragraph[:0]
	return cleanUntilStable(text, s.fence, s.log)
}

func (s *stream) write(text string) {
	if text == "" {
		return
	}
	if !s.started {
		s.breaks = 0
	} else if s.fence == "" {
		s.breaks = min(s.breaks, paragraphBreak)
	}
	for range s.breaks {
		_, _ = s.out.WriteString("\n")
	}
	_, _ = s.out.WriteString(text)
	s.started = true
	s.breaks = 0
}
