package rows

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// maxDepth limits the nesting of a row.
const maxDepth = 1000

// whiteSpace is what may stand between tokens (RFC 8259 §2).
const whiteSpace = " \t\r\n"

// A span is the place of a value in a JSON text.
type span struct{ start, end int }

// spansIn checks a JSON list or object, and returns the places of its items, or of its keys and values in turn.
func spansIn(text []byte) ([]span, error) {
	// Repeated keys and half a surrogate pair are no damage. The encoding is checked below.
	decoder := jsontext.NewDecoder(bytes.NewBuffer(maskNonFinite(text)), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	spans := make([]span, 0, 32)
	start := 0
	for {
		depth := decoder.StackDepth()
		if depth == 1 {
			start = len(text) - len(bytes.TrimLeft(text[decoder.InputOffset():], whiteSpace+",:"))
		}
		if _, err := decoder.ReadToken(); err != nil {
			return nil, syntaxError(text, err)
		}
		if min(depth, decoder.StackDepth()) > maxDepth { // of the list or object that holds the token
			return nil, fmt.Errorf("the JSON is nested more than %d deep", maxDepth)
		}
		if decoder.StackDepth() == 0 {
			break
		}
		if decoder.StackDepth() == 1 && depth > 0 {
			spans = append(spans, span{start, int(decoder.InputOffset())})
		}
	}
	if rest := bytes.TrimLeft(text[decoder.InputOffset():], whiteSpace); len(rest) > 0 {
		return nil, unexpectedAt(text, len(text)-len(rest))
	}
	if !utf8.Valid(text) {
		return nil, errors.New("not valid UTF-8; convert the file, for example with iconv")
	}
	return spans, nil
}

// maskNonFinite hides the NaN and Infinity that Python writes, and that the library refuses, behind empty lists
// of the same length. Values are cut from the original text, so they keep their spelling, also within strings.
func maskNonFinite(text []byte) []byte {
	text = replace(text, "NaN", "[ ]")
	text = replace(text, "-Infinity", "[       ]")
	return replace(text, "Infinity", "[      ]")
}

func syntaxError(text []byte, err error) error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the JSON is cut off")
	}
	return unexpectedAt(text, int(syntax.ByteOffset))
}

func unexpectedAt(text []byte, offset int) error {
	r, _ := utf8.DecodeRune(text[offset:])
	return fmt.Errorf("not valid JSON: unexpected %+q at byte %d", r, offset+1)
}

// itemsOf returns the items of a list as they were written, and none if it is not valid.
func itemsOf(list []byte) [][]byte {
	spans, _ := spansIn(list)
	items := make([][]byte, len(spans))
	for i, item := range spans {
		items[i] = list[item.start:item.end]
	}
	return items
}

// membersOf returns the members of a valid object.
func membersOf(object []byte) []member {
	row, _ := Parse(object)
	return row.members
}

// unquote decodes a valid JSON string.
func unquote(quoted []byte) string {
	var room [64]byte                                   // for a key, without an allocation
	text, _ := jsontext.AppendUnquote(room[:0], quoted) // The error says that half a surrogate pair has become U+FFFD.
	return string(text)
}
