package doc

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"textmill/internal/filetype"
)

// An Encoding says how a document's bytes became text.
type Encoding struct {
	Charset string // the one that they were read in; "" if they were not decoded
	Fit     Fit
}

// A Fit says what the bytes themselves show of whether their charset was the right one.
type Fit uint8

const (
	Right       Fit = iota // they are ASCII, or UTF-8 that was read so
	Unproven               // they are in some legacy encoding, so only the text can tell
	MisreadUTF8            // they are UTF-8 that was read otherwise, which cleaning may repair
	Wrong
)

// Decode returns the text of body, and notes how it was read. The text may share the memory of body.
func (d *Doc) Decode(body []byte, found filetype.Type) []byte {
	text, charset := found.Decode(body)
	d.Encoding = Encoding{Charset: charset, Fit: fitOf(body, text, charset)}
	return text
}

func fitOf(body, text []byte, charset string) Fit {
	if strings.HasPrefix(charset, "utf-16") {
		hasMark := !utf8.Valid(body[:min(len(body), 2)])
		if hasMark || bytes.ContainsAny(text, " \n<") {
			return Right
		}
		return Wrong // Any bytes make characters in UTF-16, but only by chance a space.
	}
	switch {
	case bytes.Contains(text, []byte("\x1b$")): // ISO 2022, whose shifts were not followed
		return Wrong
	case bytes.HasSuffix(body, text): // Decoding had nothing to do.
		return Right
	case !isMostlyUTF8(body):
		return Unproven
	case charset != filetype.UTF8:
		return MisreadUTF8
	}
	return Right
}

// isMostlyUTF8 allows for stray bytes, as a page has that cuts an excerpt in the middle of a character.
func isMostlyUTF8(body []byte) bool {
	if utf8.Valid(body) {
		return true
	}
	balance := 0
	for len(body) > 0 {
		r, size := utf8.DecodeRune(body)
		if size > 1 {
			balance++
		} else if r == utf8.RuneError {
			balance--
		}
		body = body[size:]
	}
	return balance > 0
}
