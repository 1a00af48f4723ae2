package clean

import (
	"bufio"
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
	if len(text) < maxPiece && strings.IndexByte(text, '\n') < 0 && strings.IndexByte(text, '\r') < 0 {
		text, _ = settle(text, "", log)
		return text
	}
	var out strings.Builder
	s := stream{out: &out, log: log}
	for text != "" {
		size := pieceSize(text, true)
		s.push(text[:size])
		text = text[size:]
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
		s.push(in.Text())
	}
	s.endParagraph()
	return in.Err()
}

// pieceSize returns the size of the first line with its line break, or of the
// first piece of a long line, or 0 if that depends on text yet to be read.
func pieceSize[T string | []byte](text T, atEOF bool) int {
	for i := range min(len(text), maxPiece) {
		switch b := text[i]; {
		case b > '\r':
		case b == '\r' && i+1 == len(text) && !atEOF:
			return 0
		case b == '\r' && i+1 < len(text) && text[i+1] == '\n':
			return i + 2
		case isBreak(b):
			return i + 1
		}
	}
	if len(text) <= maxPiece {
		if atEOF {
			return len(text)
		}
		return 0
	}
	for i := maxPiece; i > maxPiece/2; i-- {
		if text[i] == ' ' {
			return i
		}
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
	breaks    int    // line breaks owed before more output
}

func (s *stream) push(piece string) {
	line := strings.TrimRight(piece, "\r\n")
	ended := len(line) < len(piece)
	if ended && !s.midLine && isBlank(line) {
		s.endParagraph()
		s.breaks++
		return
	}
	if len(s.paragraph) > maxParagraph {
		s.endPart()
	}
	s.paragraph = append(s.paragraph, line...)
	if s.midLine = !ended; ended {
		s.paragraph = append(s.paragraph, '\n')
	}
}

func (s *stream) endParagraph() {
	if len(s.paragraph) == 0 {
		return
	}
	text, fence := s.take()
	s.write(text)
	s.fence = fence
	s.breaks++
}

// endPart writes most of an overlong paragraph. Its end stays, so that the
// rules see both sides of the cut.
func (s *stream) endPart() {
	text, fence := s.take()
	cut := strings.LastIndexByte(text, '\n') + 1
	if fence != "" || openingFence(text[cut:]) != "" {
		cut = len(text)
	} else if len(text)-cut > maxOverlap {
		cut = lateWord(text)
	}
	s.write(text[:cut])
	s.fence = fence
	s.paragraph = append(s.paragraph, text[cut:]...)
	switch {
	case s.midLine:
	case len(s.paragraph) > 0:
		s.paragraph = append(s.paragraph, '\n')
	default:
		s.breaks++
	}
}

// lateWord returns the start of a word, or else of a character, near the end of a long text.
func lateWord(text string) int {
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

func (s *stream) take() (text, fence string) {
	text = strings.TrimSuffix(string(s.paragraph), "\n")
	s.paragraph = s.paragraph[:0]
	return settle(text, s.fence, s.log)
}

func (s *stream) write(text string) {
	if text == "" {
		return
	}
	if !s.started {
		s.breaks = 0
	} else if s.fence == "" {
		s.breaks = min(s.breaks, 2)
	}
	for range s.breaks {
		_, _ = s.out.WriteString("\n")
	}
	_, _ = s.out.WriteString(text)
	s.started, s.breaks = true, 0
}
