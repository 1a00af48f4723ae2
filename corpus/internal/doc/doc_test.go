package doc

import (
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// outline shows each kept block, with a listing in braces and what is verbatim in angle brackets.
func outline(d *Doc) (blocks []string) {
	for b := range d.Kept() {
		text := ""
		for part, isVerbatim := range b.Parts() {
			if isVerbatim {
				part = "<" + part + ">"
			}
			text += part
		}
		if b.Kind == Code {
			text = "{" + text + "}"
		}
		blocks = append(blocks, text)
	}
	return blocks
}

func expect[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf(" got %#v\nwant %#v", got, want)
	}
}

func TestTextIsCutAtBlankLinesAndFences(t *testing.T) {
	var d Doc
	d.SetText("\nRun `a` or ``b`c``,\nnot `d\ne`:\n```sh\nls\n\nls\n```\nThen stop.\r\n \r\n  Done.\n")
	want := []string{"\nRun <`a`> or <``b`c``>,\nnot `d\ne`:", "{```sh\nls\n\nls\n```}", "Then stop.\r", "  Done.\n"}
	expect(t, outline(&d), want)
}

func expectRoundTrip(t interface{ Fatalf(string, ...any) }, text string) {
	var d Doc
	d.SetText(text)
	if got := d.Plain(); got != text {
		t.Fatalf("%q comes back as %q", text, got)
	}
	d.DropLines(func(line string) string { return map[bool]string{true: "test"}[strings.Contains(line, "x")] })
	if got := strings.Join(outline(&d), ""); strings.Contains(got, "x") || strings.Count(got, "a") > strings.Count(text, "a") {
		t.Fatalf("%q without its lines with x is %q", text, got)
	}
}

func TestTextComesBackAsItWas(t *testing.T) {
	piece := rapid.SampledFrom([]string{"a", "x", " ", "\n", "\n", "\r\n", "`", "```", "~~~", "\u00a0", "\f"})
	rapid.Check(t, func(t *rapid.T) {
		expectRoundTrip(t, strings.Join(rapid.SliceOfN(piece, 0, 40).Draw(t, "pieces"), ""))
	})
}

func TestATextHasOnlySoManyBlocks(t *testing.T) {
	var d Doc
	text := strings.Repeat("a\n\n", 2*maxTextBlocks)
	d.SetText(text)
	expect(t, len(d.Blocks), maxTextBlocks)
	expect(t, d.Plain() == text, true)
}

func TestADroppedParagraphLeavesItsBlankLine(t *testing.T) {
	var d Doc
	d.SetText("a\n\nx\n```\nb\n```")
	d.DropLines(func(line string) string { return map[string]string{"x": "test"}[line] })
	expect(t, d.Plain(), "a\n\n```\nb\n```")
}

func FuzzSetText(f *testing.F) {
	f.Add("a `b`\n\n```\nx\n```\nc")
	f.Fuzz(func(t *testing.T, text string) { expectRoundTrip(t, text) })
}

func TestDropLines(t *testing.T) {
	cell := func(text string, row, column int) Block {
		return Block{Kind: Cell, Text: text, Place: Place{Table: 1, Row: row, Column: column}}
	}
	d := Doc{Blocks: []Block{
		{Kind: Title, Text: "go"},
		{Text: "go away\nstay a\ngo b\nstay c", Verbatim: []Span{{13, 14}, {18, 19}, {25, 26}}},
		{Text: "go"},
		cell("stay", 2, 0), cell("go", 2, 1),
		cell("go", 3, 0), cell("stay", 3, 1),
	}}
	d.DropLines(func(line string) string { return map[bool]string{true: "leaver"}[strings.HasPrefix(line, "go")] })
	expect(t, outline(&d), []string{"go", "stay <a>\nstay <c>", "stay", "go"})
	expect(t, d.Plain(), "stay a\nstay c\n\nstay | go")
	expect(t, d.Blocks[2].DroppedBy, "leaver")
}

func TestColumnsAreTheKeysOfARecord(t *testing.T) {
	var names []string
	for _, column := range ColumnsOf(Record{Failed: []string{"rule"}}) {
		names = append(names, column.Name)
		if column.Meaning == "" || column.Example == "" {
			t.Errorf("%+v is not described", column)
		}
	}
	expect(t, strings.Join(names, " "), "id text source url title author date language fetched extractor words failed")
}
