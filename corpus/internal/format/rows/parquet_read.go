package rows

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"textmill/corpus/internal/output/store"
)

// readParquetStream copies a stream to a file first, since Parquet has its index at the end.
func readParquetStream(in io.Reader, out emit) error {
	scratch, err := store.NewScratch()
	if err != nil {
		return err
	}
	defer scratch.Close()
	if _, err := io.Copy(scratch, in); err != nil {
		return err
	}
	return readParquet(scratch, out)
}

// readParquet emits the rows of a Parquet file as JSON objects.
func readParquet(file store.File, out emit) error {
	var reader parquetReader
	defer reader.closeGroup()
	if err := recovering(func() error { return reader.open(file) }); err != nil {
		return fmt.Errorf("the Parquet file is cut off or damaged: %w", err)
	}
	for number := 1; ; number++ {
		if err := recovering(reader.next); err != nil {
			return fmt.Errorf("cannot read Parquet row %d: %w", number, err)
		}
		line := Line{Number: number}
		switch {
		case len(reader.json) == 0:
			return nil
		case len(reader.json) > MaxLine:
			line.Damage = tooLong()
		default:
			line.JSON = slices.Clone(reader.json)
		}
		if err := out(line); err != nil {
			return err
		}
	}
}

// recovering turns a panic into an error. The library panics on some damaged files.
func recovering(step func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return step()
}

// A parquetReader assembles rows from the Dremel encoding of their leaf columns.
type parquetReader struct {
	root    *schemaNode
	groups  []parquet.RowGroup // not yet begun
	rows    parquet.Rows       // of the current group
	row     [1]parquet.Row
	columns [][]parquet.Value // what is left of the current row
	json    []byte            // the current row; empty after the last
}

// A schemaNode is a part of the file's schema. Its leaves are the columns from start to end.
type schemaNode struct {
	*parquet.Column
	key        []byte // the name as JSON, with a colon
	start, end int
	children   []*schemaNode
	encode     valueEncoder // of a leaf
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
	r.root = newSchemaNode(opened.Root(), &elements, 0)
	r.columns = make([][]parquet.Value, r.root.end)
	// The library cannot open an empty group as pyarrow writes it.
	r.groups = slices.DeleteFunc(slices.Clone(opened.RowGroups()), func(group parquet.RowGroup) bool { return group.NumRows() == 0 })
	return nil
}

// newSchemaNode consumes elements, which list the schema depth first.
func newSchemaNode(column *parquet.Column, elements *[]format.SchemaElement, start int) *schemaNode {
	node := &schemaNode{Column: column, key: append(appendString(nil, column.Name()), ':'), start: start, end: start}
	if column.Leaf() {
		node.encode = encoderFor(column.Type(), (*elements)[0].LogicalType.Value)
		node.end++
	}
	*elements = (*elements)[1:]
	for _, below := range column.Columns() {
		child := newSchemaNode(below, elements, node.end)
		node.children = append(node.children, child)
		node.end = child.end
	}
	return node
}

func (r *parquetReader) closeGroup() {
	if r.rows != nil {
		_ = r.rows.Close()
		r.rows = nil
	}
}

// next puts the next row into r.json.
func (r *parquetReader) next() error {
	r.json = r.json[:0]
	for r.rows != nil || len(r.groups) > 0 {
		if r.rows == nil {
			r.rows = r.groups[0].Rows()
			r.groups = r.groups[1:]
		}
		n, err := r.rows.ReadRows(r.row[:])
		endsGroup := errors.Is(err, io.EOF) && errors.Unwrap(err) == nil // A wrapped EOF is a page that is cut off.
		if err != nil && !endsGroup {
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
		r.writeObject(r.root)
		break
	}
	return nil
}

// skipAbsent consumes the placeholder of a node that is null or has no items, and reports whether there was one.
func (r *parquetReader) skipAbsent(node *schemaNode) bool {
	if node.start < node.end && r.columns[node.start][0].DefinitionLevel() >= node.MaxDefinitionLevel() {
		return false
	}
	for column := node.start; column < node.end; column++ {
		r.columns[column] = r.columns[column][1:]
	}
	return true
}

func (r *parquetReader) writeField(node *schemaNode) {
	switch {
	case node.Repeated():
		r.writeRepeated(node, "[]", r.writeValue)
	case r.skipAbsent(node):
		r.json = append(r.json, "null"...)
	default:
		r.writeValue(node)
	}
}

func (r *parquetReader) writeRepeated(node *schemaNode, brackets string, writeItem func(*schemaNode)) {
	r.json = append(r.json, brackets[0])
	if !r.skipAbsent(node) {
		writeItem(node)
		for r.repeatsAgain(node) {
			r.json = append(r.json, ',')
			writeItem(node)
		}
	}
	r.json = append(r.json, brackets[1])
}

func (r *parquetReader) repeatsAgain(node *schemaNode) bool {
	rest := r.columns[node.start]
	return len(rest) > 0 && rest[0].RepetitionLevel() >= node.MaxRepetitionLevel()
}

// writeValue writes a node that is present. Lists and maps follow the Parquet
// format's LogicalTypes.md, with its rules for backward compatibility.
func (r *parquetReader) writeValue(node *schemaNode) {
	if node.Leaf() {
		r.json = node.encode(r.json, r.columns[node.start][0])
		r.columns[node.start] = r.columns[node.start][1:]
		return
	}
	if len(node.children) != 1 || !node.children[0].Repeated() {
		r.writeObject(node)
		return
	}
	inner := node.children[0]
	_, isList := logicalType(node.Type()).(*format.ListType)
	_, isMap := logicalType(node.Type()).(*format.MapType)
	wrapsElement := len(inner.children) == 1 && inner.Name() != "array" && inner.Name() != node.Name()+"_tuple"
	switch {
	case isList && wrapsElement:
		r.writeRepeated(inner, "[]", func(wrapper *schemaNode) { r.writeField(wrapper.children[0]) })
	case isMap && len(inner.children) == 2:
		r.writeRepeated(inner, "{}", r.writeMapEntry)
	case isList || isMap:
		r.writeField(inner)
	default:
		r.writeObject(node)
	}
}

func (r *parquetReader) writeMapEntry(pair *schemaNode) {
	start := len(r.json)
	r.writeField(pair.children[0])
	if r.json[start] != '"' { // JSON has only strings for keys.
		r.json = appendString(r.json[:start], string(r.json[start:]))
	}
	r.json = append(r.json, ':')
	r.writeField(pair.children[1])
}

func (r *parquetReader) writeObject(node *schemaNode) {
	r.json = append(r.json, '{')
	for i, child := range node.children {
		if i > 0 {
			r.json = append(r.json, ',')
		}
		r.json = append(r.json, child.key...)
		r.writeField(child)
	}
	r.json = append(r.json, '}')
}
