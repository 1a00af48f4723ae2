package rows

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"textmill/corpus/internal/doc"
)

func expect[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+.500v\nwant %+.500v", got, want)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func fullRecord() *doc.Record {
	path := "images/1.png"
	return &doc.Record{
		ID: "1", Text: "One.\n\nTwo \"水\".", Source: "a.html", URL: "http://a.test/", Title: "T", Author: "A", Date: "2020-02-29",
		Language: "en", Fetched: "2024-01-02T03:04:05Z", Extractor: "walker", Words: 3,
		Links: []string{"x", "y"}, Images: []doc.Image{{URL: "u", Alt: "a", Path: &path}}, Failed: []string{},
	}
}

func TestRecordsFollowTheirTags(t *testing.T) {
	for _, d := range []*doc.Record{{}, fullRecord(), {Images: []doc.Image{{URL: "u"}}}} {
		expect(t, string(Append(nil, d)), string(must(json.Marshal(d)))+"\n")
	}
	full := &doc.Reject{Source: "http://u:p@a.test/", Reason: "r", Detail: "d", Attempts: 2, Retryable: true, DuplicateOf: "1"}
	for _, r := range []*doc.Reject{{}, full} {
		expect(t, string(Append(nil, r)), string(must(json.Marshal(r)))+"\n")
	}
}

func TestStringEscapes(t *testing.T) {
	const text = "<a>&é\u0085\u2028\u2029\x00\xff\"\\\n\b\f\\b\\\f"
	const want = `"<a>&é\u0085\u2028\u2029\u0000�\"\\\n\u0008\u000c\\b\\\u000c"`
	expect(t, string(appendString(nil, text)), want)
	expect(t, string(Append([]byte("before\n"), text)), "before\n"+want+"\n")
	expect(t, string(Append(nil, map[string]any{"b": text, "a": 1})), `{"a":1,"b":`+want+"}\n")
}

func TestAnyStringComesBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOf(rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"plain words here", "\xff", `"`, `\`, "\u2028"})))
		text := strings.Join(pieces.Draw(t, "pieces"), "")
		quoted := appendString(nil, text)
		var theirs string
		if err := json.Unmarshal(quoted, &theirs); err != nil || theirs != string([]rune(text)) || unquote(quoted) != theirs {
			t.Fatalf("%q became %s (%v)", text, quoted, err)
		}
	})
}

func TestRowKeepsOrderAndBytes(t *testing.T) {
	row := must(Parse([]byte(`{"z": 1.50, "caf\u00e9": "\ud83d\ude00\ud83d!", "m": {"a": [1,` + "\r\n\"\u2028\"" +
		`]}, "n": null, "x": NaN, "big": 9223372036854775807}`)))
	expect(t, row.Keys(), []string{"z", "café", "m", "n", "x", "big"})
	for key, want := range map[string]string{"z": "1.50", "café": "😀\uFFFD!", "big": "9223372036854775807", "m": "", "n": "", "absent": ""} {
		got, ok := row.String(key)
		expect(t, got, want)
		expect(t, ok, want != "")
		expect(t, row.Has(key), key != "absent")
	}
	row.Set("z", "<new>")
	row.Set("failed", []string(nil))
	row.Set("words", 2)
	row.Set("more", map[string]string{"a": "&"})
	expect(t, string(row.Append(nil)), `{"z": "<new>", "caf\u00e9": "\ud83d\ude00\ud83d!", "m": {"a": [1,"\u2028"]}, "n": null, "x": NaN, `+
		`"big": 9223372036854775807,"failed":[],"words":2,"more":{"a":"&"}}`+"\n")
}

func TestAnUnchangedRowComesOutAsItWentIn(t *testing.T) {
	for _, line := range []string{
		`{ }`,
		" {\t\"a\" : 1 , \"a\":\"\\b\\/\" } ",
		`{"NaN": "NaN -Infinity", "l": [NaN, Infinity, -Infinity], "half": "\ud83d"}`,
	} {
		expect(t, string(must(Parse([]byte(line))).Append(nil)), line+"\n")
	}
}

func TestSetChangesOneValue(t *testing.T) {
	for line, want := range map[string]string{
		`{ }`:                        `{"a":2 }`,
		`{ "b" : NaN }`:              `{ "b" : NaN,"a":2 }`,
		`{"a": 0, "a" : 1 , "b": 1}`: `{"a": 0, "a" : 2 , "b": 1}`,
	} {
		row := must(Parse([]byte(line)))
		row.Set("a", 2)
		expect(t, string(row.Append(nil)), want+"\n")
	}
}

func TestARowMayBeNestedToTheLimit(t *testing.T) {
	for depth, valid := range map[int]bool{maxDepth: true, maxDepth + 1: false} {
		_, err := Parse([]byte(strings.Repeat(`{"a":`, depth) + "NaN" + strings.Repeat("}", depth)))
		expect(t, err == nil, valid)
	}
}

func TestParseNamesTheDamage(t *testing.T) {
	for line, want := range map[string]string{
		`{"text": "cut`:                       "cut off",
		`{"a": 1} {"b": 2}`:                   "unexpected '{' at byte 10",
		`{'a': 1}`:                            "at byte 2",
		`{"a": 1,}`:                           "unexpected ',' at byte 8",
		`{"a": 1NaN}`:                         "unexpected 'N' at byte 8",
		`{"a": "\x"}`:                         "at byte 8",
		`["a"]`:                               "not a JSON object",
		"{\"a\": \"caf\xe9\"}":                "not valid UTF-8",
		`{"a":` + strings.Repeat("[", 100000): "nested more than 1000 deep",
	} {
		if _, err := Parse([]byte(line)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %q", line, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(`{"a": [1, -0.5e+3, {"b": null}], "c": "\u00e9\ud83d\ude00\n\b\f\r\t\/", "a": true, "d": {}}`))
	f.Add(Append(nil, fullRecord()))
	f.Fuzz(func(t *testing.T, line []byte) {
		if bytes.Contains(line, []byte("NaN")) || bytes.Contains(line, []byte("Infinity")) || len(line) > maxDepth {
			return
		}
		row, err := Parse(line)
		want, valid := decoded(line).(map[string]any)
		valid = valid && json.Valid(line) && utf8.Valid(line)
		if valid != (err == nil) {
			t.Fatalf("encoding/json says valid=%v, Parse says %v", valid, err)
		}
		if !valid {
			return
		}
		for key, value := range want {
			if text, ok := value.(string); ok {
				got, _ := row.String(key)
				expect(t, got, text)
			}
		}
		out := row.Append(nil)
		expect(t, decoded(out), any(want))
		expect(t, bytes.IndexAny(out, "\r\n\u0085\u2028\u2029"), len(out)-1)
		expect(t, len(throughParquet(t, string(line))), 1)
	})
}

func decoded(line []byte) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.UseNumber()
	_ = decoder.Decode(&value)
	return value
}

func BenchmarkJSON(b *testing.B) {
	d := fullRecord()
	d.Text = strings.Repeat("The miller’s wheel turned slowly, and the \"stones\" ground on until the evening came.\n\n", 100)
	line := Append(nil, d)
	for _, c := range []struct {
		name string
		run  func()
	}{
		{"encode", func() { line = Append(line[:0], d) }},
		{"encode-baseline", func() { _, _ = json.Marshal(d) }},
		{"parse", func() { must(Parse(line)).String("text") }},
		{"parse-baseline", func() { _ = json.Unmarshal(line, new(doc.Record)) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(len(line)))
			for b.Loop() {
				c.run()
			}
		})
	}
}
