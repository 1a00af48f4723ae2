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
	root := Field{Kind: KindObject, Fields: schema.Fields}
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
	columns := make([][]parquet.Value, len(layout.Columns()))
	return &ParquetWriter{out: parquet.NewGenericWriter[any](w, options...), root: newShredder(root, 0), columns: columns}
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
	w.buffered += len(line)
	if w.buffered < rowGroupSize {
		return nil
	}
	w.buffered = 0
	return w.out.Flush()
}

// Close writes the footer. It leaves the underlying writer open.
func (w *ParquetWriter) Close() error { return w.out.Close() }

// A shredder spreads the values of a field over the leaf columns from start to end, which Parquet calls shredding.
type shredder struct {
	Field
	start, end int
	children   []shredder
}

func newShredder(f Field, start int) shredder {
	s := shredder{Field: f, start: start, end: start}
	for _, field := range f.Fields {
		child := newShredder(field, s.end)
		s.children = append(s.children, child)
		s.end = child.end
	}
	s.end = max(s.end, start+1) // A leaf is one column.
	return s
}

// levels are those of the Dremel encoding, and the number of lists around a value.
type levels struct{ repetition, definition, lists int }

func (w *ParquetWriter) shred(s *shredder, value []byte, at levels) error {
	if value == nil || string(value) == "null" {
		w.put(s, parquet.NullValue(), at)
		return nil
	}
	stored := s.Stored()
	if stored != KindJSON && widest(stored, kindOf(value)) != stored {
		return fmt.Errorf("key %q holds a %s, not a %s", s.Name, kindOf(value), stored)
	}
	at.definition++
	switch stored {
	case KindObject:
		return w.shredMembers(s, membersOf(value), at)
	case KindList:
		return w.shredItems(s, value, at)
	}
	w.put(s, leafValue(stored, value), at)
	return nil
}

func (w *ParquetWriter) shredMembers(s *shredder, members []member, at levels) error {
	values := make([][]byte, len(s.Fields))
	i := -1
	for _, m := range members {
		i = indexOf(s.Fields, m.name, i+1)
		if i < 0 {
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
	items := itemsOf(list)
	if len(items) == 0 {
		w.put(s, parquet.NullValue(), at)
	}
	inner := levels{repetition: at.repetition, definition: at.definition + 1, lists: at.lists + 1}
	for _, item := range items {
		if err := w.shred(&s.children[0], item, inner); err != nil {
			return err
		}
		inner.repetition = inner.lists // Each later item repeats this list.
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
	case KindBool:
		return parquet.BooleanValue(string(value) == "true")
	case KindLong:
		n, _ := strconv.ParseInt(string(value), 10, 64)
		return parquet.Int64Value(n)
	case KindFloat:
		f, _ := strconv.ParseFloat(string(value), 64)
		return parquet.DoubleValue(f)
	case KindString:
		return parquet.ValueOf(unquote(value))
	}
	return parquet.ByteArrayValue(value)
}

func parquetNode(f Field) parquet.Node {
	switch f.Stored() {
	case KindBool:
		return parquet.Leaf(parquet.BooleanType)
	case KindLong:
		return parquet.Int(64)
	case KindFloat:
		return parquet.Leaf(parquet.DoubleType)
	case KindString:
		return parquet.String()
	case KindList:
		return parquet.List(parquet.Optional(parquetNode(f.Fields[0])))
	case KindObject:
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
