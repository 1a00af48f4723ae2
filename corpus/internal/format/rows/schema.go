package rows

import (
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

const (
	kindNull   Kind = "" // nothing else was seen
	kindBool   Kind = "bool"
	kindInt    Kind = "int"  // a float64 holds it exactly
	kindLong   Kind = "long" // only an int64 does
	kindFloat  Kind = "float"
	kindBlank  Kind = "blank" // the empty string
	kindDate   Kind = "date"  // a string with an ISO 8601 date or time, or a blank one
	kindString Kind = "string"
	kindList   Kind = "list"
	kindObject Kind = "object"
	kindJSON   Kind = "json" // anything, kept as JSON text
)

// DocumentSchema returns the schema of a page.Document with the given optional keys.
func DocumentSchema(links, images, imagePaths, failed bool) Schema {
	text := func(name string) Field { return Field{Name: name, Kind: kindString} }
	list := func(name string, element Field) Field {
		return Field{Name: name, Kind: kindList, Fields: []Field{element}}
	}
	fields := []Field{
		text("id"), text("text"), text("source"), text("url"), text("title"), text("author"),
		{Name: "date", Kind: kindDate}, text("language"), {Name: "fetched", Kind: kindDate},
		text("extractor"), {Name: "words", Kind: kindInt},
	}
	if links {
		fields = append(fields, list("links", text("")))
	}
	if images {
		image := Field{Kind: kindObject, Fields: []Field{text("url"), text("alt")}}
		if imagePaths {
			image.Fields = append(image.Fields, text("path"))
		}
		fields = append(fields, list("images", image))
	}
	if failed {
		fields = append(fields, list("failed", text("")))
	}
	return Schema{Fields: fields}
}

// Observe widens the schema so that it holds the row in line. It ignores a damaged line.
func (s *Schema) Observe(line []byte) {
	row, err := Parse(line)
	if err != nil {
		return
	}
	at := -1
	for _, m := range row.members {
		if at = indexOf(s.Fields, m.name, at+1); at < 0 {
			if len(s.Fields) == maxColumns {
				return // the Parquet writer refuses this row
			}
			at, s.Fields = len(s.Fields), append(s.Fields, Field{Name: m.name})
		}
		s.widen(&s.Fields[at], m.value, 1)
	}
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
	case f.Kind == kindJSON || depth > maxSchemaDepth:
		f.Kind, f.Fields = kindJSON, nil
	case kind == kindList:
		if len(f.Fields) == 0 {
			f.Fields = []Field{{}}
		}
		for _, item := range itemsOf(value) {
			s.widen(&f.Fields[0], item, depth+1)
		}
	case kind == kindObject:
		at := -1
		for _, m := range membersOf(value) {
			if at = indexOf(f.Fields, m.name, at+1); at < 0 {
				if len(f.Fields) == maxNestedKeys || s.Nested == maxNestedTotal {
					f.Kind, f.Fields = kindJSON, nil
					return
				}
				at, f.Fields = len(f.Fields), append(f.Fields, Field{Name: m.name})
				s.Nested++
			}
			s.widen(&f.Fields[at], m.value, depth+1)
		}
	}
}

// widest returns the narrowest kind that holds the values of both.
func widest(a, b Kind) Kind {
	if a == b || b == kindNull {
		return a
	}
	if a == kindNull {
		return b
	}
	for _, chain := range [][]Kind{{kindBlank, kindDate, kindString}, {kindInt, kindLong}, {kindInt, kindFloat}} {
		if i, j := slices.Index(chain, a), slices.Index(chain, b); i >= 0 && j >= 0 {
			return chain[max(i, j)]
		}
	}
	return kindJSON
}

func kindOf(value []byte) Kind {
	switch value[0] {
	case 'n':
		return kindNull
	case 't', 'f':
		return kindBool
	case '[':
		return kindList
	case '{':
		return kindObject
	case '"':
		return kindOfString(value[1 : len(value)-1])
	}
	return kindOfNumber(value)
}

func kindOfString(text []byte) Kind {
	const day, longest = len(time.DateOnly), len(time.RFC3339Nano)
	if len(text) == 0 {
		return kindBlank
	}
	if len(text) >= day && len(text) <= longest && text[4] == '-' {
		if _, err := time.Parse(time.DateOnly, string(text[:day])); err == nil {
			return kindDate
		}
	}
	return kindString
}

func kindOfNumber(digits []byte) Kind {
	if slices.ContainsFunc(digits, func(b byte) bool { return b != '-' && (b < '0' || b > '9') }) {
		if _, err := strconv.ParseFloat(string(digits), 64); err != nil {
			return kindJSON
		}
		return kindFloat
	}
	switch n, err := strconv.ParseInt(string(digits), 10, 64); {
	case err != nil:
		return kindJSON
	case n < -1<<53 || n > 1<<53:
		return kindLong
	}
	return kindInt
}

// stored returns the kind as which a column holds the field's values.
func (f Field) stored() Kind {
	switch {
	case f.Kind == kindNull || f.Kind == kindBlank || f.Kind == kindDate:
		return kindString
	case f.Kind == kindInt:
		return kindLong
	case f.Kind == kindObject && len(f.Fields) == 0: // Parquet has no empty group
		return kindJSON
	}
	return f.Kind
}
