package rows

import (
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"pgregory.net/rapid"

	"textmill/corpus/internal/doc"
)

func schemaOf(lines ...string) (schema Schema) {
	for _, line := range lines {
		schema.Observe([]byte(line))
	}
	return schema
}

func parquetOf(t rapid.TB, schema Schema, lines ...string) string {
	t.Helper()
	var file bytes.Buffer
	w := NewParquetWriter(&file, schema)
	for _, line := range lines {
		if err := w.Write([]byte(line)); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func jsonOf(t rapid.TB, file string) (lines []string) {
	t.Helper()
	for line, err := range Read(context.Background(), nil, Stdin, strings.NewReader(file)) {
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, string(line.JSON))
	}
	return lines
}

func throughParquet(t rapid.TB, lines ...string) []string {
	t.Helper()
	return jsonOf(t, parquetOf(t, schemaOf(lines...), lines...))
}

func TestDocumentsComeBackFromParquet(t *testing.T) {
	line := func(r *doc.Record) string { return strings.TrimSpace(string(Append(nil, r))) }
	lines := []string{line(&doc.Record{Links: []string{}, Images: []doc.Image{}, Failed: []string{}}), line(fullRecord())}
	expect(t, throughParquet(t, lines...), lines)
	expect(t, jsonOf(t, parquetOf(t, schemaOf(lines...))), nil)
	expect(t, jsonOf(t, parquetOf(t, Schema{})), nil)
}

func TestForeignRowsComeBackFromParquet(t *testing.T) {
	same := func(lines ...string) {
		t.Helper()
		expect(t, throughParquet(t, lines...), lines)
	}
	same(`{"z":9223372036854775807,"a":true,"f":1.0,"n":null,"":"x","a.b":1e-09}`)
	same(`{"m":{"tags":["a",null],"score":0.1}}`, `{"m":null}`, `{"m":{"tags":[],"score":null}}`)
	same(`{"l":[[1,2],[],null,[3]]}`, `{"l":[]}`, `{"l":[[4]]}`)
	same(`{"l":[{"a":[1,2],"b":"x"},{"a":[],"b":"y"}]}`)
	same(`{"mixed":1}`, `{"mixed":"1"}`, `{"mixed":{"a":[2]}}`)
	same(`{"huge":123456789012345678901234567890,"far":1e999,"empty":{}}`)
	same(`{"n":9007199254740993}`, `{"n":0.5}`)
	same(`{"deep":` + strings.Repeat("[", 200) + strings.Repeat("]", 200) + `}`)
	expect(t, throughParquet(t, `{"a":1}`, `{"b":"x","a":2.5}`), []string{`{"a":1.0,"b":null}`, `{"a":2.5,"b":"x"}`})
	expect(t, throughParquet(t, `{"a":NaN}`), []string{`{"a":null}`})
}

func TestAnyRowsComeBackFromParquet(t *testing.T) {
	var value func(depth int) *rapid.Generator[any]
	value = func(depth int) *rapid.Generator[any] {
		choices := []*rapid.Generator[any]{rapid.Just[any](nil), rapid.Int64().AsAny(), rapid.String().AsAny()}
		if depth > 0 {
			choices = append(choices, rapid.SliceOfN(value(depth-1), 0, 3).AsAny(),
				rapid.MapOf(rapid.SampledFrom([]string{"a", "b"}), value(depth-1)).AsAny())
		}
		return rapid.OneOf(choices...)
	}
	rapid.Check(t, func(t *rapid.T) {
		var lines []string
		for _, v := range rapid.SliceOfN(value(3), 1, 3).Draw(t, "values") {
			lines = append(lines, string(must(json.Marshal(map[string]any{"v": v}))))
		}
		got := throughParquet(t, lines...)
		for i, want := range lines {
			if fmt.Sprint(withoutNulls(decoded([]byte(got[i])))) != fmt.Sprint(withoutNulls(decoded([]byte(want)))) {
				t.Fatalf("%s came back as %s", want, got[i])
			}
		}
	})
}

// withoutNulls drops the members that Parquet cannot tell from missing ones.
func withoutNulls(value any) any {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			withoutNulls(item)
		}
	case map[string]any:
		for key, item := range value {
			if withoutNulls(item) == nil {
				delete(value, key)
			}
		}
	}
	return value
}

func TestSchemaStaysBounded(t *testing.T) {
	var nested, top []string
	for n := range maxColumns + 1 {
		nested = append(nested, fmt.Sprintf(`{"counts":{"word%d":1}}`, n))
		top = append(top, fmt.Sprintf(`{"key%d":1}`, n))
	}
	expect(t, schemaOf(nested...).Fields, []Field{{Name: "counts", Kind: KindJSON}})
	err := NewParquetWriter(io.Discard, schemaOf(top...)).Write([]byte(top[maxColumns]))
	expect(t, strings.Contains(fmt.Sprint(err), `at most 1000 columns: there is none for key "key1000"`), true)
}

func TestWriterRefusesAnotherType(t *testing.T) {
	err := NewParquetWriter(io.Discard, schemaOf(`{"a":1}`)).Write([]byte(`{"a":"x"}`))
	expect(t, strings.Contains(fmt.Sprint(err), `key "a" holds a string`), true)
}

func TestSchemaCanBeSaved(t *testing.T) {
	want := schemaOf(`{"a":[{"b":null}],"d":"2020-01-01"}`)
	var viaJSON, viaGob Schema
	var saved bytes.Buffer
	expect(t, json.Unmarshal(must(json.Marshal(want)), &viaJSON), nil)
	expect(t, gob.NewEncoder(&saved).Encode(want), nil)
	expect(t, gob.NewDecoder(&saved).Decode(&viaGob), nil)
	expect(t, []Schema{viaJSON, viaGob}, []Schema{want, want})
}

func TestRowGroupsAreBounded(t *testing.T) {
	lines := make([]string, 40)
	for i := range lines {
		lines[i] = fmt.Sprintf(`{"text":"%d%s"}`, i, strings.Repeat("a", 1<<20))
	}
	file := parquetOf(t, schemaOf(lines[0]), lines...)
	groups := must(parquet.OpenFile(strings.NewReader(file), int64(len(file)))).Metadata().RowGroups
	expect(t, len(groups), 2)
	expect(t, groups[0].Columns[0].MetaData.Codec.String(), "ZSTD")
	expect(t, len(file) < 100_000, true)
	expect(t, jsonOf(t, file), lines)
}

func TestParquetTypes(t *testing.T) {
	type row struct {
		When     int64           `parquet:"when,timestamp(microsecond)"`
		Day      int32           `parquet:"day,date"`
		Price    int64           `parquet:"price,decimal(2:10)"`
		Wide     [9]byte         `parquet:"wide,decimal(1:20)"`
		Unsigned uint64          `parquet:"unsigned"`
		Single   float32         `parquet:"single"`
		Blob     []byte          `parquet:"blob"`
		ID       [16]byte        `parquet:"id,uuid"`
		Bare     []int32         `parquet:"bare"`
		Map      map[int32]int32 `parquet:"map"`
	}
	var file bytes.Buffer
	expect(t, parquet.Write(&file, []row{{
		-1, 19782, -105, [9]byte(bytes.Repeat([]byte{0xFF}, 9)), 1<<64 - 1, 0.1, []byte{0xFF},
		[16]byte{15: 1}, []int32{1, -2}, map[int32]int32{7: 8},
	}}), nil)
	expect(t, jsonOf(t, file.String()), []string{`{"when":"1969-12-31T23:59:59.999999Z","day":"2024-02-29","price":-1.05,"wide":-0.1,` +
		`"unsigned":18446744073709551615,"single":0.1,"blob":"/w==","id":"00000000-0000-0000-0000-000000000001","bare":[1,-2],"map":{"7":8}}`})
}

func TestDamagedParquetGivesAnErrorOrValidJSON(t *testing.T) {
	lines := []string{`{"text":"first","l":[1,2]}`, `{"text":"second","l":[]}`}
	file := parquetOf(t, schemaOf(lines...), lines...)
	expect(t, strings.HasPrefix(read(t, file[:len(file)-9])[0], "error: the Parquet file is cut off or damaged"), true)
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		damaged := []byte(file)
		damaged[4+random.IntN(len(file)-4)] ^= 1 << random.IntN(8)
		for line, err := range Read(t.Context(), nil, Stdin, bytes.NewReader(damaged)) {
			if err == nil && !json.Valid(line.JSON) {
				t.Errorf("got %q", line.JSON)
			}
		}
	}
}

// pyarrow writes a row group without pages for an empty table; the file has one between two rows.
func TestEmptyRowGroupsArePassedOver(t *testing.T) {
	expect(t, transcript(t.Context(), "testdata/empty-group.parquet", nil), []string{`1 {"text":"a"}`, `2 {"text":"b"}`})
}
