// Package doc holds the values that pass between the stages of a run:
//
//	Ref --fetch--> Raw --read--> Doc --step, step, step--> Doc --format--> rows
//
// Any stage may end the way with a Reject. No value knows the stage that made it.
package doc

import (
	"fmt"
	"iter"

	"textmill/clean"
)

// A Doc is a document from the moment that it is read until it is written.
type Doc struct {
	// Record holds the fixed keys. Its Text is set only in the Doc that a
	// format is given: a step reads and changes Blocks, and measures Plain.
	Record
	Blocks []Block
	Fields []Field // the keys that steps have added, in order

	// FromText says that the blocks were cut from plain text, whose layout is its author's. See SetText.
	FromText bool
	Encoding Encoding
	Row      *Row // nil unless it was read from a corpus

	Failures  []Failure // the filters that it fails
	Signature []uint64  // by which a duplicate is known; nil if nobody looks for them

	Refresh string         // where an instant meta refresh leads
	Follow  []string       // the links that a crawl may follow
	Changes []clean.Change // what cleaning did; only for explain

	plain string // what Plain gave last
}

// A Field is a key that a step adds to a record. Its value is a string, a number,
// a bool, or a list of one of those; any other type must be registered with encoding/gob.
type Field struct {
	Name  string
	Value any
}

// A Failure is a filter that a document does not pass.
type Failure struct {
	Rule   string
	Detail string // a sentence for a person
}

// A Row is the line of a corpus that a Doc was read from. It is written back with only what steps have changed.
type Row struct {
	JSON    JSONObject
	TextKey string
	Given   Record // the values that it came with
}

// A JSONObject keeps the order and the spelling of its members.
type JSONObject interface {
	Has(key string) bool
	Set(key string, value any)
	Append(dst []byte) []byte
}

// Add gives the record another key, which must be among the columns of the step that adds it.
func (d *Doc) Add(name string, value any) {
	d.Fields = append(d.Fields, Field{Name: name, Value: value})
}

// Failf notes that the document fails a filter. That rejects it as filter-RULE, except under --annotate.
func (d *Doc) Failf(rule, format string, args ...any) {
	d.Failures = append(d.Failures, Failure{Rule: rule, Detail: fmt.Sprintf(format, args...)})
}

// Kept yields the blocks that have not been dropped. A step that measures the text passes over a Title among them.
func (d *Doc) Kept() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for i := range d.Blocks {
			if d.Blocks[i].DroppedBy == "" && !yield(&d.Blocks[i]) {
				return
			}
		}
	}
}
