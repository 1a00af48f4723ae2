// Package rows reads and writes the records of a corpus. Their common form
// is a line of JSON, which Parquet rows are turned into and made from.
//
// A library parses and encodes the JSON. Cutting a file into records is our
// own: the library's decoder cannot go on after a damaged record, and holds
// a record of any size in memory.
package rows

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Append appends a value as one line of JSON, with its "\n". Bytes that are not UTF-8 become U+FFFD.
// It panics on a value that JSON cannot hold, such as a channel or NaN.
func Append(dst []byte, value any) []byte {
	dst = appendValue(dst, value)
	return append(dst, '\n')
}

func appendValue(dst []byte, value any) []byte {
	out := bytes.NewBuffer(dst)
	if err := json.MarshalWrite(out, value, jsontext.AllowInvalidUTF8(true), json.Deterministic(true)); err != nil {
		panic(fmt.Sprintf("rows: %v", err))
	}
	return respell(out.Bytes(), len(dst))
}

// appendString is appendValue for a string, without its allocations.
func appendString[Text string | []byte](dst []byte, text Text) []byte {
	out, _ := jsontext.AppendQuote(dst, text) // The error says that it has replaced bytes that are not UTF-8.
	return respell(out, len(dst))
}

// longEscapes spells backspace and form feed as journals expect: they know a Parquet row by the bytes of its JSON.
// The first pair passes over an escaped backslash.
var longEscapes = strings.NewReplacer(`\\`, `\\`, `\b`, `\u0008`, `\f`, `\u000c`)

// respell changes the library's escapes into ours, in the JSON from start on.
func respell(buffer []byte, start int) []byte {
	text := buffer[start:]
	if bytes.Contains(text, []byte(`\b`)) || bytes.Contains(text, []byte(`\f`)) {
		text = []byte(longEscapes.Replace(string(text)))
	}
	return append(buffer[:start], onOneLine(text)...)
}

// onOneLine returns valid JSON without anything that a reader could take for a line break.
// CR and LF can only stand between tokens. The others, at which Python's splitlines breaks, can only stand in a string.
func onOneLine(text []byte) []byte {
	text = replace(text, "\r", "")
	text = replace(text, "\n", "")
	text = replace(text, "\u0085", `\u0085`)
	text = replace(text, "\u2028", `\u2028`)
	return replace(text, "\u2029", `\u2029`)
}

// replace is bytes.ReplaceAll, but makes no copy if there is nothing to replace.
func replace(text []byte, old, with string) []byte {
	if !bytes.Contains(text, []byte(old)) {
		return text
	}
	return bytes.ReplaceAll(text, []byte(old), []byte(with))
}
