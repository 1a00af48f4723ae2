package rows

import (
	"bytes"
	"errors"
	"slices"
)

// A Row is a JSON object that keeps its bytes: the order of its keys, the spelling of its values and its white space.
// Of a repeated key, the last value counts.
type Row struct {
	opening []byte // up to and including the first brace
	members []member
	closing []byte // after the last value
}

type member struct {
	name   string
	prefix []byte // all since the value before: the comma, the key, the colon and white space
	value  []byte
}

// Parse reads one JSON object. The row refers to line, which must not change.
func Parse(line []byte) (*Row, error) {
	inside, isObject := bytes.CutPrefix(bytes.TrimLeft(line, whiteSpace), []byte("{"))
	if !isObject {
		return nil, errors.New("not a JSON object")
	}
	spans, err := spansIn(line)
	if err != nil {
		return nil, err
	}
	at := len(line) - len(inside)
	row := &Row{opening: line[:at], members: make([]member, 0, len(spans)/2)}
	for pair := range slices.Chunk(spans, 2) {
		key, value := pair[0], pair[1]
		row.members = append(row.members, member{
			name:   unquote(line[key.start:key.end]),
			prefix: line[at:value.start],
			value:  line[value.start:value.end],
		})
		at = value.end
	}
	row.closing = line[at:]
	return row, nil
}

func (r *Row) find(key string) *member {
	for i := range slices.Backward(r.members) {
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
	case bytes.ContainsAny(m.value[:1], "-0123456789"):
		return string(m.value), true
	}
	return "", false
}

// Strings returns the strings in a list, and nil for any other value.
func (r *Row) Strings(key string) (list []string) {
	m := r.find(key)
	if m == nil || m.value[0] != '[' {
		return nil
	}
	for _, item := range itemsOf(m.value) {
		if item[0] == '"' {
			list = append(list, unquote(item))
		}
	}
	return list
}

// Set replaces a key's value in its place, or adds the key at the end. It takes any value that Append does.
func (r *Row) Set(key string, value any) {
	encoded := appendValue(nil, value)
	if m := r.find(key); m != nil {
		m.value = encoded
		return
	}
	var prefix []byte
	if len(r.members) > 0 {
		prefix = append(prefix, ',')
	}
	prefix = appendString(prefix, key)
	r.members = append(r.members, member{name: key, prefix: append(prefix, ':'), value: encoded})
}

// Append appends the row as one line, with its "\n".
func (r *Row) Append(dst []byte) []byte {
	start := len(dst)
	dst = append(dst, r.opening...)
	for _, m := range r.members {
		dst = append(dst, m.prefix...)
		dst = append(dst, m.value...)
	}
	dst = append(dst, r.closing...)
	dst = append(dst[:start], onOneLine(dst[start:])...)
	return append(dst, '\n')
}
