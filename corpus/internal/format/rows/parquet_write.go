package rows

import (
	"fmt"
	"io"
	"reflect"
	"strconv"

	"github.com/parquet-go/parquet-go"
)

// rowGroupSize is the size, as JSON, of the rows that the writer holds in memory.
const rowGroupSize = 32 << 20

// A ParquetWriter writes JSON lines as the rows of a Parquet file.
type ParquetWriter struct {
	out      *parquet.GenericWriter[any]
	root     shredder
	columns  [][]parquet.Value // of the current row
	row      parquet.Row
	buffered int
}

// NewParquetWriter returns a writer for rows that schema holds.
func NewParquetWriter(w io.Writer, schema Schema) *ParquetWriter {
	if len(schema.Fields) == 0 { // no rows either, but readers want a column
		schema.Fields = []Field{{Name: "text"}}
	}
	root := Field{Kind: kindObject, Fields: schema.Fields}
	layout := parquet.NewSchema("record", parquetNode(root))
	// Plain values in version 1 pages are what every reader knows.
	options := []parquet.WriterOption{
		layout, parquet.Compression(&parquet.Zstd), parquet.DataPageVersion(1),
		parquet.DefaultEncodingFor(parquet.ByteArray, &parquet.Plain), parquet.DataPageStatistics(false),
	}
	for _, path := range layout.Columns() {
		// The bounds of a text column would copy whole documents into the footer.
		if leaf, _ := layout.Lookup(path...); leaf.Node.Type().Kind() == parquet.ByteArray {
			options = append(options, parquet.SkipPageBounds(path...))
		}
	}
	shredder := newShredder(root, 0)
	return &ParquetWriter{out: parquet.NewGenericWriter[any](w, options...), root: shredder, columns: make([][]parquet.Value, shredder.end)}
}

// Write adds a row. A key that it lacks is stored as null.
func (w *ParquetWriter) Write(line []byte) error {
	row, err := Parse(line)
	if err != nil {
		return err
	}
	for i := range w.columns {
		w.columns[i] = w.columns[i][:0]
	}
	if err := w.shredMembers(&w.root, row.members, levels{}); err != nil {
		return fmt.Errorf("a row does not fit the Parquet schema, which has at most %d columns: %w", maxColumns, err)
	}
	w.row = parquet.AppendRow(w.row[:0], w.columns...)
	if _, err := w.out.WriteRows([]parquet.Row{w.row}); err != nil {
		return err
	}
	if w.buffered += len(line); w.buffered < rowGroupSize {
		return nil
	}
	w.buffered = 0
	return w.out.Flush()
}

// Close writes the footer. It leaves the underlying writer open.
func (w *ParquetWriter) Close() error { return w.out.Close() }

// A shredder spreads the values of a field over the leaf columns from start to end.
type shredder struct {
	Field
	start, end int
	children   []shredder
}

func newShredder(f Field, start int) shredder {
	s := shredder{Field: f, start: start, end: start}
	for _, child := range f.Fields {
		s.children = append(s.children, newShredder(child, s.end))
		s.end = s.children[len(s.children)-1].end
	}
	s.end = max(s.end, start+1)
	return s
}

// levels are those of the Dremel encoding, and the number of lists around a value.
type levels struct{ repetition, definition, lists int }

func (w *ParquetWriter) shred(s *shredder, value []byte, at levels) error {
	if value == nil || value[0] == 'n' {
		w.put(s, parquet.NullValue(), at)
		return nil
	}
	stored := s.stored()
	if stored != kindJSON && widest(stored, kindOf(value)) != stored {
		return fmt.Errorf("key %q holds a %s, not a %s", s.Name, kindOf(value), stored)
	}
	at.definition++
	switch stored {
	case kindObject:
		return w.shredMembers(s, membersOf(value), at)
	case kindList:
		return w.shredItems(s, value, at)
	}
	w.put(s, leafValue(stored, value), at)
	return nil
}

func (w *ParquetWriter) shredMembers(s *shredder, members []member, at levels) error {
	values, i := make([][]byte, len(s.Fields)), -1
	for _, m := range members {
		if i = indexOf(s.Fields, m.name, i+1); i < 0 {
			return fmt.Errorf("there is none for key %q", m.name)
		}
		values[i] = m.value
	}
	for i, value := range values {
		if err := w.shred(&s.children[i], value, at); err != nil {
			return err
		}
	}
	return nil
}

func (w *ParquetWriter) shredItems(s *shredder, list []byte, at levels) error {
	inner, empty := levels{at.repetition, at.definition + 1, at.lists + 1}, true
	for _, item := range itemsOf(list) {
		if err := w.shred(&s.children[0], item, inner); err != nil {
			return err
		}
		inner.repetition, empty = inner.lists, false
	}
	if empty {
		w.put(s, parquet.NullValue(), at)
	}
	return nil
}

func (w *ParquetWriter) put(s *shredder, value parquet.Value, at levels) {
	for column := s.start; column < s.end; column++ {
		w.columns[column] = append(w.columns[column], value.Level(at.repetition, at.definition, column))
	}
}

// leafValue converts a value that is known to be of the kind.
func leafValue(kind Kind, value []byte) parquet.Value {
	switch kind {
	case kindBool:
		return parquet.BooleanValue(value[0] == 't')
	case kindLong:
		n, _ := strconv.ParseInt(string(value), 10, 64)
		return parquet.Int64Value(n)
	case kindFloat:
		f, _ := strconv.ParseFloat(string(value), 64)
		return parquet.DoubleValue(f)
	case kindString:
		return parquet.ValueOf(unquote(value))
	}
	return parquet.ByteArrayValue(value)
}

func parquetNode(f Field) parquet.Node {
	switch f.stored() {
	case kindBool:
		return parquet.Leaf(parquet.BooleanType)
	case kindLong:
		return parquet.Int(64)
	case kindFloat:
		return parquet.Leaf(parquet.DoubleType)
	case kindString:
		return parquet.String()
	case kindList:
		return parquet.List(parquet.Optional(parquetNode(f.Fields[0])))
	case kindObject:
		group := orderedGroup{Group: parquet.Group{}}
		for _, child := range f.Fields {
			one := parquet.Group{child.Name: parquet.Optional(parquetNode(child))}
			group.fields = append(group.fields, one.Fields()...)
		}
		return group
	}
	return parquet.JSON()
}

// An orderedGroup keeps its fields in order, where parquet.Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

func (orderedGroup) GoType() reflect.Type { return reflect.TypeFor[map[string]any]() }
