package rows

import (
	"bytes"
	"slices"
	"strconv"
	"time"
)

// Limits of a schema. A nested value that would pass one is kept as JSON text.
const (
	maxColumns     = 1000 // keys of a row
	maxNestedKeys  = 256  // keys of one nested object
	maxNestedTotal = 2000 // keys of all nested objects
	maxSchemaDepth = 16
)

// A Schema holds the keys of a corpus, in the order first seen, and their types.
// The zero value has none.
type Schema struct {
	Fields []Field `json:"fields"`
	Nested int     `json:"nested,omitempty"` // keys seen in nested objects
}

// A Field is a key and the type of its values, any of which may be null.
type Field struct {
	Name   string  `json:"name"`
	Kind   Kind    `json:"kind,omitempty"`
	Fields []Field `json:"fields,omitempty"` // an object's members, or a list's one element
}

// A Kind is a type of value.
type Kind string

// The kinds. Journals store these names.
const (
	KindNull   Kind = "" // nothing else was seen
	KindBool   Kind = "bool"
	KindInt    Kind = "int"  // a float64 holds it exactly
	KindLong   Kind = "long" // only an int64 does
	KindFloat  Kind = "float"
	KindBlank  Kind = "blank" // the empty string
	KindDate   Kind = "date"  // a string with an ISO 8601 date or time, or a blank one
	KindString Kind = "string"
	KindList   Kind = "list"
	KindObject Kind = "object"
	KindJSON   Kind = "json" // anything, kept as JSON text
)

// Observe widens the schema so that it holds the row in line. It ignores a damaged line.
func (s *Schema) Observe(line []byte) {
	if row, err := Parse(line); err == nil {
		s.widenMembers(&s.Fields, row.members, 0)
	}
}

// widenMembers widens the fields of an object, and reports whether all its keys found room.
func (s *Schema) widenMembers(fields *[]Field, members []member, depth int) bool {
	at := -1
	for _, m := range members {
		at = indexOf(*fields, m.name, at+1)
		if at < 0 {
			if !s.makeRoom(len(*fields), depth) {
				return false
			}
			at = len(*fields)
			*fields = append(*fields, Field{Name: m.name})
		}
		s.widen(&(*fields)[at], m.value, depth+1)
	}
	return true
}

// makeRoom counts one more key of an object that has so many, unless that would pass a limit.
func (s *Schema) makeRoom(keys, depth int) bool {
	if depth == 0 {
		return keys < maxColumns // The Parquet writer refuses a row with more.
	}
	if keys == maxNestedKeys || s.Nested == maxNestedTotal {
		return false
	}
	s.Nested++
	return true
}

// indexOf finds a field. Rows tend to have their keys in one order, so likely is tried first.
func indexOf(fields []Field, name string, likely int) int {
	if likely < len(fields) && fields[likely].Name == name {
		return likely
	}
	return slices.IndexFunc(fields, func(f Field) bool { return f.Name == name })
}

func (s *Schema) widen(f *Field, value []byte, depth int) {
	kind := kindOf(value)
	f.Kind = widest(f.Kind, kind)
	switch {
	case f.Kind == KindJSON || depth > maxSchemaDepth:
		*f = Field{Name: f.Name, Kind: KindJSON}
	case kind == KindList:
		if len(f.Fields) == 0 {
			f.Fields = []Field{{}}
		}
		for _, item := range itemsOf(value) {
			s.widen(&f.Fields[0], item, depth+1)
		}
	case kind == KindObject:
		if fits := s.widenMembers(&f.Fields, membersOf(value), depth); !fits {
			*f = Field{Name: f.Name, Kind: KindJSON}
		}
	}
}

// widest returns the narrowest kind that holds the values of both.
func widest(a, b Kind) Kind {
	if a == b || b == KindNull {
		return a
	}
	if a == KindNull {
		return b
	}
	// In each chain, a kind holds the values of those before it.
	for _, chain := range [][]Kind{{KindBlank, KindDate, KindString}, {KindInt, KindLong}, {KindInt, KindFloat}} {
		if i, j := slices.Index(chain, a), slices.Index(chain, b); i >= 0 && j >= 0 {
			return chain[max(i, j)]
		}
	}
	return KindJSON
}

func kindOf(value []byte) Kind {
	switch value[0] {
	case 'n':
		return KindNull
	case 't', 'f':
		return KindBool
	case '[':
		return KindList
	case '{':
		return KindObject
	case '"':
		return kindOfString(value[1 : len(value)-1])
	}
	return kindOfNumber(value)
}

func kindOfString(text []byte) Kind {
	const day, longest = len(time.DateOnly), len(time.RFC3339Nano)
	if len(text) == 0 {
		return KindBlank
	}
	if len(text) >= day && len(text) <= longest && text[4] == '-' {
		if _, err := time.Parse(time.DateOnly, string(text[:day])); err == nil {
			return KindDate
		}
	}
	return KindString
}

func kindOfNumber(digits []byte) Kind {
	const largestExact = 1 << 53 // in a float64
	if isInteger := len(bytes.Trim(digits, "-0123456789")) == 0; !isInteger {
		if _, err := strconv.ParseFloat(string(digits), 64); err != nil {
			return KindJSON
		}
		return KindFloat
	}
	switch n, err := strconv.ParseInt(string(digits), 10, 64); {
	case err != nil:
		return KindJSON
	case n < -largestExact || n > largestExact:
		return KindLong
	}
	return KindInt
}

// Stored returns the kind as which a column holds the field's values.
func (f Field) Stored() Kind {
	switch {
	case f.Kind == KindNull || f.Kind == KindBlank || f.Kind == KindDate:
		return KindString
	case f.Kind == KindInt:
		return KindLong
	case f.Kind == KindObject && len(f.Fields) == 0: // Parquet has no empty group
		return KindJSON
	}
	return f.Kind
}
