// Package rows reads and writes the records of a corpus. Their common form
// is a line of JSON, which Parquet rows are turned into and made from.
//
// It has its own JSON scanner and string encoder. encoding/json keeps neither
// the order nor the bytes of a foreign row, refuses the NaN that Python writes,
// leaves U+0085 unescaped, and is slower (see the benchmarks).
package rows

import (
	"strconv"
	"unicode/utf8"

	"textmill/corpus/internal/doc"
)

// AppendDocument appends d as a line of JSON.
func AppendDocument(dst []byte, d *doc.Document) []byte {
	dst = appendMember(dst, `{"id":`, d.ID)
	dst = appendMember(dst, `,"text":`, d.Text)
	dst = appendMember(dst, `,"source":`, d.Source)
	dst = appendMember(dst, `,"url":`, d.URL)
	dst = appendMember(dst, `,"title":`, d.Title)
	dst = appendMember(dst, `,"author":`, d.Author)
	dst = appendMember(dst, `,"date":`, d.Date)
	dst = appendMember(dst, `,"language":`, d.Language)
	dst = appendMember(dst, `,"fetched":`, d.Fetched)
	dst = appendMember(dst, `,"extractor":`, d.Extractor)
	dst = strconv.AppendInt(append(dst, `,"words":`...), int64(d.Words), 10)
	if d.Links != nil {
		dst = appendList(append(dst, `,"links":`...), d.Links, appendString)
	}
	if d.Images != nil {
		dst = appendList(append(dst, `,"images":`...), d.Images, appendImage)
	}
	if d.Failed != nil {
		dst = appendList(append(dst, `,"failed":`...), d.Failed, appendString)
	}
	return append(dst, "}\n"...)
}

// AppendReject appends r as a line of JSON.
func AppendReject(dst []byte, r *doc.Reject) []byte {
	dst = appendMember(dst, `{"source":`, r.Source)
	dst = appendMember(dst, `,"reason":`, r.Reason)
	dst = appendMember(dst, `,"detail":`, r.Detail)
	dst = strconv.AppendInt(append(dst, `,"attempts":`...), int64(r.Attempts), 10)
	dst = strconv.AppendBool(append(dst, `,"retryable":`...), r.Retryable)
	if r.DuplicateOf != "" {
		dst = appendMember(dst, `,"duplicate_of":`, r.DuplicateOf)
	}
	return append(dst, "}\n"...)
}

func appendImage(dst []byte, image doc.Image) []byte {
	dst = appendMember(dst, `{"url":`, image.URL)
	dst = appendMember(dst, `,"alt":`, image.Alt)
	if image.Path != nil {
		dst = appendMember(dst, `,"path":`, *image.Path)
	}
	return append(dst, '}')
}

func appendMember(dst []byte, prefix, value string) []byte {
	return appendString(append(dst, prefix...), value)
}

func appendList[T any](dst []byte, items []T, appendItem func([]byte, T) []byte) []byte {
	dst = append(dst, '[')
	for i, item := range items {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendItem(dst, item)
	}
	return append(dst, ']')
}

// appendString appends s as a JSON string. Bytes that are not UTF-8 become U+FFFD.
func appendString(dst []byte, s string) []byte {
	dst = append(dst, '"')
	copied := 0
	for i := skipOrdinary(s, 0); i < len(s); i = skipOrdinary(s, i) {
		r, size := utf8.DecodeRuneInString(s[i:])
		if size == 1 || splitsLines(r) {
			dst = appendEscape(append(dst, s[copied:i]...), r)
			copied = i + size
		}
		i += size
	}
	return append(append(dst, s[copied:]...), '"')
}

// skipOrdinary returns the index of the first byte from i on that is a control
// character, a quote, a backslash or not ASCII. It tests eight bytes at a time.
func skipOrdinary[T string | []byte](s T, i int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; i+8 <= len(s) && s[i] < utf8.RuneSelf; i += 8 {
		b := s[i : i+8]
		w := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
			uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		if (w|(w-ones*' ')|((w^ones*'"')-ones)|((w^ones*'\\')-ones))&highs != 0 {
			break
		}
	}
	for i < len(s) && ' ' <= s[i] && s[i] < utf8.RuneSelf && s[i] != '"' && s[i] != '\\' {
		i++
	}
	return i
}

// splitsLines reports whether JSON allows r in a string although Python's splitlines breaks there.
func splitsLines(r rune) bool { return r == 0x85 || r == 0x2028 || r == 0x2029 }

func appendEscape(dst []byte, r rune) []byte {
	const hex = "0123456789abcdef"
	switch r {
	case '"', '\\':
		return append(dst, '\\', byte(r))
	case '\n':
		return append(dst, `\n`...)
	case '\r':
		return append(dst, `\r`...)
	case '\t':
		return append(dst, `\t`...)
	case utf8.RuneError:
		return utf8.AppendRune(dst, r)
	}
	return append(dst, '\\', 'u', hex[r>>12&15], hex[r>>8&15], hex[r>>4&15], hex[r&15])
}
