package rows

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"textmill/corpus/internal/output/store"
)

// spooledParquetRows reads Parquet from a stream, by way of a file: its index is at the end.
func spooledParquetRows(in io.Reader) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		scratch, err := store.NewScratch()
		if err == nil {
			defer scratch.Close()
			_, err = io.Copy(scratch, in)
		}
		if err != nil {
			yield(Line{}, err)
			return
		}
		parquetRows(scratch)(yield)
	}
}

// parquetRows yields the rows of a Parquet file as JSON objects.
func parquetRows(file store.File) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		var reader parquetReader
		defer reader.closeGroup()
		if err := guarded(func() error { return reader.open(file) }); err != nil {
			yield(Line{}, fmt.Errorf("the Parquet file is cut off or damaged: %w", err))
			return
		}
		for number := 1; ; number++ {
			switch err := guarded(reader.next); {
			case err == nil && reader.json == nil:
				return
			case err != nil:
				yield(Line{}, fmt.Errorf("cannot read Parquet row %d: %w", number, err))
				return
			}
			line := Line{Number: number, Damage: tooLong()}
			if len(reader.json) <= MaxLine {
				line = Line{Number: number, JSON: slices.Clone(reader.json)}
			}
			if !yield(line, nil) {
				return
			}
		}
	}
}

// guarded turns the panics with which the library meets some damaged files into errors.
func guarded(step func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return step()
}

// A parquetReader assembles rows from the Dremel encoding of their leaf columns.
type parquetReader struct {
	root    *assembly
	groups  []parquet.RowGroup // not yet begun
	rows    parquet.Rows
	row     [1]parquet.Row
	columns [][]parquet.Value // what is left of the current row
	json    []byte            // the current row; nil after the last
}

// An assembly is a node of the file's schema, above the leaf columns from start to end.
type assembly struct {
	*parquet.Column
	key         []byte
	start, end  int
	children    []*assembly
	appendValue valueEncoder
}

func (r *parquetReader) open(file store.File) error {
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	opened, err := parquet.OpenFile(file, size,
		parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.ReadBufferSize(bufferSize))
	if err != nil {
		return err
	}
	elements := []format.SchemaElement(opened.Metadata().Schema)
	r.root, r.groups = newAssembly(opened.Root(), &elements, 0), opened.RowGroups()
	// The library cannot open an empty group as pyarrow writes it.
	r.groups = slices.DeleteFunc(slices.Clone(r.groups), func(group parquet.RowGroup) bool { return group.NumRows() == 0 })
	r.columns = make([][]parquet.Value, r.root.end)
	return nil
}

// newAssembly consumes elements, which list the schema depth first.
func newAssembly(column *parquet.Column, elements *[]format.SchemaElement, start int) *assembly {
	a := &assembly{Column: column, key: appendString(nil, column.Name()), start: start, end: start}
	if column.Leaf() {
		a.appendValue = encoderFor(column.Type(), (*elements)[0].LogicalType.Value)
		a.end++
	}
	*elements = (*elements)[1:]
	for _, child := range column.Columns() {
		a.children = append(a.children, newAssembly(child, elements, a.end))
		a.end = a.children[len(a.children)-1].end
	}
	return a
}

func (r *parquetReader) closeGroup() {
	if r.rows != nil {
		_ = r.rows.Close()
		r.rows = nil
	}
}

func (r *parquetReader) next() error {
	for r.rows != nil || len(r.groups) > 0 {
		if r.rows == nil {
			r.rows, r.groups = r.groups[0].Rows(), r.groups[1:]
		}
		n, err := r.rows.ReadRows(r.row[:])
		if err != nil && err != io.EOF { //nolint:errorlint // a wrapped EOF is a page that is cut off
			return err
		}
		if n == 0 {
			r.closeGroup()
			continue
		}
		clear(r.columns)
		for column, values := range r.row[0].Range {
			r.columns[column] = values
		}
		if slices.ContainsFunc(r.columns, func(values []parquet.Value) bool { return len(values) == 0 }) {
			return errors.New("its columns differ in length")
		}
		r.json = r.json[:0]
		r.object(r.root)
		return nil
	}
	r.json = nil
	return nil
}

// absent consumes the placeholder of a node that is null or has no items.
func (r *parquetReader) absent(a *assembly) bool {
	if a.start < a.end && r.columns[a.start][0].DefinitionLevel() >= a.MaxDefinitionLevel() {
		return false
	}
	for column := a.start; column < a.end; column++ {
		r.columns[column] = r.columns[column][1:]
	}
	return true
}

func (r *parquetReader) field(a *assembly) {
	switch {
	case a.Repeated():
		r.repeat(a, "[]", r.content)
	case r.absent(a):
		r.json = append(r.json, "null"...)
	default:
		r.content(a)
	}
}

func (r *parquetReader) repeat(a *assembly, brackets string, item func(*assembly)) {
	r.json = append(r.json, brackets[0])
	for more := !r.absent(a); more; {
		item(a)
		rest := r.columns[a.start]
		if more = len(rest) > 0 && rest[0].RepetitionLevel() >= a.MaxRepetitionLevel(); more {
			r.json = append(r.json, ',')
		}
	}
	r.json = append(r.json, brackets[1])
}

// content writes a node that is present. Lists and maps follow the Parquet
// format's LogicalTypes.md, with its rules for backward compatibility.
func (r *parquetReader) content(a *assembly) {
	if a.Leaf() {
		r.json = a.appendValue(r.json, r.columns[a.start][0])
		r.columns[a.start] = r.columns[a.start][1:]
		return
	}
	if len(a.children) != 1 || !a.children[0].Repeated() {
		r.object(a)
		return
	}
	inner := a.children[0]
	switch logicalType(a.Type()).(type) {
	case *format.ListType:
		if len(inner.children) != 1 || inner.Name() == "array" || inner.Name() == a.Name()+"_tuple" {
			r.field(inner)
		} else {
			r.repeat(inner, "[]", func(item *assembly) { r.field(item.children[0]) })
		}
	case *format.MapType:
		if len(inner.children) == 2 {
			r.repeat(inner, "{}", r.entry)
		} else {
			r.field(inner)
		}
	default:
		r.object(a)
	}
}

func (r *parquetReader) entry(pair *assembly) {
	start := len(r.json)
	if r.field(pair.children[0]); r.json[start] != '"' {
		r.json = appendString(r.json[:start], string(r.json[start:]))
	}
	r.json = append(r.json, ':')
	r.field(pair.children[1])
}

func (r *parquetReader) object(a *assembly) {
	r.json = append(r.json, '{')
	for i, child := range a.children {
		if i > 0 {
			r.json = append(r.json, ',')
		}
		r.json = append(append(r.json, child.key...), ':')
		r.field(child)
	}
	r.json = append(r.json, '}')
}
