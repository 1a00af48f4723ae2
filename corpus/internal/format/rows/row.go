package rows

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"
)

// A Row is a JSON object that keeps the order and the bytes of its members.
// Of a repeated key, the last value counts.
type Row struct {
	members []member
}

// Parse reads one JSON object. The row refers to line, which must not change.
func Parse(line []byte) (*Row, error) {
	s := scanner{data: line}
	if s.peek() != '{' {
		return nil, errors.New("not a JSON object")
	}
	row := &Row{members: slices.AppendSeq(make([]member, 0, 16), s.members())}
	if s.peek(); s.at < len(line) {
		s.fail()
	}
	if s.err != nil {
		return nil, s.err
	}
	if !utf8.Valid(line) {
		return nil, errors.New("not valid UTF-8; convert the file, for example with iconv")
	}
	return row, nil
}

func (r *Row) find(key string) *member {
	for i := len(r.members) - 1; i >= 0; i-- {
		if r.members[i].name == key {
			return &r.members[i]
		}
	}
	return nil
}

// Has reports whether the row has the key, even with the value null.
func (r *Row) Has(key string) bool { return r.find(key) != nil }

// Keys returns the row's keys in order.
func (r *Row) Keys() []string {
	keys := make([]string, len(r.members))
	for i, m := range r.members {
		keys[i] = m.name
	}
	return keys
}

// String returns a string's text or a number's digits, and false for any other value.
func (r *Row) String(key string) (string, bool) {
	m := r.find(key)
	switch {
	case m == nil:
		return "", false
	case m.value[0] == '"':
		return unquote(m.value), true
	case m.value[0] == '-' || '0' <= m.value[0] && m.value[0] <= '9':
		return string(m.value), true
	}
	return "", false
}

// Strings returns the strings in a list, and nil for any other value.
func (r *Row) Strings(key string) (list []string) {
	if m := r.find(key); m != nil && m.value[0] == '[' {
		for item := range itemsOf(m.value) {
			if item[0] == '"' {
				list = append(list, unquote(item))
			}
		}
	}
	return list
}

// Set replaces a key's value in its place, or adds the key at the end.
// It panics on a value that JSON cannot hold.
func (r *Row) Set(key string, value any) {
	if m := r.find(key); m != nil {
		m.value = marshal(value)
		return
	}
	r.members = append(r.members, member{key, appendString(nil, key), marshal(value)})
}

func marshal(value any) []byte {
	switch value := value.(type) {
	case string:
		return appendString(make([]byte, 0, len(value)+len(value)/16+2), value)
	case []string:
		return appendList(nil, value, appendString)
	case int:
		return strconv.AppendInt(nil, int64(value), 10)
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(fmt.Sprintf("record: %v", err))
	}
	return bytes.TrimSpace(out.Bytes())
}

// Append appends the row as one line, with its "\n".
func (r *Row) Append(dst []byte) []byte {
	dst = appendObject(dst, r.members)
	return append(dst, '\n')
}

func appendObject(dst []byte, members []member) []byte {
	dst = append(dst, '{')
	for i, m := range members {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendUnbroken(append(appendUnbroken(dst, m.key), ':'), m.value)
	}
	return append(dst, '}')
}

// appendUnbroken appends valid JSON without anything that a reader could take for a line break.
func appendUnbroken(dst, value []byte) []byte {
	copied := 0
	for i := skipOrdinary(value, 0); i < len(value); i = skipOrdinary(value, i) {
		r, size := utf8.DecodeRune(value[i:])
		if isLineBreak(r) {
			dst, copied = append(dst, value[copied:i]...), i+size
			if splitsLines(r) { // inside a string; CR and LF can only be between tokens
				dst = appendEscape(dst, r)
			}
		}
		i += size
	}
	return append(dst, value[copied:]...)
}
